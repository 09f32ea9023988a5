"""The way into the outbox, within the mail provider's daily quota."""

from collections.abc import Callable
from sqlite3 import Connection

from referee.durations import DAY
from referee.mail.addresses import domain_of
from referee.protocol.letters import Letter
from referee.settings.referee import Settings
from referee.store import allowances, outbox, tables, tickets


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

    def spare(self, for_lobby: str | None = None) -> int:
        """What the provider's quota leaves, after the tables in play and other lobbies' set starts."""
        used = sum(outbox.sent_by_kind(self._db, self._now() - DAY).values()) + outbox.size(self._db)
        return (
            self._settings.limits.quota - used - tables.letters_reserved(self._db) - self._booked(for_lobby)
        )

    def _booked(self, but_for: str | None) -> int:
        """Kept for the set starts of the next 24 hours. Signing up is cheap, so there are limits to it: a
        table's worth for one domain, and half the quota in all, unless one table needs more."""
        kept, most = 0, self._settings.limits.quota // 2
        for name, lobby in self._settings.lobbies.items():
            if lobby.starts and name != but_for:
                players = tickets.signed_up(self._db, name, self._now() + DAY, lobby.table_options.seats)
                kept, most = kept + lobby.letters_for(players), max(most, lobby.letters_needed)
        return min(kept, most)

    def may_write(self, caps: dict[str, int]) -> bool:
        """Whether a letter that no game needs fits the quota and these caps. If so, it is counted."""
        return self.spare() > 0 and allowances.spend(self._db, caps, self._now())
