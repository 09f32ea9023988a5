"""The time that a player has to answer. The referee's own delays lengthen it, and nothing shortens it."""

from dataclasses import dataclass
from math import ceil
from typing import Self

PROOF_GRACE = 120  # seconds that a closing waits for a mail whose DKIM key cannot be fetched
SETTLING = 1  # arrival times are in whole seconds, so the deadline's last second must pass too
REPRINT = 60  # a deadline that has moved by more than this is printed anew


@dataclass(slots=True)
class Window:
    length: float
    printed: float  # the deadline in the letters
    closes: float
    untried: int  # letters that we have yet to try to send
    slack: float = 0  # a letter may leave this late without moving the closing

    @classmethod
    def open(cls, now: float, length: float, letters: int, *, secret: bool = False) -> Self:
        """If it is `secret` who gets the letters, the usual delays in sending them must not show."""
        slack = min(REPRINT, length / 10) if secret else 0
        return cls(length, ceil(now + length), ceil(now + length), letters, slack)

    def tried(self, now: float) -> None:
        """A letter had its first try. Whether the recipient's server took it does not matter."""
        self.untried = max(0, self.untried - 1)
        if now + self.length > self.closes + self.slack:
            self._extend(now + self.length)

    def outage(self, since: float, now: float) -> None:
        """Our mailbox could not be reached from `since` to `now`: what was left of the time starts again."""
        if since < self.closes:
            self._extend(now + min(self.closes - since, self.length))

    def admits(self, received: float) -> bool:
        return bool(self.untried) or received <= self.closes

    @property
    def closing_time(self) -> float | None:
        """None while a letter has yet to be tried."""
        return None if self.untried else self.closes + (SETTLING if self.length else 0)

    def _extend(self, closes: float) -> None:
        self.closes = max(self.closes, closes)
        if self.closes - self.printed > REPRINT:
            self.printed = int(self.closes)
