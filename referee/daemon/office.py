"""What every part of a tick shares: the database, the time, the open tables, and the way to post a letter."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import structlog

from referee.daemon.trouble import describe
from referee.durations import DAY
from referee.lobby.ticket import Ticket
from referee.mail.addresses import domain_of
from referee.protocol.letters import Letter
from referee.settings.referee import Settings
from referee.store import allowances, aside, outbox, tables, tickets
from referee.store.database import transaction
from referee.table.table import Table

log = structlog.get_logger()

ASIDE_SECONDS = 600


class Broken(Exception):
    """A stored table or ticket cannot be read. That is what is set aside, not the mail that asked for it."""

    def __init__(self, kind: str, id: str, error: Exception) -> None:
        self.kind, self.id, self.error = kind, id, describe(error)


@contextmanager
def _reading(kind: str, id: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, MemoryError):
        raise
    except Exception as error:
        raise Broken(kind, id, error) from None


class Office:
    def __init__(self, db: sqlite3.Connection, settings: Settings, entropy: Callable[[], str]) -> None:
        self.db, self.settings = db, settings
        self.entropy = entropy  # 0x and 64 fresh hexadecimal digits
        self.now = 0.0
        self._tables: dict[str, Table] = {}
        self._aside: dict[tuple[str, str], float] = {}

    @contextmanager
    def deciding(self, now: float) -> Iterator[None]:
        """A transaction. If it does not commit, no table in memory keeps what it did."""
        self.now = now
        try:
            with transaction(self.db):
                self._aside = {(item.kind, item.id): item.retry for item in aside.everything(self.db)}
                yield
        except BaseException:
            self._tables.clear()
            raise

    def attempt(self, kind: str, id: str, act: Callable[[], object], *, insist: bool = False) -> bool:
        """Does one thing, wholly or not at all. If it raises it is set aside, and is left alone for a while
        unless the caller insists."""
        if not insist and self.resting(kind, id, self.now):
            return False
        try:
            with transaction(self.db):
                act()
        except (sqlite3.OperationalError, MemoryError):  # the machine's fault, not this thing's
            raise
        except Exception as error:
            self._tables.clear()
            if isinstance(error, Broken):
                self.set_aside(error.kind, error.id, error.error)
            else:
                self.set_aside(kind, id, describe(error))
            return False
        if not insist:  # one thing that was insisted on does not show that the trouble is over
            self.clear(kind, id)
        return True

    def resting(self, kind: str, id: str, now: float) -> bool:
        return self._aside.get((kind, id), 0) > now

    def set_aside(self, kind: str, id: str, error: str) -> None:
        (log.info if (kind, id) in self._aside else log.error)("set_aside", kind=kind, id=id, error=error)
        self._aside[kind, id] = self.now + ASIDE_SECONDS
        aside.add(self.db, kind, id, error, self.now, self.now + ASIDE_SECONDS)

    def clear(self, kind: str, id: str) -> None:
        if self._aside.pop((kind, id), None) is not None:
            log.info("no_longer_aside", kind=kind, id=id)
            aside.remove(self.db, kind, id)

    def table(self, game: str) -> Table:
        if game not in self._tables:
            with _reading("table", game):
                self._tables[game] = tables.load(self.db, game, self.settings.site.url)
        return self._tables[game]

    def ticket(self, ref: str) -> Ticket | None:
        with _reading("ticket", ref):
            return tickets.by_ref(self.db, ref)

    def ticket_of(self, address: str) -> Ticket | None:
        ref = tickets.ref_of(self.db, self.settings.person(address))
        return None if ref is None else self.ticket(ref)

    def forget(self, game: str) -> None:
        self._tables.pop(game, None)

    def post(
        self, letter: Letter, priority: int, in_reply_to: str | None = None, hold: outbox.Hold | None = None
    ) -> None:
        message_id = f"<{self.entropy()[2:34]}@{domain_of(self.settings.mail.address)}>"
        outbox.add(self.db, letter, priority, message_id, self.now, in_reply_to, hold)

    def spare_letters(self) -> int:
        """What the provider's quota leaves, once the tables in play have theirs."""
        used = sum(outbox.sent_by_kind(self.db, self.now - DAY).values()) + outbox.size(self.db)
        return self.settings.limits.quota - used - tables.letters_reserved(self.db)

    def may_write(self, caps: dict[str, int]) -> bool:
        """Whether a letter that no game needs fits the quota and these caps. If so, it is counted."""
        return self.spare_letters() > 0 and allowances.spend(self.db, caps, self.now)
