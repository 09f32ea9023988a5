"""The password or token in hand. It is fetched when first needed, and again when a server refuses it."""

import time
from collections.abc import Callable
from math import inf
from typing import TypeVar

from referee.mail.mailbox import MailboxDenied

Result = TypeVar("Result")


class Secret:
    def __init__(
        self, fetch: Callable[[], str], lasts: float = inf, clock: Callable[[], float] = time.time
    ) -> None:
        """After `lasts` seconds it is fetched again without waiting for a refusal."""
        self._fetch, self._lasts, self._clock = fetch, lasts, clock
        self._held, self._ends = "", -inf

    def use(self, attempt: Callable[[str], Result]) -> Result:
        """`attempt` raises MailboxDenied only if it has had no effect. Only a new secret gets a second."""
        held = self._held if self._clock() < self._ends else self._renew()
        try:
            return attempt(held)
        except MailboxDenied:
            if self._renew() == held:
                raise
        return attempt(self._held)

    def _renew(self) -> str:
        self._held, self._ends = self._fetch(), self._clock() + self._lasts
        return self._held
