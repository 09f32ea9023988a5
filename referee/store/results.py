"""Each player's finished games, for the letters that give its record."""

from sqlite3 import Connection

from referee.lobby.ticket import Ticket
from referee.store import rows
from referee.table.setup import Score


def add(db: Connection, ref: str, won: bool | None) -> None:
    """None is a draw."""
    db.execute("INSERT INTO results SELECT ref, person, ? FROM tickets WHERE ref = ?", (won, ref))


def score(db: Connection, person: str) -> Score:
    query = "SELECT count(*), ifnull(sum(won), 0), count(*) - count(won) FROM results WHERE person = ?"
    return Score(*db.execute(query, (person,)).fetchone())


def last_ticket(db: Connection, person: str, lobby: str) -> Ticket | None:
    """The one with which it last finished a game in that lobby."""
    query = """SELECT ticket FROM results JOIN tickets USING (ref)
               WHERE results.person = ? AND lobby = ? ORDER BY tickets.rowid DESC LIMIT 1"""
    row = db.execute(query, (person, lobby)).fetchone()
    return rows.load(Ticket, row[0]) if row else None
