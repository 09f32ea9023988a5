"""The letters that the provider took in the last week: the one count behind quota, pace and queue."""

from sqlite3 import Connection

from referee.durations import DAY
from referee.post.outbox import Rank

KEPT = 7 * DAY  # a mail server reports its failure to deliver for up to five days


def count(db: Connection, since: float, least_rank: int = 0) -> int:
    query = "SELECT count(*) FROM sent_letters WHERE at >= ? AND rank >= ?"
    return int(db.execute(query, (since, least_rank)).fetchone()[0])


def reserved(db: Connection, now: float) -> int:
    """What the tables in play may still need today, of the letters that were kept for each."""
    query = """SELECT total(max(0, letters - ifnull(had, 0))) FROM tables LEFT JOIN (
                   SELECT about, count(*) AS had FROM sent_letters
                   WHERE at > ? AND rank IN (?, ?) GROUP BY about
               ) ON about = id WHERE open"""
    return int(db.execute(query, (now - DAY, Rank.STAKED, Rank.FREE)).fetchone()[0])


def lately(db: Connection, rank: int, now: float) -> list[tuple[str, str, float]]:
    """Each reader's lane and letters of a rank. A letter counts less as it ages, and not after a day."""
    query = """SELECT person, lane, total(1 - max(0, ?1 - at) / ?2) FROM sent_letters
               WHERE at > ?1 - ?2 AND rank = ?3 AND charged GROUP BY person, lane"""
    return db.execute(query, (now, float(DAY), rank)).fetchall()


def forgive(db: Connection, person: str) -> None:
    """Its letters no longer count in the queue, against it or anyone. The quota still counts them."""
    db.execute("UPDATE sent_letters SET charged = 0 WHERE person = ? AND charged", (person,))
