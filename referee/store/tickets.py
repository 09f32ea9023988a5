"""Tickets. One that is gone stays, so that a late dollar's return can be announced."""

from sqlite3 import Connection

from referee.lobby.ticket import Ticket
from referee.store import rows


def save(db: Connection, ticket: Ticket) -> None:
    db.execute(
        """INSERT INTO tickets VALUES (?1, ?2, ?3, ?4, ?5, ?6)
           ON CONFLICT (ref) DO UPDATE SET stage = ?4, due = ?5, ticket = ?6""",
        (ticket.ref, ticket.person, ticket.lobby, ticket.stage, ticket.due, rows.dump(ticket)),
    )


def by_ref(db: Connection, ref: str) -> Ticket | None:
    row = db.execute("SELECT ticket FROM tickets WHERE ref = ?", (ref,)).fetchone()
    return rows.load(Ticket, row[0]) if row else None


def refs_at(db: Connection, stage: str, lobby: str | None = None) -> list[str]:
    query = "SELECT ref FROM tickets WHERE stage = ? AND lobby = ifnull(?, lobby)"
    return [row[0] for row in db.execute(query, (stage, lobby))]


def refs_open(db: Connection) -> list[str]:
    return [row[0] for row in db.execute("SELECT ref FROM tickets WHERE stage != 'gone'")]


def refs_seated(db: Connection, game: str) -> list[str]:
    query = """SELECT ref FROM tickets WHERE stage = 'seated'
               AND CASE WHEN json_valid(ticket) THEN json_extract(ticket, '$.game') = ? END"""
    return [row[0] for row in db.execute(query, (game,))]


def ref_of(db: Connection, person: str) -> str | None:
    row = db.execute("SELECT ref FROM tickets WHERE person = ? AND stage != 'gone'", (person,)).fetchone()
    return str(row[0]) if row else None


def release(db: Connection, ref: str) -> None:
    """The transition `closed`, which every stage allows, done here so that it works on a damaged ticket."""
    db.execute(
        """UPDATE tickets SET stage = 'gone', due = NULL,
               ticket = CASE WHEN json_valid(ticket) THEN json_set(ticket, '$.stage', 'gone') ELSE ticket END
           WHERE ref = ?""",
        (ref,),
    )


def refs_due(db: Connection, time: float) -> list[str]:
    return [row[0] for row in db.execute("SELECT ref FROM tickets WHERE due <= ?", (time,))]


def refs_unseated(db: Connection, but_in: tuple[str, ...]) -> list[str]:
    """Of the tickets on their way to a table, in any lobby but these."""
    query = "SELECT ref FROM tickets WHERE stage IN ('invited', 'pinged', 'pooled') AND lobby NOT IN ({})"
    return [row[0] for row in db.execute(query.format(",".join("?" * len(but_in))), but_in)]


def counts(db: Connection) -> dict[tuple[str, str], int]:
    """Of open tickets, by lobby and stage."""
    query = """SELECT lobby, stage, count(*) FROM tickets
               WHERE stage IN ('invited', 'pinged', 'pooled', 'seated') GROUP BY stage, lobby"""
    return {(lobby, stage): count for lobby, stage, count in db.execute(query)}


def count(db: Connection, stage: str, lobby: str) -> int:
    query = "SELECT count(*) FROM tickets WHERE stage = ? AND lobby = ?"
    return int(db.execute(query, (stage, lobby)).fetchone()[0])
