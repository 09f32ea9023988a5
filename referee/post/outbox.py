"""Letters that are committed and not yet sent."""

from collections.abc import Iterable
from enum import IntEnum
from sqlite3 import Connection
from typing import NamedTuple

from referee.mail.mailbox import Outgoing


class Rank(IntEnum):
    """Letters leave in this order."""

    ANSWER = 0  # a bounce or a reminder to a seat
    STAKED = 1  # the turns, results and payouts of a staked table
    FREE = 2  # and those of a free one
    KNOWN = 3  # any other letter to someone who has paid or really played
    STRANGER = 4


class Account(NamedTuple):
    """Whose letter it is, in the queue."""

    rank: int
    person: str
    lane: str


class Queued(NamedTuple):
    place: int
    account: Account
    kind: str
    tries: int
    deferred: bool
    wait: int | None
    letter: Outgoing


def due(db: Connection, now: float) -> list[tuple[int, Account]]:
    """The place of each letter that may be tried now, by rank and then by age."""
    query = "SELECT place, rank, person, lane FROM outbox WHERE retry <= ? ORDER BY rank, place"
    return [(place, Account(*account)) for place, *account in db.execute(query, (now,))]


def at(db: Connection, place: int) -> Queued:
    row = db.execute("SELECT * FROM outbox WHERE place = ?", (place,)).fetchone()
    letter = Outgoing(
        *(row["message_id"], row["recipient"], row["subject"], row["body"], row["written"]),
        in_reply_to=row["in_reply_to"],
        attachment=row["attachment_name"] and (row["attachment_name"], row["attachment"]),
    )
    account = Account(row["rank"], row["person"], row["lane"])
    return Queued(place, account, row["kind"], row["tries"], bool(row["deferred"]), row["wait"], letter)


def defer(db: Connection, places: Iterable[int], retry: float) -> None:
    """They wait for their turn. No clock waits for an answer that its own reader's flood keeps back."""
    query = "UPDATE outbox SET deferred = 1, retry = ?, wait = iif(rank = ?, NULL, wait) WHERE place = ?"
    db.executemany(query, [(retry, Rank.ANSWER, place) for place in places])


def withdraw(db: Connection, about: str, *, only_deferred: bool) -> int:
    return db.execute("DELETE FROM outbox WHERE about = ? AND deferred >= ?", (about, only_deferred)).rowcount


def wake(db: Connection) -> None:
    db.execute("UPDATE outbox SET retry = 0")


def size(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM outbox").fetchone()[0])


def ever_written(db: Connection) -> int:
    return int(db.execute("SELECT total(seq) FROM sqlite_sequence WHERE name = 'outbox'").fetchone()[0])


def recipients(db: Connection, kind: str) -> set[str]:
    return {row[0] for row in db.execute("SELECT recipient FROM outbox WHERE kind = ?", (kind,))}


def sent_by_kind(db: Connection) -> dict[str, int]:
    """Of the letters that the provider took in the last week."""
    return dict(db.execute("SELECT kind, count(*) FROM sent_letters GROUP BY kind").fetchall())


def overhear(db: Connection) -> None:
    """From now on, keeps a copy of each new letter for `overheard`. Only this connection has the copies."""
    db.executescript("""CREATE TEMP TABLE overheard (kind, recipient, body);
        CREATE TEMP TRIGGER overhear AFTER INSERT ON main.outbox
        BEGIN INSERT INTO overheard VALUES (new.kind, new.recipient, new.body); END;""")


def overheard(db: Connection) -> list[tuple[str, str, str]]:
    """The kind, recipient and body of each letter since the last call."""
    letters = db.execute("SELECT * FROM overheard").fetchall()
    db.execute("DELETE FROM overheard")
    return letters
