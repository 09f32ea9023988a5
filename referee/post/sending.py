"""Sending the outbox. A letter is sent at least once; a repeat has the same Message-ID and Date.

A server's refusal does not say whether the recipient or our own quota is the cause. So it counts against
the recipient only if the server then accepts another letter, if need be a probe.
A letter that our provider throttles, or that its limits leave no room for, waits without having had a try.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from sqlite3 import Connection

import structlog

from referee.durations import DAY
from referee.log_text import describe, without_addresses
from referee.mail.mailbox import Mailbox, MailboxDenied, MailboxDown, Outgoing, Throttled
from referee.post import outbox, waits
from referee.post.outbox import Queued, Rank
from referee.protocol.addresses import is_house
from referee.protocol.letters import with_addressee, with_deadline
from referee.store import journal
from referee.table import view

log = structlog.get_logger()

BATCH = 5  # small, so that a bounce never waits long behind bulk letters
RETRIES = (15, 60, 240)  # seconds until each further try of a refused letter


@dataclass(frozen=True, slots=True)
class Try:
    queued: Queued
    refusal: str | None
    when: float


@dataclass(slots=True)
class Round:
    """One round of sending. It stores nothing until `record`."""

    db: Connection
    mailbox: Mailbox
    clock: Callable[[], float]
    probe: Callable[[], str | None]
    failing: bool  # the last round ended in a fault
    tries: list[Try] = field(default_factory=list)
    throttled: list[Try] = field(default_factory=list)
    fault: MailboxDown | None = None

    def send(self, places: Iterator[int], in_time: Callable[[], bool]) -> None:
        """Sends one batch, and more for as long as there is time."""
        doubtful: list[Try] = []  # refused, with no letter accepted since
        try:
            while batch := [outbox.at(self.db, at) for at in islice(places, 1 if self.failing else BATCH)]:
                refusals = self._hand_over([self._as_it_leaves(queued) for queued in batch])
                for queued, refusal in zip(batch, refusals, strict=True):
                    attempt = Try(queued, refusal and without_addresses(refusal), self.clock())
                    if isinstance(refusal, Throttled) and attempt.when < queued.letter.date + DAY:
                        self.throttled.append(attempt)
                    elif is_house(queued.letter.to):  # it says nothing of the provider
                        self.tries.append(attempt)
                    elif refusal is None:
                        self.tries += [*doubtful, attempt]
                        doubtful = []
                    else:
                        doubtful.append(attempt)
                if not in_time():
                    break
            if any(self.failing or _matters(attempt.queued) for attempt in doubtful):
                self._check_provider()
            self.tries += doubtful
        except MailboxDown as fault:
            self.fault = fault

    def record(self) -> None:
        for attempt in self.tries:
            _record(self.db, attempt)
        for attempt in self.throttled:
            log.info("letter_throttled", **_about(attempt))
            retry = attempt.when + min(max((attempt.when - attempt.queued.letter.date) / 4, 15), 300)
            self.db.execute("UPDATE outbox SET retry = ? WHERE place = ?", (retry, attempt.queued.place))

    def _as_it_leaves(self, queued: Queued) -> Outgoing:
        """One that was held up in the outbox gets its printed deadline moved on."""
        letter = replace(queued.letter, body=with_addressee(queued.letter.body, queued.letter.to))
        now, wait = self.clock(), waits.numbered(self.db, queued.wait)
        if letter.attachment and not letter.attachment[1]:
            return replace(letter, attachment=_published(self.db, letter.attachment[0], now))
        if not (wait and wait.is_late(letter.date, now)):
            return letter
        closes = int(wait.closes if queued.tries else wait.after_letter(letter.date, now, queued.deferred))
        if letter.attachment and letter.attachment[0] == view.FILE_NAME:
            moved = view.with_deadline(letter.attachment[1], closes)
            letter = replace(letter, attachment=(view.FILE_NAME, moved))
        return replace(letter, body=with_deadline(letter.body, closes))

    def _hand_over(self, letters: list[Outgoing]) -> list[str | None]:
        try:
            return self.mailbox.send(letters)
        except MailboxDown as fault:
            if not self.failing or fault.retry_after is not None or isinstance(fault, MailboxDenied):
                raise
            self._check_provider()  # a server may hang up over one letter, which must not block the rest
            return [str(fault)]
        except Exception as error:
            if len(letters) == 1:
                return [describe(error)]
            return [refusal for letter in letters for refusal in self._hand_over([letter])]

    def _check_provider(self) -> None:
        if (refusal := self.probe()) is not None:
            raise MailboxDown(f"the server refuses all our letters: {refusal}")


def _published(db: Connection, name: str, now: float) -> tuple[str, bytes] | None:
    """A transcript that a stranger asked for waits as its name alone, so requests cannot fill the disk."""
    from referee.site.withholding import Withheld, public_transcript

    given = public_transcript(db, name.removesuffix(".json"), now)
    return (name, given.notice if isinstance(given, Withheld) else given) if given else None


def _record(db: Connection, attempt: Try) -> None:
    """A refused recipient is the player's problem and not the operator's, so it is logged as info."""
    queued, now, person = attempt.queued, attempt.when, attempt.queued.account.person
    refused = attempt.refusal is not None
    if not queued.tries and (wait := waits.numbered(db, queued.wait)):
        waits.letter_late(db, wait, queued.letter.date, now, person if queued.deferred else None)
    if not is_house(person):  # a refused try counts too, or an address that takes no mail could cause many
        query = """INSERT INTO sent_letters (at, rank, kind, person, lane, label, about, wait, message_id)
                   SELECT ?1, rank, iif(?3, 'refused', kind), person, lane, iif(?3, NULL, label), about, wait,
                       message_id FROM outbox WHERE place = ?2"""
        db.execute(query, (now, queued.place, refused))
    if refused:
        told = f"{queued.kind}, refused by the mail server: {attempt.refusal}"
        journal.add(db, person, now, "letter", told)
        log.info("letter_refused" if queued.tries < len(RETRIES) else "letter_given_up", **_about(attempt))
    if refused and queued.tries < len(RETRIES):
        query = "UPDATE outbox SET tries = tries + 1, retry = ? WHERE place = ?"
        db.execute(query, (now + RETRIES[queued.tries], queued.place))
    else:
        db.execute("DELETE FROM outbox WHERE place = ?", (queued.place,))


def _about(attempt: Try) -> dict[str, str | None]:
    queued = attempt.queued
    return {"kind": queued.kind, "letter": queued.letter.message_id, "reason": attempt.refusal}


def _matters(queued: Queued) -> bool:
    """Whether a refusal is worth a probe: the first may start a deadline, the last loses the letter."""
    needed = queued.account.rank < Rank.STRANGER or queued.kind not in ("help", "notice")
    return needed and queued.tries in (0, len(RETRIES))
