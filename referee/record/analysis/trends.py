"""Across games of one kind: what becomes of early loyalty and early silence, and when betrayals come."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from referee.record.analysis.findings import pairs_together
from referee.record.analysis.intervals import Count, Estimate, difference, share
from referee.record.analysis.summary import SeatSummary, Summary

EARLY_VOTES = 2

Fates = tuple[list[bool], list[bool]]
"""How it ended for each member of a group, and for each of the others in the same game."""


@dataclass(frozen=True, slots=True)
class Contrast:
    """A group against the others at its own tables. Only games that hold both count, each equally."""

    games: int
    group: Estimate | None
    others: Estimate | None
    difference: Estimate | None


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
    loyalty: Contrast
    """Both of a pair survive to the end: pairs that shared their first two ballots, against other pairs."""
    silence_survival: Contrast
    silence_wins: Contrast
    rounds: tuple[Round, ...]


def trends(summaries: Iterable[Summary]) -> list[Trends]:
    kinds = defaultdict(list)
    for game in summaries:
        if game.finished:
            kinds[game.game].append(game)
    return [
        Trends(
            game=kind,
            games=len(games),
            loyalty=_contrast(games, _loyalty),
            silence_survival=_contrast(games, lambda game: _silence(game, lambda seat: seat.out is None)),
            silence_wins=_contrast(games, lambda game: _silence(game, lambda seat: seat.won)),
            rounds=_rounds(games),
        )
        for kind, games in sorted(kinds.items())
    ]


def unit(game: Summary) -> str:
    return game.pairing or game.id


def _loyalty(game: Summary) -> Fates:
    """Only pairs still whole after the early votes are compared, so loyalty gets no credit for those."""
    if len(game.votes) <= EARLY_VOTES:
        return [], []
    living = game.votes[EARLY_VOTES].living
    loyal = pairs_together(living, [vote.ballots for vote in game.votes[:EARLY_VOTES]])
    left = {seat.seat for seat in game.seats if seat.out is None}
    others = [pair for pair in combinations(living, 2) if pair not in loyal]
    return [left.issuperset(pair) for pair in loyal], [left.issuperset(pair) for pair in others]


def _silence(game: Summary, fate: Callable[[SeatSummary], bool]) -> Fates:
    """Silence before the first vote, when all had the same chance to speak."""
    fates: Fates = [], []
    for seat in game.seats if game.votes else ():
        spoke = seat.first_spoke is not None and seat.first_spoke <= game.votes[0].round
        fates[spoke].append(fate(seat))
    return fates


def _contrast(games: Sequence[Summary], fates: Callable[[Summary], Fates]) -> Contrast:
    group: list[Count] = []
    others: list[Count] = []
    for game in games:
        inside, outside = fates(game)
        if inside and outside:
            group.append((unit(game), sum(inside) / len(inside), 1))
            others.append((unit(game), sum(outside) / len(outside), 1))
    return Contrast(len(group), share(group), share(others), difference(group, others))


def _rounds(games: Sequence[Summary]) -> tuple[Round, ...]:
    rounds = defaultdict(list)
    for game in games:
        for vote in game.votes:
            rounds[vote.round].append((game, vote))
    return tuple(
        Round(
            round=number,
            games=len({id(game) for game, _ in votes}),
            ballots=sum(len(vote.ballots) for _, vote in votes),
            blindsides=sum(vote.blindsides for _, vote in votes),
            turncoats=share((unit(game), vote.turncoats, len(vote.ballots)) for game, vote in votes),
            broken_blocs=share(
                (unit(game), vote.broken_blocs, len(vote.ballots))
                for game, vote in votes
                if vote is not game.votes[0]
            ),
            hard=share((unit(game), vote.hard, len(vote.ballots)) for game, vote in votes),
        )
        for number, votes in sorted(rounds.items())
    )
