"""Which brain gets which seat, so that a season is fair however many of its games are played.

After any game, each brain has had as many seats as each other, and as many of each role, give or take one.
The same holds within a game, so no brain plays twice at a table while another sits out.

A cycle has as many games as there are brains, and leaves them exactly level. It is an equitable edge
colouring, found by de Werra's method: share out the seats of two brains at a time until no pair is uneven.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from random import Random

TRADES = 8  # tried for each pair of brains, to spread who meets whom within the cycle
MOST_TRADES = 5000
SWAPS = 4  # tried for each brain, to spread it from one cycle to the next

Meetings = Counter[tuple[int, int, str]]  # two brains, and the role that they share or "" for the table


class Schedule:
    def __init__(self, brains: int, roles: tuple[str, ...], seed: int) -> None:
        self._cycle = _cycle(brains, roles)
        met = _meetings(self._cycle, roles).items()
        self._meetings = [[(b, how, n) for (a, b, how), n in met if a == brain] for brain in range(brains)]
        self._chance = Random(str(seed))
        self._labels: list[list[int]] = []
        self._met: Meetings = Counter()

    def game(self, number: int) -> list[int]:
        """The brain for each of the roles, in their order. Games count from 0."""
        cycle, game = divmod(number, len(self._cycle))
        while len(self._labels) <= cycle:
            self._add_cycle()
        return [self._labels[cycle][brain] for brain in self._cycle[game]]

    def _add_cycle(self) -> None:
        """The same games with the brains swapped about, so that those who have met least meet now."""
        brains = range(len(self._cycle))
        labels, met, meetings = _shuffled(brains, self._chance), self._met, self._meetings

        def repeats(*some: int) -> int:
            return sum(n * met.get((labels[a], labels[b], how), 0) for a in some for b, how, n in meetings[a])

        for _ in range(SWAPS * len(brains) if brains[1:] and met else 0):
            a, b = _shuffled(brains, self._chance)[:2]
            before = repeats(a, b)
            labels[a], labels[b] = labels[b], labels[a]
            if repeats(a, b) > before:
                labels[a], labels[b] = labels[b], labels[a]
        for a in brains:
            for b, how, n in meetings[a]:
                met[labels[a], labels[b], how] += n
        self._labels.append(labels)


def _shuffled(items: Sequence[int], chance: Random) -> list[int]:
    """By `random` alone, the one method that is the same in every version of Python."""
    return sorted(items, key=lambda _: chance.random())


def _meetings(games: Sequence[Sequence[int]], roles: tuple[str, ...]) -> Meetings:
    met: Meetings = Counter()
    for game in games:
        for (a, role), (b, other) in combinations(zip(game, roles, strict=True), 2):
            for shared in {"", role if role == other else ""} if a != b else ():
                met[a, b, shared] += 1
                met[b, a, shared] += 1
    return met


@cache
def _cycle(brains: int, roles: tuple[str, ...]) -> list[list[int]]:
    size, chance = len(roles), Random(0)
    # Seats are numbered through the cycle. From the start, each brain has each place at the table once.
    lags = (_shuffled(range(brains), chance) * size)[:size]
    held = [[(brain + lag) % brains * size + n for n, lag in enumerate(lags)] for brain in range(brains)]

    def level(a: int, b: int, *, at_random: bool) -> bool:
        """Shares out the seats of two brains evenly. True if one changed hands."""
        before, was_a = held[a], set(held[a])
        seats, held[a], held[b] = sorted(held[a] + held[b]), [], []
        for ring in _rings(seats, roles):
            first = int(chance.random() < 0.5 if at_random else ring[0] not in was_a)
            held[a] += ring[first::2]
            held[b] += ring[1 - first :: 2]
        return set(held[a]) != set(before)

    def lumpiness(*some: int) -> int:
        """Least when each of these brains meets all others equally often."""
        owner = {seat: brain for brain, seats in enumerate(held) for seat in seats}
        met: Meetings = Counter()
        for brain in some:
            for seat in held[brain]:
                for other, role in enumerate(roles, seat - seat % size):
                    if other != seat:
                        met[brain, owner[other], ""] += 1
                        met[brain, owner[other], role] += role == roles[seat % size]
        return sum(n * n for n in met.values())

    pairs = list(combinations(range(brains), 2))
    while sum(level(a, b, at_random=False) for a, b in pairs):
        pass
    # Two level brains can trade the seats of any ring and leave every brain level.
    for _ in range(min(TRADES * len(pairs), MOST_TRADES)):
        a, b = pairs[int(chance.random() * len(pairs))]
        before, kept = lumpiness(a, b), (held[a], held[b])
        level(a, b, at_random=True)
        if lumpiness(a, b) > before:
            held[a], held[b] = kept
    owners = [brain for _, brain in sorted((seat, brain) for brain in range(brains) for seat in held[brain])]
    return [owners[first : first + size] for first in range(0, len(owners), size)]


def _rings(seats: list[int], roles: tuple[str, ...]) -> Iterator[list[int]]:
    """Each seat is paired with the next of its role, and with the next of its game or else of the season.

    The pairs join up into rings. Two brains are level exactly when they alternate around each ring.
    """
    size = len(roles)
    by_role, _ = _paired(seats, [roles[seat % size] for seat in seats])
    by_game, odd = _paired(seats, [seat // size for seat in seats])
    by_game |= _paired(odd, [0] * len(odd))[0]
    for first in seats:
        ring: list[int] = []
        seat = first
        while seat in by_role:
            partner = by_role.pop(seat)
            del by_role[partner]
            ring += seat, partner
            seat = by_game[partner]
        if ring:
            yield ring


def _paired(seats: list[int], groups: Sequence[object]) -> tuple[dict[int, int], list[int]]:
    """Each seat's partner in its group, and the seats that are left without one."""
    partners: dict[int, int] = {}
    single: dict[object, int] = {}
    for seat, group in zip(seats, groups, strict=True):
        if group in single:
            partners[seat] = other = single.pop(group)
            partners[other] = seat
        else:
            single[group] = seat
    return partners, list(single.values())
