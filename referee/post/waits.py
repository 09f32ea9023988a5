"""Each open turn and PING is a wait, and only this module moves its closing.

Time that the referee or its provider lost is given back, however much it is. All time that senders cause
comes out of the wait's grace, which is at most its length.
"""

from sqlite3 import Connection
from typing import NamedTuple

SLACK = 60  # a letter may leave this late, or a tenth of the wait if that is less, and move nothing
DEFERRED = "a letter waited for its turn in the queue"
LATE = "the mail provider kept a letter back"


class Wait(NamedTuple):
    number: int
    id: str
    length: float
    closes: float
    grace: float

    def is_late(self, written: float, now: float) -> bool:
        """The slack keeps the usual delays in sending from showing which seats a night asks."""
        return now - written > min(SLACK, self.length / 10)

    def restored(self, since: float, now: float) -> float:
        """Its closing if what it had left at `since` starts again now."""
        left = min(self.closes - since, self.length)
        return max(self.closes, now + left) if left > 0 else self.closes

    def within_grace(self, closes: float) -> float:
        return min(closes, self.closes + self.grace)

    def after_letter(self, written: float, now: float, deferred: bool) -> float:
        """Its closing if a letter leaves now. One that waited for its turn was delayed by senders."""
        closes = self.restored(written, now) if self.is_late(written, now) else self.closes
        return self.within_grace(closes) if deferred else closes


def begin(db: Connection, id: str, length: float, closes: float, grace: float) -> None:
    query = "REPLACE INTO waits (id, length, deadline, closes, grace) VALUES (?1, ?2, ?3, ?3, ?4)"
    db.execute(query, (id, length, closes, grace))


def end(db: Connection, id: str) -> None:
    db.execute("DELETE FROM waits WHERE id = ?", (id,))


def of(db: Connection, id: str | None) -> Wait | None:
    return next(iter(_select(db, "id = ?", id)), None)


def numbered(db: Connection, number: int | None) -> Wait | None:
    return next(iter(_select(db, "number = ?", number)), None)


def extend(db: Connection, wait: Wait, closes: float, cause: str, who: str | None = None) -> None:
    """With `who`, a sender is the cause, and the time comes out of the grace. It may be "", for unknown."""
    closes = closes if who is None else wait.within_grace(closes)
    if closes > wait.closes:
        query = "UPDATE waits SET closes = ?, grace = grace - ?, moved = 1 WHERE number = ?"
        db.execute(query, (closes, 0 if who is None else closes - wait.closes, wait.number))
        blame(db, wait, cause, who)


def blame(db: Connection, wait: Wait, cause: str, who: str | None) -> None:
    query = "UPDATE waits SET cause = ?1, who = ?2 WHERE number = ?3 AND (cause, who) IS NOT (?1, ?2)"
    db.execute(query, (cause, who, wait.number))


def letter_late(db: Connection, wait: Wait, written: float, now: float, deferred_to: str | None) -> None:
    closes = wait.after_letter(written, now, deferred_to is not None)
    extend(db, wait, closes, DEFERRED if deferred_to else LATE, deferred_to)


def outage(db: Connection, since: float | None, now: float, cause: str) -> None:
    for wait in _select(db, "closes > ?", since):
        extend(db, wait, wait.restored(since or 0, now), cause)


def turned_back(db: Connection, since: float, now: float, who: str) -> None:
    """The mailbox turned mail back. Senders' servers try again after about as long as that lasted, and not
    for some minutes. The first is time lost. The second is grace, since anyone can fill a mailbox."""
    cause = "the mailbox could not receive"
    for wait in _select(db, "1"):
        if since < wait.closes:
            extend(db, wait, min(wait.closes + 2 * (now - since), now + wait.length), cause)
    for wait in _select(db, "1"):
        extend(db, wait, now + wait.length, cause, who)
        blame(db, wait, cause, who)


def set_back(db: Connection, now: float) -> None:
    query = """UPDATE waits SET closes = ?1 + length, deadline = ?1 + length, moved = 1
               WHERE closes > ?1 + length"""
    db.execute(query, (now,))


def take_moved(db: Connection, now: float) -> list[Wait]:
    """Those whose closing has changed since the last call. None runs out while it waits for a letter."""
    query = """SELECT number, written, deferred, person FROM waits JOIN outbox ON wait = number
               WHERE closes <= ? AND written < closes AND tries = 0 AND NOT (deferred AND grace <= 0)"""
    for number, written, deferred, person in db.execute(query, (now,)).fetchall():
        if (wait := numbered(db, number)) and wait.closes <= now:
            letter_late(db, wait, written, now, person if deferred else None)
    if moved := _select(db, "moved"):
        db.execute("UPDATE waits SET moved = 0 WHERE moved")
    return moved


def lacks_letter(db: Connection, wait: Wait) -> bool:
    """Whether a letter for it has yet to be tried, or its owner has yet to learn that it has moved."""
    query = """SELECT 1 FROM outbox WHERE wait = ?1 AND written < ?2 AND tries = 0 AND NOT deferred
               UNION ALL SELECT 1 FROM waits WHERE number = ?1 AND moved"""
    return db.execute(query, (wait.number, wait.closes)).fetchone() is not None


def _select(db: Connection, where: str, *values: object) -> list[Wait]:
    query = f"SELECT number, id, length, closes, grace FROM waits WHERE {where}"
    return [Wait(*row) for row in db.execute(query, values)]
