"""A proved mail, as lobby and table see it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from referee.protocol.keys import keys_in


class Incoming(NamedTuple):
    bodies: Callable[[], Iterable[str]]  # the plain part, then the HTML part as text
    received: float  # by our mail server
    date: float | None = None  # the signed Date
    subject: str = ""
    automatic: bool = False  # marked Auto-Submitted or bulk

    def keys(self) -> set[str]:
        """All that has the shape of a key."""
        return keys_in(self.subject).union(*map(keys_in, self.bodies()))

    def bears(self, key: str) -> bool:
        return key in keys_in(self.subject) or any(key in keys_in(body) for body in self.bodies())
