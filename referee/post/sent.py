"""The letters that the provider took in the last week: the one count behind quota, pace and queue."""

from sqlite3 import Connection

from referee.durations import DAY
from referee.post.outbox import Queued, Rank

KEPT = 7 * DAY  # a mail server reports its failure to deliver for up to five days


def add(db: Connection, queued: Queued, now: float, *, refused: bool) -> None:
    """A try that was refused counts too, or an address that takes no mail could cause any number."""
    query = """INSERT INTO sent_letters (at, rank, kind, person, lane, label, about, wait, message_id)
               SELECT ?1, rank, iif(?3, 'refused', kind), person, lane, iif(?3, NULL, label), about, wait,
                   message_id FROM outbox WHERE place = ?2"""
    db.execute(query, (now, queued.place, refused))


def add_probe(db: Connection, now: float) -> None:
    query = "INSERT INTO sent_letters (at, rank, kind, charged) VALUES (?, ?, 'probe', 0)"
    db.execute(query, (now, Rank.ANSWER))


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


def labelled(db: Connection, person: str, label: str, now: float) -> int:
    """In the last 24 hours, with those that have yet to leave."""
    query = """SELECT (SELECT count(*) FROM sent_letters WHERE person = ?1 AND label = ?2 AND at > ?3)
                    + (SELECT count(*) FROM outbox WHERE person = ?1 AND label = ?2)"""
    return int(db.execute(query, (person, label, now - DAY)).fetchone()[0])


def any_about(db: Connection, person: str, about: str) -> bool:
    query = "SELECT 1 FROM sent_letters WHERE person = ? AND about = ?"
    return db.execute(query, (person, about)).fetchone() is not None


def lanes_in_free_games(db: Connection, now: float) -> set[str]:
    query = """SELECT lane FROM sent_letters WHERE at > ?1 AND rank = ?2
               UNION SELECT lane FROM outbox WHERE rank = ?2"""
    return {row[0] for row in db.execute(query, (now - DAY, Rank.FREE))}


def readers(db: Connection, now: float) -> list[str]:
    query = "SELECT DISTINCT person FROM sent_letters WHERE at > ? AND charged"
    return [row[0] for row in db.execute(query, (now - DAY,))]


def forgive(db: Connection, person: str) -> None:
    """Its letters no longer count in the queue, against it or anyone. The quota still counts them."""
    db.execute("UPDATE sent_letters SET charged = 0 WHERE person = ? AND charged", (person,))


def set_back(db: Connection, now: float) -> None:
    db.execute("UPDATE sent_letters SET at = ?1 WHERE at > ?1", (now,))


def tidy(db: Connection, now: float) -> None:
    db.execute("DELETE FROM sent_letters WHERE at < ?", (now - KEPT,))
