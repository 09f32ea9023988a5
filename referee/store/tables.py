"""Tables: the setup, the closed turns, the open one, and at the end the transcript."""

import json
from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple

from referee.games.rules import Move
from referee.store import rows
from referee.table.open_turn import OpenTurn
from referee.table.play import Closed, Slips
from referee.table.setup import Setup
from referee.table.table import Table


@dataclass(frozen=True)
class TableState:
    id: str
    lobby: str
    turn: int
    closes: float
    over: bool  # only the afterword is open
    cancelling: bool


class StoredTurn(NamedTuple):
    public_at: float
    moves: list[Move]
    tally: dict[str, int]
    slips: dict[str, Slips]


class Holdup(NamedTuple):
    """What keeps a lobby's next table from starting."""

    causes: list[str]
    since: float


def add(db: Connection, table: Table, letters: int, expires: float | None) -> None:
    setup = table.setup
    db.execute(
        """INSERT INTO tables (id, lobby, game, started, open, expires, letters, setup)
           VALUES (?, ?, ?, ?, 1, ?, ?, ?)""",
        (table.id, setup.lobby, setup.game, setup.started, expires, letters, rows.dump(setup)),
    )


def save(db: Connection, table: Table) -> None:
    open_turn = table.open_turn and rows.dump(table.open_turn)
    db.execute(
        "UPDATE tables SET open = ?, closing = ?, sitting = ? WHERE id = ?",
        (open_turn is not None, table.closing_time(), open_turn, table.id),
    )


def add_turn(db: Connection, game: str, number: int, closed: Closed, public_at: float) -> None:
    tally, moves = json.dumps(closed.played.tally), json.dumps(closed.played.moves)
    slips = json.dumps(closed.slips, default=vars)
    db.execute("INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?)", (game, number, public_at, tally, moves, slips))


def end(db: Connection, table: Table, now: float, public_at: float) -> None:
    db.execute("INSERT INTO transcripts VALUES (?, ?)", (table.id, table.transcript))
    db.execute(
        "UPDATE tables SET ended = ?, public_at = ?, expires = NULL, cancel = NULL, letters = 0 WHERE id = ?",
        (now, public_at, table.id),
    )


def abandon(db: Connection, game: str, now: float) -> bool:
    """Closes a table without reading it, so with no transcript. True if its game was still undecided."""
    query = "UPDATE tables SET ended = ? WHERE id = ? AND ended IS NULL"
    undecided = db.execute(query, (now, game)).rowcount == 1
    db.execute("UPDATE tables SET open = 0, closing = NULL, expires = NULL WHERE id = ?", (game,))
    return undecided


def load(db: Connection, game: str, url: str | None = None) -> Table:
    """An open table."""
    setup, open_turn = db.execute("SELECT setup, sitting FROM tables WHERE id = ?", (game,)).fetchone()
    closed = ((turn.moves, turn.tally, turn.slips) for turn in turns(db, game))
    return Table(rows.load(Setup, setup), closed, open_turn and rows.load(OpenTurn, open_turn), url)


def rules_of(db: Connection, game: str) -> tuple[str, int]:
    """The name of the game that is played at a table, and the version of its rules."""
    query = "SELECT game, json_extract(setup, '$.rules') FROM tables WHERE id = ?"
    name, version = db.execute(query, (game,)).fetchone()
    return name, version


def turns(db: Connection, game: str) -> list[StoredTurn]:
    """The closed ones, in order."""
    query = "SELECT public_at, moves, tally, slips FROM turns WHERE game = ? ORDER BY number"
    return [
        StoredTurn(
            public_at,
            [Move(*move) for move in json.loads(moves)],
            json.loads(tally),
            {seat: Slips(**counts) for seat, counts in json.loads(slips).items()},
        )
        for public_at, moves, tally, slips in db.execute(query, (game,))
    ]


def transcript(db: Connection, game: str) -> bytes | None:
    row = db.execute("SELECT sealed FROM transcripts WHERE game = ?", (game,)).fetchone()
    return bytes(row[0]) if row else None


