"""Where to draw a vote: the seats in a ring, and an arrow for each ballot. Points are complex numbers."""

from cmath import pi, rect
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

COLOURS = "ABCDEFGHIJKL"
RADIUS = 104
SEAT = 17
HEAD = 9
INWARD = 0.85  # keeps an arrow clear of the seats that it passes
BEND = 0.08  # so that two seats that vote for each other get two arrows


class Arrow(NamedTuple):
    by: str
    against: str
    shaft: str
    head: str


class Ring(NamedTuple):
    places: dict[str, tuple[float, float]]
    arrows: list[Arrow]
    voters: dict[str, list[str]]
    """Against each seat, most votes first."""


def colour(seat: str) -> str:
    """The letter whose colour a seat has. Those of a converted game may be numbered, as P1, P2 and so on."""
    if len(seat) == 1 and seat in COLOURS:
        return seat
    return COLOURS[(sum(map(ord, seat[-2:])) - ord("1")) % len(COLOURS)]


def ring(seats: Sequence[str], ballots: Mapping[str, str]) -> Ring:
    places = {seat: rect(RADIUS, 2 * pi * n / len(seats) - pi / 2) for n, seat in enumerate(seats)}
    counts = Counter(sorted(ballots.values()))
    return Ring(
        {seat: (round(place.real, 1), round(place.imag, 1)) for seat, place in places.items()},
        [
            Arrow(by, against, *_paths(places[by], places[against]))
            for by, against in ballots.items()
            if by != against
        ],
        {seat: [by for by in ballots if ballots[by] == seat] for seat, _ in counts.most_common()},
    )


def _paths(source: complex, target: complex) -> tuple[str, str]:
    bend = (source + target) / 2 * INWARD + (target - source) * BEND * 1j
    leaving, arriving = (bend - source) / abs(bend - source), (target - bend) / abs(target - bend)
    tip = target - arriving * (SEAT + 4)
    neck, barb = tip - arriving * HEAD, arriving * HEAD * 0.45j
    return (
        f"M{_point(source + leaving * SEAT)}Q{_point(bend)} {_point(neck)}",
        f"M{_point(tip)}L{_point(neck + barb)} {_point(neck - barb)}Z",
    )


def _point(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"
