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


def set_back(db: Connection, now: float) -> None:
    db.execute("UPDATE aside SET since = min(since, ?1), retry = ?1", (now,))
