"""Mail in memory, on a virtual clock: late, repeated, out of order, refused, and with outages."""

import heapq
from dataclasses import dataclass
from itertools import count

from referee.mail.dkim.proof import Proof
from referee.mail.mailbox import Entry, Listing, MailboxDown, Usage
from referee.protocol.addresses import is_house

REFEREE = "referee@game.test"
QUOTA, RETRY = 2**30, 45


class Timeline:
    """The true time, what is to happen, and which faults are on."""

    def __init__(self, now):
        self.now, self._events, self._order, self.until = now, [], count(), {}

    def at(self, time, happen):
        heapq.heappush(self._events, (time, next(self._order), happen))

    def after(self, seconds, happen):
        self.at(self.now + seconds, happen)

    @property
    def busy(self):
        return bool(self._events)

    def advance(self, seconds):
        end = self.now + seconds
        while self._events and self._events[0][0] <= end:
            self.now, _, happen = heapq.heappop(self._events)
            happen()
        self.now = end

    def on(self, fault):
        return self.now < self.until.get(fault, 0)


@dataclass
class Mail:
    """One that an agent, or a forger, wrote."""

    sender: str
    subject: str
    body: str
    date: float
    proved: bool = True
    received: float | None = None  # the first copy
    held_from: float | None = None  # when it would have come, but for an outage that the referee saw
    dns_down: float = 0  # seconds from its arrival


class Post:
    """The referee's mailbox, and the internet beyond it."""

    address = REFEREE

    def __init__(self, timeline, dice, tells_time):
        self._timeline, self._dice, self._tells_time = timeline, dice, tells_time
        self._entries, self._raw, self._mails = [], {}, {}
        self.readers, self.accepted, self.refused = {}, [], set()
        self.allowance = 0  # letters that the provider still takes while its quota is running out
        self.failed_listing, self.on_offer = False, lambda letter: None
        self._held, self._noticed = [], False
        self._filler, self.filled_at = None, []  # the id of the mail that fills the mailbox

    # The agents' side.

    def write(self, mail):
        raw = (
            f"From: {mail.sender}\r\nSubject: {mail.subject}\r\n"
            f"Message-ID: <{len(self._mails)}@agents.test>\r\n\r\n{mail.body}\r\n"
        ).encode()
        self._mails[raw] = mail
        mail.dns_down = mail.dns_down or self._dice.choice([0] * 12 + [20, 100])
        self._carry(lambda: self._arrive(raw, mail))

    def _carry(self, arrive):
        for _ in range(2 if self._dice.random() < 0.1 else 1):
            self._timeline.after(self._dice.random() * self._dice.choice([2] * 12 + [20, 100, 400]), arrive)

    def _arrive(self, raw, mail):
        timeline = self._timeline
        if timeline.on("server down"):
            self._held.append((raw, mail, timeline.now))
            return
        if self._filler:  # the sender's server tries again
            timeline.after(RETRY, lambda: self._arrive(raw, mail))
            mail.held_from = mail.held_from or timeline.now
            return
        if mail.received is None:
            mail.received = timeline.now
        name = str(len(self._entries))
        self._raw[name] = raw
        self._entries.append(Entry(name, name, len(raw), float(int(timeline.now)), mail.sender))

    def fill(self, sender):
        if not self._filler:
            self._filler = str(len(self._entries))
            self.filled_at.append(self._timeline.now)
            self._entries.append(
                Entry(self._filler, self._filler, QUOTA, float(int(self._timeline.now)), sender)
            )

    def go_down(self, seconds):
        if not self._timeline.on("server down"):
            self._timeline.until["server down"], self._noticed = self._timeline.now + seconds, False
            self._timeline.after(seconds, self._come_back)

    def tick_ended(self):
        """The referee lived to store what it saw."""
        self._noticed = self._noticed or self.failed_listing

    def _come_back(self):
        held, self._held = self._held, []
        for raw, mail, since in held:
            if self._noticed and mail.received is None:
                mail.held_from = since
            self._arrive(raw, mail)

    # The referee's side.

    def prove(self, raw, keys):
        """Stands in for the mathematics of DKIM."""
        mail, mark = self._mails[raw], raw.hex()[:400]
        waiting = self._timeline.now < mail.received + mail.dns_down
        if waiting or not mail.proved:
            rule = "dns" if waiting else "verifies"
            return Proof(mail.sender, "unproved", "Unproved.", rule)
        to, marks = frozenset([REFEREE]), frozenset([mark])
        return Proof(mail.sender, mark, "Proved.", None, to, mail.date, marks)

    def _fail(self, *faults):
        for fault in faults:
            if self._timeline.on(fault):
                raise MailboxDown(str(fault), 20.0 if fault == "throttled" else None)

    @property
    def arrived(self):
        return len(self._entries)

    def changes(self, cursor):
        self.failed_listing = self._timeline.on("server down")
        self._fail("server down", "throttled")
        start = 0 if cursor is None or self._timeline.on("cursor forgotten") else int(cursor)
        time = float(int(self._timeline.now)) if self._tells_time else None
        return Listing(self._entries[start:], str(len(self._entries)), time)

    def download(self, entry):
        self._fail("server down", "throttled")
        if self.accepted:  # before any mail has been read, one that fails is taken to be at fault itself
            self._fail("downloads down")
        return self._raw[entry.blob][: entry.size] if entry.blob in self._raw else None

    def acknowledge(self, entries):
        pass

    def usage(self):
        return Usage(sum(map(len, self._raw.values())) + QUOTA * bool(self._filler), QUOTA)

    def remove(self, entries):
        self._fail("server down", "throttled")
        for entry in entries:
            self._raw.pop(entry.blob, None)
            if entry.id == self._filler:
                self._filler = None

    def send(self, letters):
        self._fail("server down", "throttled")
        return [self._submit(letter) for letter in letters]

    def _submit(self, letter):
        timeline = self._timeline
        self.on_offer(letter)
        by_provider = not is_house(letter.to)  # the house's letters go by the local post office
        self.allowance -= by_provider
        if by_provider and self.allowance < 0:
            self._fail("relay down")
            if timeline.on("quota spent"):
                return f"550 no mail for <{letter.to}> today"
        if timeline.on(("refuses", letter.to)) or timeline.on(("hangs up", letter.to)):
            self.refused.add(letter.to)
            self._fail(("hangs up", letter.to))
            return f"550 <{letter.to}> does not want this"
        if letter.to == REFEREE:
            raw = f"From: {REFEREE}\r\nSubject: {letter.subject}\r\n\r\n".encode()
            self._arrive(raw, self._mails.setdefault(raw, Mail(REFEREE, letter.subject, "", letter.date)))
        else:
            sent = timeline.now
            self.accepted.append((sent, letter))
            if reader := self.readers.get(letter.to):
                self._carry(lambda: reader(letter, sent))
        return None
