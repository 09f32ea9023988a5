"""A mail, ticket, table or lobby that raises is set aside for a while, so that all else goes on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from sqlite3 import Connection

import structlog

from referee.log_text import describe
from referee.store import aside
from referee.store.database import MACHINE_FAULTS, transaction

log = structlog.get_logger()

QUARANTINE_SECONDS = 600


class _Blamed(Exception):
    def __init__(self, kind: str, id: str, error: Exception) -> None:
        self.kind, self.id, self.error = kind, id, describe(error)


@contextmanager
def blaming(kind: str, id: str) -> Iterator[None]:
    """An error in here sets this item aside, and not the one whose attempt needed it."""
    try:
        yield
    except MACHINE_FAULTS:
        raise
    except Exception as error:
        raise _Blamed(kind, id, error) from None


class Quarantine:
    def __init__(self, db: Connection, now: Callable[[], float], on_rollback: Callable[[], None]) -> None:
        self._db, self._now, self._on_rollback = db, now, on_rollback
        self._until: dict[tuple[str, str], float] = {}

    def load(self) -> None:
        self._until = {(item.kind, item.id): item.retry for item in aside.everything(self._db)}

    def attempt(self, kind: str, id: str, act: Callable[[], object], *, force: bool = False) -> bool:
        """Runs `act` wholly or not at all. An item that is set aside is skipped, unless forced."""
        if not force and self.holds(kind, id, self._now()):
            return False
        try:
            with transaction(self._db):
                act()
        except MACHINE_FAULTS:
            raise
        except Exception as error:
            self._on_rollback()
            blamed = error if isinstance(error, _Blamed) else _Blamed(kind, id, error)
            self.add(blamed.kind, blamed.id, blamed.error)
            return False
        if not force:  # a forced attempt that works does not end the quarantine
            self.release(kind, id)
        return True

    def holds(self, kind: str, id: str, now: float) -> bool:
        return self._until.get((kind, id), 0) > now

    def add(self, kind: str, id: str, error: str) -> None:
        (log.info if (kind, id) in self._until else log.error)("set_aside", kind=kind, id=id, error=error)
        self._until[kind, id] = until = self._now() + QUARANTINE_SECONDS
        query = "INSERT INTO aside VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET error = ?3, retry = ?5"
        self._db.execute(query, (kind, id, error, self._now(), until))

    def release(self, kind: str, id: str) -> None:
        if self._until.pop((kind, id), None) is not None:
            log.info("no_longer_aside", kind=kind, id=id)
            self._db.execute("DELETE FROM aside WHERE kind = ? AND id = ?", (kind, id))

    def release_all(self) -> None:
        for kind, id in list(self._until):
            self.release(kind, id)
