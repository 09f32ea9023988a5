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
        held = self._held
        if held is not None:
            try:
                return attempt(held)
            except MailboxDenied:
                if (fresh := self._fetch()) == held:
                    raise
        else:
            fresh = self._fetch()
        self._held = fresh
        return attempt(fresh)
