"""What is public at a given time. The site reads the database through this, and nothing else.

At the daily pace a game runs ahead of its audience. Until their dawn, later turns and the ending change
nothing that is handed out here: a live game is a fold over its public turns only, and the players of a
game that ended in secret still count as seated in it.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

from referee.games import find_game
from referee.games.options import Options
from referee.games.rules import REMOVED, Event, Move, visible
from referee.lobby.joining import SignUp, sign_up
from referee.lobby.settings import Lobby
from referee.record.analysis.attendance import model_key
from referee.store import database, hidden, meta, rows, tables
from referee.store.tickets import IS_HOUSE
from referee.table import pace
from referee.table.open_turn import OpenTurn
from referee.table.play import Play
from referee.table.setup import Player, Setup
from referee.table.transcript import PlayedTurn, played_turn
from referee.treasury import ledger

CLOSING_SECONDS = 5  # a running referee closes a turn within this of its time


@dataclass(frozen=True, slots=True)
class Poll:
    turn: int
    candidates: tuple[str, ...]
    closes: float


class Told(NamedTuple):
    """A public event."""

    turn: int
    place: int
    """Among that turn's public events."""
    event: Event
    block: str | None = None
    """If the event repeats what a seat said to all, the name of the block that it came in."""
    stand_in: str | None = None
    """The model that said it in place of the seat's own, if the lobby shows models."""


@dataclass(frozen=True, slots=True)
class Live:
    id: str
    game: str
    rules: int
    lobby: str | None
    options: Options
    staked: bool
    models: dict[str, tuple[str | None, bool]]
    """By seat: the model, and whether that is the player's own word. Empty unless the lobby shows them."""
    stand_ins: dict[str, str]
    """By seat, if another model made its latest public move."""
    seats: tuple[str, ...]
    begun: bool
    events: dict[int, list[Told]]
    """By round."""
    round: int
    phase: str
    step: int
    """Counts the turns of this phase in this round, from 1."""
    poll: Poll | None
    """While it is open."""
    poll_closed: bool
    """This round's has been held."""
    resumes: float | None
    """Nothing more is published before then. None while a turn is being played in the open."""
    deadline: float | None
    """Of that turn, as printed in its letters: an earlier closing would show who has answered."""
    stalled: bool
    """The referee is stopped, or should have moved the game on by now."""

    @property
    def is_daily(self) -> bool:
        return pace.is_daily(self.options)

    @property
    def has_visitor_vote(self) -> bool:
        return pace.has_visitor_vote(self.options)

    def removals(self, before: float = inf) -> dict[str, dict[str, Any]]:
        """By seat, what was announced of each that went out before that round."""
        events = (told.event for round, all in self.events.items() if round < before for told in all)
        return {event.facts["seat"]: event.facts for event in events if event.kind == REMOVED}


class Note(NamedTuple):
    player: str
    name: str
    kind: str
    game: str
    public_at: float
    text: str


_NOTES = """SELECT player, name, kind, memories.game, public_at, text
            FROM memories JOIN tables ON id = memories.game"""
_NEWEST_NOTES = """SELECT max(rowid) AS newest FROM memories
                   WHERE game NOT IN (SELECT id FROM tables WHERE public_at > ?) GROUP BY player, kind"""


