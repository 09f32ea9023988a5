"""The time that a player has to answer. Only the post office moves its closing."""

from dataclasses import dataclass
from math import ceil
from typing import Self

PROOF_GRACE = 120  # seconds that a closing waits for a mail that cannot be fetched, or whose DKIM key cannot
SETTLING = 1  # arrival times are in whole seconds, so the deadline's last second must pass too


@dataclass(slots=True)
class Window:
    length: float
    printed: float  # the deadline in the letters
    closes: float

    @classmethod
    def open(cls, now: float, length: float) -> Self:
        return cls(length, ceil(now + length), ceil(now + length))

    def admits(self, received: float) -> bool:
        return received <= self.closes

    @property
    def closing_time(self) -> float:
        return self.closes + (SETTLING if self.length else 0)

    def move(self, closes: float) -> None:
        self.closes, self.printed = closes, int(closes)
