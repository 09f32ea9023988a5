"""A mailbox as seats use it: only the referee's proved letters come in, and replies go out at least once."""

import re
import secrets
from collections.abc import Callable, Iterator

from referee.durations import DAY
from referee.mail.addresses import domain_of, untagged
from referee.mail.compose import compose
from referee.mail.dkim.keys import Keys
from referee.mail.dkim.senders import prove
from referee.mail.mailbox import Entry, Mailbox, Outgoing
from referee.mail.message import Unreadable, read_mail
from referee.protocol.addresses import is_house
from referee.table import transcript, view
from seats.client.copies import Copies
from seats.client.memory import MemoryFile
from seats.client.received import Received

LARGEST_LETTER = 64 * 2**20  # a result carries the whole transcript
DNS_PATIENCE = 3600
REFUSAL_PATIENCE = 900


class Post:
    def __init__(
        self,
        mailbox: Mailbox,
        keys: Keys,
        referee: str,
        file: MemoryFile,
        warn: Callable[[str], None],
        clock: Callable[[], float],
    ) -> None:
        self._mailbox, self._keys, self._referee, self._file = mailbox, keys, referee, file
        self._memory, self._warn, self._clock = file.memory, warn, clock
        folder = file.file.with_name(file.file.name.removesuffix(".state.json") + ".mail")
        # A house seat is the operator's own, so it has no reason to audit the referee.
        self._copies = None if is_house(mailbox.address) else Copies(folder)
        self._retry_at: dict[str, float] = {}
        self.active_at = clock()  # when a mail last came or went
        if self._memory.mailbox != (name := untagged(mailbox.address)):
            self._memory.mailbox, self._memory.cursor, self._memory.floor = name, None, 0
            self._memory.unread, self._memory.outbox = [], []

    def collect(self) -> Iterator[Received]:
        """Each new letter."""
        memory = self._memory
        listing = self._mailbox.changes(memory.cursor)
        entries = [e for e in listing.entries if e.claimed == self._referee and e.received >= memory.floor]
        newest = max((entry.received for entry in entries), default=0)
        if memory.cursor is None:  # what was there before us is history: the referee tells our position
            memory.floor = newest
        else:
            memory.unread += [entry for entry in entries if entry not in memory.unread]
            memory.floor = max(memory.floor, newest - DAY)
        memory.cursor = listing.cursor
        if listing.entries:
            self._file.save()
            self._mailbox.acknowledge(listing.entries)
        for entry in list(memory.unread):
            letters = self._read(entry)
            if letters is not None:
                self.active_at = self._clock() if letters else self.active_at
                yield from letters
                memory.unread.remove(entry)

    def queue(self, subject: str, body: str, in_reply_to: str | None = None) -> None:
        message_id = f"<{secrets.token_hex(16)}@{domain_of(self._mailbox.address)}>"
        letter = Outgoing(message_id, self._referee, subject, body, self._clock(), in_reply_to)
        self._memory.outbox.append(letter)

    def save(self) -> None:
        self._file.save()

    @property
    def unsent(self) -> bool:
        return bool(self._memory.outbox)

    def send(self) -> None:
        """Saves, then sends. A mail that the server refuses is tried again for as long as a turn lasts."""
        self.save()
        letters, now = self._memory.outbox, self._clock()
        if not (due := [letter for letter in letters if now >= self._retry_at.get(letter.message_id, 0)]):
            return
        self.active_at = now
        for letter, refusal in zip(due, self._mailbox.send(due), strict=True):
            if refusal:
                self._warn(f"the mail to {letter.to} was refused: {refusal}")
            elif self._copies:
                self._copies.keep(compose(letter, self._mailbox.address))
            if refusal and now < letter.date + REFUSAL_PATIENCE:
                self._retry_at[letter.message_id] = now + max(now - letter.date, 2)
            else:
                self._retry_at.pop(letter.message_id, None)
                letters.remove(letter)
        self.save()

    def _read(self, entry: Entry) -> list[Received] | None:
        """None if DNS has failed, and a later try may prove it."""
        if entry.size > LARGEST_LETTER or (raw := self._mailbox.download(entry)) is None:
            return []
        proof = prove(raw, self._keys)
        if proof.retry and self._clock() < entry.received + DNS_PATIENCE:
            return None
        if proof.sender != self._referee:
            self._warn(f"ignored a mail that is not proved to be the referee's. {proof.reason}")
            return []
        if proof.recipients and self._mailbox.address not in proof.recipients:
            self._warn("ignored a letter of the referee's whose signed To is not our address")
            return []
        try:
            mail = read_mail(raw, LARGEST_LETTER)
        except Unreadable as reason:
            self._warn(f"ignored a letter: {reason}")
            return []
        letter = Received(
            mail.subject,
            next(mail.bodies(), ""),
            entry.received if proof.date is None else proof.date,
            proof.fingerprint,
            mail.message_id,
            mail.attachment(transcript.FILE_NAME),
            mail.attachment(view.FILE_NAME),
        )
        if not proof.recipients and letter.is_for_another(self._mailbox.address):
            self._warn("ignored a letter that the referee wrote to another address")
            return []
        if self._copies:
            self._copies.keep(raw)
            self._audit(self._copies, letter)
        return [letter]

    def _audit(self, copies: Copies, letter: Received) -> None:
        if letter.kind != "result" or not re.fullmatch("0x[0-9a-f]{64}", letter.game):
            return
        if letter.transcript is None:
            self._warn(f"the result of game {letter.game} came with no transcript, so it was not audited")
            return
        report = copies.audit(letter.game, letter.transcript)
        letter.audit = report.verdict
        if report.problem:
            kept = f"Your mail of that game is in {copies.folder / letter.game}"
            self._warn(f"AUDIT {report.verdict.upper()}: {report.problem}. {kept}")
