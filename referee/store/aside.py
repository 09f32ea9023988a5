"""The quarantine's rows: each mail, ticket, table or lobby that raised, and when to try it again."""

from sqlite3 import Connection
from typing import NamedTuple


class Aside(NamedTuple):
    kind: str
    id: str
    error: str
    since: float
    retry: float


def everything(db: Connection) -> list[Aside]:
    return [Aside(*row) for row in db.execute("SELECT * FROM aside ORDER BY since")]


def add(db: Connection, kind: str, id: str, error: str, now: float, retry: float) -> None:
    db.execute(
        "INSERT INTO aside VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET error = ?3, retry = ?5",
        (kind, id, error, now, retry),
    )


def remove(db: Connection, kind: str, id: str) -> None:
    db.execute("DELETE FROM aside WHERE kind = ? AND id = ?", (kind, id))


def clear(db: Connection) -> None:
    db.execute("DELETE FROM aside")


def set_back(db: Connection, now: float) -> None:
    db.execute("UPDATE aside SET since = min(since, ?1), retry = ?1", (now,))
