"""The tick: gather facts, commit all that follows from them at once, then send.

Invariants:
- All that a decision changes and all that it wants sent commit together, so the process may die anywhere.
  The commits before and after it hold only facts: what the mailbox listed, and what became of each send.
- A turn or PING closes only once a listing that began after its closing time has been read through,
  and never while mail cannot be listed, fetched, sent or received.
- After our clock has been set, nothing is decided until the server's time is known.
- Reading, closing and sending each get a short slice of time, so no backlog in one delays a bounce.
"""

import sqlite3
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from referee.daemon.context import Context, fresh_entropy
from referee.daemon.dispatch import Dispatch
from referee.daemon.lobbies import Lobbies
from referee.daemon.outages import Outages
from referee.daemon.routing import Routing
from referee.daemon.seating import Seating
from referee.daemon.tables import Tables, Tally, no_visitors
from referee.durations import DAY
from referee.errors import UserError
from referee.mail import house
from referee.mail.addresses import registered_domain
from referee.mail.dkim.keys import Keys
from referee.mail.dkim.proof import Proof
from referee.mail.mailbox import Listing, Mailbox, MailboxFull
from referee.post import accounts as shares
from referee.post import inbox, intake, mail_health, outbox, sending
from referee.post.mail_health import MailHealth
from referee.post.pacing import Pace
from referee.post.reception import Reception
from referee.post.removal import Removal
from referee.settings.referee import Settings
from referee.store import journal, meta, tables, tickets
from referee.treasury import ledger
from referee.treasury.treasury import Facts, Treasury

SLICE = 0.3  # seconds
REMEMBERED = 30 * DAY  # older mail is refused, so its fingerprints need not be kept
COUNTED_BY_THE_HOUR = 7 * DAY
IDLE_POLLS = 10  # with nothing open, the mailbox is polled this many times less often


def _prove(raw: bytes, keys: Keys) -> Proof:
    from referee.mail.dkim.senders import prove  # an idle tick has no use for DKIM or DNS

    return prove(raw, keys)


def _waits_for_clock(health: MailHealth) -> bool:
    """If no probe comes to tell the time, that is an outage, in which the rest of the work goes on."""
    return not (health.clock_known or health.receiving.failures)


