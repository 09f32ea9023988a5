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
from referee.store import journal, tables, tickets
from referee.table.setup import Setup
from referee.table.table import Table
from referee.table.transcript import transcript_hash
from referee.table.window import Window
from referee.treasury import ledger

log = structlog.get_logger()

SILENT_TURNS = 2
DESERTED = f"no player from outside answered its last {SILENT_TURNS} turns, and others need the house's seats"
# What senders may add to all the turns of a staked game. The margin of its stakes' lock covers this.
STAKED_GRACE = 12 * HOUR

Tally = Callable[[str, int], Mapping[str, int]]
"""The visitors' votes in a game's turn of that number."""


class Tables:
    def __init__(self, context: Context, tally: Tally | None = None) -> None:
        self._context, self._db, self._tally = context, context.db, tally

    def begin(self, setup: Setup, letters: int, expires: float | None) -> str:
        table = Table(setup, url=self._context.settings.site.url)
        tables.add(self._db, table, letters, expires)
        if setup.pot:
            ledger.seat(self._db, table.id, [player.ref for player in setup.seats.values()])
        self._moved_on(table, table.begin(self._context.now))
        log.info("game_started", game=table.id, lobby=setup.lobby)
        return table.id

    def receive(self, ticket: Ticket, mail: Incoming, thread: str | None, *, answer: bool) -> None:
        table, seat = self._context.place(ticket)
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
        table, seat = self._context.place(ticket)
        if letter := table.position(seat):
            once = f"position {table.id} {table.number}"
            self._context.post.send(letter, thread, rank=Rank.ANSWER, most=1, label=once)

    def unreadable(self, ticket: Ticket, reason: str) -> None:
        if ticket.stage != "seated":
            return
        table, seat = self._context.place(ticket)
        if letter := table.unreadable(seat, reason):
            once = f"unreadable {table.id} {table.number}"
            self._context.post.send(letter, rank=Rank.ANSWER, most=1, label=once, proved=False)

    def move_deadline(self, game: str, closes: float) -> None:
        table = self._context.table(game)
        if table.open_turn:
            table.open_turn.window.move(closes)
            tables.save(self._db, table)

    def cancel(self, game: str, reason: str) -> None:
        table = self._context.table(game)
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

    def _close(self, game: str, closed: list[str]) -> None:
        context, table = self._context, self._context.table(game)
        turn, open_turn, closing, number = table.turn, table.open_turn, table.closing_time(), table.number
        assert turn and open_turn and closing is not None
        # If only the seats that a night asks could hold it up, forged mail would show which seats those are.
        awaited = turn.asks if turn.closes_early else turn.living
        if not context.post.may_close(game, (table.setup.seats[seat].address for seat in awaited), closing):
            return
        if self._waits_for_house(table):
            return
        was_over, public_at = table.over, max(open_turn.dawn, context.now)
        letters = table.close(context.now, self._tally(game, number) if turn.pause and self._tally else {})
        if not was_over:
            # What visitors said in a pause is news of the day that follows it.
            told_at = max(public_at, open_turn.next_dawn)
            tables.add_turn(self._db, game, number, table.play.closed[-1], told_at)
            log.info("turn_closed", game=game, turn=number)
            if table.over:
                self._end(table, public_at)
            elif self._is_deserted(table):
                letters = table.cancel(DESERTED)
                log.info("game_deserted", game=game)
                self._end(table, public_at)
        self._moved_on(table, letters)
        closed.append(game)

    def _waits_for_house(self, table: Table) -> bool:
        """A table of house seats alone waits while most of them are down, and then has its turn again, so
        that no game enters the record that nobody played."""
        turn, open_turn, seats, now = table.turn, table.open_turn, table.setup.seats, self._context.now
        assert turn and open_turn
        silent = [seat for seat, forms in turn.asks.items() if not open_turn.hand(seat).answered(forms)]
        if table.over or not silent or not all(player.house for player in seats.values()):
            return False
        worked = [self._context.house_works_for(seats[seat].address) for seat in turn.living]
        if 2 * worked.count(None) > len(worked):
            return True
        window = open_turn.window
        opened_for = now - (window.closes - window.length)
        if 2 * sum(seconds is None or seconds < opened_for for seconds in worked) <= len(worked):
            return False
        open_turn.window = Window.open(now, window.length)
        for seat in silent:
            del open_turn.hands[seat]
        self._moved_on(table, [letter for seat in silent if (letter := table.position(seat))])
        return True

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
            tickets.add_result(self._db, player.ref, seat in record.winners if record.winners else None)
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
            most_grace = STAKED_GRACE / turns if table.setup.pot else inf
            post.expect(table.id, window, min(window.length, most_grace))
        for letter in letters:
            post.send(letter, rank=rank, about=None if letter.kind == "out" else table.id)
        if table.open_turn is None:
            self._context.loaded.pop(table.id, None)
            for player in table.setup.seats.values():
                tickets.release(self._db, player.ref)


def _is_silent(table: Table, seat: str) -> bool:
    asked = [closed for closed in table.play.closed if seat in closed.turn.asks][-SILENT_TURNS:]
    answered = (seat in one.slips or any(move.seat == seat for move in one.played.moves) for one in asked)
    return len(asked) == SILENT_TURNS and not any(answered)
