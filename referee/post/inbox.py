"""Mail that is listed and not yet acted on, and the fingerprints (marks) that make each mail count once."""

from collections.abc import Iterable, Mapping
from sqlite3 import Connection
from typing import Literal, NamedTuple

from referee.mail.mailbox import Entry
from referee.table.open_turn import MAILS_A_TURN
from referee.table.window import PROOF_GRACE

Wait = Literal["download", "dns", "repair", "table"]
BATCH = 500


class Pending(NamedTuple):
    entry: Entry
    tries: int
    known: bool  # the From address holds a ticket


def first_sight(
    db: Connection, marks: Iterable[str], dated: float | None = None, received: float = 0
) -> bool:
    """Records the marks. True unless one of them came with a mail that arrived no later than this.

    Copies that waited on DNS can be read in any order, and the first to arrive may be the only one on time.
    """
    distinct = [(mark, dated, received) for mark in set(marks)]
    query = "INSERT INTO seen VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET received = ?3 WHERE ?3 < received"
    return db.executemany(query, distinct).rowcount == len(distinct)


def forget_before(db: Connection, floor: float) -> None:
    db.execute("DELETE FROM seen WHERE dated < ?", (floor,))


def oldest(db: Connection) -> float | None:
    """The earliest arrival among the mail that is waiting."""
    received: float | None = db.execute("SELECT min(received) FROM inbox").fetchone()[0]
    return received


def add(db: Connection, entry: Entry, person: str, domain: str) -> None:
    if first_sight(db, [f"id {entry.id}"], entry.received):
        db.execute(
            "INSERT INTO inbox (id, blob, size, received, claimed, person, domain) VALUES (?,?,?,?,?,?,?)",
            (entry.id, entry.blob, entry.size, entry.received, entry.claimed, person, domain),
        )


def ready(db: Connection, now: float) -> list[Pending]:
    """Seats first, then players who have finished a game, then the rest by turns, one domain after another.

    A From address can be forged, so only a player's first few mails get its place in that order.
    """
    query = """WITH waiting AS (
                   SELECT *, row_number() OVER (PARTITION BY person ORDER BY tries, received, place) AS nth,
                       (SELECT stage FROM tickets WHERE person = inbox.person AND stage != 'gone') AS stage
                   FROM inbox WHERE retry <= ?1)
               SELECT id, blob, size, received, claimed, tries, stage NOT NULL,
                   CASE WHEN nth > ?3 THEN 2 WHEN stage = 'seated' THEN 0
                        WHEN person IN regulars THEN 1 ELSE 2 END AS standing
               FROM waiting
               ORDER BY standing,
                   iif(standing < 2, nth, row_number() OVER (PARTITION BY domain ORDER BY nth, place)), place
               LIMIT ?2"""
    found = db.execute(query, (now, BATCH, MAILS_A_TURN))
    return [Pending(Entry(*row[:5]), row[5], bool(row[6])) for row in found]


def finish(db: Connection, entry: Entry) -> None:
    db.execute("DELETE FROM inbox WHERE id = ?", (entry.id,))


def clear(db: Connection) -> None:
    db.execute("DELETE FROM inbox")


def size(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM inbox").fetchone()[0])


def unread(db: Connection, person: str) -> list[tuple[float, Wait | None]]:
    """When each of a sender's waiting mails came, and what it waits for."""
    query = "SELECT received, waits_for FROM inbox WHERE person = ? ORDER BY place"
    return db.execute(query, (person,)).fetchall()


def put_off(db: Connection, entry: Entry, waits_for: Wait, retry: float) -> None:
    query = "UPDATE inbox SET tries = tries + 1, retry = ?, waits_for = ? WHERE id = ?"
    db.execute(query, (retry, waits_for, entry.id))


def bytes_waiting_for_dns(db: Connection, beside: Entry) -> int:
    """Of the mail that came before this one, from its registered domain."""
    query = """SELECT total(other.size) FROM inbox AS this JOIN inbox AS other USING (domain)
               WHERE this.id = ? AND other.waits_for = 'dns' AND other.place < this.place"""
    return int(db.execute(query, (beside.id,)).fetchone()[0])


def wake(db: Connection, waits_for: Wait | None = None) -> None:
    """Makes the mail that waits for that, or all mail, due at once."""
    db.execute("UPDATE inbox SET retry = 0 WHERE waits_for = ifnull(?, waits_for)", (waits_for,))


def holds_up(db: Connection, people: Iterable[str], closing: float, now: float) -> bool:
    """Whether one of these people may have a mail that came by `closing` and has yet to be read."""
    query = """SELECT 1 FROM inbox WHERE person = ? AND received <= ? AND (
                   waits_for IS NULL OR waits_for IN ('download', 'table')
                   OR (waits_for = 'dns' AND min(retry, ?) < ?))"""
    return any(
        db.execute(query, (person, closing, now, closing + PROOF_GRACE)).fetchone() for person in people
    )


def dkim_keys(db: Connection) -> dict[str, str]:
    return dict(db.execute("SELECT name, record FROM dkim_keys ORDER BY rowid").fetchall())


def save_dkim_keys(db: Connection, before: Mapping[str, str], after: Mapping[str, str]) -> None:
    db.executemany("DELETE FROM dkim_keys WHERE name = ?", [(name,) for name in before.keys() - after.keys()])
    db.executemany("REPLACE INTO dkim_keys VALUES (?, ?)", after.items() - before.items())
