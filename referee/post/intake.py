"""Fetching and proving the mail that is waiting, and trying again later where that fails."""

from collections.abc import Callable, Iterator
from concurrent import futures
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import structlog

from referee.durations import HOUR, backoff
from referee.log_text import describe
from referee.mail.dkim.keys import Keys, Lookup
from referee.mail.dkim.proof import Proof
from referee.mail.house import FOLDER, came_from_house
from referee.mail.mailbox import Entry, Mailbox, MailboxDenied, MailboxDown
from referee.mail.message import MAX_BYTES, Mail, Unreadable, read_mail
from referee.post import inbox, probe, removal, reports
from referee.post.inbox import Pending
from referee.post.office import Post
from referee.protocol.addresses import is_house
from referee.store import bans, tickets
from referee.store.database import transaction

if TYPE_CHECKING:
    from dns.resolver import Resolver

log = structlog.get_logger()

DOWNLOAD_TRIES = 8
DNS_TRIES_FOR = HOUR
DNS_TRIES = 8  # at least, however old the mail
DNS_WAIT = 0.2  # seconds for which a tick waits for all its lookups together. Slower ones go on meanwhile


@dataclass(frozen=True, slots=True)
class Read:
    mail: Mail
    proof: Proof
    report: reports.Report | None = None


@dataclass(frozen=True, slots=True)
class Resolving:
    """Its key is being looked up."""

    mail: Mail
    raw: bytes


@dataclass(frozen=True, slots=True)
class Refused:
    """It is not read. `reason` is for the sender."""

    reason: str


@dataclass(frozen=True, slots=True)
class Failed:
    reason: str
    download: bool = False  # the server did not hand it over; otherwise our own code raised


Arrived = Read | Refused | Failed | None  # None: the mail is gone from the server
Outcome = Arrived | Resolving


