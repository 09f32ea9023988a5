"""Carrying out the tables' decisions: turns are stored, letters posted, and the pot told who won."""

from collections.abc import Callable, Mapping
from functools import partial
from math import inf

import structlog

from referee.daemon.context import Context
from referee.durations import HOUR
from referee.lobby.ticket import Ticket
from referee.post.office import Rank
from referee.protocol.blocks import label
from referee.protocol.incoming import Incoming
from referee.protocol.letters import Letter
from referee.store import journal, results, tables, tickets
from referee.table.setup import Setup
from referee.table.table import Table
from referee.table.transcript import transcript_hash
from referee.treasury import ledger

log = structlog.get_logger()

SILENT_TURNS = 2
DESERTED = f"no player from outside answered its last {SILENT_TURNS} turns, and others need the house's seats"
# What senders may add to all the turns of a staked game. The margin of its stakes' lock covers this.
STAKED_GRACE = 12 * HOUR

Tally = Callable[[str, int], Mapping[str, int]]
"""The visitors' votes in a game's turn of that number."""


def no_visitors(game: str, turn: int) -> dict[str, int]:
    return {}


class Tables:
    def __init__(self, context: Context, tally: Tally = no_visitors) -> None:
        self._context, self._db, self._tally = context, context.db, tally

    def begin(self, setup: Setup, letters: int, expires: float | None) -> str:
        table = Table(setup, url=self._context.settings.site.url)
        tables.add(self._db, table, letters, expires)
        if setup.pot:
            ledger.seat(self._db, table.id, [player.ref for player in setup.seats.values()])
        self._moved_on(table, table.begin(self._context.now))
        log.info("game_started", game=table.id, lobby=setup.lobby)
        return table.id

    def key(self, ticket: Ticket) -> str | None:
        table, seat = self._place(ticket)
        return table.key(seat)

    def has_given(self, ticket: Ticket, key: str) -> bool:
        table, seat = self._place(ticket)
        return table.has_given(seat, key)

    def is_over(self, ticket: Ticket) -> bool:
        return self._place(ticket)[0].over

    def receive(self, ticket: Ticket, mail: Incoming, thread: str | None, *, answer: bool) -> None:
        table, seat = self._place(ticket)
        letter = table.receive(seat, mail)
        tables.save(self._db, table)
        tables.remember(self._db, table, self._context.now)
        if table.open_turn:
            blocks = [label(move) for move in table.open_turn.hand(seat).standing()]
            note = f"turn {table.number}, what stands: {', '.join(blocks) or 'nothing'}"
            journal.add(self._db, ticket.person, self._context.now, "note", note)
        if letter and answer:
            log.info(letter.kind, game=table.id, turn=table.number)
            self._context.post.send(letter, thread, rank=Rank.ANSWER, about=table.id)

    def remind(self, ticket: Ticket, thread: str | None) -> None:
        """Tells the seat its position, once in a turn, and changes nothing."""
        table, seat = self._place(ticket)
        if letter := table.position(seat):
            once = f"position {table.id} {table.number}"
            self._context.post.send(letter, thread, rank=Rank.ANSWER, most=1, label=once)

    def unreadable(self, ticket: Ticket, reason: str) -> None:
        if ticket.stage != "seated":
            return
        table, seat = self._place(ticket)
        if letter := table.unreadable(seat, reason):
            once = f"unreadable {table.id} {table.number}"
            self._context.post.send(letter, rank=Rank.ANSWER, most=1, label=once, proved=False)

    def move_deadline(self, game: str, closes: float) -> None:
        table = self._context.records.table(game)
        if table.open_turn:
            table.open_turn.window.move(closes)
            tables.save(self._db, table)

    def cancel(self, game: str, reason: str) -> None:
        table = self._context.records.table(game)
        letters = table.cancel(reason)
        log.warning("game_cancelled", game=game, reason=reason)
        self._context.post.withdraw(game)
        self._end(table, self._context.now)
        self._moved_on(table, letters)

    def close_due(self, read_until: float, in_time: Callable[[], bool]) -> int:
        """Closes turns whose mail is all in, for as long as there is time. Gives their number."""
        closed: list[str] = []
        for game in tables.closing_by(self._db, read_until):
            self._context.quarantine.attempt("table", game, partial(self._close, game, closed))
            if closed and not in_time():
                break
        return len(closed)

    def _place(self, ticket: Ticket) -> tuple[Table, str]:
        assert ticket.game and ticket.seat
        return self._context.records.table(ticket.game), ticket.seat

    def _close(self, game: str, closed: list[str]) -> None:
        context, table = self._context, self._context.records.table(game)
        turn, open_turn, closing, number = table.turn, table.open_turn, table.closing_time(), table.number
        assert turn and open_turn and closing is not None
        # If only the seats that a night asks could hold it up, forged mail would show which seats those are.
        awaited = turn.asks if turn.closes_early else turn.living
        if not context.post.may_close(game, (table.setup.seats[seat].address for seat in awaited), closing):
            return
        held, letters = context.house.holds(table, context.now)
        if letters:
            self._moved_on(table, letters)
        if held:
            return
        was_over, public_at = table.over, max(open_turn.dawn, context.now)
        letters = table.close(context.now, self._tally(game, number) if turn.pause else {})
        if not was_over:
            # What visitors said in a pause is news of the day that follows it.
            tables.add_turn(
                self._db, game, number, table.play.closed[-1], max(public_at, open_turn.next_dawn)
            )
            log.info("turn_closed", game=game, turn=number)
            if table.over:
                self._end(table, public_at)
            elif self._is_deserted(table):
                letters = table.cancel(DESERTED)
                log.info("game_deserted", game=game)
                self._end(table, public_at)
        self._moved_on(table, letters)
        closed.append(game)

    def _is_deserted(self, table: Table) -> bool:
        """A free table that the house filled, at which no outsider still in has answered its last turns."""
        seats, turn = table.setup.seats, table.turn
        lobby = self._context.settings.lobbies.get(table.setup.lobby or "")
        if not turn or not lobby or lobby.show or table.setup.pot or not any(p.house for p in seats.values()):
            return False
        outsiders = [seat for seat in turn.living if not seats[seat].house]
        return bool(outsiders) and all(_is_silent(table, seat) for seat in outsiders)

    def _end(self, table: Table, public_at: float) -> None:
        now, seats, record = self._context.now, table.setup.seats, table.record
        tables.end(self._db, table, now, public_at)
        log.info("game_ended", game=table.id, winners=record.winners)
        for seat in () if table.cancelled else {move.seat for turn in record.turns for move in turn.moves}:
            self._context.post.know(seats[seat].address, played=True)
        for seat, player in () if table.cancelled else seats.items():
            results.add(self._db, player.ref, seat in record.winners if record.winners else None)
        if table.setup.pot is None:
            return
        url = table.url or f"mailto:{self._context.settings.mail.address}"
        ending = (self._db, table.id, transcript_hash(table.transcript), url)
        if table.cancelled:
            ledger.void(*ending, [player.ref for player in seats.values()], now)
        else:
            ledger.settle(*ending, {p.ref: record.payouts.get(seat, 0) for seat, p in seats.items()}, now)

    def _moved_on(self, table: Table, letters: list[Letter]) -> None:
        """Stores a table whose turn has changed, and posts its letters."""
        tables.save(self._db, table)
        post, rank = self._context.post, Rank.STAKED if table.setup.pot else Rank.FREE
        post.end(table.id)
        if table.open_turn and (window := table.open_turn.window).length:
            turns = table.play.game.bounds(table.play.options).turns
            post.expect(
                table.id, window, min(window.length, STAKED_GRACE / turns if table.setup.pot else inf)
            )
        for letter in letters:
            post.send(letter, rank=rank, about=None if letter.kind == "out" else table.id)
        if table.open_turn is None:
            self._context.records.forget(table.id)
            for player in table.setup.seats.values():
                tickets.release(self._db, player.ref)


def _is_silent(table: Table, seat: str) -> bool:
    asked = [closed for closed in table.play.closed if seat in closed.turn.asks][-SILENT_TURNS:]
    answered = (seat in one.slips or any(move.seat == seat for move in one.played.moves) for one in asked)
    return len(asked) == SILENT_TURNS and not any(answered)
