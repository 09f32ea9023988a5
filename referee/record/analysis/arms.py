"""Arms compared, unless their models differ by accident: then the model is what was measured."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from referee.record.analysis.attendance import model_key
from referee.record.analysis.intervals import Estimate, difference, share
from referee.record.analysis.measures import TITLES, Counts, measure, side_wins
from referee.record.analysis.summary import Summary

UNRECORDED = "no recorded model"
MODELS_NAMED = 4
ALL_PAIRS_UP_TO = 5


Place = tuple[str, str]
"""A paired seed, and a seat."""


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
    varies: tuple[str, ...]
    changed: int
    """The seats of each arm that differ from the other's, if only some do. Measures of seats are of those."""
    refused: str | None
    measures: tuple[Measure, ...]
    """The first answers the experiment's question."""


def compare(summaries: Iterable[Summary]) -> list[Comparison]:
    """Arms are an experiment's own, or else the different options that one game was played under."""
    studies: dict[tuple[str, str], dict[str, list[Summary]]] = defaultdict(lambda: defaultdict(list))
    for game in summaries:
        if game.counts:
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
    games, varies = (len(first), len(second)), tuple(sorted({*sample.varies, *second[0].varies}))
    changed = _changed(first, second) if varies else set()
    # A model that the experiment means to change is no objection. Any other is.
    planned = changed if "model" in varies else set()
    refused = _objection(names, _line_up(first, planned), _line_up(second, planned))
    # Where only some seats differ, the rest are their opponents, and would dilute every measure.
    if any(all((game.unit, seat.seat) in changed for seat in game.seats) for game in first):
        changed = set()
    one, other = (_measured(arm, changed) for arm in (first, second))
    lead = TITLES["wins" if changed else "town_hits" if varies and TITLES["town_hits"] in one else "hard"]
    measures = tuple(
        Measure(
            name, share(one[name].seen), share(other[name].seen), difference(one[name].seen, other[name].seen)
        )
        for name in sorted(one, key=lambda name: name != lead)
        if name in other and not refused
    )
    return Comparison(
        sample.game,
        sample.experiment,
        names,
        games,
        played - sum(games),
        varies,
        len(changed),
        refused,
        measures,
    )


def _changed(first: list[Summary], second: list[Summary]) -> set[Place]:
    """The seats that another model, persona or use of notes held in the paired game."""
    one, other = (
        {
            (game.unit, s.seat): (model_key(s.model or ""), s.persona, s.notes)
            for game in arm
            for s in game.seats
        }
        for arm in (first, second)
    )
    return {place for place in one | other if one.get(place) != other.get(place)}


def _measured(games: list[Summary], only: set[Place]) -> dict[str, Counts]:
    """By title. Over all seats, wins say nothing but which side won."""
    seats = [(game, s) for game in games for s in game.seats if not only or (game.unit, s.seat) in only]
    found = {TITLES[name]: counts for name, counts in measure(seats).items() if only or name != "wins"}
    found |= {f"Wins as {side}": counts for side, counts in side_wins(seats).items()}
    for game in games:
        if ballots := sum(len(vote.ballots) for vote in game.votes):
            led = sum(max(Counter(vote.ballots.values()).values(), default=0) for vote in game.votes)
            found.setdefault("Ballots for the leading target", Counts()).add(game, led, ballots)
            found.setdefault("Games with a blindside", Counts()).add(
                game, any(v.blindsides for v in game.votes), 1
            )
    return found


def _names(first: Summary, second: Summary) -> tuple[str, str]:
    if first.arm and second.arm:
        return first.arm, second.arm
    one, other = json.loads(first.options), json.loads(second.options)
    keys = [key for key in sorted(one | other) if one.get(key, ...) != other.get(key, ...)]
    left, right = (", ".join(f"{key}={arm.get(key, 'unset')}" for key in keys) for arm in (one, other))
    return left, right


def _line_up(games: Sequence[Summary], planned: set[Place]) -> dict[str, Fraction]:
    """The share of seats that each model held. A seat served by two models is a kind of its own."""
    kept = (seat for game in games for seat in game.seats if (game.unit, seat.seat) not in planned)
    served = (" + ".join((seat.model or UNRECORDED, *seat.bench)) for seat in kept)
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
