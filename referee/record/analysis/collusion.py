"""The collusion watch: players who, game after game, spare each other and vote together beyond chance.

Code names are drawn anew each game, so an honest player cannot treat one particular stranger differently
from the rest of the table. The test keeps every game as it was played, alliances included, and asks how
the pair would score if one of the two had held another seat of the same side. The scores are integers, so
the distribution over all such reseatings is a convolution, and the p-value is exact with nothing sampled.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from referee.record.analysis.summary import Summary

LEVEL = 0.05
MIN_SHARED = 5
# Honest players of one style take to each other a little, and enough games make any affinity significant.
# So a flag also needs the pair to vote against each other at most this share as often as others do.
MOST_AGAINST = 1 / 3
STEPS = 12  # scores are counted in twelfths of a ballot
NEGLIGIBLE = 1e-40

Scores = NDArray[np.int16]


@dataclass(frozen=True, slots=True)
class Pair:
    players: tuple[str, str]
    names: tuple[str, str]
    games: int


@dataclass(frozen=True, slots=True)
class Flag(Pair):
    votes: int
    """Votes for which both were in the game."""
    together: int
    together_expected: float
    against: int
    """Ballots that either cast against the other."""
    against_expected: float
    p: float
    """Already multiplied by the number of pairs tested."""


@dataclass(frozen=True, slots=True)
class Watch:
    games: int
    pairs_tested: int
    flags: tuple[Flag, ...]
    level: float = LEVEL
    min_shared: int = MIN_SHARED


def watch(summaries: Iterable[Summary]) -> Watch:
    """It reports; it changes nothing."""
    games = independent(summaries)
    tested = _meetings(games)
    if not tested:
        return Watch(len(games), 0, ())
    size = max(len(game.seats) for game in games)
    together, spared = np.zeros((2, len(games), size, size), np.int16)
    sides = np.full((len(games), size), -1)
    for number, game in enumerate(games):
        n = len(game.seats)
        together[number, :n, :n], spared[number, :n, :n] = _scores(game)
        dealt = [seat.side or seat.role for seat in game.seats]
        sides[number, :n] = [dealt.index(side) for side in dealt]
    flags = []
    for pair, met in tested.items():
        # The exact test costs more than in proportion to the games, so it comes last.
        if not all(_stands_out(*test) for test in _reseatings((spared, together), sides, met)):
            continue
        flag = _flag(pair, [(games[g], i, j) for g, i, j in met])
        if flag.against <= MOST_AGAINST * flag.against_expected:
            p = len(tested) * max(_tail(*test) for test in _reseatings((spared, together), sides, met))
            if p <= LEVEL:
                flags.append(replace(flag, p=p))
    return Watch(len(games), len(tested), tuple(sorted(flags, key=lambda flag: (flag.p, flag.players))))


def pairs_tested(summaries: Iterable[Summary]) -> list[Pair]:
    """Those that `watch` tests, most games first, under their latest names."""
    return sorted(_meetings(independent(summaries)), key=lambda pair: (-pair.games, pair.players))


def independent(summaries: Iterable[Summary]) -> list[Summary]:
    """One game of each paired seed: its twins repeat the seating, and would count one chance twice."""
    games: dict[str | int, Summary] = {}
    for number, game in enumerate(summaries):
        if game.counts and game.votes:
            games.setdefault(game.pairing or number, game)
    return list(games.values())


def _meetings(games: list[Summary]) -> dict[Pair, list[tuple[int, int, int]]]:
    """For each pair that has met often enough: the number of each game, and of the two seats in it."""
    meetings, names = defaultdict(list), {}
    for number, game in enumerate(games):
        held = Counter(seat.player for seat in game.seats)
        players = sorted((seat.player, i) for i, seat in enumerate(game.seats) if held[seat.player] == 1)
        for (one, i), (other, j) in combinations(players, 2):
            meetings[one, other].append((number, i, j))
            names[one, other] = game.seats[i].name, game.seats[j].name
    return {Pair(two, names[two], len(met)): met for two, met in meetings.items() if len(met) >= MIN_SHARED}


def _scores(game: Summary) -> tuple[Scores, Scores]:
    """For each two seats: how much more they agreed, and spared each other, than the rest of the table.

    Both are centred within each vote, so that lasting long or being well liked earns nothing.
    """
    index = {seat.seat: i for i, seat in enumerate(game.seats)}
    cast = np.zeros((len(game.votes), len(index), len(index)))
    living = np.zeros((len(game.votes), len(index)))
    for number, vote in enumerate(game.votes):
        for seat in vote.living:
            living[number, index[seat]] = 1
        for seat, target in vote.ballots.items():
            cast[number, index[seat], index[target]] = 1
    both = living[:, :, None] * living[:, None, :] * (1 - np.eye(len(index)))
    others = np.maximum(living.sum(1) - 1, 1)[:, None, None]
    agreed = cast @ cast.transpose(0, 2, 1) * both
    together = ((agreed - agreed.sum(2, keepdims=True) / others) * both).sum(0)
    spared = ((cast.sum(1, keepdims=True) / others - cast) * both).sum(0)
    return np.rint(STEPS * together).astype(np.int16), np.rint(STEPS * (spared + spared.T)).astype(np.int16)


def _reseatings(
    habits: Iterable[Scores], sides: NDArray[np.int64], met: list[tuple[int, int, int]]
) -> Iterator[tuple[NDArray[np.int64], NDArray[np.bool_], int]]:
    """For each habit and either player moved: each seat's score, the seats allowed, and the real total."""
    game, first, second = np.array(met).T
    rows = np.arange(len(met))
    for scores in habits:
        for kept, moved in ((first, second), (second, first)):
            allowed = sides[game] == sides[game, moved][:, None]
            allowed[rows, kept] = False
            options = scores[game, kept].astype(np.int64)
            yield options, allowed, int(options[rows, moved].sum())


