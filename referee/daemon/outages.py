"""Making good our own failures: time that an outage took is given back, and what stays broken is let go.

Whatever is wrong with a table or a ticket, within a day its dollars go home and its addresses are free.
"""

from collections.abc import Callable
from functools import partial
from math import ceil

import structlog

from referee.chain.interface import NO_HASH
from referee.daemon.context import Context
from referee.daemon.lobbies import Lobbies
from referee.daemon.tables import Tables
from referee.durations import DAY
from referee.post import accounts as shares
from referee.post import inbox, outbox
from referee.store import aside, meta, tables, tickets
from referee.table.window import Window
from referee.treasury import ledger

log = structlog.get_logger()

PATIENCE = DAY
OUT_OF_TIME = "it could not end before its stakes unlock"
BROKEN = "the referee failed to go on with it"

Change = Callable[[Window, int], None]


class Outages:
    def __init__(self, context: Context, lobbies: Lobbies, games: Tables) -> None:
        self._context, self._db, self._lobbies, self._tables = context, context.db, lobbies, games

    def tried(self, hold: outbox.Hold, when: float) -> None:
        """A letter had its first try, from which its reader's time counts."""
        kind = "table" if tables.is_open(self._db, hold.holder) else "ticket"
        self._change(kind, hold.holder, lambda window, number: _tried(window, number == hold.number, when))

    def delayed(self, queued: outbox.Queued) -> None:
        """Our provider's limits keep a bounce back, so its reader's clock waits for it."""
        ticket = self._context.records.ticket_of(queued.letter.to) if queued.awaits_hold else None
        if ticket is None:
            return
        kind, holder = ("table", ticket.game) if ticket.game else ("ticket", ticket.ref)

        def wait_for_it(window: Window, number: int) -> None:
            window.untried += 1
            outbox.set_hold(self._db, queued, outbox.Hold(holder, number, window.length))

        self._change(kind, holder, wait_for_it)

    def outage(self, since: float | None) -> None:
        if since is not None:
            self._change_all(lambda window, _: window.outage(since, self._context.now))

    def set_back(self) -> None:
        """The clock has gone back. Pulls in every retry and deadline, which would now be too far off."""
        db, now = self._db, self._context.now
        log.warning("clock_set_back")
        inbox.wake(db)
        outbox.set_back(db, now)
        aside.set_back(db, now)
        shares.set_back(db, now)
        meta.put(db, "mail_floor", min(meta.get(db, "mail_floor", now - DAY), now))
        self._change_all(lambda window, _: _pull_in(window, now))

    def cancel_due(self, time: float) -> None:
        """Cancels the games that were asked to be, and those whose stakes' lock is too near at that time."""
        for game, reason in tables.to_cancel(self._db, time):
            self._cancel(game, reason or OUT_OF_TIME)

    def resume(self) -> None:
        """Gives lost time back to each table and ticket whose quarantine is due to end."""
        for item in aside.everything(self._db):
            due = item.retry <= self._context.now and item.kind in ("table", "ticket")
            if due and self._change(item.kind, item.id, partial(self._catch_up, item)):
                inbox.wake(self._db, "table")

    def give_up(self) -> None:
        """Ends quarantines that are over, and abandons what has failed for a day. It runs last in a tick."""
        context = self._context
        for kind, id, _, since, retry in aside.everything(self._db):
            if kind == "mail":  # the inbox counts its tries
                continue
            if retry <= context.now:
                if kind in ("table", "ticket") or retry + PATIENCE <= context.now:
                    context.quarantine.release(kind, id)
            elif since + PATIENCE <= context.now and kind == "table":
                self._cancel(id, BROKEN)
            elif since + PATIENCE <= context.now and kind == "ticket":
                log.error("ticket_abandoned", ref=id)
                self._let_go(id)

    def _change_all(self, change: Change) -> None:
        for ref in tickets.refs_at(self._db, "pinged"):
            self._change("ticket", ref, change)
        for game in tables.open_ids(self._db):
            self._change("table", game, change)

    def _change(self, kind: str, id: str, change: Change) -> bool:
        owner = self._tables if kind == "table" else self._lobbies
        return self._context.quarantine.attempt(
            kind, id, partial(owner.change_window, id, change), force=True
        )

    def _catch_up(self, item: aside.Aside, window: Window, number: int) -> None:
        """Counts the letters that left during the quarantine, and treats that time as an outage."""
        untried = outbox.untried(self._db, item.id, number)
        while window.untried > untried:
            window.tried(self._context.now)
        window.outage(item.since, self._context.now)

    def _cancel(self, game: str, reason: str) -> None:
        context, db = self._context, self._db
        if not context.quarantine.attempt(
            "table", game, partial(self._tables.cancel, game, reason), force=True
        ):
            log.error("table_abandoned", game=game, reason=reason)
            context.records.forget(game)
            outbox.withdraw(db, game)
            undecided, staked = tables.abandon(db, game, context.now), ledger.staked_in(db, game)
            if undecided and staked:
                ledger.void(db, game, NO_HASH, "", staked, context.now)
            for ref in tickets.refs_seated(db, game):
                self._let_go(ref, tell=undecided)
        context.quarantine.release("table", game)

    def _let_go(self, ref: str, *, tell: bool = True) -> None:
        context = self._context
        if tell:
            context.quarantine.attempt("ticket", ref, partial(self._lobbies.close, ref, "broken"), force=True)
        tickets.release(self._db, ref)
        ledger.give_back(self._db, ref, context.now)
        inbox.wake(self._db, "table")
        context.quarantine.release("ticket", ref)


def _tried(window: Window, current: bool, when: float) -> None:
    if current:
        window.tried(when)


def _pull_in(window: Window, now: float) -> None:
    if window.length and window.closes > now + window.length:
        window.closes = window.printed = ceil(now + window.length)