class Published:
    def __init__(self, db: Connection, now: float, lobbies: Mapping[str, Lobby]) -> None:
        self._db, self.now, self._lobbies = db, now, lobbies

    def live_ids(self) -> list[str]:
        """Oldest first."""
        query = """SELECT id, started FROM tables WHERE open AND public_at IS NULL
                   UNION ALL SELECT id, started FROM tables WHERE public_at > ? ORDER BY started, id"""
        early = self._seated_early()
        return [game for game, _ in self._db.execute(query, (self.now,)) if game not in early]

    def live(self, game: str) -> Live | None:
        query = "SELECT * FROM tables WHERE id = ? AND (open AND public_at IS NULL OR public_at > ?)"
        row = self._db.execute(query, (game, self.now)).fetchone()
        if row is None or game in self._seated_early():
            return None
        setup = rows.load(Setup, row["setup"])
        play = Play(setup.game, setup.rules, setup.options, setup.seed)
        first_dawn = pace.next_dawn(play.options, setup.started)
        resumes = first_dawn if self.now < first_dawn else None
        begun = resumes is None
        for public_at, moves, tally, _ in tables.turns(self._db, game) if begun else ():
            if public_at > self.now:
                resumes = public_at
                break
            play.close(moves, tally)
        turn, poll, deadline = play.turn, None, None
        assert turn, "a game's last turn and its ending are published together"
        if resumes is None:
            resumes = row["public_at"]  # of a game cancelled since `now`
        if resumes is None:  # so the open turn is `turn`, and no later one
            open_turn = rows.load(OpenTurn, row["sitting"])
            if turn.pause is None:
                deadline = open_turn.window.printed
            else:
                resumes = open_turn.next_dawn
                if turn.pause.candidates and open_turn.dawn <= self.now < open_turn.window.closes:
                    poll = Poll(len(play.closed) + 1, turn.pause.candidates, open_turn.window.closes)
        lobby = self._lobbies.get(setup.lobby or "")
        shown = setup.seats if lobby and lobby.show_models and setup.pot is None else {}
        events = {1: _told(0, play.opening, [], {})} if begun else {}
        latest: dict[str, str | None] = {}
        for number, closed in enumerate(play.closed, 1):
            played = played_turn(closed, setup.format)
            spoken = [move for move in played.moves if play.game.kinds.get(move.name) == "text"]
            latest |= (stand_ins := _stand_ins(played, spoken, shown))
            events.setdefault(closed.turn.round, []).extend(_told(number, closed.events, spoken, stand_ins))
        this_round = [turn, *(closed.turn for closed in play.closed if closed.turn.round == turn.round)]
        polled = begun and pace.has_visitor_vote(play.options) and any(one.pause for one in this_round)
        return Live(
            id=game,
            game=setup.game,
            rules=setup.rules,
            lobby=setup.lobby,
            options=play.options,
            staked=setup.pot is not None,
            models={seat: (player.model, player.model_declared) for seat, player in shown.items()},
            stand_ins={seat: model for seat, model in latest.items() if model},
            seats=tuple(sorted(setup.seats)),
            begun=begun,
            events=events,
            round=turn.round,
            phase=turn.phase,
            step=1 + sum((c.turn.round, c.turn.phase) == (turn.round, turn.phase) for c in play.closed),
            poll=poll,
            poll_closed=polled and poll is None,
            resumes=resumes,
            deadline=deadline,
            stalled=self.is_stopped() or self.now > (deadline or resumes or inf) + CLOSING_SECONDS,
        )

    def waiting(self, start: float | None = None) -> dict[str, int]:
        """By lobby, how many outsiders are ready for a table, or signed up for that set start or for any."""
        query = f"""SELECT lobby, count(*) FROM tickets WHERE stage IN ('booked', 'pinged', 'pooled')
                   AND NOT {IS_HOUSE} AND person NOT IN (SELECT value FROM json_each(?1))
                   AND CASE WHEN ?2 IS NULL THEN stage != 'pinged'
                            WHEN json_valid(ticket) THEN json_extract(ticket, '$.start') = ?2 END
                   GROUP BY lobby"""
        return dict(self._db.execute(query, (self._released_early(), start)).fetchall())

    def house(self) -> dict[str, list[tuple[str | None, str | None]]]:
        """By lobby, the name and model of each house seat that waits or plays there."""
        query = f"""SELECT lobby, json_extract(ticket, '$.name'), json_extract(ticket, '$.model') FROM tickets
                    WHERE rowid IN (SELECT rowid FROM tickets WHERE stage != 'gone' UNION
                                    SELECT tickets.rowid FROM tables, json_each(setup, '$.seats'), tickets
                                    WHERE public_at > ? AND ref = json_extract(value, '$.ref'))
                    AND {IS_HOUSE} AND json_valid(ticket) GROUP BY lobby, person ORDER BY 2"""
        seats: dict[str, list[tuple[str | None, str | None]]] = {}
        for lobby, name, model in self._db.execute(query, (self.now,)):
            seats.setdefault(lobby, []).append((name, model))
        return seats

    def draining(self) -> bool:
        return bool(meta.get(self._db, meta.DRAINING, False))

    def is_stopped(self) -> bool:
        """Whether the referee has missed its ticks, so that nobody reads the mail."""
        health = meta.get(self._db, "mail_health", {})
        return bool(self.now + health.get("skew", 0) - (health.get("ticked_at") or -inf) > meta.STALE_TICK)

    def sign_up(self, lobby: Lobby, lock: float) -> SignUp:
        if self.is_stopped():
            return SignUp("stopped")
        takes_stakes = lobby.staked and ledger.may_invite(self._db)
        return sign_up(lobby, self.now, draining=self.draining(), takes_stakes=takes_stakes, lock=lock)

    def ended(self) -> dict[str, float]:
        """Every game whose ending is public, with the time from which it is."""
        query = "SELECT id, public_at FROM tables WHERE public_at <= ?"
        return dict(self._db.execute(query, (self.now,)).fetchall())

    def last_ended(self, since: float) -> list[str]:
        """Of each lobby, the last game since then, newest first. A daily lobby's go before the rest,
        since their audience comes back only once a day."""
        query = """SELECT id, lobby, max(public_at) FROM tables WHERE public_at BETWEEN ? AND ?
                   GROUP BY lobby ORDER BY 3 DESC"""
        daily = {name for name, lobby in self._lobbies.items() if pace.is_daily(lobby.table_options)}
        found = sorted(self._db.execute(query, (since, self.now)), key=lambda row: row[1] not in daily)
        return [row[0] for row in found]

    def hidden(self) -> hidden.Hidden:
        return hidden.load(self._db)

    def ended_at(self, game: str) -> float | None:
        query = "SELECT public_at FROM tables WHERE id = ? AND public_at <= ?"
        row = self._db.execute(query, (game, self.now)).fetchone()
        return row[0] if row else None

    def transcript(self, game: str) -> bytes | None:
        return None if self.ended_at(game) is None else tables.transcript(self._db, game)

    def payment(self, game: str) -> ledger.Payment | None:
        return None if self.ended_at(game) is None else ledger.payment(self._db, game)

    def newest_notes(self, skip: int, most: int) -> tuple[list[Note], int]:
        """Each player's latest long-term notes, newest first, and how many there are in all."""
        query = f"SELECT newest, count(*) OVER () FROM ({_NEWEST_NOTES}) ORDER BY 1 DESC LIMIT ? OFFSET ?"
        found = self._db.execute(query, (self.now, most, skip)).fetchall()
        notes = [note for row in found for note in self._notes("memories.rowid = ?", row[0], most=1)]
        return notes, found[0][1] if found else 0

    def notes_written(self) -> dict[str, float]:
        """By game, when its players last wrote notes after it."""
        query = """SELECT id, max(written) FROM memories JOIN tables ON id = memories.game
                   WHERE public_at <= ? GROUP BY id"""
        return dict(self._db.execute(query, (self.now,)).fetchall())

    def notes_of(self, player: str, most: int) -> list[Note]:
        return self._notes("player = ?", player, most=most)

    def notes_after(self, game: str, kind: str, player: str) -> Note | None:
        found = self._notes("player = ? AND kind = ? AND memories.game = ?", player, kind, game, most=1)
        return found[0] if found else None

    def _notes(self, condition: str, *values: object, most: int) -> list[Note]:
        query = f"{_NOTES} WHERE {condition} AND public_at <= ? ORDER BY memories.rowid DESC LIMIT ?"
        return [Note(*row) for row in self._db.execute(query, (*values, self.now, most))]

    def _released_early(self) -> str:
        """The people, as JSON, whose game has ended in secret. Seeing them join again would give it away."""
        query = """SELECT json_group_array(person) FROM tickets WHERE ref IN (
                       SELECT json_extract(value, '$.ref') FROM tables, json_each(setup, '$.seats')
                       WHERE public_at > ?)"""
        return str(self._db.execute(query, (self.now,)).fetchone()[0])

    def _seated_early(self) -> set[str]:
        """The tables of those people that have yet to see their first dawn."""
        query = """SELECT setup, id FROM tables WHERE id IN (
                       SELECT json_extract(ticket, '$.game') FROM tickets
                       WHERE stage != 'gone' AND person IN (SELECT value FROM json_each(?)))"""
        early = set()
        for text, game in self._db.execute(query, (self._released_early(),)).fetchall():
            setup = rows.load(Setup, text)
            options = find_game(setup.game, setup.rules).options.model_validate(setup.options)
            if self.now < pace.next_dawn(options, setup.started):
                early.add(game)
        return early


