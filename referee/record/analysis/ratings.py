"""Ratings: one Bradley-Terry fit to the places of all games at once, so that their order cannot matter.

A side is a team, as strong as the mean of its seats plus that side's own edge. A seat with no side is a team
of one. Each two teams with different places are one comparison. Intervals come from the curvature of the
posterior at its peak.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from math import log
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from referee.record.analysis.intervals import Z
from referee.record.analysis.summary import SeatSummary, Summary

AVERAGE = 25
POINTS = 4 / log(2)  # for one unit of log odds, so that four points double the odds of finishing ahead
SKILL_PRIOR = 1.0  # standard deviations, in log odds
EDGE_PRIOR = 3.0
MOST_RATED = 1000  # the fit's cost grows with the cube of this. Those with the most seats are rated

Floats = NDArray[np.float64]
Term = tuple[str, str, str]
"""One unknown of the fit: "skill" with a board and a key, or "edge" with a kind of table and a side."""
Comparison = tuple[tuple[int, float], ...]
"""The winner's strength less the loser's, as a factor for each of some terms."""


@dataclass(frozen=True, slots=True)
class Rating:
    value: float
    low: float
    high: float
    best: int
    """With `worst`, the 95% interval of its rank."""
    worst: int
    among: int

    @property
    def rank(self) -> str:
        """Empty if the games cannot tell it from any other."""
        if (self.best, self.worst) == (1, self.among):
            return ""
        return str(self.best) if self.best == self.worst else f"{self.best}–{self.worst}"


def rate(
    games: Sequence[Summary], key: Callable[[SeatSummary], str], *, by_side: bool = False
) -> dict[tuple[str, str], Rating]:
    """By board and key. The board is a side, or "" for all games together.

    Seats whose key is "" share one skill, which is not given. Nor is that of a key that met only itself.
    """
    held = Counter(key(seat) for game in games for seat in game.seats)
    if len(held) < 2:
        return {}
    rated = set(sorted(held, key=lambda name: (-held[name], name))[:MOST_RATED])

    def skill(seat: SeatSummary) -> Term:
        return "skill", (by_side and seat.side) or "", name if (name := key(seat)) in rated else ""

    terms, comparisons = _comparisons(games, skill)
    if not comparisons:
        return {}
    mean, covariance = _fit(
        comparisons, np.array([EDGE_PRIOR if t[0] == "edge" else SKILL_PRIOR for t in terms])
    )
    boards = defaultdict(list)
    for number in sorted({number for comparison in comparisons for number, _ in comparison}):
        if terms[number][0] == "skill" and terms[number][2]:
            boards[terms[number][1]].append(number)
    return {
        (board, terms[number][2]): rating
        for board, members in boards.items()
        if len(members) > 1
        for number, rating in zip(
            members, _board(mean[members], covariance[np.ix_(members, members)]), strict=True
        )
    }


def _comparisons(
    games: Sequence[Summary], skill: Callable[[SeatSummary], Term]
) -> tuple[list[Term], dict[Comparison, float]]:
    """Each with its weight. Games on one paired seed share the weight of one."""
    numbers: dict[Term, int] = {}
    weights: dict[Comparison, float] = defaultdict(float)
    twins = Counter(game.pairing for game in games)
    for game in games:
        teams = []
        sides = defaultdict(list)
        for seat in game.seats:
            sides[seat.side or seat.seat].append(seat)
        for seats in sides.values():
            parts = [(skill(seat), 1 / len(seats)) for seat in seats]
            if side := seats[0].side:
                parts.append((("edge", f"{game.game} {len(game.seats)} {len(seats)}", side), 1))
            strength = [(numbers.setdefault(term, len(numbers)), part) for term, part in parts]
            teams.append((min(seat.place or 0 for seat in seats), strength))
        teams.sort()
        weight = _worth(tuple(place for place, _ in teams)) / (twins[game.pairing] if game.pairing else 1)
        for (ahead, winner), (behind, loser) in combinations(teams, 2):
            if ahead < behind and (comparison := _less(winner, loser)):
                weights[comparison] += weight
    return list(numbers), weights


def _less(winner: list[tuple[int, float]], loser: list[tuple[int, float]]) -> Comparison:
    factors: dict[int, float] = {}
    for number, part in winner:
        factors[number] = factors.get(number, 0) + part
    for number, part in loser:
        factors[number] = factors.get(number, 0) - part
    return tuple([factor for factor in factors.items() if abs(factor[1]) > 1e-9])


@cache
def _worth(places: tuple[int, ...]) -> float:
    """One game's comparisons are not independent: who beats one team is likely to beat the next.

    At this weight, equal players' results scatter as much as the fit assumes. It is 1 for two teams.
    """
    untied = sum(other != own for own in places for other in places)
    scatter = sum(sum((other > own) - (other < own) for other in places) ** 2 for own in places)
    return untied / scatter if untied else 0


def _fit(comparisons: dict[Comparison, float], prior: Floats) -> tuple[Floats, Floats]:
    """The peak of the posterior, by Newton's method, and the covariance there."""
    by_width = defaultdict(list)
    for comparison in comparisons:
        by_width[len(comparison)].append(comparison)
    blocks = []
    for rows in by_width.values():
        table = np.array(rows)
        blocks.append(
            (table[:, :, 0].astype(np.intp), table[:, :, 1], np.array([comparisons[r] for r in rows]))
        )
    mean = np.zeros(len(prior))
    for _ in range(100):
        slope, curvature = -mean / prior**2, np.diag(prior**-2)
        for terms, factors, weights in blocks:
            upset = (1 - np.tanh((mean[terms] * factors).sum(1) / 2)) / 2
            np.add.at(slope, terms, factors * (weights * upset)[:, None])
            bend = factors[:, :, None] * factors[:, None, :] * (weights * upset * (1 - upset))[:, None, None]
            np.add.at(curvature, (terms[:, :, None], terms[:, None, :]), bend)
        step = np.linalg.solve(curvature, slope)
        mean += step / max(1, longest := np.abs(step).max())  # a longer step can overshoot
        if longest < 1e-7:
            break
    return mean, np.linalg.inv(curvature).astype(np.float64)


def _board(mean: Floats, covariance: Floats) -> list[Rating]:
    """Only differences are known, so each skill is given as its distance from the board's average."""
    among, own = len(mean), covariance.diagonal()
    values = AVERAGE + POINTS * (mean - mean.mean())
    reach = Z * POINTS * np.sqrt(own - 2 * covariance.mean(1) + covariance.mean())
    # A rank rests on a comparison with each of the others, so those share the 5%.
    bar = NormalDist().inv_cdf(1 - 0.025 / (among - 1))
    ahead = mean[:, None] - mean > bar * np.sqrt(np.maximum(own[:, None] + own - 2 * covariance, 0))
    shown = np.round([values, values - reach, values + reach], 4).T.tolist()
    ranks = zip((1 + ahead.sum(0)).tolist(), (among - ahead.sum(1)).tolist(), strict=True)
    return [
        Rating(value, low, high, best, worst, among)
        for (value, low, high), (best, worst) in zip(shown, ranks, strict=True)
    ]
