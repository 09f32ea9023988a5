"""What became of each sender's recent mail, and of the letters to it, for `referee why`.

It holds the referee's own words only, and never a player's text or a key.
"""

from sqlite3 import Connection
from typing import Literal, NamedTuple

from referee.durations import DAY

KEPT = 7 * DAY

# A note or an answer belongs to the mail before it. A letter stands alone.
Kind = Literal["mail", "note", "answer", "letter"]


class Line(NamedTuple):
    time: float
    kind: Kind
    text: str


def add(db: Connection, person: str, time: float, kind: Kind, text: str, wallet: str | None = None) -> None:
    db.execute("INSERT INTO journal VALUES (?, ?, ?, ?, ?)", (person, time, kind, text, wallet))


def of(db: Connection, person: str) -> list[Line]:
    query = "SELECT time, kind, text FROM journal WHERE person = ? ORDER BY rowid"
    return [Line(*row) for row in db.execute(query, (person,))]
