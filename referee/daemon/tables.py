"""Carrying out the tables' decisions: turns are stored, letters posted, and the pot told who won."""

from collections.abc import Callable, Mapping
from functools import partial

import structlog

from referee.daemon.context import Context
from referee.lobby.ticket import Ticket
from referee.post import accounts as shares
from referee.post import inbox, outbox
from referee.post.shares import Purpose
from referee.protocol.addresses import is_house
from referee.protocol.blocks import label
from referee.protocol.incoming import Incoming
from referee.protocol.letters import Letter
from referee.store import journal, tables, tickets
from referee.table import pace
from referee.table.setup import Setup
from referee.table.table import Table
from referee.table.transcript import transcript_hash
from referee.table.window import Window
from referee.treasury import ledger

log = structlog.get_logger()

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
            self._context.quota.post(letter, Purpose.BOUNCE, thread)

    def remind(self, ticket: Ticket, thread: str | None) -> None:
        """Tells the seat its position, once in a turn, and changes nothing."""
        table, seat = self._place(ticket)
        if letter := table.position(seat):
            once = f"position {table.id} {table.number}"
            self._context.quota.post(letter, Purpose.BOUNCE, thread, once=once)

    def unreadable(self, ticket: Ticket, reason: str) -> None:
        if ticket.stage != "seated":
            return
        table, seat = self._place(ticket)
        if letter := table.unreadable(seat, reason):
            self._context.quota.post(letter, Purpose.BOUNCE, once=f"unreadable {table.id} {table.number}")

    def change_window(self, game: str, change: Callable[[Window, int], None]) -> None:
        """`change` gets the open turn's window and its number."""
        table = self._context.records.table(game)
        if table.open_turn:
            change(table.open_turn.window, table.number)
            tables.save(self._db, table)

    def cancel(self, game: str, reason: str) -> None:
        table = self._context.records.table(game)
        letters = table.cancel(reason)
        log.warning("game_cancelled", game=game, reason=reason)
        outbox.withdraw(self._db, game)
        self._end(table, self._context.now)
        self._moved_on(table, letters)

    def close_due(
        self, read_until: float, could_receive: Callable[[float], bool], in_time: Callable[[], bool]
    ) -> int:
        """Closes turns whose mail is all in, for as long as there is time. Gives their number."""
        closed: list[str] = []
        for game in tables.closing_by(self._db, read_until):
            self._context.quarantine.attempt("table", game, partial(self._close, game, could_receive, closed))
            if closed and not in_time():
                break
        return len(closed)

    def _place(self, ticket: Ticket) -> tuple[Table, str]:
        assert ticket.game and ticket.seat
        return self._context.records.table(ticket.game), ticket.seat

    def _close(self, game: str, could_receive: Callable[[float], bool], closed: list[str]) -> None:
        context, table = self._context, self._context.records.table(game)
        turn, open_turn, closing, number = table.turn, table.open_turn, table.closing_time(), table.number
        assert turn and open_turn and closing is not None
        # If only the seats that a night asks could hold it up, forged mail would show which seats those are.
        awaited = turn.asks if turn.closes_early else turn.living
        players = [table.setup.seats[seat] for seat in awaited]
        people = (context.records.person(player.address) for player in players)
        if inbox.holds_up(self._db, people, closing, context.now):
            return
        at_deadline = bool(turn.asks) and closing == open_turn.window.closing_time
        if (
            at_deadline
            and not all(is_house(player.address) for player in players)
            and not could_receive(closing)
        ):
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
        self._moved_on(table, letters)
        closed.append(game)

    def _end(self, table: Table, public_at: float) -> None:
        now, seats, record = self._context.now, table.setup.seats, table.record
        tables.end(self._db, table, now, public_at)
        log.info("game_ended", game=table.id, winners=record.winners)
        for player in () if table.cancelled else seats.values():
            shares.add_regular(self._db, self._context.records.person(player.address))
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
        if not pace.is_daily(table.play.options):  # a daily game needs its share of the quota anew each day
            tables.spend_letters(self._db, table.id, sum(not is_house(letter.to) for letter in letters))
        hold = outbox.Hold(table.id, table.number, table.open_turn.window.length) if table.open_turn else None
        for letter in letters:
            self._context.quota.post(letter, Purpose.GAME, hold=None if letter.kind == "out" else hold)
        if table.open_turn is None:
            self._context.records.forget(table.id)
            for player in table.setup.seats.values():
                tickets.release(self._db, player.ref)
