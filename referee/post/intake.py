"""Fetching and proving the mail that is waiting. It reads the network and changes nothing."""

from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass, field, replace

from referee.log_text import describe
from referee.mail.dkim.keys import Keys, Lookup
from referee.mail.dkim.proof import Proof
from referee.mail.house import came_from_house
from referee.mail.mailbox import Entry, Mailbox, MailboxDenied, MailboxDown
from referee.mail.message import MAX_BYTES, Mail, Unreadable, read_mail
from referee.post import reports
from referee.post.inbox import Pending
from referee.protocol.addresses import is_house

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


Outcome = Read | Resolving | Refused | Failed | None  # None: the mail is gone from the server


@dataclass(slots=True)
class Batch:
    mails: list[tuple[Pending, Outcome]] = field(default_factory=list)
    fault: MailboxDown | None = None
    fetched: Entry | None = None  # the last that the provider's server handed over


class Intake:
    def __init__(
        self,
        mailbox: Mailbox,
        keys: Keys,
        prove: Callable[[bytes, Keys], Proof],
        is_banned: Callable[[str], bool],
    ) -> None:
        self._mailbox, self._keys, self._prove, self._is_banned = mailbox, keys, prove, is_banned
        self.resolving: dict[str, list[Lookup]] = {}  # by mail id, the lookups that it waits for

    def take(self, waiting: list[Pending], fetched: Entry | None, in_time: Callable[[], bool]) -> Batch:
        """As many as there is time for, and at least one. `fetched` is one that downloaded earlier."""
        self.resolving = {id: lookups for id, lookups in self.resolving.items() if not _done(lookups)}
        batch, waiting = (
            Batch(fetched=fetched),
            [one for one in waiting if one.entry.id not in self.resolving],
        )
        for pending in waiting:
            try:
                outcome = self._fetch(pending, batch)
            except MailboxDown as fault:
                if not self._serves_others(fault, batch.fetched or _another(waiting, pending)):
                    batch.fault = fault
                    break
                outcome = Failed(str(fault), download=True)
            batch.mails.append((pending, outcome))
            if not in_time():
                break
        if begun := [one for pending, _ in batch.mails for one in self.resolving.get(pending.entry.id, ())]:
            futures.wait(begun, DNS_WAIT)
        for place, (pending, outcome) in enumerate(batch.mails):
            if isinstance(outcome, Resolving) and _done(self.resolving[pending.entry.id]):
                del self.resolving[pending.entry.id]
                batch.mails[place] = pending, self._read(pending.entry, outcome.raw)
        return batch

    def _fetch(self, pending: Pending, batch: Batch) -> Outcome:
        entry = pending.entry
        if entry.size > MAX_BYTES:
            return Refused("the mail is over 1 MB")
        if not pending.has_ticket and self._is_banned(entry.claimed):
            return Refused("banned")
        try:
            if (raw := self._mailbox.download(entry)) is None:
                return None
        except MailboxDown:
            raise
        except Exception as error:
            return Failed(describe(error))
        if _is_at_provider(entry):
            batch.fetched = replace(entry, claimed="")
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


def _done(lookups: list[Lookup]) -> bool:
    return all(lookup.done() for lookup in lookups)


def _another(waiting: list[Pending], pending: Pending) -> Entry | None:
    """What to try the server with before any download has worked: the last other mail that waits there."""
    others = (other.entry for other in reversed(waiting) if other is not pending)
    return next(filter(_is_at_provider, others), None)


def _is_at_provider(entry: Entry) -> bool:
    return not (came_from_house(entry) or is_house(entry.claimed))
