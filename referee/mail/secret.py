"""The password or token in hand. It is fetched when first needed, and again when a server refuses it."""

from collections.abc import Callable
from typing import TypeVar

from referee.mail.mailbox import MailboxDenied

Result = TypeVar("Result")


class Secret:
    def __init__(self, fetch: Callable[[], str]) -> None:
        self._fetch = fetch
        self._held: str | None = None

    def use(self, attempt: Callable[[str], Result]) -> Result:
        """`attempt` raises MailboxDenied only if it has had no effect. Only a new secret gets a second."""
        held = self._held = self._held or self._fetch()
        try:
            return attempt(held)
        except MailboxDenied:
            self._held = self._fetch()
            if self._held == held:
                raise
        return attempt(self._held)
