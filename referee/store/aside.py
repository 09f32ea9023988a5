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
