"""The tick: gather facts, commit all that follows from them at once, then send.

Invariants:
- All that a decision changes and all that it wants sent commit together, so the process may die anywhere.
  The commits before and after it hold only facts: what the mailbox listed, and what became of each send.
- A turn or PING closes only once a listing that began after its closing time has been read through,
  and never while mail cannot be listed, fetched or sent.
- Reading, closing and sending each get a short slice of time, so no backlog in one delays a bounce.
"""

import secrets
import sqlite3
import time
from collections.abc import Callable
from functools import partial

from referee.daemon import intake, mail_health, sending
from referee.daemon.context import Context
from referee.daemon.lobbies import Lobbies
from referee.daemon.log_text import describe
from referee.daemon.mail_health import MailHealth
from referee.daemon.outages import Outages
from referee.daemon.receiving import Receiving
from referee.daemon.routing import Routing
from referee.daemon.seating import Seating
from referee.daemon.tables import Tables, Tally
from referee.daemon.treasury.treasury import Facts, Treasury
from referee.durations import DAY
from referee.errors import UserError
from referee.mail import house
from referee.mail.dkim.keys import Keys, registered_domain
from referee.mail.dkim.proof import Proof
from referee.mail.mailbox import Listing, Mailbox, MailboxDown
from referee.settings.referee import Settings
from referee.store import inbox, journal, ledger, meta, outbox, shares, tables, x402

SLICE = 0.3  # seconds
REMEMBERED = 30 * DAY  # older mail is refused, so its marks need not be kept
COUNTED_BY_THE_HOUR = 7 * DAY
STAKE_LOST = "one of its stakes is no longer in the pot"


