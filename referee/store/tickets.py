"""Tickets and their results. One that is gone stays, so that a late dollar's return can be announced."""

from sqlite3 import Connection
from typing import NamedTuple

from referee.lobby.ticket import WAITING, Stage, Ticket
from referee.protocol.addresses import HOUSE, canonical
from referee.store import rows
from referee.table.setup import Score

IS_HOUSE = f"person LIKE '%@{HOUSE}'"


class Pooled(NamedTuple):
    outsiders: int
    house: int
    first_due: float | None  # when the outsider who has waited longest is let go


def json_field(name: str) -> str:
    """SQL for a field of the ticket's JSON, which is NULL if that is damaged."""
    return f"CASE WHEN json_valid(ticket) THEN json_extract(ticket, '$.{name}') END"


def save(db: Connection, ticket: Ticket) -> None:
    db.execute(
        """INSERT INTO tickets VALUES (?1, ?2, ?3, ?4, ?5, ?6)
           ON CONFLICT (ref) DO UPDATE SET stage = ?4, due = ?5, ticket = ?6""",
        (ticket.ref, ticket.person, ticket.lobby, ticket.stage, ticket.due, rows.dump(ticket)),
    )


def by_ref(db: Connection, ref: str) -> Ticket | None:
    return _last(db, "tickets WHERE ref = ?", ref)


def latest(db: Connection, person: str) -> Ticket | None:
    return _last(db, "tickets WHERE person = ?", person)


def _last(db: Connection, source: str, *values: str) -> Ticket | None:
    row = db.execute(f"SELECT ticket FROM {source} ORDER BY tickets.rowid DESC LIMIT 1", values).fetchone()
    return rows.load(Ticket, row[0]) if row else None


def refs_at(db: Connection, *stages: Stage) -> list[str]:
    query = f"SELECT ref FROM tickets WHERE stage IN ({', '.join('?' * len(stages))})"
    return [row[0] for row in db.execute(query, stages)]


def outsiders_by_table(db: Connection) -> list[tuple[str, int]]:
    """For each table in play that has any: its lobby, and its seats that are not the house's."""
    query = f"""SELECT lobby, count(*) FROM tickets WHERE stage = 'seated' AND NOT {IS_HOUSE}
                GROUP BY {json_field("game")}"""
    return [tuple(row) for row in db.execute(query)]


def seated_with_house(db: Connection, lobby: str) -> list[str]:
    """The outsiders at the lobby's tables that have house seats, the longest there first."""
    seated = "FROM tickets WHERE stage = 'seated' AND lobby = ?1"
    query = f"""SELECT person {seated} AND NOT {IS_HOUSE}
                AND {json_field("game")} IN (SELECT {json_field("game")} {seated} AND {IS_HOUSE})
                ORDER BY rowid"""
    return [row[0] for row in db.execute(query, (lobby,))]


def refs_open(db: Connection) -> list[str]:
    return [row[0] for row in db.execute("SELECT ref FROM tickets WHERE stage != 'gone'")]


def refs_seated(db: Connection, game: str) -> list[str]:
    query = f"SELECT ref FROM tickets WHERE stage = 'seated' AND {json_field('game')} = ?"
    return [row[0] for row in db.execute(query, (game,))]


def ref_of(db: Connection, person: str) -> str | None:
    row = db.execute("SELECT ref FROM tickets WHERE person = ? AND stage != 'gone'", (person,)).fetchone()
    return str(row[0]) if row else None


def holder(db: Connection, address: str) -> str | None:
    """The person under whom this very address holds a ticket, whatever the settings now make of it."""
    query = f"""SELECT person FROM tickets WHERE stage != 'gone' AND person IN (?1, ?2)
                AND (person = ?1 OR {json_field("address")} = ?1)"""
    row = db.execute(query, (address, canonical(address))).fetchone()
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


def refs_behind_pings(db: Connection, time: float) -> list[str]:
    """Those who answered a set start's PING and are due by then, while another's PING for it is open."""
    query = f"""SELECT ref FROM tickets WHERE due <= ? AND stage = 'pooled'
                AND (lobby, {json_field("start")}) IN (
                    SELECT lobby, {json_field("start")} FROM tickets WHERE stage = 'pinged')"""
    return [row[0] for row in db.execute(query, (time,))]


def refs_to_draw(db: Connection, lobby: str, now: float) -> list[str]:
    """The pool, with those whom a PING has called out of it. For set starts, all whose start has come."""
    query = f"""SELECT ref FROM tickets WHERE stage IN ('pinged', 'pooled') AND lobby = ?
                AND ifnull({json_field("start")} <= ?, stage = 'pooled' OR {json_field("pong_at")} > 0)"""
    return [row[0] for row in db.execute(query, (lobby, now))]


def pooled(db: Connection, lobby: str, but: str = "") -> Pooled:
    query = f"""SELECT count(*) FILTER (WHERE NOT {IS_HOUSE}), count(*) FILTER (WHERE {IS_HOUSE}),
                       min(due) FILTER (WHERE NOT {IS_HOUSE})
                FROM tickets WHERE stage = 'pooled' AND lobby = ? AND ref != ?"""
    return Pooled(*db.execute(query, (lobby, but)).fetchone())


def signed_up(db: Connection, lobby: str, until: float, of_a_domain: int) -> int:
    """How many outsiders wait for a set start up to `until`, counting only so many of one domain."""
    query = f"""SELECT total(min(count, ?)) FROM (
                    SELECT count(*) AS count FROM tickets
                    WHERE stage IN ('booked', 'pinged', 'pooled') AND lobby = ?
                    AND NOT {IS_HOUSE} AND {json_field("start")} <= ? GROUP BY {json_field("domain")})"""
    return int(db.execute(query, (of_a_domain, lobby, until)).fetchone()[0])


def counts(db: Connection) -> dict[tuple[str, str], int]:
    """Of open tickets, by lobby and stage."""
    query = f"SELECT lobby, stage, count(*) FROM tickets WHERE stage IN {(*WAITING, 'seated')} GROUP BY 2, 1"
    return {(lobby, stage): count for lobby, stage, count in db.execute(query)}


def add_result(db: Connection, ref: str, won: bool | None) -> None:
    """None is a draw."""
    db.execute("INSERT INTO results SELECT ref, person, ? FROM tickets WHERE ref = ?", (won, ref))


def score(db: Connection, person: str) -> Score:
    """Of its finished games."""
    query = "SELECT count(*), ifnull(sum(won), 0), count(*) - count(won) FROM results WHERE person = ?"
    return Score(*db.execute(query, (person,)).fetchone())


def last_played(db: Connection, person: str, lobby: str) -> Ticket | None:
    """The one with which it last finished a game in that lobby."""
    return _last(db, "results JOIN tickets USING (ref) WHERE results.person = ? AND lobby = ?", person, lobby)
