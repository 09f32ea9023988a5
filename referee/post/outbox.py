"""Letters that are committed and not yet sent, and the count of those that were."""

import json
from sqlite3 import Connection
from typing import NamedTuple

from referee.durations import HOUR
from referee.mail.mailbox import Outgoing
from referee.protocol.addresses import HOUSE, is_house
from referee.protocol.letters import Letter

# Priorities. The first two are for games alone. To each of the others, up to RANKS is added.
URGENT, GAME, REGULAR, NEWCOMER, STRANGER = 0, 1, 1000, 2000, 3000
RANKS = 999
HOUSE_KIND = "house"  # what a letter to a house seat is counted as


class Hold(NamedTuple):
    """A clock that waits for a letter's first try."""

    holder: str  # a ticket's ref or a table's id
    number: int  # of the PING or the turn
    length: float


class Queued(NamedTuple):
    place: int
    priority: int
    kind: str
    tries: int
    hold: Hold | None
    letter: Outgoing

    @property
    def awaits_hold(self) -> bool:
        """It answers a player's mail, has had no try, and no clock waits for it yet."""
        answers = self.kind == "bounce" or (self.letter.in_reply_to is not None and self.priority < STRANGER)
        return answers and not self.tries and not self.hold


def add(
    db: Connection,
    letter: Letter,
    priority: int,
    message_id: str,
    now: float,
    in_reply_to: str | None = None,
    hold: Hold | None = None,
) -> None:
    """Earlier letters to the same reader move up with it, so that each reader gets its own in order."""
    db.execute(
        "UPDATE outbox SET priority = ?1 WHERE recipient = ?2 AND +priority > ?1", (priority, letter.to)
    )
    db.execute(
        """INSERT INTO outbox (priority, kind, written, message_id, in_reply_to, recipient, subject, body,
               holder, number, length, attachment_name, attachment) VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)""",
        (
            *(priority, letter.kind, now, message_id, in_reply_to, letter.to, letter.subject, letter.body),
            *(hold or (None, None, None)),
            *(letter.attachment or (None, None)),
        ),
    )


def ready(db: Connection, now: float, after: Queued | None, most: int) -> list[Queued]:
    """The next letters to send: the most urgent first, then the oldest."""
    query = """SELECT * FROM outbox WHERE retry <= ? AND (priority, place) > (?, ?)
               ORDER BY priority, place LIMIT ?"""
    start = (after.priority, after.place) if after else (-1, 0)
    return [
        Queued(
            row["place"],
            row["priority"],
            row["kind"],
            row["tries"],
            row["holder"] and Hold(row["holder"], row["number"], row["length"]),
            Outgoing(
                row["message_id"],
                row["recipient"],
                row["subject"],
                row["body"],
                row["written"],
                in_reply_to=row["in_reply_to"],
                attachment=row["attachment_name"] and (row["attachment_name"], row["attachment"]),
            ),
        )
        for row in db.execute(query, (now, *start, most))
    ]


def sent(db: Connection, queued: Queued, now: float) -> None:
    drop(db, queued)
    count_sent(db, HOUSE_KIND if is_house(queued.letter.to) else queued.kind, queued.priority, now)


