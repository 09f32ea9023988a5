"""The way into the outbox, within the mail provider's daily quota."""

from collections.abc import Callable
from sqlite3 import Connection

from referee.durations import DAY
from referee.mail.addresses import domain_of
from referee.protocol.letters import Letter
from referee.settings.referee import Settings
from referee.store import allowances, outbox, tables


class Quota:
    def __init__(
        self, db: Connection, settings: Settings, now: Callable[[], float], entropy: Callable[[], str]
    ) -> None:
        self._db, self._settings, self._now, self._entropy = db, settings, now, entropy

    def post(
        self, letter: Letter, priority: int, in_reply_to: str | None = None, hold: outbox.Hold | None = None
    ) -> None:
        message_id = f"<{self._entropy()[2:34]}@{domain_of(self._settings.mail.address)}>"
        outbox.add(self._db, letter, priority, message_id, self._now(), in_reply_to, hold)

    def spare(self) -> int:
        """What the provider's quota leaves, once the tables in play have theirs."""
        used = sum(outbox.sent_by_kind(self._db, self._now() - DAY).values()) + outbox.size(self._db)
        return self._settings.limits.quota - used - tables.letters_reserved(self._db)

    def may_write(self, caps: dict[str, int]) -> bool:
        """Whether a letter that no game needs fits the quota and these caps. If so, it is counted."""
        return self.spare() > 0 and allowances.spend(self._db, caps, self._now())
