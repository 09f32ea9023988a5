"""The tick: gather facts, commit all that follows from them at once, then send.

All that a decision changes and all that it wants sent commit together, so the process may die anywhere.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from referee.daemon.context import Context, fresh_entropy
from referee.daemon.lobbies import Lobbies
from referee.daemon.repairs import Repairs
from referee.daemon.routing import Routing
from referee.daemon.seating import Seating
from referee.daemon.tables import Tables, Tally
from referee.mail.dkim.keys import Keys
from referee.mail.dkim.proof import Proof
from referee.mail.mailbox import Mailbox
from referee.post.intake import Intake
from referee.post.office import Rank
from referee.post.transport import Clocks, Transport
from referee.protocol.letters import Letter
from referee.settings.referee import Settings
from referee.store import tables, tickets
from referee.treasury import ledger
from referee.treasury.treasury import Facts, Treasury

if TYPE_CHECKING:
    from dns.resolver import Resolver

IDLE_POLLS = 10  # with nothing open, the mailbox is polled this many times less often


def _prove(raw: bytes, keys: Keys) -> Proof:
    from referee.mail.dkim.senders import prove  # an idle tick has no use for DKIM or DNS

    return prove(raw, keys)


class Daemon:
    def __init__(
        self,
        settings: Settings,
        db: sqlite3.Connection,
        mailbox: Mailbox,
        treasury: Treasury | None = None,
        *,
        tally: Tally | None = None,
        clock: Callable[[], float] = time.time,
        stopwatch: Callable[[], float] = time.monotonic,
        uptime: Callable[[], float] = time.monotonic,
        entropy: Callable[[], str] = fresh_entropy,
        prove: Callable[[bytes, Keys], Proof] = _prove,
        resolver: "Resolver | None" = None,
    ) -> None:
        self.settings, self.db, self._treasury = settings, db, treasury
        self.clocks = Clocks(clock, stopwatch, uptime)
        self._context = context = Context(db, settings, entropy, clock)
        self._intake = Intake(context.post, mailbox, clock, prove, resolver)
        self._transport = Transport(context.post, mailbox, self.clocks, self._intake)
        self._lobbies, self._tables = Lobbies(context), Tables(context, tally)
        self._routing = Routing(context, self._lobbies, self._tables)
        self._seating = Seating(context, self._lobbies, self._tables)
        self._repairs = Repairs(context, self._lobbies, self._tables)
        self.watcher: Callable[[float], None] = lambda now: None  # a process calls it before each tick

    @property
    def expects_mail(self) -> bool:
        """The last tick ended with something on its way that a tick in a moment could finish."""
        return self._transport.expects

    def pause(self) -> float:
        """Seconds until the next poll, after a tick that did nothing."""
        poll, db = self.settings.poll_seconds, self.db
        asked = tables.open_ids(db) or tickets.refs_at(db, "pinged", "invited")
        return poll if asked or self.expects_mail else min(IDLE_POLLS * poll, 60)

    def tick(self) -> bool:
        """True if it did something, after which another tick may have more to do at once."""
        context, transport = self._context, self._transport
        if (now := transport.collect()) is None:
            return transport.deliver()
        treasury = None if context.quarantine.holds("treasury", "pot", now) else self._treasury
        chain = treasury.gather(now, self.settings.data) if treasury else None

        with context.deciding(now), transport.deciding(now):
            self._repairs.resume()
            self._move_deadlines()
            self._routing.run(self._intake)
            if treasury:
                context.quarantine.attempt("treasury", "pot", partial(self._run_treasury, treasury, chain))
            closed = self._decide()

        busy = transport.deliver() or closed > 0
        if self._treasury:
            self._treasury.send(transport.now())
        return busy

    @contextmanager
    def writing(self) -> Iterator[Callable[[Letter], None]]:
        """Between ticks: a transaction, and a way to send letters in it that go whatever others have used."""
        with self._context.deciding(self._transport.now()):
            yield partial(self._context.post.send, rank=Rank.STAKED)

    def _move_deadlines(self) -> None:
        context = self._context
        for id, closes in context.post.moved():
            is_table = tables.is_open(self.db, id)
            kind, owner = ("table", self._tables) if is_table else ("ticket", self._lobbies)
            if not context.quarantine.holds(kind, id, context.now):  # or else it is told when it resumes
                context.quarantine.attempt(kind, id, partial(owner.move_deadline, id, closes), force=True)

    def _run_treasury(self, treasury: Treasury, chain: Facts) -> None:
        for news in treasury.decide(chain, self._context.now):
            self._context.quarantine.attempt("stake", news.ref, partial(self._hear, news), force=True)

    def _hear(self, news: ledger.News) -> None:
        if isinstance(news, ledger.StakeLost) and news.game_id:
            tables.request_cancel(self.db, news.game_id, news.reason)
        else:
            self._lobbies.hear(news)

    def _decide(self) -> int:
        """Acts on deadlines, the operator's requests and the pools. Gives the number of turns closed."""
        self._repairs.cancel_due(self._context.now if self._transport.knows_time else 0)
        self._lobbies.review()
        self._lobbies.apply_bans()
        if (read_until := self._transport.read_until) is None:
            return 0
        self._move_deadlines()  # the mail may have held a delivery report
        closed = self._tables.close_due(read_until, self.clocks.slice())
        self._lobbies.expire(read_until)
        for name, lobby in sorted(self.settings.lobbies.items(), key=lambda item: not item[1].staked):
            self._context.quarantine.attempt("lobby", name, partial(self._seating.seat, name, lobby))
        self._repairs.give_up()
        return closed
