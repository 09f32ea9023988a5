"""The post office as the tick sees it: list and fetch before the tick decides, and send after it.

Its own commits hold only facts: what the mailbox listed, what DNS said, and what became of each send.

Invariants:
- A turn or PING closes only once a listing that began after its closing time has been read through,
  and never while mail cannot be listed, fetched, sent or received.
- After our clock has been set, nothing is decided until the server's time is known.
- Reading and sending each get a short slice of time, so no backlog in one delays a bounce.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import structlog

from referee.durations import DAY, HOUR
from referee.errors import UserError
from referee.mail import house
from referee.mail.addresses import registered_domain
from referee.mail.mailbox import Listing, Mailbox, MailboxDown, MailboxFull
from referee.post import inbox, mail_health, outbox, probe, removal, sent, waits
from referee.post.intake import Intake
from referee.post.mail_health import TOLERATED_SKEW
from referee.post.office import Post
from referee.post.outbox import Rank
from referee.post.pacing import Pace
from referee.post.queue import Queue
from referee.post.sending import Round
from referee.store import journal, meta
from referee.store.database import transaction

log = structlog.get_logger()

SLICE = 0.3  # seconds
REMEMBERED = 30 * DAY  # older mail is refused, so its fingerprints need not be kept
NEXT_TURN = 60  # seconds after which a letter that waits for its turn is considered again


@dataclass
class Clocks:
    wall: Callable[[], float]
    stopwatch: Callable[[], float]
    uptime: Callable[[], float]

    def slice(self) -> Callable[[], bool]:
        """Says whether a step that begins now still has time."""
        ends = self.stopwatch() + SLICE
        return lambda: self.stopwatch() < ends


class Transport:
    def __init__(self, post: Post, mailbox: Mailbox, clocks: Clocks, intake: Intake) -> None:
        self._post, self._db, self._mailbox, self._clocks = post, post.db, mailbox, clocks
        self._intake = intake
        self._removal = removal.Removal(post, mailbox)
        self._earliest, self._server_tells_time = 0.0, True
        self._listed_until: float | None = None
        self._fetching_failed_at: float | None = None
        self._decided_at = 0.0
        self._probes = 0  # that the server has taken and that are not yet counted

    @property
    def _health(self) -> mail_health.MailHealth:
        return self._post.health

    @property
    def knows_time(self) -> bool:
        return self._health.clock_known

    @property
    def read_until(self) -> float | None:
        """The time up to which mail is listed, if everything works. Nothing may close otherwise."""
        return self._listed_until if self._health.all_works else None

    @property
    def expects(self) -> bool:
        """A probe or an answer from DNS is on its way."""
        probing = self._health.awaits_probe and not self._health.receiving.failures
        return self._listed_until is not None and (probing or bool(self._intake.resolving))

    def now(self) -> float:
        """Never earlier than the listing, whatever the clock has done since it was checked."""
        now = max(self._clocks.wall() + self._health.skew, self._earliest)
        self._health.latest = max(self._health.latest, now)
        return now

    def collect(self) -> float | None:
        """Lists and fetches mail. Gives the time at which to decide, or None until a probe tells the time."""
        health = self._post.health = mail_health.load(self._db)
        self._earliest, started = 0.0, self._clocks.stopwatch()
        self._intake.fetched, self._fetching_failed_at, self._probes = [], None, 0
        self._listed_until = self._list()
        if self._listed_until is None:
            return self.now()
        if self._waits_for_clock():
            with self._saving():
                health.ticked_at = self.now()
            return None
        if not health.fetching.resting(now := self.now()):
            if fault := self._intake.take(now, self._clocks.slice()):
                health.fetching.failed("fetching", fault, self.now())
            else:
                self._fetching_failed_at = health.fetching.worked("fetching", now)
        # If our clock has jumped since the listing, no deadline may pass by it.
        return min(self.now(), self._earliest + self._clocks.stopwatch() - started + TOLERATED_SKEW)

    @contextmanager
    def deciding(self, now: float) -> Iterator[None]:
        """Around the tick's decisions, and inside their transaction."""
        db, health, self._decided_at = self._db, self._health, now
        waits.outage(db, self._fetching_failed_at, now, "mail could not be fetched")
        yield
        if now // HOUR != (health.ticked_at or 0) // HOUR:
            # A stranger's letter that no ticket depends on is not worth sending after a day.
            stale = "DELETE FROM outbox WHERE deferred AND about IS NULL AND rank != ? AND written < ?"
            db.execute(stale, (Rank.KNOWN, now - DAY))
            db.execute("DELETE FROM sent_letters WHERE at < ?", (now - sent.KEPT,))
            db.execute("DELETE FROM journal WHERE time < ?", (now - journal.KEPT,))
        health.ticked_at = now
        health.save(db)

    def deliver(self) -> bool:
        """Sends letters, makes room, and sends a probe if one is needed. True if this tick did anything."""
        health, busy = self._health, bool(self._intake.fetched)
        if self._listed_until is None:
            return busy
        if not self._waits_for_clock():
            busy |= health.clock_known and self._send()
            busy |= self._removal.run(health, self.now(), self._clocks.slice())
        return self._probe_if_wanted() or busy

    def _waits_for_clock(self) -> bool:
        """If the probe that would tell the time does not arrive, deadlines wait. Payments go on."""
        return not (self._health.clock_known or self._health.receiving.failures)

    @contextmanager
    def _saving(self) -> Iterator[None]:
        with transaction(self._db):
            yield
            query = "INSERT INTO sent_letters (at, rank, kind, charged) VALUES (?, ?, 'probe', 0)"
            for _ in range(self._probes):
                self._db.execute(query, (self.now(), Rank.ANSWER))
            self._health.save(self._db)
        self._probes = 0

    def _list(self) -> float | None:
        """Moves new mail into the inbox table. Gives the time up to which that is complete, if it worked."""
        db, health, reading = self._db, self._health, self._health.reading
        began, uptime = self._clocks.wall(), self._clocks.uptime()
        if reading.resting(began + health.skew):
            return None
        cursor, worked_at = meta.get(db, "mail_cursor"), reading.worked_at
        try:
            listing = self._mailbox.changes(cursor)
        except UserError:
            raise
        except Exception as error:
            reading.failed("reading", error, self.now(), since=worked_at)
            return None
        self._server_tells_time = listing.server_time is not None
        if not self._server_tells_time:
            health.notice_clock_change(began, uptime)
        probe_came = probe.arrival(self._mailbox, health, listing, began)
        server_jumped = health.compare_clocks(began, self._clocks.wall(), listing, probe_came)
        self._earliest = began + health.skew
        read_until = self._earliest if listing.server_time is None else listing.server_time
        refused_since = probe.judge(health, probe_came is not None, read_until, self._earliest)
        if self._waits_for_clock():  # the cursor stays, so all this is listed again
            return read_until
        down_since = reading.worked("reading", self._earliest)
        if server_jumped:  # the time that the server's clock skipped counts as an outage
            down_since = worked_at
        if set_back := health.clock_known and self._earliest < health.latest - TOLERATED_SKEW:
            health.latest = self._earliest
        if listing.entries or listing.cursor != cursor or down_since is not None or set_back:
            with self._saving():
                now = self.now()
                if set_back:
                    self._set_back(now)
                waits.outage(db, down_since, now, "the mailbox could not be read")
                if refused_since is not None:
                    waits.turned_back(db, refused_since, now, health.filled_by)
                    health.filled_by = ""
                self._note(listing, now)
            self._mailbox.acknowledge(listing.entries)
        return read_until

    def _note(self, listing: Listing, now: float) -> None:
        db, health = self._db, self._health
        floor = meta.get(db, "mail_floor", now - DAY)  # mail from a day before the first tick gets no answer
        for entry in listing.entries:
            if not house.came_from_house(entry):
                health.arrived_bytes += entry.size
                health.last_arrival = min(max(health.last_arrival, entry.received), now)
            elif listing.server_time is None:  # its time is by our own clock
                entry = replace(entry, received=entry.received + health.skew)
            if entry.received >= floor:
                person = self._post.person(entry.claimed)
                inbox.add(db, entry, person, registered_domain(person))
        if (oldest := db.execute("SELECT min(received) FROM inbox").fetchone()[0]) is not None:
            floor = max(floor, min(oldest, now) - REMEMBERED)
            db.execute("DELETE FROM seen WHERE dated < ?", (floor,))
        meta.put(db, "mail_floor", floor)
        meta.put(db, "mail_cursor", listing.cursor)

    def _set_back(self, now: float) -> None:
        """The clock has gone back. Pulls in every retry and deadline, which would now be too far off."""
        log.warning("clock_set_back")
        inbox.wake(self._db)
        outbox.wake(self._db)
        waits.set_back(self._db, now)
        self._db.execute("UPDATE sent_letters SET at = ?1 WHERE at > ?1", (now,))
        self._db.execute("UPDATE aside SET since = min(since, ?1), retry = ?1", (now,))
        meta.put(self._db, "mail_floor", min(meta.get(self._db, "mail_floor", now - DAY), now))

    def _send(self) -> bool:
        db, health, sending = self._db, self._health, self._health.sending
        if sending.resting(self.now()):
            return False
        queue = Queue(db, self._post.settings, self._decided_at)  # a clock that jumps now refills no quota
        done = Round(db, self._mailbox, self.now, self._probe, bool(sending.failures))
        done.send(queue.places(), self._clocks.slice())
        if not (done.tries or done.throttled or done.fault or queue.deferred or sending.failures):
            return False
        with self._saving():
            now = self.now()
            done.record()
            if queue.deferred:
                log.info("letters_deferred", letters=len(queue.deferred))
                outbox.defer(db, queue.deferred, now + NEXT_TURN)
            if isinstance(done.fault, MailboxFull):
                health.cannot_receive(MailboxFull(str(done.fault)), now)
            if done.fault:
                sending.failed("sending", done.fault, now)
            else:
                sending.worked("sending", now)
        return bool(done.tries)

    def _probe(self) -> str | None:
        assert self._listed_until is not None
        token = self._post.entropy()[2:34]
        refusal = probe.send(self._mailbox, self._health, token, self._listed_until, self.now())
        self._probes += refusal is None
        return refusal

    def _probe_if_wanted(self) -> bool:
        """True if it tried."""
        health, now, wanted, self._post.wants_probe = self._health, self.now(), self._post.wants_probe, False
        wanted |= not self._server_tells_time and health.received_until < now - DAY  # a clock also drifts
        if not (wanted or health.receiving.failures or not health.clock_known):
            return False
        if health.awaits_probe or health.receiving.resting(now) or health.full:
            return False
        if not Pace(self._db, self._post.settings, now).take(Rank.ANSWER):
            return False
        try:
            if (refusal := self._probe()) is not None:
                raise MailboxFull(f"a letter to ourselves was refused: {refusal}")
        except MailboxDown as fault:
            health.cannot_receive(fault, now)
        with self._saving():  # the probe's count, and the health
            return True
