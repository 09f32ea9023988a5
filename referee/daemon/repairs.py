"""What follows from our own errors: a table or ticket gets its time back, or is let go if it stays broken.

Whatever is wrong with a table or a ticket, within a day its dollars go home and its addresses are free.
"""

from functools import partial

import structlog

from referee.chain.interface import NO_HASH
from referee.daemon.context import Context
from referee.daemon.lobbies import Lobbies
from referee.daemon.tables import Tables
from referee.durations import DAY
from referee.store import aside, tables, tickets
from referee.treasury import ledger

log = structlog.get_logger()

TIME_TO_REPAIR = DAY
OUT_OF_TIME = "it could not end before its stakes unlock"
BROKEN = "the referee failed to go on with it"


class Repairs:
    def __init__(self, context: Context, lobbies: Lobbies, games: Tables) -> None:
        self._context, self._db, self._lobbies, self._tables = context, context.db, lobbies, games

    def cancel_due(self, time: float) -> None:
        """Cancels the games that were asked to be, and those whose stakes' lock is too near at that time."""
        for game, reason in tables.to_cancel(self._db, time):
            self._cancel(game, reason or OUT_OF_TIME)

    def resume(self) -> None:
        """Gives lost time back to each table and ticket whose quarantine is due to end."""
        for item in aside.everything(self._db):
            if item.retry <= self._context.now and item.kind in ("table", "ticket"):
                self._context.post.give_back(item.id, item.since)

    def give_up(self) -> None:
        """Ends quarantines that are over, and abandons what has failed for a day. It runs last in a tick."""
        context = self._context
        for kind, id, _, since, retry in aside.everything(self._db):
            if kind == "mail":  # the inbox counts its tries
                continue
            if retry <= context.now:
                if kind in ("table", "ticket") or retry + TIME_TO_REPAIR <= context.now:
                    context.quarantine.release(kind, id)
            elif since + TIME_TO_REPAIR <= context.now and kind == "table":
                self._cancel(id, BROKEN)
            elif since + TIME_TO_REPAIR <= context.now and kind == "ticket":
                log.error("ticket_abandoned", ref=id)
                self._let_go(id)

    def _cancel(self, game: str, reason: str) -> None:
        context, db = self._context, self._db
        cancel = partial(self._tables.cancel, game, reason)
        if not context.quarantine.attempt("table", game, cancel, force=True):
            log.error("table_abandoned", game=game, reason=reason)
            context.loaded.pop(game, None)
            context.post.withdraw(game)
            undecided, staked = tables.abandon(db, game, context.now), ledger.staked_in(db, game)
            if undecided and staked:
                ledger.void(db, game, NO_HASH, "", staked, context.now)
            for ref in tickets.refs_seated(db, game):
                self._let_go(ref, tell=undecided)
        context.quarantine.release("table", game)

    def _let_go(self, ref: str, *, tell: bool = True) -> None:
        context = self._context
        if tell:
            context.each_ticket([ref], partial(self._lobbies.dismiss, why="broken"), force=True)
        tickets.release(self._db, ref)
        ledger.give_back(self._db, ref, context.now)
        context.post.give_back(ref, context.now)  # so that its mail is read again
        context.post.end(ref)
        context.quarantine.release("ticket", ref)