class Daemon:
    def __init__(
        self,
        settings: Settings,
        db: sqlite3.Connection,
        mailbox: Mailbox,
        treasury: Treasury | None = None,
        *,
        tally: Tally = no_visitors,
        clock: Callable[[], float] = time.time,
        stopwatch: Callable[[], float] = time.monotonic,
        uptime: Callable[[], float] = time.monotonic,
        entropy: Callable[[], str] = fresh_entropy,
        prove: Callable[[bytes, Keys], Proof] = _prove,
    ) -> None:
        self.settings, self.db, self._mailbox, self._treasury = settings, db, mailbox, treasury
        self._clock, self._stopwatch, self._uptime = clock, stopwatch, uptime
        self._dkim_keys = inbox.dkim_keys(db)
        self._dkim_keys_stored = dict(self._dkim_keys)
        keys = Keys(settings.mail.dns_file, self._dkim_keys, clock, house=settings.data / house.FOLDER)
        self._prove: Callable[[bytes], Proof] = lambda raw: prove(raw, keys)
        self._context = context = Context(db, settings, entropy, clock)
        self._lobbies, self._tables = Lobbies(context), Tables(context, tally)
        self._mail = Dispatch(context, Routing(context, self._lobbies, self._tables), self._tables)
        self._seating = Seating(context, self._lobbies, self._tables)
        self._outages = Outages(context, self._lobbies, self._tables)
        self._reception = Reception(context, mailbox)
        self._removal = Removal(context, mailbox, self._reception)
        self._earliest, self._server_tells_time = 0.0, True
        self.awaits_probe = False  # the last tick ended with a test letter on its way

    def pause(self) -> float:
        """Seconds until the next poll, after a tick that did nothing."""
        poll, db = self.settings.poll_seconds, self.db
        asked = tables.open_ids(db) or tickets.refs_at(db, "pinged") or tickets.refs_at(db, "invited")
        return poll if asked or self.awaits_probe or outbox.size(db) else min(IDLE_POLLS * poll, 60)

    def tick(self) -> bool:
        """True if it did something, after which another tick may have more to do at once."""
        health = mail_health.load(self.db)
        self._earliest, started = 0.0, self._stopwatch()
        read_until = self._list(health)
        if read_until is not None and _waits_for_clock(health):
            with self._context.deciding(self._now(health)):
                health.ticked_at = self._context.now
                health.save(self.db)
            return self._probe(health, read_until)
        mails, down_since = ([], None) if read_until is None else self._take_in(health)
        now = self._now(health)
        if read_until is not None:  # if our clock has jumped since the listing, no deadline may pass by it
            now = min(now, self._earliest + self._stopwatch() - started + mail_health.TOLERATED_SKEW)
        treasury = None if self._context.quarantine.holds("treasury", "pot", now) else self._treasury
        chain = treasury.gather(now, self.settings.data) if treasury else None

        with self._context.deciding(now):
            self._outages.outage(down_since)
            for pending, outcome in mails:
                self._mail.dispatch(pending, outcome)
            if treasury:
                self._context.quarantine.attempt(
                    "treasury", "pot", partial(self._run_treasury, treasury, chain)
                )
            closed = self._decide(health, read_until if health.all_works else None)
            if self._dkim_keys != self._dkim_keys_stored:
                inbox.save_dkim_keys(self.db, self._dkim_keys_stored, self._dkim_keys)
            if now // DAY != (health.ticked_at or 0) // DAY:
                outbox.sum_up_before(self.db, now - COUNTED_BY_THE_HOUR)
                shares.tidy(self.db, now)
                journal.tidy(self.db, now)
            health.ticked_at = now
            health.save(self.db)
        self._dkim_keys_stored = dict(self._dkim_keys)

        busy, self.awaits_probe = bool(mails or closed), False
        if read_until is not None:
            busy |= health.clock_known and self._send(health)
            busy |= self._removal.run(health, self._now(health), self._slice())
            busy |= self._probe(health, read_until)
        if self._treasury:
            self._treasury.send(self._now(health))
        return busy

    def _probe(self, health: MailHealth, read_until: float) -> bool:
        if health.received_until < read_until - DAY and not self._server_tells_time:
            self._reception.wanted = True  # a clock also drifts
        tried = self._reception.send_probe(health, read_until, self._now(health))
        self.awaits_probe = health.awaits_probe and not health.receiving.failures
        return tried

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
        began, uptime, line = self._clock(), self._uptime(), health.reading
        if line.resting(began + health.skew):
            return None
        cursor, worked_at = meta.get(self.db, "mail_cursor"), line.worked_at
        try:
            listing = self._mailbox.changes(cursor)
        except UserError:
            raise
        except Exception as error:
            line.failed("reading", error, self._now(health), since=worked_at)
            return None
        self._server_tells_time = listing.server_time is not None
        if not self._server_tells_time:
            health.notice_clock_change(began, uptime)
        probe_came = self._reception.arrival(health, listing, began)
        server_jumped = health.compare_clocks(began, self._clock(), listing, probe_came)
        self._earliest = began + health.skew
        read_until = self._earliest if listing.server_time is None else listing.server_time
        receives_again = self._reception.judge(health, probe_came is not None, read_until, self._earliest)
        if _waits_for_clock(health):  # the cursor stays, so all this is listed again
            return read_until
        down_since = line.worked("reading", self._earliest)
        if server_jumped:  # the time that the server's clock skipped counts as an outage
            down_since = worked_at
        if receives_again:  # senders' servers wait minutes before they try again, so all time starts anew
            down_since = 0
        if set_back := health.clock_known and self._earliest < health.latest - mail_health.TOLERATED_SKEW:
            health.latest = self._earliest
        if listing.entries or listing.cursor != cursor or down_since is not None or set_back:
            with self._context.deciding(self._now(health)):
                if set_back:
                    self._outages.set_back()
                self._outages.outage(down_since)
                self._note(health, listing)
                health.save(self.db)
            self._mailbox.acknowledge(listing.entries)
        return read_until

    def _note(self, health: MailHealth, listing: Listing) -> None:
        # Mail that was in the mailbox a day before the referee's first tick gets no answer.
        floor = meta.get(self.db, "mail_floor", self._context.now - DAY)
        for entry in listing.entries:
            if not house.came_from_house(entry):
                health.arrived_bytes += entry.size
            elif listing.server_time is None:  # its time is by our own clock
                entry = replace(entry, received=entry.received + health.skew)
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

    def _run_treasury(self, treasury: Treasury, chain: Facts) -> None:
        for news in treasury.decide(chain, self._context.now):
            self._context.quarantine.attempt("stake", news.ref, partial(self._hear, news), force=True)

    def _hear(self, news: ledger.News) -> None:
        if isinstance(news, ledger.StakeLost) and news.game_id:
            tables.request_cancel(self.db, news.game_id, news.reason)
        else:
            self._lobbies.hear(news)

    def _decide(self, health: MailHealth, read_until: float | None) -> int:
        """Acts on deadlines, the operator's requests and the pools. Gives the number of turns closed."""
        self._outages.cancel_due(self._context.now if health.clock_known else 0)
        self._lobbies.review()
        self._lobbies.apply_bans()
        if read_until is None:
            return 0
        self._outages.resume()
        could_receive = partial(self._reception.worked_at, health)
        closed = self._tables.close_due(read_until, could_receive, self._slice())
        self._lobbies.expire(read_until, could_receive)
        for name, lobby in self.settings.lobbies.items():
            self._context.quarantine.attempt("lobby", name, partial(self._seating.seat, name, lobby))
        self._outages.give_up()
        return closed

    def _send(self, health: MailHealth) -> bool:
        clock, line = partial(self._now, health), health.sending
        if line.resting(clock()):
            return False
        pace = Pace(self.db, self.settings, clock())
        done = sending.Sending(self.db, self._mailbox, clock, line.failures, pace).send(self._slice())
        if not (done.tries or done.delayed or done.fault or line.failures):
            return False
        with self._context.deciding(clock()):
            for attempt in done.tries:
                sending.record(self._context, attempt)
                if attempt.queued.hold:
                    self._outages.tried(attempt.queued.hold, attempt.when)
            for queued, throttle in done.delayed:
                self._outages.delayed(queued)
                if throttle:
                    sending.record_throttle(self.db, queued, throttle, self._context.now)
            for _ in range(done.probes):
                outbox.count_sent(self.db, "probe", outbox.URGENT, self._context.now)
            if isinstance(done.fault, MailboxFull):
                health.cannot_receive(MailboxFull(str(done.fault)), self._context.now)
            if done.fault:
                line.failed("sending", done.fault, self._context.now)
            else:
                self._outages.outage(line.worked("sending", self._context.now))
            health.save(self.db)
        return bool(done.tries)
