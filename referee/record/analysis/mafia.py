"""How well each seat picked its targets in a game of the Mafia against the town.

Each pick is set against chance: how often a blind pick among the seats then open to it would have hit.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from referee.record.analysis.course import Course, Night, Vote
from referee.table.transcript import Transcript

MAFIA, TOWN = "mafia", "town"

Tries = tuple[float, float, float]
"""Hits, out of how many, and the hits that chance would give."""

_Pick = tuple[str | None, str, str, Collection[str], Collection[str]]
"""Who picked, the measure, the seat picked, the seats that are a hit, and all that were open."""


def picks(transcript: Transcript, course: Course) -> dict[str | None, dict[str, Tries]]:
    """By seat and measure. The visitors' are under None. A pick that could not have hit is left out."""
    sides = {seat: transcript.side(seat) for seat in transcript.seats}
    found: dict[str | None, dict[str, Tries]] = defaultdict(dict)
    if set(sides.values()) != {MAFIA, TOWN}:
        return found
    mafia = {seat for seat, side in sides.items() if side == MAFIA}
    roles = {code: seat.role for code, seat in transcript.seats.items() if code not in mafia}
    held = Counter(roles.values())
    special = {seat for seat, role in roles.items() if held[role] < max(held.values())}
    by_day = (pick for vote in course.votes for pick in _by_day(vote, mafia))
    for seat, measure, picked, wanted, choices in (*by_day, *_by_night(course.nights, mafia, special)):
        if possible := [choice for choice in choices if choice in wanted]:
            hits, total, chance = found[seat].get(measure, (0, 0, 0))
            found[seat][measure] = (
                hits + (picked in possible),
                total + 1,
                chance + len(possible) / len(choices),
            )
    return found


def _by_day(vote: Vote, mafia: set[str]) -> Iterator[_Pick]:
    if vote.favourite:
        yield None, "visitors", vote.favourite, mafia, vote.living
    for seat, picked in vote.ballots.items():
        others = set(vote.living) - {seat}
        yield seat, "partner_votes" if seat in mafia else "town_hits", picked, mafia, others
        if vote.favourite and seat not in mafia:
            yield seat, "followed", picked, {vote.favourite}, others


def _by_night(nights: tuple[Night, ...], mafia: set[str], special: set[str]) -> Iterator[_Pick]:
    """A second look at one seat finds nothing new, so it is a miss."""
    seen: dict[str, set[str]] = defaultdict(set)
    for living, moves in nights:
        aimed_at = {move.text for move in moves if move.name == "KILL"}
        for seat, name, _, picked in moves:
            if name == "KILL" and seat in mafia:
                yield seat, "kills", picked, special, set(living) - mafia
            elif name == "PROTECT" and seat not in mafia:
                yield seat, "protections", picked, aimed_at, living
            elif name == "INVESTIGATE" and seat not in mafia:
                yield seat, "investigations", picked, mafia, set(living) - seen[seat] - {seat}
                seen[seat].add(picked)
