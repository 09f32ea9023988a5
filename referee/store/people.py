"""Finding players by what the operator may know of them. These read every ticket: they are not for a tick."""

from sqlite3 import Connection
from typing import NamedTuple

from referee.lobby.ticket import Ticket
from referee.store import rows
from referee.store.tickets import json_field

_SEATS = """SELECT DISTINCT person, json_extract(value, '$.id'), json_extract(value, '$.name')
            FROM tables, json_each(CASE WHEN json_valid(setup) THEN setup ELSE '{}' END, '$.seats')
            JOIN tickets ON ref = json_extract(value, '$.ref') ORDER BY tables.rowid"""


class Seat(NamedTuple):
    """How a player was shown in a game."""

    person: str
    id: str
    name: str


def seats(db: Connection) -> list[Seat]:
    return [Seat(*row) for row in db.execute(_SEATS)]


def _by_field(db: Connection, field: str) -> list[tuple[str, str]]:
    query = f"SELECT DISTINCT person, {json_field(field)} AS found FROM tickets WHERE found NOT NULL"
    return db.execute(query).fetchall()


def names(db: Connection) -> list[tuple[str, str]]:
    """Each person with each name that it has joined under."""
    return _by_field(db, "name")


def wallets(db: Connection) -> list[tuple[str, str]]:
    """Each person with each wallet that it has named, in a refused JOIN too."""
    refused = db.execute("SELECT DISTINCT person, wallet FROM journal WHERE wallet NOT NULL").fetchall()
    return _by_field(db, "wallet") + refused


def everyone(db: Connection) -> list[str]:
    query = "SELECT person FROM tickets UNION SELECT person FROM journal UNION SELECT person FROM inbox"
    return [row[0] for row in db.execute(query)]


def latest_ticket(db: Connection, person: str) -> Ticket | None:
    query = "SELECT ticket FROM tickets WHERE person = ? ORDER BY rowid DESC LIMIT 1"
    row = db.execute(query, (person,)).fetchone()
    return rows.load(Ticket, row[0]) if row else None


def present(db: Connection) -> list[tuple[str, str | None, str]]:
    """The person, wallet and stage of each open ticket."""
    query = f"SELECT person, {json_field('wallet')}, stage FROM tickets WHERE stage != 'gone'"
    return db.execute(query).fetchall()