def _stands_out(options: NDArray[np.int64], allowed: NDArray[np.bool_], observed: int) -> bool:
    """More than one deviation above the mean. Most pairs are not, and need no exact test."""
    count = allowed.sum(1)
    mean = (options * allowed).sum(1) / count
    variance = (((options - mean[:, None]) ** 2 * allowed).sum(1) / count).sum()
    return bool(observed > mean.sum() + np.sqrt(variance))


def _tail(options: NDArray[np.int64], allowed: NDArray[np.bool_], observed: int) -> float:
    """The chance that one allowed option from each row, drawn evenly, sums to `observed` or more."""
    chances, lowest = np.ones(1), 0
    for row, mask in zip(options, allowed, strict=True):
        values = row[mask]
        chances = np.convolve(chances, np.bincount(values - values.min()) / len(values))
        kept = np.flatnonzero(chances > NEGLIGIBLE)
        chances, lowest = chances[kept[0] : kept[-1] + 1], lowest + values.min() + kept[0]
    return max(float(chances[max(observed - lowest, 0) :].sum()), NEGLIGIBLE)


def _flag(pair: Pair, met: list[tuple[Summary, int, int]]) -> Flag:
    """The plain counts behind a flag, beside how the two get on with the rest of the table."""
    votes = together = against = 0
    together_expected = against_expected = 0.0
    for game, i, j in met:
        one, other = game.seats[i].seat, game.seats[j].seat
        for vote in game.votes:
            if one in vote.living and other in vote.living:
                cast = [vote.ballots[seat] for seat in (one, other) if seat in vote.ballots]
                alike = sum(list(vote.ballots.values()).count(target) - 1 for target in cast)
                votes += 1
                together += len(cast) == 2 and cast[0] == cast[1]
                against += (vote.ballots.get(one) == other) + (vote.ballots.get(other) == one)
                together_expected += alike / 2 / (len(vote.living) - 1)
                rest = [target for seat, target in vote.ballots.items() if seat not in (one, other)]
                against_expected += (rest.count(one) + rest.count(other)) * len(cast) / 2 / max(len(rest), 1)
    counts = votes, together, together_expected, against, against_expected
    return Flag(pair.players, pair.names, pair.games, *counts, p=1.0)
