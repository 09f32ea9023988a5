"""Fetching and proving the mail that is waiting. It reads the network and changes nothing."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from referee.log_text import describe
from referee.mail.dkim.proof import Proof
from referee.mail.house import came_from_house
from referee.mail.mailbox import Entry, Mailbox, MailboxDenied, MailboxDown
from referee.mail.message import MAX_BYTES, Mail, Unreadable, read_mail
from referee.post.inbox import Pending
from referee.protocol.addresses import is_house


@dataclass(frozen=True, slots=True)
class Read:
    mail: Mail
    proof: Proof


@dataclass(frozen=True, slots=True)
class Refused:
    """Past a limit. `reason` is for the sender."""

    reason: str


@dataclass(frozen=True, slots=True)
class Unfetched:
    reason: str


@dataclass(frozen=True, slots=True)
class Raised:
    reason: str


Outcome = Read | Refused | Unfetched | Raised | None  # None: the mail is gone from the server


@dataclass(slots=True)
class Intake:
    mails: list[tuple[Pending, Outcome]] = field(default_factory=list)
    fault: MailboxDown | None = None
    fetched: Entry | None = None  # the last that the provider's server handed over


def take_in(
    mailbox: Mailbox,
    prove: Callable[[bytes], Proof],
    waiting: list[Pending],
    fetched: Entry | None,
    in_time: Callable[[], bool],
) -> Intake:
    """As many as there is time for, and at least one. `fetched` is one that downloaded earlier."""
    done = Intake(fetched=fetched)
    for pending in waiting:
        try:
            outcome = _fetch(mailbox, prove, pending, done)
        except MailboxDown as fault:
            if not _serves_others(mailbox, fault, done.fetched or _another(waiting, pending)):
                done.fault = fault
                break
            outcome = Unfetched(str(fault))
        done.mails.append((pending, outcome))
        if not in_time():
            break
    return done


def _another(waiting: list[Pending], pending: Pending) -> Entry | None:
    """What to try the server with before any download has worked: the last other mail that waits there."""
    others = (other.entry for other in reversed(waiting) if other is not pending)
    return next(filter(_is_at_provider, others), None)


def _is_at_provider(entry: Entry) -> bool:
    return not (came_from_house(entry) or is_house(entry.claimed))


def _serves_others(mailbox: Mailbox, fault: MailboxDown, fetched: Entry | None) -> bool:
    """Whether the server still hands over other mail. If not, it is an outage, and turns must wait."""
    if fault.retry_after is not None or isinstance(fault, MailboxDenied):
        return False
    try:
        if fetched:
            mailbox.download(replace(fetched, size=1))
    except Exception:
        return False
    return True


def _fetch(mailbox: Mailbox, prove: Callable[[bytes], Proof], pending: Pending, done: Intake) -> Outcome:
    if pending.entry.size > MAX_BYTES:
        return Refused("the mail is over 1 MB")
    try:
        if (raw := mailbox.download(pending.entry)) is None:
            return None
        if _is_at_provider(pending.entry):
            done.fetched = replace(pending.entry, claimed="")
        return Read(read_mail(raw), prove(raw))
    except Unreadable as refusal:
        return Refused(str(refusal))
    except MailboxDown:
        raise
    except Exception as error:
        return Raised(describe(error))
