"""95% intervals whose unit is the game. Ballots in one game, and games on one seed, are not independent."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import comb, hypot, sqrt
from statistics import NormalDist

Z = 1.959964
MIN_UNITS = 3

Count = tuple[Hashable, float, float]
"""A unit, what was counted in it, and out of how many."""


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float | None
    high: float | None
    units: int
    """Games, or paired seeds, behind the interval."""

    @property
    def clear(self) -> bool:
        """Whether the interval leaves out zero."""
        return self.low is not None and self.high is not None and self.low * self.high > 0


def share(counts: Iterable[Count]) -> Estimate | None:
    """Wilson's interval, on as many independent trials as the spread between units is worth."""
    counts = list(counts)
    value, pulls = _ratio(counts)
    return _wilson(value, pulls, counts) if pulls else None


def excess(seen: Sequence[Count], expected: Sequence[Count]) -> Estimate:
    """The share seen less the share that chance gives. The two lists match, entry for entry."""
    (value, _), (chance, _) = _ratio(seen), _ratio(expected)
    gaps = ((unit, hit - due, total) for (unit, hit, total), (_, due, _) in zip(seen, expected, strict=True))
    found = _wilson(value, _ratio(gaps)[1], seen)
    low, high = (None if end is None else end - chance for end in (found.low, found.high))
    return Estimate(value - chance, low, high, found.units)


def _wilson(value: float, pulls: dict[Hashable, float], counts: Sequence[Count]) -> Estimate:
    units, variance = len(pulls), _variance(list(pulls.values()))
    if units < MIN_UNITS:
        return Estimate(value, None, None, units)
    trials = float(units)
    if variance and 0 < value < 1:
        worth = min(value * (1 - value) / variance, sum(total for _, _, total in counts))
        trials = worth * (Z / _student(units - 1)) ** 2
    middle = value + Z**2 / (2 * trials)
    reach = Z * sqrt(value * (1 - value) / trials + Z**2 / (4 * trials**2))
    scale = 1 + Z**2 / trials
    return Estimate(value, max((middle - reach) / scale, 0), min((middle + reach) / scale, 1), units)


def difference(first: Sequence[Count], second: Sequence[Count]) -> Estimate | None:
    """The first share minus the second, by Newcombe's method. A unit that is in both is paired."""
    one, other = share(first), share(second)
    if one is None or other is None:
        return None
    value, units = one.value - other.value, min(one.units, other.units)
    if one.low is None or one.high is None or other.low is None or other.high is None:
        return Estimate(value, None, None, units)
    (_, pulls), (_, other_pulls) = _ratio(first), _ratio(second)
    spread = hypot(*pulls.values()) * hypot(*other_pulls.values())
    shared = sum(pull * other_pulls.get(unit, 0) for unit, pull in pulls.items())
    # Shrunk, since a few units can move in step by chance.
    correlation = shared / spread * (1 - 1 / units) if spread > 1e-12 else 0

    def reach(a: float, b: float) -> float:
        return sqrt(a * a + b * b - 2 * correlation * a * b)

    low = value - reach(one.value - one.low, other.high - other.value)
    return Estimate(value, low, value + reach(one.high - one.value, other.value - other.low), units)


def apart(estimates: Mapping[str, Estimate]) -> dict[str, list[str]]:
    """Each that is clearly above others, highest first, with those, lowest first. All pairs share the 5%."""
    rising = [
        (name, e.value, e.value - e.low, e.high - e.value)
        for name, e in sorted(estimates.items(), key=lambda item: item[1].value)
        if e.low is not None and e.high is not None
    ]
    stretch = NormalDist().inv_cdf(1 - 0.025 / max(comb(len(rising), 2), 1)) / Z
    found = {
        name: [other for other, lower, _, up in rising if value - lower > stretch * hypot(down, up)]
        for name, value, down, _ in reversed(rising)
    }
    return {name: below for name, below in found.items() if below}


def _ratio(counts: Iterable[Count]) -> tuple[float, dict[Hashable, float]]:
    """The pooled share, and how far each unit pulls it."""
    hits: dict[Hashable, float] = defaultdict(float)
    totals: dict[Hashable, float] = defaultdict(float)
    for unit, hit, total in counts:
        if total:
            hits[unit] += hit
            totals[unit] += total
    whole = sum(totals.values())
    value = sum(hits.values()) / whole if whole else 0
    return value, {unit: (hits[unit] - value * total) / whole for unit, total in totals.items()}


def _variance(pulls: list[float]) -> float:
    variance = sum(pull * pull for pull in pulls) * len(pulls) / max(len(pulls) - 1, 1)
    return variance if variance > 1e-20 else 0


def _student(freedom: int) -> float:
    """The 97.5th percentile of Student's t by the Cornish-Fisher series: within 1% from 2 degrees up."""
    terms = (2.372272, 2.822499, 2.555850, 1.589534)
    return Z + sum(term / freedom**power for power, term in enumerate(terms, 1))