def _no_visitors(game: str, turn: int) -> dict[str, int]:
    return {}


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
        tally: Tally = _no_visitors,
        clock: Callable[[], float] = time.time,
        stopwatch: Callable[[], float] = time.monotonic,
        entropy: Callable[[], str] = lambda: "0x" + secrets.token_hex(32),
        prove: Callable[[bytes, Keys], Proof] = _prove,
    ) -> None:
        self.settings, self.db, self._mailbox, self._treasury = settings, db, mailbox, treasury
        self._clock, self._stopwatch = clock, stopwatch
        self._dkim_keys = inbox.dkim_keys(db)
        self._dkim_keys_stored = dict(self._dkim_keys)
        keys = Keys(settings.mail.dns_file, self._dkim_keys, clock, house=settings.data / house.FOLDER)
        self._prove: Callable[[bytes], Proof] = lambda raw: prove(raw, keys)
        self._context = context = Context(db, settings, entropy)
        self._lobbies, self._tables = Lobbies(context), Tables(context, tally)
        self._receiving = Receiving(context, Routing(context, self._lobbies, self._tables), self._tables)
        self._seating = Seating(context, self._lobbies, self._tables)
        self._outages = Outages(context, self._lobbies, self._tables)
        self._earliest = 0.0

    def tick(self) -> bool:
        """True if it did something, after which another tick may have more to do at once."""
        health = mail_health.load(self.db)
        self._earliest, started = 0.0, self._stopwatch()
        read_until = self._list(health)
        mails, down_since = ([], None) if read_until is None else self._take_in(health)
        now = self._now(health)
        if read_until is not None:  # a clock that has leapt since the listing must run nothing out
            now = min(now, self._earliest + self._stopwatch() - started + mail_health.TOLERATED_SKEW)
        treasury = None if self._context.quarantine.holds("treasury", "pot", now) else self._treasury
        if treasury:
            x402.take_in(self.db, self.settings.data, now)
        chain = treasury.gather(now) if treasury else None

        with self._context.deciding(now):
            self._outages.outage(down_since)
            for pending, outcome in mails:
                self._receiving.receive(pending, outcome)
            if treasury:
                self._context.quarantine.attempt("treasury", "pot", partial(self._account, treasury, chain))
            closed = self._decide(read_until if health.whole else None)
            if self._dkim_keys != self._dkim_keys_stored:
                inbox.save_dkim_keys(self.db, self._dkim_keys_stored, self._dkim_keys)
            if now // DAY != (health.ticked_at or 0) // DAY:
                outbox.sum_up_before(self.db, now - COUNTED_BY_THE_HOUR)
                shares.tidy(self.db, now)
                journal.tidy(self.db, now)
            health.ticked_at = now
            health.save(self.db)
        self._dkim_keys_stored = dict(self._dkim_keys)

        sent = read_until is not None and self._send(health)
        if self._treasury:
            self._treasury.send(self._now(health))
        return bool(mails or closed or sent)

    def _now(self, health: MailHealth) -> float:
        """Never earlier than the listing, whatever the clock has done since it was checked."""
        now = max(self._clock() + health.skew, self._earliest)
        health.latest = max(health.latest, now)
        return now

    def _slice(self) -> Callable[[], bool]:
        ends = self._stopwatch() + SLICE
        return lambda: self._stopwatch() < ends

    def _list(self, health: MailHealth) -> float | None:
        """Moves new mail into the inbox table. Gives the time up to which that is complete, if it worked."""
        began, line = self._clock(), health.reading
        if line.resting(began + health.skew):
            return None
        cursor, worked_at = meta.get(self.db, "mail_cursor"), line.worked_at
        try:
            listing = self._mailbox.changes(cursor)
        except UserError:
            raise
        except Exception as error:
            fault = error if isinstance(error, MailboxDown) else MailboxDown(describe(error))
            line.failed("reading", fault, self._now(health), since=worked_at)
            return None
        leapt = health.compare_clocks(began, self._clock(), listing)
        self._earliest = began + health.skew
        down_since = line.worked("reading", self._earliest)
        if leapt:  # no player had the time that the server's clock skipped
            down_since = worked_at
        if set_back := self._earliest < health.latest - mail_health.TOLERATED_SKEW:
            health.latest = self._earliest
        if listing.entries or listing.cursor != cursor or down_since is not None or set_back:
            with self._context.deciding(self._now(health)):
                if set_back:
                    self._outages.set_back()
                self._outages.outage(down_since)
                self._note(listing)
                health.save(self.db)
            self._mailbox.acknowledge(listing.entries)
        return self._earliest if listing.server_time is None else listing.server_time

    def _note(self, listing: Listing) -> None:
        # A mailbox may have had a life before this referee. What is left of it gets no answer.
        floor = meta.get(self.db, "mail_floor", self._context.now - DAY)
        for entry in listing.entries:
            if entry.received >= floor:
                person = self._context.records.person(entry.claimed)
                inbox.add(self.db, entry, person, registered_domain(person))
        if (oldest := inbox.oldest(self.db)) is not None:
            floor = max(floor, min(oldest, self._context.now) - REMEMBERED)
            inbox.forget_before(self.db, floor)
        meta.put(self.db, "mail_floor", floor)
        meta.put(self.db, "mail_cursor", listing.cursor)

    def _take_in(self, health: MailHealth) -> tuple[list[tuple[inbox.Pending, intake.Outcome]], float | None]:
        """The mail, and the start of the outage that fetching it has ended, if any."""
        line, now = health.fetching, self._now(health)
        if line.resting(now):
            return [], None
        waiting = inbox.ready(self.db, now)
        done = intake.take_in(self._mailbox, self._prove, waiting, health.fetched, self._slice())
        health.fetched = done.fetched
        if done.fault:
            line.failed("fetching", done.fault, self._now(health))
            return done.mails, None
        return done.mails, line.worked("fetching", now)

    def _account(self, treasury: Treasury, chain: Facts) -> None:
        for news in treasury.decide(chain, self._context.now):
            self._context.quarantine.attempt("stake", news.ref, partial(self._hear, news), force=True)

    def _hear(self, news: ledger.News) -> None:
        if isinstance(news, ledger.StakeLost) and news.game_id:
            tables.request_cancel(self.db, news.game_id, STAKE_LOST)
        else:
            self._lobbies.hear(news)

    def _decide(self, read_until: float | None) -> int:
        """What the time alone brings about. Gives the number of turns closed."""
        self._outages.cancel_doomed()
        self._lobbies.review()
        self._lobbies.apply_bans()
        if read_until is None:
            return 0
        self._outages.resume()
        closed = self._tables.close_due(read_until, self._slice())
        self._lobbies.expire(read_until)
        for name, lobby in self.settings.lobbies.items():
            self._context.quarantine.attempt("lobby", name, partial(self._seating.seat, name, lobby))
        self._outages.give_up()
        return closed

    def _send(self, health: MailHealth) -> bool:
        clock, line = partial(self._now, health), health.sending
        if line.resting(clock()):
            return False
        done = sending.Sending(self.db, self._mailbox, clock, line.failures).send(self._slice())
        if not (done.tries or done.fault or line.failures):
            return False
        with self._context.deciding(clock()):
            for attempt in done.tries:
                sending.record(self.db, attempt)
                if attempt.queued.hold:
                    self._outages.tried(attempt.queued.hold, attempt.when)
            for _ in range(done.probes):
                outbox.count(self.db, "probe", self._context.now)
            if done.fault:
                line.failed("sending", done.fault, self._context.now)
            else:
                self._outages.outage(line.worked("sending", self._context.now))
            health.save(self.db)
        return bool(done.tries)