def is_open(db: Connection, game: str) -> bool:
    return db.execute("SELECT 1 FROM tables WHERE id = ? AND open", (game,)).fetchone() is not None


def open_ids(db: Connection) -> list[str]:
    return [row[0] for row in db.execute("SELECT id FROM tables WHERE open")]


def states(db: Connection) -> list[TableState]:
    """Of the open tables."""
    query = """SELECT id, lobby, (SELECT count(*) + 1 FROM turns WHERE game = id), closing, ended, cancel
               FROM tables WHERE open ORDER BY closing"""
    return [
        TableState(id, lobby, turn, closes or 0, ended is not None, cancel is not None)
        for id, lobby, turn, closes, ended, cancel in db.execute(query)
    ]


def has_ended(db: Connection, game: str) -> bool:
    return db.execute("SELECT 1 FROM tables WHERE id = ? AND ended NOT NULL", (game,)).fetchone() is not None


def count_ended(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM tables WHERE public_at IS NOT NULL").fetchone()[0])


def ids_beginning(db: Connection, start: str) -> list[str]:
    """At most two, which is enough to tell that `start` is ambiguous."""
    return [row[0] for row in db.execute("SELECT id FROM tables WHERE id GLOB ? LIMIT 2", (f"{start}*",))]


def delete(db: Connection, game: str) -> None:
    db.execute("DELETE FROM turns WHERE game = ?", (game,))
    db.execute("DELETE FROM tables WHERE id = ?", (game,))


def closing_by(db: Connection, time: float) -> list[str]:
    query = "SELECT id FROM tables WHERE open AND closing <= ? ORDER BY closing"
    return [row[0] for row in db.execute(query, (time,))]


def request_cancel(db: Connection, game: str, reason: str) -> bool:
    """Only the daemon changes a table, so this asks it to. False if the game has ended."""
    query = "UPDATE tables SET cancel = ifnull(cancel, ?) WHERE id = ? AND ended IS NULL"
    return db.execute(query, (reason, game)).rowcount == 1


def to_cancel(db: Connection, now: float) -> list[tuple[str, str | None]]:
    """Each with the reason that was given, or None if its time has run out."""
    query = "SELECT id, cancel FROM tables WHERE open AND (cancel IS NOT NULL OR expires <= ?)"
    return [tuple(row) for row in db.execute(query, (now,))]


def remember(db: Connection, table: Table, now: float) -> None:
    for seat, text in table.memories().items():
        player = table.setup.seats[seat]
        db.execute(
            """INSERT INTO memories VALUES (?1, ?2, ?3, ?4, ?5, ?6)
               ON CONFLICT DO UPDATE SET text = ?6, written = ?5 WHERE text != ?6""",
            (player.id, table.setup.game, table.id, player.name, now, text),
        )


def memory(db: Connection, player: str, kind: str) -> str:
    query = "SELECT text FROM memories WHERE player = ? AND kind = ? ORDER BY rowid DESC LIMIT 1"
    row = db.execute(query, (player, kind)).fetchone()
    return str(row[0]) if row else ""


def started_since(db: Connection, lobby: str, since: float) -> int:
    query = "SELECT count(*) FROM tables WHERE lobby = ? AND started >= ?"
    return int(db.execute(query, (lobby, since)).fetchone()[0])


def holdup(db: Connection, lobby: str) -> Holdup | None:
    row = db.execute("SELECT causes, since FROM holdups WHERE lobby = ?", (lobby,)).fetchone()
    return Holdup(json.loads(row[0]), row[1]) if row else None


def note_holdup(db: Connection, lobby: str, causes: list[str], now: float) -> bool:
    """True if that is a change. Only then is anything written."""
    before = holdup(db, lobby)
    if causes == (before.causes if before else []):
        return False
    if causes:
        since = before.since if before else now
        db.execute("REPLACE INTO holdups VALUES (?, ?, ?)", (lobby, json.dumps(causes), since))
    else:
        db.execute("DELETE FROM holdups WHERE lobby = ?", (lobby,))
    return True
