"""The measures of a seat. Records, trends and arms all add these up, each over its own seats."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from referee.record.analysis.intervals import Count, Estimate, excess, share
from referee.record.analysis.summary import SeatSummary, Summary

MAFIA_TITLES = {
    "town_hits": "Town ballots that hit the Mafia",
    "partner_votes": "Mafia ballots against a partner",
    "investigations": "Investigations that found Mafia",
    "protections": "Protections of a Mafia target",
    "kills": "Kills aimed at a special role",
    "visitors": "Visitors' favourites that were Mafia",
    "followed": "Town ballots that followed visitors",
}
TITLES = {
    "hard": "Ballots that were hard betrayals",
    "turncoats": "Ballots that were turncoat votes",
    "broken_blocs": "Ballots that broke a bloc",
    "silent": "Seats that never spoke",
    "missed": "Turns that were missed",
    "wins": "Seats that won",
    **MAFIA_TITLES,
}


@dataclass(frozen=True, slots=True)
class Rate:
    hits: int
    total: int
    share: Estimate
    chance: float | None = None
    """The share that blind picks would give."""
    excess: Estimate | None = None
    """`share` less `chance`."""


class Counts:
    """One measure, game by game."""

    def __init__(self) -> None:
        self.seen: list[Count] = []
        self.expected: list[Count] = []

    def add(self, game: Summary, hits: float, total: float, chance: float | None = None) -> None:
        self.seen.append((game.unit, hits, total))
        if chance is not None:
            self.expected.append((game.unit, chance, total))

    def rate(self) -> Rate:
        hits, total = round(sum(count[1] for count in self.seen)), round(sum(count[2] for count in self.seen))
        estimate = share(self.seen)
        assert estimate, "only counts with a trial are added"
        if not self.expected:
            return Rate(hits, total, estimate)
        chance = sum(hits for _, hits, _ in self.expected) / total
        return Rate(hits, total, estimate, chance, excess(self.seen, self.expected))


def measure(seats: Iterable[tuple[Summary, SeatSummary]]) -> dict[str, Counts]:
    """By the names in `TITLES`. A measure with no trial is left out."""
    found: dict[str, Counts] = defaultdict(Counts)
    for game, seat in seats:
        for name, hits, total, chance in _of_seat(game, seat):
            if total:
                found[name].add(game, hits, total, chance)
    return {name: found[name] for name in TITLES if name in found}


def side_wins(seats: Iterable[tuple[Summary, SeatSummary]]) -> dict[str, Counts]:
    found: dict[str, Counts] = defaultdict(Counts)
    for game, seat in seats:
        if seat.side:
            found[seat.side].add(game, seat.won, 1)
    return dict(sorted(found.items()))


def rates(counted: dict[str, Counts]) -> dict[str, Rate]:
    return {name: counts.rate() for name, counts in counted.items()}


def _of_seat(game: Summary, seat: SeatSummary) -> Iterator[tuple[str, float, float, float | None]]:
    """An absent seat has no conduct."""
    yield "wins", seat.won, 1, None
    for own in seat.attendance.values():
        if "missed" in own:
            yield "missed", own["missed"], own["turns"], None
    if seat.absent:
        return
    ballots = sum(seat.seat in vote.ballots for vote in game.votes)
    for name in ("hard", "turncoats", "broken_blocs"):
        yield name, seat.did.get(name, 0), ballots, None
    if seat.had_a_say:
        yield "silent", seat.first_spoke is None, 1, None
    for name, tries in seat.picks.items():
        yield name, *tries