def count_sent(db: Connection, kind: str, priority: int, now: float) -> None:
    if kind != HOUSE_KIND:
        db.execute("DELETE FROM recently_sent WHERE at < ?", (now - HOUR,))
        db.execute("INSERT INTO recently_sent VALUES (?, ?)", (now, priority <= GAME))
    db.execute(
        "INSERT INTO sent VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1",
        (int(now // HOUR), kind),
    )


def sent_since(db: Connection, time: float) -> tuple[int, int]:
    """Through the provider, and within the last hour: all letters, and those outside games."""
    query = "SELECT count(*), count(*) - total(for_game) FROM recently_sent WHERE at >= ?"
    sent, outside_games = db.execute(query, (time,)).fetchone()
    return sent, int(outside_games)


def sum_up_before(db: Connection, time: float) -> None:
    """Keeps only a total for each kind of the letters sent before then."""
    hour = int(time // HOUR)
    db.execute("REPLACE INTO sent SELECT 0, kind, sum(count) FROM sent WHERE hour < ? GROUP BY kind", (hour,))
    db.execute("DELETE FROM sent WHERE hour > 0 AND hour < ?", (hour,))


def waiting_outside_games(db: Connection, domain: str) -> int:
    query = "SELECT count(*) FROM outbox WHERE priority > ? AND recipient GLOB '*[@.]' || ?"
    return int(db.execute(query, (GAME, domain)).fetchone()[0])


def untried(db: Connection, holder: str, number: int) -> int:
    query = "SELECT count(*) FROM outbox WHERE holder = ? AND number = ?"
    return int(db.execute(query, (holder, number)).fetchone()[0])


def withdraw(db: Connection, holder: str) -> None:
    """Drops the unsent letters that ask for an answer which nobody waits for any more."""
    db.execute("DELETE FROM outbox WHERE holder = ?", (holder,))


def set_back(db: Connection, now: float) -> None:
    db.execute("UPDATE outbox SET retry = 0")
    db.execute("UPDATE recently_sent SET at = min(at, ?)", (now,))


def set_hold(db: Connection, queued: Queued, hold: Hold) -> None:
    db.execute("UPDATE outbox SET holder = ?, number = ?, length = ? WHERE place = ?", (*hold, queued.place))


def delay(db: Connection, queued: Queued, retry: float) -> None:
    """Unlike `put_off` it counts no try, so a clock that waits for the letter goes on waiting."""
    db.execute("UPDATE outbox SET retry = ? WHERE place = ?", (retry, queued.place))


def drop(db: Connection, queued: Queued) -> None:
    db.execute("DELETE FROM outbox WHERE place = ?", (queued.place,))


def put_off(db: Connection, queued: Queued, retry: float) -> None:
    db.execute(
        "UPDATE outbox SET tries = tries + 1, retry = ?, holder = NULL WHERE place = ?", (retry, queued.place)
    )


def sent_by_kind(db: Connection) -> dict[str, int]:
    return dict(db.execute("SELECT kind, sum(count) FROM sent GROUP BY kind").fetchall())


def sent_by_provider(db: Connection, since: float) -> int:
    query = "SELECT total(count) FROM sent WHERE hour >= ? AND kind != ?"
    return int(db.execute(query, (int(since // HOUR), HOUSE_KIND)).fetchone()[0])


def used(db: Connection, since: float) -> int:
    """Of the provider's quota: the letters sent since then, and those that wait."""
    waiting = db.execute(f"SELECT count(*) FROM outbox WHERE recipient NOT LIKE '%@{HOUSE}'").fetchone()[0]
    return sent_by_provider(db, since) + int(waiting)


def size(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM outbox").fetchone()[0])


def ever_written(db: Connection) -> int:
    return int(db.execute("SELECT total(seq) FROM sqlite_sequence WHERE name = 'outbox'").fetchone()[0])


def oldest_untried(db: Connection) -> float | None:
    written: float | None = db.execute("SELECT min(written) FROM outbox WHERE tries = 0").fetchone()[0]
    return written


def keep_only(db: Connection, *kinds: str) -> None:
    db.execute("DELETE FROM outbox WHERE kind NOT IN (SELECT value FROM json_each(?))", (json.dumps(kinds),))


def recipients(db: Connection, kind: str) -> set[str]:
    return {row[0] for row in db.execute("SELECT recipient FROM outbox WHERE kind = ?", (kind,))}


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


def waiting_for(db: Connection, recipient: str) -> list[str]:
    """The kinds of the letters that are not yet sent."""
    query = "SELECT kind FROM outbox WHERE recipient = ? ORDER BY place"
    return [row[0] for row in db.execute(query, (recipient,))]
