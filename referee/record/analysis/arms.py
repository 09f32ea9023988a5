"""Arms compared, but only where the same models played both: otherwise the model is what was measured."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from referee.record.analysis.intervals import Count, Estimate, difference, share
from referee.record.analysis.summary import Summary, VoteSummary, model_key
from referee.record.analysis.trends import unit

UNRECORDED = "no recorded model"
MODELS_NAMED = 4
ALL_PAIRS_UP_TO = 5


def _majority(vote: VoteSummary) -> int:
    return max(Counter(vote.ballots.values()).values(), default=0)


def _of_ballots(count: Callable[[VoteSummary], int]) -> Callable[[Summary], tuple[int, int]]:
    return lambda game: (sum(map(count, game.votes)), sum(len(vote.ballots) for vote in game.votes))


MEASURES: dict[str, Callable[[Summary], tuple[int, int]]] = {
    "Ballots that were hard betrayals": _of_ballots(lambda vote: vote.hard),
    "Ballots that were turncoat votes": _of_ballots(lambda vote: vote.turncoats),
    "Ballots that broke a bloc": _of_ballots(lambda vote: vote.broken_blocs),
    "Ballots for the leading target": _of_ballots(_majority),
    "Games with a blindside": lambda game: (any(vote.blindsides for vote in game.votes), 1),
    "Seats that never spoke": lambda game: (sum(s.first_spoke is None for s in game.seats), len(game.seats)),
}


@dataclass(frozen=True, slots=True)
class Measure:
    name: str
    first: Estimate | None
    second: Estimate | None
    difference: Estimate | None
    """The first arm minus the second."""


@dataclass(frozen=True, slots=True)
class Comparison:
    game: str
    experiment: str | None
    arms: tuple[str, str]
    games: tuple[int, int]
    unpaired: int
    """Games left out because the other arm has not finished their seed."""
    refused: str | None
    measures: tuple[Measure, ...]


def compare(summaries: Iterable[Summary]) -> list[Comparison]:
    """Arms are an experiment's own, or else the different options that one game was played under."""
    studies: dict[tuple[str, str], dict[str, list[Summary]]] = defaultdict(lambda: defaultdict(list))
    for game in summaries:
        if game.finished:
            studies[game.game, game.experiment or ""][game.arm or game.options].append(game)
    comparisons = []
    for _, arms in sorted(studies.items()):
        pairs = list(combinations(sorted(arms), 2))
        if len(arms) > ALL_PAIRS_UP_TO:
            largest = max(sorted(arms), key=lambda arm: len(arms[arm]))
            pairs = [pair for pair in pairs if largest in pair]
        comparisons += [_comparison(arms[one], arms[other]) for one, other in pairs]
    return comparisons


def _comparison(first: list[Summary], second: list[Summary]) -> Comparison:
    sample, names, played = first[0], _names(first[0], second[0]), len(first) + len(second)
    if seeds := {game.pairing for game in first if game.pairing} & {game.pairing for game in second}:
        first, second = ([game for game in arm if game.pairing in seeds] for arm in (first, second))
    refused = _objection(names, _line_up(first), _line_up(second))
    measures = []
    for name, count in () if refused else MEASURES.items():
        one: list[Count] = [(unit(game), *count(game)) for game in first]
        other: list[Count] = [(unit(game), *count(game)) for game in second]
        measures.append(Measure(name, share(one), share(other), difference(one, other)))
    games = (len(first), len(second))
    return Comparison(
        sample.game, sample.experiment, names, games, played - sum(games), refused, tuple(measures)
    )


def _names(first: Summary, second: Summary) -> tuple[str, str]:
    if first.arm and second.arm:
        return first.arm, second.arm
    one, other = json.loads(first.options), json.loads(second.options)
    keys = [key for key in sorted(one | other) if one.get(key, ...) != other.get(key, ...)]
    left, right = (", ".join(f"{key}={arm.get(key, 'unset')}" for key in keys) for arm in (one, other))
    return left, right


def _line_up(games: Sequence[Summary]) -> dict[str, Fraction]:
    """The share of seats that each model held. A seat served by two models is a kind of its own."""
    served = (" + ".join((s.model or UNRECORDED, *s.bench)) for game in games for s in game.seats)
    seats = Counter(map(model_key, served))
    return {model: Fraction(count, seats.total()) for model, count in seats.items()}


def _objection(names: tuple[str, str], one: dict[str, Fraction], other: dict[str, Fraction]) -> str | None:
    if one == other:
        unknown = UNRECORDED in one
        return "some seats have no recorded model, so the arms' models may differ" if unknown else None
    gaps = {model: abs(one.get(model, 0) - other.get(model, 0)) for model in sorted(one | other)}
    differing = sorted((model for model in gaps if gaps[model]), key=lambda model: -float(gaps[model]))
    shares = "; ".join(
        f"{model} held {float(one.get(model, 0)) * 100:.3g}% of seats in {names[0]} "
        f"and {float(other.get(model, 0)) * 100:.3g}% in {names[1]}"
        for model in differing[:MODELS_NAMED]
    )
    return f"the models differ, so any gap could be theirs ({shares})"
