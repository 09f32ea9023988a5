"""What a ticket's player is told, and what its mail does, at each stage before it is seated."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from referee.lobby.joining import bare
from referee.lobby.settings import Lobby
from referee.lobby.ticket import Ticket
from referee.protocol.blocks import Dropped, is_pong, read_bodies
from referee.protocol.incoming import Incoming
from referee.protocol.letters import Letter, write
from referee.protocol.reasons import Reason
from referee.protocol.vocabulary import KEYLESS
from referee.table.narration import rules_text
from referee.table.open_turn import ANSWERS_A_TURN, MAILS_A_TURN
from referee.table.window import Window


class Heard(NamedTuple):
    letter: Letter | None = None
    signature: str | None = None  # from a PAY block


@dataclass(frozen=True)
class Stages:
    lobbies: Mapping[str, Lobby]
    payment: Callable[[Ticket], dict[str, Any]]  # how the ticket's dollar can be paid
    waiting: Callable[[str], int]  # how many others are in a lobby's pool

    def help(self, address: str, dropped: Sequence[Dropped] = ()) -> Letter:
        lobbies = {name: lobby for name, lobby in self.lobbies.items() if lobby.admits(address)}
        return write("help", address, lobbies=lobbies, dropped=dropped)

    def admit(self, ticket: Ticket, now: float, dropped: Sequence[Dropped] = ()) -> Letter:
        if ticket.wallet:
            ticket.pay_by = int(now) + self.lobbies[ticket.lobby].pay_seconds
        else:
            self._start_ping(ticket, now)
        return self.position(ticket, dropped)

    def deposited(self, ticket: Ticket, unlock_at: float, now: float) -> Letter:
        ticket.unlock_at = unlock_at
        return self.ping(ticket, now)

    def ping(self, ticket: Ticket, now: float) -> Letter:
        self._start_ping(ticket, now)
        return self.position(ticket)

    def dismiss(self, ticket: Ticket, why: str) -> Letter:
        """`why` is one of the causes that dismissed.txt lists."""
        paid = ticket.wallet is not None and ticket.stage != "invited"
        ticket.advance("closed")
        return write("dismissed", ticket.address, ticket=ticket, why=why, paid=paid)

    def receive(self, ticket: Ticket, mail: Incoming, now: float) -> Heard:
        if ticket.mails >= MAILS_A_TURN:
            return Heard()
        ticket.mails += 1
        key = ticket.key
        reading = read_bodies(mail.bodies(), key, set(ticket.keys) - {key})
        dropped, signature = list(reading.dropped), None
        for block in reading.blocks:
            if block.name == "LEAVE" and bare(block.text).lower() == "yes":
                return Heard(self.dismiss(ticket, "left"))
            if block.name == "LEAVE":
                dropped.append(
                    Dropped("LEAVE", Reason("not-yes", "to leave, it must hold just the word yes"))
                )
            elif block.name == "PAY" and ticket.stage == "invited":
                signature = block.text
            elif block.name == "PAY":
                dropped.append(Dropped("PAY", Reason("nothing-to-pay", "there is nothing to pay")))
            elif block.name not in (*KEYLESS, "MODEL"):
                dropped.append(
                    Dropped(block.name, Reason("not-seated", "you are not at a table yet"), block.to)
                )
        if ticket.window and ticket.window.admits(mail.received) and is_pong(mail.bodies()):
            if mail.bears(key):
                return Heard(self._pool(ticket, mail.received, now))
            dropped.append(
                Dropped(
                    "PONG", Reason("no-key", "the key of this PING is in neither its subject nor its body")
                )
            )
        unanswered = not signature and (reading.blocks or not mail.automatic)
        return Heard(self.answer(ticket, dropped) if dropped or unanswered else None, signature)

    def answer(self, ticket: Ticket, dropped: Sequence[Dropped]) -> Letter | None:
        """A bounce or a reminder, within the stage's cap."""
        if ticket.answers >= ANSWERS_A_TURN:
            return None
        ticket.answers += 1
        return self.position(ticket, dropped)

    def position(self, ticket: Ticket, dropped: Sequence[Dropped] = ()) -> Letter:
        """The letter of the ticket's stage. In a free lobby the invitation is also the first PING."""
        lobby = self.lobbies[ticket.lobby]
        facts = {"ticket": ticket, "lobby": lobby, "title": lobby.rules.title, "dropped": dropped}
        if ticket.stage == "pooled":
            return write("pool", ticket.address, waiting=self.waiting(ticket.lobby) + 1, **facts)
        if ticket.stage == "pinged" and (ticket.wallet or ticket.pings > 1):
            return write("ping", ticket.address, **facts)
        rules = rules_text(lobby.rules, lobby.table_options)
        payment = self.payment(ticket) if ticket.wallet else None
        return write("invitation", ticket.address, rules=rules, payment=payment, **facts)

    def _start_ping(self, ticket: Ticket, now: float) -> None:
        ticket.advance("admitted" if ticket.stage == "invited" else "called")
        ticket.pings += 1
        ticket.window = Window.open(now, self.lobbies[ticket.lobby].ping_seconds, letters=1)

    def _pool(self, ticket: Ticket, received: float, now: float) -> Letter | None:
        ticket.advance("pong")
        ticket.pong_at = received
        if ticket.pool_until is not None:
            return None
        ticket.pool_until = int(now) + self.lobbies[ticket.lobby].pool_seconds
        return self.position(ticket)