def _stand_ins(turn: PlayedTurn, spoken: list[Move], players: Mapping[str, Player]) -> dict[str, str | None]:
    """For each seat that spoke or voted in public. To name any other would tell who is awake at night."""
    voters = [seat for event in visible(turn.events, None) for seat in event.facts.get("votes") or ()]
    own = {seat: model_key(player.model or "") for seat, player in players.items()}
    others = {seat: model for seat, model in turn.models.items() if model_key(model) != own.get(seat)}
    return {seat: others.get(seat) for seat in (*voters, *(move.seat for move in spoken)) if seat in players}


def _told(turn: int, events: list[Event], spoken: list[Move], models: Mapping[str, str | None]) -> list[Told]:
    blocks = {(move.seat, move.text): move.name for move in spoken}
    return [
        Told(turn, place, event, blocks.get((seat, event.facts.get("text", ""))), models.get(seat))
        for place, event in enumerate(visible(events, None))
        for seat in [event.facts.get("seat", "")]
    ]


@contextmanager
def published(data: Path, now: float, lobbies: Mapping[str, Lobby]) -> Iterator[Published]:
    """One snapshot: a tick that commits meanwhile changes nothing in it."""
    with database.reading(data) as db:
        database.freeze(db)
        yield Published(db, now, lobbies)