class Intake:
    def __init__(
        self,
        post: Post,
        mailbox: Mailbox,
        clock: Callable[[], float],
        prove: Callable[[bytes, Keys], Proof],
        resolver: "Resolver | None",
    ) -> None:
        self._post, self._db, self._mailbox, self._prove = post, post.db, mailbox, prove
        self._stored = dict(post.db.execute("SELECT name, record FROM dkim_keys ORDER BY rowid").fetchall())
        self._remembered = dict(self._stored)
        dns_file, house = post.settings.mail.dns_file, post.settings.data / FOLDER
        self._keys = Keys(dns_file, self._remembered, clock, resolver, house, blocking=False)
        self.fetched: list[tuple[Pending, Outcome]] = []  # in this tick
        self.resolving: dict[str, list[Lookup]] = {}  # by mail id, the lookups that it waits for

    def take(self, now: float, in_time: Callable[[], bool]) -> MailboxDown | None:
        """Fetches as many as there is time for, and at least one. Gives the outage that stopped it."""
        self.resolving = {id: lookups for id, lookups in self.resolving.items() if not _done(lookups)}
        waiting = [one for one in inbox.ready(self._db, now) if one.entry.id not in self.resolving]
        outage = None
        for pending in waiting:
            try:
                outcome = self._fetch(pending)
            except MailboxDown as fault:
                if not self._serves_others(fault, self._post.health.fetched or _another(waiting, pending)):
                    outage = fault
                    break
                outcome = Failed(str(fault), download=True)
            self.fetched.append((pending, outcome))
            if not in_time():
                break
        if begun := [one for pending, _ in self.fetched for one in self.resolving.get(pending.entry.id, ())]:
            futures.wait(begun, DNS_WAIT)
        for place, (pending, outcome) in enumerate(self.fetched):
            if isinstance(outcome, Resolving) and _done(self.resolving[pending.entry.id]):
                del self.resolving[pending.entry.id]
                self.fetched[place] = pending, self._read(pending.entry, outcome.raw)
        if self.fetched and self._remembered != self._stored:
            self._store_keys()
        return outage

    def arrivals(
        self, now: float, bears_key: Callable[[str, Mail], bool]
    ) -> Iterator[tuple[Pending, Arrived]]:
        """The fetched mail, but for what is to be tried again. Each must be finished or set aside."""
        db = self._db
        for pending, outcome in self.fetched:
            entry, tries = pending.entry, pending.tries + 1
            if isinstance(outcome, Failed) and outcome.download and tries <= DOWNLOAD_TRIES:
                log.info("download_failed", mail=entry.id, reason=outcome.reason)
                inbox.put_off(db, entry, "download", now + backoff(tries, 1, 600))
            elif isinstance(outcome, Resolving):
                inbox.opened(db, entry, bears_key(entry.claimed, outcome.mail))
            elif isinstance(outcome, Read) and outcome.proof.retry and _may_try_dns_again(pending, now):
                log.info("dns_failed", mail=entry.id)
                keyed = inbox.opened(db, entry, bears_key(entry.claimed, outcome.mail))
                pause = backoff(tries, 2, 10) if keyed else backoff(tries, 10, 600)
                inbox.put_off(db, entry, "dns", now + pause)
            else:
                if isinstance(outcome, Read) and outcome.report:
                    reports.record(db, outcome.report, now)
                yield pending, outcome

    def finish(self, pending: Pending, outcome: Arrived) -> None:
        """The mail has been dealt with. It stays in the mailbox for a time, a player's as evidence."""
        entry, player, is_probe = pending.entry, None, False
        inbox.finish(self._db, entry)
        if isinstance(outcome, Read):
            person = self._post.person(entry.claimed)
            if outcome.proof.sender and (pending.has_ticket or tickets.ref_of(self._db, person)):
                player = person
            is_ours = entry.claimed == self._mailbox.address
            is_probe = is_ours and outcome.mail.subject.startswith(probe.SUBJECT)
        if outcome:
            removal.keep(self._db, entry, player, is_probe=is_probe)

    def set_aside(self, pending: Pending, retry: float, *, at_fault: bool) -> None:
        """A mail that is not at fault waits for its table or ticket, and its turn waits for it."""
        inbox.put_off(self._db, pending.entry, "repair" if at_fault else "table", retry)

    def _store_keys(self) -> None:
        gone = [(name,) for name in self._stored.keys() - self._remembered.keys()]
        new = self._remembered.items() - self._stored.items()
        with transaction(db := self._db):
            db.executemany("DELETE FROM dkim_keys WHERE name = ?", gone)
            db.executemany("REPLACE INTO dkim_keys VALUES (?, ?)", new)
        self._stored = dict(self._remembered)

    def _fetch(self, pending: Pending) -> Outcome:
        entry = pending.entry
        if entry.size > MAX_BYTES:
            return Refused("the mail is over 1 MB")
        if not pending.has_ticket and bans.covering(self._db, entry.claimed):
            return Refused("banned")
        try:
            if (raw := self._mailbox.download(entry)) is None:
                return None
        except MailboxDown:
            raise
        except Exception as error:
            return Failed(describe(error))
        if _is_at_provider(entry):
            self._post.health.fetched = replace(entry, claimed="")
        return self._read(entry, raw)

    def _read(self, entry: Entry, raw: bytes) -> Outcome:
        self._keys.awaited = []
        try:
            mail, proof = read_mail(raw), self._prove(raw, self._keys)
        except Unreadable as refusal:
            return Refused(str(refusal))
        except Exception as error:
            return Failed(describe(error))
        if self._keys.awaited:
            self.resolving[entry.id] = self._keys.awaited
            return Resolving(mail, raw)
        return Read(mail, proof, reports.read(raw) if mail.report else None)

    def _serves_others(self, fault: MailboxDown, fetched: Entry | None) -> bool:
        """Whether the server still hands over other mail. If not, it is an outage, and turns must wait."""
        if fault.retry_after is not None or isinstance(fault, MailboxDenied):
            return False
        try:
            if fetched:
                self._mailbox.download(replace(fetched, size=1))
        except Exception:
            return False
        return True


def _may_try_dns_again(pending: Pending, now: float) -> bool:
    """After downtime, or by a clock that has jumped, a mail is old before its first try."""
    return now < pending.entry.received + DNS_TRIES_FOR or pending.tries < DNS_TRIES


def _done(lookups: list[Lookup]) -> bool:
    return all(lookup.done() for lookup in lookups)


def _another(waiting: list[Pending], pending: Pending) -> Entry | None:
    """What to try the server with before any download has worked: the last other mail that waits there."""
    others = (other.entry for other in reversed(waiting) if other is not pending)
    return next(filter(_is_at_provider, others), None)


def _is_at_provider(entry: Entry) -> bool:
    return not (came_from_house(entry) or is_house(entry.claimed))
