"""How the mailbox has been answering, and how far its clock is from ours."""

from dataclasses import dataclass, field
from sqlite3 import Connection

import structlog
from pydantic import TypeAdapter

from referee.daemon.log_text import persists, without_addresses
from referee.mail.mailbox import Entry, Listing, MailboxDenied, MailboxDown
from referee.store import meta

log = structlog.get_logger()

LONGEST_REST = 30
LONGEST_RETRY_AFTER = 3600
TOLERATED_SKEW = 30


@dataclass(slots=True)
class Line:
    """Reading the list of new mail, fetching mail, or sending."""

    worked_at: float | None = None
    failures: int = 0
    error: str | None = None
    denied: bool = False
    failed_at: float = 0
    retry_at: float = 0
    down_since: float | None = None

    def resting(self, now: float) -> bool:
        return self.failures > 0 and self.failed_at <= now < self.retry_at

    def failed(self, what: str, fault: MailboxDown, now: float, since: float | None = None) -> None:
        """`since` is when it may have begun to fail, if that is earlier than now."""
        if not self.failures:
            self.down_since = now if since is None else since
        self.failures += 1
        self.error, self.denied = without_addresses(str(fault)), isinstance(fault, MailboxDenied)
        rest = min(
            fault.retry_after or min(2 ** min(self.failures - 1, 9), LONGEST_REST), LONGEST_RETRY_AFTER
        )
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
class MailHealth:
    reading: Line
    sending: Line
    skew: float = 0  # added to our clock
    ticked_at: float | None = None
    fetching: Line = field(default_factory=Line)
    fetched: Entry | None = None  # a mail that could be downloaded
    latest: float = 0  # the latest time that anything was scheduled from

    @property
    def whole(self) -> bool:
        return not (self.reading.failures or self.fetching.failures or self.sending.failures)

    def compare_clocks(self, began: float, ended: float, listing: Listing) -> bool:
        """Mail is on time by the server's clock, so where the two disagree that one sets deadlines too.

        True if the server turns out to be further ahead than was thought.
        """
        before = self.skew
        if listing.server_time is not None:
            ahead = listing.server_time - began
        elif listing.entries:  # arrival times show only that the server's clock is at least so late
            ahead = max(max(entry.received for entry in listing.entries) - ended, 0)
            ahead = max(ahead, before) if ahead > TOLERATED_SKEW else 0
        else:
            return False
        if abs(ahead - before) > TOLERATED_SKEW:
            self.skew = ahead if abs(ahead) > TOLERATED_SKEW else 0
            log.warning("clock_skew", mail_server_ahead_by=round(self.skew))
        return self.skew > before

    def save(self, db: Connection) -> None:
        meta.put(db, "mail_health", _stored.dump_python(self))


_stored = TypeAdapter(MailHealth)


def load(db: Connection) -> MailHealth:
    return _stored.validate_python(meta.get(db, "mail_health", {"reading": {}, "sending": {}}))
