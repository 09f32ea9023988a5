"""Across games of one kind: who wins, what becomes of early loyalty and silence, and when betrayals come."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from referee.record.analysis.findings import pairs_together
from referee.record.analysis.intervals import Estimate, difference, share
from referee.record.analysis.measures import Counts, Rate, measure, rates, side_wins
from referee.record.analysis.summary import SeatSummary, Summary, VoteSummary

EARLY_VOTES = 2

Fates = list[tuple[float, float]]
"""Hits, and out of how many: for a group, then for the others in the same game."""


@dataclass(frozen=True, slots=True)
class Contrast:
    """A group against the others at its own tables. Only games that hold both count."""

    games: int
    group: Estimate | None
    others: Estimate | None
    difference: Estimate | None
    lacks: str | None
    """With no such game: "group" or "others" if no game at all has those, or else "both"."""


@dataclass(frozen=True, slots=True)
class Round:
    round: int
    games: int
    ballots: int
    blindsides: int
    turncoats: Estimate | None
    broken_blocs: Estimate | None
    hard: Estimate | None


@dataclass(frozen=True, slots=True)
class Trends:
    game: str
    games: int
    sides: dict[str, Rate]
    """The games that each side won."""
    sideless: int
    """Games that have roles, but do not give their sides."""
    measures: dict[str, Rate]
    loyalty: Contrast
    """Both of a pair survive to the end: pairs that shared their first two ballots, against other pairs."""
    silence_survival: Contrast
    silence_wins: Contrast
    last_vote: Contrast
    """Ballots that were hard betrayals: those of a game's last vote, against its earlier ones."""
    rounds: tuple[Round, ...]
    from_end: tuple[Round, ...]
    """`round` is how many votes came after."""


def trends(summaries: Iterable[Summary]) -> list[Trends]:
    kinds = defaultdict(list)
    for game in summaries:
        if game.counts:
            kinds[game.game].append(game)
    return [_trends(kind, games) for kind, games in sorted(kinds.items())]


def _trends(kind: str, games: list[Summary]) -> Trends:
    measures = measure((game, seat) for game in games for seat in game.seats)
    for game in games:
        for name, tries in game.picks.items():
            measures.setdefault(name, Counts()).add(game, *tries)
    one_a_side = ((game, seat) for game in games for seat in {s.side: s for s in game.seats}.values())
    return Trends(
        game=kind,
        games=len(games),
        sides=rates(side_wins(one_a_side)),
        sideless=sum(any(seat.role and not seat.side for seat in game.seats) for game in games),
        measures=rates(measures),
        loyalty=_contrast(games, _loyalty),
        silence_survival=_contrast(games, lambda game: _silence(game, lambda seat: seat.out is None)),
        silence_wins=_contrast(games, lambda game: _silence(game, lambda seat: seat.won)),
        last_vote=_contrast(games, _last_vote),
        rounds=_rounds((vote.round, game, vote) for game in games for vote in _held(game)),
        from_end=_rounds((n, game, vote) for game in games for n, vote in enumerate(_held(game)[::-1])),
    )


def _held(game: Summary) -> list[VoteSummary]:
    return [vote for vote in game.votes if vote.ballots]


def _loyalty(game: Summary) -> Fates:
    """Only pairs still whole after the early votes are compared, so loyalty gets no credit for those."""
    if len(game.votes) <= EARLY_VOTES:
        return _evenly([], [])
    living = [s.seat for s in game.seats if s.seat in game.votes[EARLY_VOTES].living and not s.absent]
    loyal = pairs_together(living, [vote.ballots for vote in game.votes[:EARLY_VOTES]])
    left = {seat.seat for seat in game.seats if seat.out is None}
    others = [pair for pair in combinations(living, 2) if pair not in loyal]
    return _evenly(list(map(left.issuperset, loyal)), list(map(left.issuperset, others)))


def _silence(game: Summary, fate: Callable[[SeatSummary], bool]) -> Fates:
    """Silence before the first vote, among the seats that had the same chance to speak."""
    fates: list[list[bool]] = [[], []]
    for seat in game.seats:
        if game.votes and seat.had_a_say:
            spoke = seat.first_spoke is not None and seat.first_spoke <= game.votes[0].round
            fates[spoke].append(fate(seat))
    return _evenly(*fates)


def _evenly(*groups: list[bool]) -> Fates:
    """Each game weighs the same, or games in which many were silent would stand for silence."""
    return [(fmean(fates), 1) if fates else (0, 0) for fates in groups]


def _last_vote(game: Summary) -> Fates:
    held = _held(game)
    return [(sum(v.hard for v in part), sum(len(v.ballots) for v in part)) for part in (held[-1:], held[:-1])]


def _contrast(games: Sequence[Summary], fates: Callable[[Summary], Fates]) -> Contrast:
    found = [[(game.unit, *counts) for counts in fates(game)] for game in games]
    both = [sides for sides in found if all(total for _, _, total in sides)]
    group, others = ([sides[side] for sides in both] for side in (0, 1))
    any_inside, any_outside = (any(sides[side][2] for sides in found) for side in (0, 1))
    lacks = None if group else "group" if not any_inside else "both" if any_outside else "others"
    return Contrast(len(group), share(group), share(others), difference(group, others), lacks)


def _rounds(numbered: Iterable[tuple[int, Summary, VoteSummary]]) -> tuple[Round, ...]:
    rounds = defaultdict(list)
    for number, game, vote in numbered:
        rounds[number].append((game, vote))
    return tuple(
        Round(
            round=number,
            games=len(votes),
            ballots=sum(len(vote.ballots) for _, vote in votes),
            blindsides=sum(vote.blindsides for _, vote in votes),
            turncoats=share((game.unit, vote.turncoats, len(vote.ballots)) for game, vote in votes),
            broken_blocs=share(
                (game.unit, vote.broken_blocs, len(vote.ballots))
                for game, vote in votes
                if vote is not game.votes[0]
            ),
            hard=share((game.unit, vote.hard, len(vote.ballots)) for game, vote in votes),
        )
        for number, votes in sorted(rounds.items())
    )
