"""How the mailbox has been answering, and how far its clock is from ours."""

from dataclasses import dataclass, field
from sqlite3 import Connection

import structlog
from pydantic import TypeAdapter

from referee.durations import backoff
from referee.log_text import describe, persists, without_addresses
from referee.mail.house import came_from_house
from referee.mail.mailbox import Entry, Listing, MailboxDenied, MailboxDown, MailboxFull, Usage
from referee.mail.message import MAX_BYTES
from referee.store import meta

log = structlog.get_logger()

LONGEST_REST = 30
LONGEST_RETRY_AFTER = 3600
TOLERATED_SKEW = 30
LONGEST_PROBE_REST = 900


@dataclass(slots=True)
class Duty:
    """One thing that a mailbox must do, such as sending, and how it has been failing."""

    worked_at: float | None = None
    failures: int = 0
    error: str | None = None
    denied: bool = False
    failed_at: float = 0
    retry_at: float = 0
    down_since: float | None = None

    def resting(self, now: float) -> bool:
        return self.failures > 0 and self.failed_at <= now < self.retry_at

    def failed(self, what: str, error: Exception, now: float, since: float | None = None) -> None:
        """`since` is when it may have begun to fail, if that is earlier than now."""
        fault = error if isinstance(error, MailboxDown) else MailboxDown(describe(error))
        if not self.failures:
            self.down_since = now if since is None else since
        self.failures += 1
        self.error, self.denied = without_addresses(str(fault)), isinstance(fault, MailboxDenied)
        rest = min(fault.retry_after or backoff(self.failures, 1, LONGEST_REST), LONGEST_RETRY_AFTER)
        self.failed_at, self.retry_at = now, now + rest
        (log.warning if persists(self.failures) else log.info)(
            "mailbox_denied" if self.denied else "mailbox_down", during=what, reason=self.error, retry_in=rest
        )

    def worked(self, what: str, now: float) -> float | None:
        """Gives the start of the outage that this ends, if it ends one."""
        if self.failures:
            log.warning("mailbox_back", during=what, failures=self.failures)
        since, self.down_since = self.down_since, None
        self.worked_at, self.failures, self.error, self.denied = now, 0, None, False
        return since


@dataclass(slots=True)
class Probe:
    """A test letter to ourselves that has yet to arrive."""

    token: str
    sent: float  # by our own clock, without the skew
    missed: float  # and so is this: the start of the latest listing that did not have it
    proves: float  # the time at which the mailbox could receive, if this arrives
    due: float | None = None  # None once it is given up, and may be sent again


@dataclass(slots=True)
class MailHealth:
    reading: Duty
    sending: Duty
    skew: float = 0  # added to our clock
    ticked_at: float | None = None
    fetching: Duty = field(default_factory=Duty)
    fetched: Entry | None = None  # a mail that could be downloaded
    latest: float = 0  # the latest time that anything was scheduled from
    receiving: Duty = field(default_factory=Duty)
    probe: Probe | None = None
    received_until: float = 0  # what the latest probe proved
    last_arrival: float = 0  # of any mail, so a failure to receive began after this
    filled_by: str = ""  # the From address of most of what filled the mailbox, while it cannot receive

    clock_known: bool = False  # the skew has been measured since our clock was last set
    booted_at: float | None = None  # by our own clock, so it moves when that is set

    removing: Duty = field(default_factory=Duty)
    usage: Usage | None = None
    usage_read_at: float | None = None
    arrived_bytes: int = 0  # since then
    maybe_full: bool = False  # it has failed to receive since then
    usage_guess: Usage | None = None  # the usage, or a guess at it, less what has been removed since

    @property
    def all_works(self) -> bool:
        duties = (self.reading, self.fetching, self.sending, self.receiving)
        return self.clock_known and not any(duty.failures for duty in duties)

    @property
    def full(self) -> bool:
        """A server may refuse any mail that would take it past the quota."""
        usage = self.usage
        return usage is not None and usage.used >= usage.quota - min(MAX_BYTES, usage.quota // 8)

    @property
    def awaits_probe(self) -> bool:
        return self.probe is not None and self.probe.due is not None

    def cannot_receive(self, fault: MailboxDown, now: float) -> None:
        """Each probe costs a letter of the quota, so the rests between them grow longer than others."""
        rest = backoff(self.receiving.failures + 1, 15, LONGEST_PROBE_REST)
        fault.retry_after = max(fault.retry_after or 0, rest)
        self.receiving.failed("receiving", fault, now, since=min(self.last_arrival, now))
        self.maybe_full |= isinstance(fault, MailboxFull)

    def notice_clock_change(self, now: float, uptime: float) -> None:
        """Tells a clock that was set from time that has passed, even between two processes."""
        before, self.booted_at = self.booted_at, now - uptime
        if before is None or abs(self.booted_at - before) > TOLERATED_SKEW:
            self.clock_known, self.probe = False, None

    def compare_clocks(self, began: float, ended: float, listing: Listing, probe_came: float | None) -> bool:
        """Mail is on time by the server's clock, so where the two disagree that one sets deadlines too.

        True if the server turns out to be further ahead than was thought.
        """
        before = self.skew
        if listing.server_time is not None:
            ahead, self.clock_known = listing.server_time - began, True
        elif self.probe and probe_came is not None:
            least = probe_came - ended
            if self.clock_known and least <= before <= probe_came + 1 - self.probe.sent:
                return False
            # It came between two listings. If those were far apart, it takes another probe to tell when.
            self.clock_known = ended - self.probe.missed <= TOLERATED_SKEW
            most = probe_came + 1 - self.probe.missed
            ahead = min(max(0, least), most) if self.clock_known else before
        else:  # other arrival times show only that the server's clock is at least so late
            times = [entry.received - ended for entry in listing.entries if not came_from_house(entry)]
            ahead = max([before, *times]) if self.clock_known else before
        if abs(ahead - before) > TOLERATED_SKEW:
            self.skew = ahead if abs(ahead) > TOLERATED_SKEW else 0
            log.warning("clock_skew", mail_server_ahead_by=round(self.skew))
        return self.skew > before

    def save(self, db: Connection) -> None:
        meta.put(db, "mail_health", _stored.dump_python(self))


_stored = TypeAdapter(MailHealth)


def load(db: Connection) -> MailHealth:
    return _stored.validate_python(meta.get(db, "mail_health", {"reading": {}, "sending": {}}))
