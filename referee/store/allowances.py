"""Caps over the last 24 hours."""

from collections.abc import Mapping
from sqlite3 import Connection

from referee.durations import DAY


def spend(db: Connection, caps: Mapping[str, int], now: float) -> bool:
    """Uses one of each named allowance; or none of them, if any is used up."""
    db.execute("DELETE FROM allowances WHERE used <= ?", (now - DAY,))
    query = "SELECT count(*) FROM allowances WHERE name = ?"
    if any(db.execute(query, (name,)).fetchone()[0] >= cap for name, cap in caps.items()):
        return False
    db.executemany("INSERT INTO allowances VALUES (?, ?)", [(name, now) for name in caps])
    return True


def set_back(db: Connection, now: float) -> None:
    db.execute("UPDATE allowances SET used = ?1 WHERE used > ?1", (now,))
