"""Things that may happen once in 24 hours, such as a warning."""

from sqlite3 import Connection

from referee.durations import DAY


def spend(db: Connection, name: str, now: float) -> bool:
    """False if that name was spent in the last 24 hours."""
    db.execute("DELETE FROM allowances WHERE used <= ?", (now - DAY,))
    query = "INSERT INTO allowances SELECT ?1, ?2 WHERE ?1 NOT IN (SELECT name FROM allowances)"
    return db.execute(query, (name, now)).rowcount == 1


def set_back(db: Connection, now: float) -> None:
    db.execute("UPDATE allowances SET used = ?1 WHERE used > ?1", (now,))
