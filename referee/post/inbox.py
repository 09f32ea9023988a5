"""Mail that is listed and not yet acted on, and the fingerprints (marks) that make each mail count once."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import Literal, NamedTuple

from referee.mail.mailbox import Entry
from referee.mail.message import MAX_BYTES
from referee.table.open_turn import MAILS_A_TURN

WaitsFor = Literal["download", "dns", "repair", "table"]
BATCH = 500
SEATS, KNOWN, OTHERS = range(3)  # standings


class Pending(NamedTuple):
    entry: Entry
    tries: int
    has_ticket: bool  # its From address has


def first_sight(
    db: Connection, marks: Iterable[str], dated: float | None = None, received: float = 0
) -> bool:
    """Records the marks. True unless one of them came with a mail that arrived no later than this.

    Copies that waited on DNS can be read in any order, and the first to arrive may be the only one on time.
    """
    distinct = [(mark, dated, received) for mark in set(marks)]
    query = "INSERT INTO seen VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET received = ?3 WHERE ?3 < received"
    return db.executemany(query, distinct).rowcount == len(distinct)


def add(db: Connection, entry: Entry, person: str, domain: str) -> None:
    """Seats are read first, then known players, then the rest; and within each, one domain after another.

    A From address can be forged, so only the first few mails in one name get that name's place.
    """
    if not first_sight(db, [f"id {entry.id}"], entry.received):
        return
    query = """SELECT (SELECT count(*) FROM (SELECT 1 FROM inbox WHERE person = ?1 LIMIT ?2)) = ?2,
                   ?1 IN known,
                   (SELECT stage = 'seated' FROM tickets WHERE person = ?1 AND stage != 'gone')"""
    floods, known, seated = db.execute(query, (person, MAILS_A_TURN)).fetchone()
    standing = OTHERS if floods else SEATS if seated else KNOWN if known else OTHERS
    lane = f"more of {domain}" if floods else domain
    turn = _next_turn(db, standing, lane)
    db.execute(
        """INSERT INTO inbox (id, blob, size, received, claimed, person, standing, lane, turn)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (entry.id, entry.blob, entry.size, entry.received, entry.claimed, person, standing, lane, turn),
    )


def _next_turn(db: Connection, standing: int, lane: str) -> int:
    query = """SELECT coalesce((SELECT max(turn) + 1 FROM inbox WHERE standing = ?1 AND lane = ?2),
                               (SELECT min(turn) FROM inbox WHERE standing = ?1), 0)"""
    return int(db.execute(query, (standing, lane)).fetchone()[0])


def ready(db: Connection, now: float) -> list[Pending]:
    query = """SELECT id, blob, size, received, claimed, tries,
                   EXISTS (SELECT 1 FROM tickets WHERE person = inbox.person AND stage != 'gone')
               FROM inbox WHERE retry <= ? ORDER BY standing, turn, place LIMIT ?"""
    return [Pending(Entry(*row[:5]), row[5], bool(row[6])) for row in db.execute(query, (now, BATCH))]


def opened(db: Connection, entry: Entry, bears_key: bool) -> bool:
    """Notes a mail that cannot be proved yet. True if it may hold a turn: it bears its sender's live key, and
    is among the first that do. Any other goes to the back of its lane, and may be removed unread."""
    query = """SELECT this.lane, count(other.id), total(other.size) FROM inbox AS this
               LEFT JOIN inbox AS other ON other.person = this.person AND other.keyed AND other.id != this.id
               WHERE this.id = ?"""
    lane, mails, size = db.execute(query, (entry.id,)).fetchone()
    if keyed := bool(bears_key and mails < MAILS_A_TURN and size < MAX_BYTES):
        db.execute("UPDATE inbox SET keyed = 1 WHERE id = ?", (entry.id,))
    else:
        query = "UPDATE inbox SET keyed = 0, standing = ?, turn = ? WHERE id = ?"
        db.execute(query, (OTHERS, _next_turn(db, OTHERS, lane), entry.id))
    return keyed


def finish(db: Connection, entry: Entry) -> None:
    db.execute("DELETE FROM inbox WHERE id = ?", (entry.id,))


def size(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM inbox").fetchone()[0])


def put_off(db: Connection, entry: Entry, waits_for: WaitsFor, retry: float) -> None:
    query = "UPDATE inbox SET tries = tries + 1, retry = ?, waits_for = ? WHERE id = ?"
    db.execute(query, (retry, waits_for, entry.id))


def wake(db: Connection, waits_for: WaitsFor | None = None) -> None:
    """Makes the mail that waits for that, or all mail, due at once."""
    db.execute("UPDATE inbox SET retry = 0 WHERE waits_for = ifnull(?, waits_for)", (waits_for,))


def holding(db: Connection, people: Iterable[str], closing: float, tries_until: float) -> str | None:
    """The first of these who may have a move in a mail that came by `closing` and has yet to be read.

    A mail that has failed is waited for only if its next try is before `tries_until`.
    """
    query = """SELECT 1 FROM inbox WHERE person = ? AND received <= ? AND keyed IS NOT 0
               AND (waits_for = 'table' OR waits_for IS NOT 'repair' AND retry < ?)"""
    return next((one for one in people if db.execute(query, (one, closing, tries_until)).fetchone()), None)
