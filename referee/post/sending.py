"""Sending the outbox. A letter is sent at least once; a repeat has the same Message-ID and Date.

A server's refusal does not say whether the recipient or our own quota is the cause. So it counts against
the recipient only if the server then accepts another letter, if need be a test letter to ourselves.
A letter that our provider throttles, or that its limits leave no room for, waits without having had a try.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from sqlite3 import Connection

import structlog

from referee.daemon.context import Context
from referee.durations import DAY
from referee.log_text import describe, without_addresses
from referee.mail.mailbox import Mailbox, MailboxDenied, MailboxDown, Outgoing, Throttled
from referee.post import outbox
from referee.post.outbox import Queued
from referee.post.pacing import Pace
from referee.protocol.addressee import with_addressee
from referee.protocol.addresses import is_house
from referee.protocol.letters import with_deadline
from referee.store import journal
from referee.table.window import REPRINT

log = structlog.get_logger()

BATCH = 5  # small, so that a bounce never waits long behind bulk letters
RETRIES = (15, 60, 240)  # seconds until each further try of a refused letter
PROBE = "The referee tests its mailbox"


@dataclass(frozen=True, slots=True)
class Try:
    queued: Queued
    refusal: str | None
    when: float


@dataclass(slots=True)
class Round:
    tries: list[Try] = field(default_factory=list)
    delayed: list[tuple[Queued, str | None]] = field(default_factory=list)  # each with its throttle, if any
    fault: MailboxDown | None = None
    probes: int = 0  # that were accepted


class Sending:
    """One round of sending. It stores nothing."""

    def __init__(
        self, db: Connection, mailbox: Mailbox, clock: Callable[[], float], failures: int, pace: Pace
    ) -> None:
        self._db, self._mailbox, self._clock, self._failures = db, mailbox, clock, failures
        self._pace, self._done = pace, Round()

    def send(self, in_time: Callable[[], bool]) -> Round:
        """Sends for as long as there is time."""
        done, clock, last = self._done, self._clock, None
        doubtful: list[Try] = []  # refused, with no letter accepted since
        try:
            while batch := outbox.ready(self._db, clock(), last, 1 if self._failures else BATCH):
                if last and not in_time():
                    break
                last, batch = batch[-1], [queued for queued in batch if self._has_room(queued)]
                refusals = self._hand_over([_as_of(queued, clock()) for queued in batch]) if batch else []
                for queued, refusal in zip(batch, refusals, strict=True):
                    if isinstance(refusal, Throttled) and clock() < queued.letter.date + DAY:
                        done.delayed.append((queued, without_addresses(refusal)))
                        continue
                    doubtful.append(Try(queued, refusal and without_addresses(refusal), clock()))
                    if is_house(queued.letter.to):  # it says nothing of the provider
                        done.tries.append(doubtful.pop())
                    elif refusal is None:
                        done.tries += doubtful
                        doubtful = []
            if any(self._failures or _matters(attempt.queued) for attempt in doubtful):
                self._probe(doubtful[-1].queued.letter)
            done.tries += doubtful
        except MailboxDown as fault:
            done.fault = fault
        return done

    def _has_room(self, queued: Queued) -> bool:
        if is_house(queued.letter.to) or self._pace.take(queued.priority):
            return True
        if queued.awaits_hold:
            self._done.delayed.append((queued, None))
        return False

    def _hand_over(self, letters: list[Outgoing]) -> list[str | None]:
        try:
            return self._mailbox.send(letters)
        except MailboxDown as fault:
            if not self._failures or fault.retry_after is not None or isinstance(fault, MailboxDenied):
                raise
            self._probe(letters[0])  # a server may hang up over one letter, which must not block the rest
            return [str(fault)]
        except Exception as error:
            if len(letters) == 1:
                return [describe(error)]
            return [refusal for letter in letters for refusal in self._hand_over([letter])]

    def _probe(self, after: Outgoing) -> None:
        """Raises MailboxDown unless the server takes a letter to ourselves."""
        now = self._clock()
        probe = Outgoing(f"<{int(now)}.{after.message_id[1:]}", self._mailbox.address, PROBE, PROBE, now)
        try:
            (refusal,) = self._mailbox.send([probe])
        except MailboxDown:
            raise
        except Exception as error:
            refusal = describe(error)
        if refusal is not None:
            raise MailboxDown(f"the server refuses all our letters: {refusal}")
        self._done.probes += 1


def record(context: Context, attempt: Try) -> None:
    """A refused recipient is the player's problem and not the operator's, so it is logged as info."""
    db, queued = context.db, attempt.queued
    about = {"kind": queued.kind, "letter": queued.letter.message_id, "reason": attempt.refusal}
    if attempt.refusal is None:
        outbox.sent(db, queued, attempt.when)
        return
    refused = f"{queued.kind}, refused by the mail server: {attempt.refusal}"
    journal.add(db, context.records.person(queued.letter.to), attempt.when, "letter", refused)
    if queued.tries < len(RETRIES):
        log.info("letter_refused", **about)
        outbox.put_off(db, queued, attempt.when + RETRIES[queued.tries])
    else:
        log.info("letter_given_up", **about)
        outbox.drop(db, queued)


def record_throttle(db: Connection, queued: Queued, throttle: str, now: float) -> None:
    log.info("letter_throttled", kind=queued.kind, letter=queued.letter.message_id, reason=throttle)
    outbox.delay(db, queued, now + min(max((now - queued.letter.date) / 4, 15), 300))


def _matters(queued: Queued) -> bool:
    """Whether a refusal is worth a test letter: the first may start a deadline, the last loses the letter."""
    return queued.priority < outbox.STRANGER and queued.tries in (0, len(RETRIES))


def _as_of(queued: Queued, now: float) -> Outgoing:
    """The letter as it leaves. One that was held up in the outbox gets its printed deadline moved on."""
    letter = replace(queued.letter, body=with_addressee(queued.letter.body, queued.letter.to))
    if queued.hold and now - letter.date > REPRINT:
        return replace(letter, body=with_deadline(letter.body, int(now + queued.hold.length)))
    return letter
