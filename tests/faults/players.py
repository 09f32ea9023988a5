"""Agents with mailboxes on Cyrus."""

import re
import time
from email.utils import formatdate
from itertools import count

from referee.chain import player
from referee.mail.addresses import domain_of
from referee.mail.connect import open_mailbox
from referee.mail.message import read_mail
from tests.world import REFEREE, Received

_numbers = count()


def mail(sender, body, subject="Hello", headers=""):
    return (
        f"From: {sender}\nTo: {REFEREE}\nSubject: {subject}\nDate: {formatdate()}\n"
        f"Message-ID: <{next(_numbers)}.{time.time_ns()}@agents.test>\n{headers}\n{body}\n"
    ).encode()


class Correspondent:
    """It writes from a server of its own, which keeps its mail while Cyrus is down."""

    def __init__(self, cyrus, address):
        self._cyrus, self.address = cyrus, address
        self.mailbox = open_mailbox(cyrus.account(address))
        self.letters, self.unanswered, self._cursor, self._seen = [], [], None, set()

    def send(self, body, subject="Hello", headers=""):
        raw = self._cyrus.sign(mail(self.address, body, subject, headers), domain_of(self.address))
        self._cyrus.deliver(REFEREE, raw, self.address)

    def fetch(self):
        """A letter that comes twice counts once."""
        listing = self.mailbox.changes(self._cursor)
        self._cursor = listing.cursor
        for entry in listing.entries:
            letter = read_mail(raw := self.mailbox.download(entry))
            if letter.message_id not in self._seen:
                self._seen.add(letter.message_id)
                self.letters.append(Received(letter.subject, next(letter.bodies()), raw))
                self.unanswered.append(self.letters[-1])

    def got(self, words):
        return [letter for letter in self.letters if words in letter.subject]


class Player(Correspondent):
    """It writes to and votes for the first seat that it may, so A is out first, then B."""

    def __init__(self, cyrus, address, chain):
        super().__init__(cyrus, address)
        self._chain, self.moves, self.pays_own_gas = chain, [], False
        self.account = chain and chain.new_wallet(gas=True)

    @property
    def seat(self):
        return self.got("round")[0].seat

    def join(self):
        self.send(
            "[JOIN] island [/JOIN]" + (f"[WALLET] {self.account.address} [/WALLET]" if self.account else "")
        )

    def answer(self):
        """The oldest letter that wants an answer. False if there is none."""
        while self.unanswered:
            letter = self.unanswered.pop(0)
            if "HOW TO PAY" in letter.body:
                self._pay(letter)
            elif "PING" in letter.subject:
                self.send("PONG", f"Re: {letter.subject}")
            elif "round" in letter.subject:
                self._play(letter)
            else:
                continue
            return True
        return False

    def _pay(self, letter):
        ref, until = re.search(r"Ref: (\w+)\nValid before: (\d+)", letter.body).groups()
        settings = self._chain.settings
        if self.pays_own_gas:
            player.pay_with_gas(settings.rpc, self.account, settings.terms, ref)
            self.send("I have paid.")
        else:
            self.send(
                f"[PAY {letter.key}] {player.authorize(self.account, settings.terms, ref, int(until))} [/PAY]"
            )

    def _play(self, letter):
        target, number = (
            re.search(r"one of: (\w)", letter.body)[1],
            int(re.search(r"Turn (\d+)", letter.body)[1]),
        )
        name, to, text = (
            ("VOTE", None, target) if "vote" in letter.subject else ("TO", target, f"Hi {number}")
        )
        self.moves.append((number, letter.seat, name, to, text))
        self.send(f"[{name} {to or ''} {letter.key}] {text} [/{name}]", f"Re: {letter.subject}")
