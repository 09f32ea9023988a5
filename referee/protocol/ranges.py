"""Stretches of a text, by their offsets."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise


class Ranges:
    def __init__(self, ranges: Iterable[tuple[int, int]] = ()) -> None:
        self._edges: list[int] = []  # a start, an end, the next start and so on
        for start, end in sorted(ranges):
            if self._edges and start <= self._edges[-1]:
                self._edges[-1] = max(end, self._edges[-1])
            else:
                self._edges += start, end

    def __contains__(self, offset: int) -> bool:
        return bisect_right(self._edges, offset) % 2 == 1

    def blanked(self, text: str, blank: str = "\n") -> str:
        """`text` with blanks in place of these stretches, so that every offset still holds."""
        edges = [0, *self._edges, len(text)]
        parts = (text[start:end] for start, end in pairwise(edges))
        return "".join(blank * len(part) if number % 2 else part for number, part in enumerate(parts))
