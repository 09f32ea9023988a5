"""Mail that has been dealt with, until it is removed."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from referee.mail.mailbox import Entry

BATCH = 200
_IN_MAILBOX = """SELECT size, received, claimed FROM kept_mail WHERE file IS NULL
                 UNION ALL SELECT size, received, claimed FROM inbox"""


class Kept(NamedTuple):
    entry: Entry
    evidence: bool
    file: str | None  # None while it is in the mailbox


def add(db: Connection, entry: Entry, expires: float, evidence_of: str | None) -> None:
    row = (entry.id, entry.blob, entry.size, entry.received, expires, evidence_of, entry.claimed)
    db.execute("INSERT OR IGNORE INTO kept_mail VALUES (?, ?, ?, ?, ?, ?, NULL, ?)", row)


def evidence_bytes(db: Connection, person: str, since: float) -> int:
    query = "SELECT total(size) FROM kept_mail WHERE evidence_of = ? AND received >= ?"
    return int(db.execute(query, (person, since)).fetchone()[0])


def bytes_in_mailbox(db: Connection) -> int:
    return int(db.execute(f"SELECT total(size) FROM ({_IN_MAILBOX})").fetchone()[0])


def heaviest_sender(db: Connection, since: float, least: int) -> str:
    """The From address, unproved, of the most bytes since then. Empty if none has sent `least`."""
    query = f"""SELECT claimed FROM ({_IN_MAILBOX}) WHERE received >= ?
                GROUP BY claimed HAVING sum(size) >= ? ORDER BY sum(size) DESC"""
    row = db.execute(query, (since, least)).fetchone()
    return str(row[0]) if row else ""


def largest_unproved(db: Connection) -> list[Kept]:
    """Of the mail that waits for DNS and bears no key."""
    query = "SELECT id, blob, size, received, claimed FROM inbox WHERE keyed = 0 ORDER BY size DESC LIMIT ?"
    return [Kept(Entry(*row), False, None) for row in db.execute(query, (BATCH,))]


def expired(db: Connection, now: float, most: int = BATCH) -> list[Kept]:
    return _select(db, "expires <= ? ORDER BY expires LIMIT ?", now, most)


def largest(db: Connection, *, evidence: bool) -> list[Kept]:
    """Of the mail that is still in the mailbox."""
    where = "file IS NULL AND (evidence_of IS NOT NULL) = ? ORDER BY size DESC, received LIMIT ?"
    return _select(db, where, evidence, BATCH)


def moved(db: Connection, entry: Entry, file: str) -> None:
    db.execute("UPDATE kept_mail SET file = ? WHERE id = ?", (file, entry.id))


def forget(db: Connection, entries: Iterable[Entry]) -> None:
    ids = [(entry.id,) for entry in entries]
    for table in ("kept_mail", "inbox"):
        db.executemany(f"DELETE FROM {table} WHERE id = ?", ids)


def _select(db: Connection, where: str, *values: object) -> list[Kept]:
    query = f"SELECT id, blob, size, received, evidence_of IS NOT NULL, file FROM kept_mail WHERE {where}"
    return [
        Kept(Entry(id, blob, size, received, ""), bool(evidence), file)
        for id, blob, size, received, evidence, file in db.execute(query, values)
    ]
