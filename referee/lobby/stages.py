"""What a ticket's player is told, and what its mail does, at each stage before it is seated."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from referee.lobby.joining import bare
from referee.lobby.settings import Lobby
from referee.lobby.ticket import Ticket
from referee.protocol.blocks import Dropped, read_bodies
from referee.protocol.incoming import Incoming
from referee.protocol.letters import Letter, write
from referee.protocol.pong import why_no_pong
from referee.protocol.reasons import NO_PONG, PONG_WITHOUT_KEY, Reason
from referee.protocol.vocabulary import KEYLESS, LOBBY
from referee.table.narration import rules_text
from referee.table.open_turn import ANSWERS_A_TURN, MAILS_A_TURN
from referee.table.setup import Score
from referee.table.window import Window


class Heard(NamedTuple):
    letter: Letter | None = None
    signature: str | None = None  # from a PAY block
    asks: bool = False  # about its payment, so the answer waits for a look at the chain


class Outlook(NamedTuple):
    """What a player may expect of a lobby."""

    waiting: int  # other outsiders in the pool
    tables: int  # started in the last seven days
    house: int = 0  # house seats in the pool


@dataclass(frozen=True)
class Stages:
    lobbies: Mapping[str, Lobby]
    payment: Callable[[Ticket], dict[str, Any]]  # how the ticket's dollar can be paid
    outlook: Callable[[Ticket], Outlook]

    def help(
        self,
        address: str,
        now: float,
        dropped: Sequence[Dropped] = (),
        score: Score | None = None,
        waiting: Callable[[float | None], Mapping[str, int]] | None = None,
    ) -> Letter:
        """`waiting` counts each lobby's players for a start. Only one who has finished a game is told."""
        lobbies = {name: lobby for name, lobby in self.lobbies.items() if lobby.admits(address)}
        known = score if score and score.games else None
        return write("help", address, lobbies=lobbies, now=now, dropped=dropped, score=known, waiting=waiting)

    def admit(self, ticket: Ticket, now: float, dropped: Sequence[Dropped] = ()) -> Letter:
        lobby = self.lobbies[ticket.lobby]
        ticket.terms = lobby.terms
        if start := lobby.start_to_join(now):
            ticket.start, ticket.ping_at = start, start - lobby.ping_seconds
        if ticket.wallet:
            ticket.pay_by = int(min(now + lobby.pay_seconds, ticket.ping_at or inf))
        else:
            self._let_in(ticket, now)
        return self.position(ticket, dropped)

    def deposited(self, ticket: Ticket, unlock_at: float, now: float) -> Letter:
        ticket.unlock_at = unlock_at
        self._let_in(ticket, now)
        return self.position(ticket)

    def rebook(self, ticket: Ticket, now: float) -> bool:
        """Keeps a house seat for the next start, if there is one and its stake stays locked for that."""
        lobby = self.lobbies[ticket.lobby]
        start = lobby.next_start(now + lobby.ping_seconds)
        if not ticket.house or start is None or (ticket.unlock_at or inf) < start + lobby.lock_needed:
            return False
        ticket.advance("booked")
        ticket.start, ticket.ping_at = start, start - lobby.ping_seconds
        return True

    def ping(self, ticket: Ticket, now: float) -> Letter:
        self._start_ping(ticket, now)
        return self.position(ticket)

    def dismiss(self, ticket: Ticket, why: str, now: float) -> Letter:
        """`why` is one of the causes that dismissed.txt lists."""
        paid = ticket.wallet is not None and ticket.stage != "invited"
        ticket.advance("closed")
        lobby = self.lobbies.get(ticket.lobby)
        start = lobby.start_to_join(now) if lobby and why != "closed" else None
        return write("dismissed", ticket.address, ticket=ticket, why=why, paid=paid, next_start=start)

    def receive(self, ticket: Ticket, mail: Incoming, now: float) -> Heard:
        # A wait can last days, so there a LEAVE is always read. The answers have their own cap.
        if ticket.mails >= MAILS_A_TURN and ticket.stage not in ("booked", "pooled"):
            return Heard()
        ticket.mails += 1
        key = ticket.key
        reading = read_bodies(mail.bodies(), key, set(ticket.keys) - {key}, LOBBY)
        dropped, signature = list(reading.dropped), None
        for block in reading.blocks:
            if block.name == "LEAVE" and bare(block.text).lower() == "yes":
                return Heard(self.dismiss(ticket, "left", now))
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
        unanswered = not signature and (reading.blocks or not mail.automatic)
        if ticket.window and ticket.window.admits(mail.received):
            cause = why_no_pong(mail.bodies(), mail.subject)
            if not cause and mail.bears(key):
                return Heard(self._pool(ticket, mail.received, now))
            if cause is not NO_PONG or (unanswered and not reading.blocks):
                dropped.append(Dropped("PONG", cause or PONG_WITHOUT_KEY))
        if unanswered and not dropped and ticket.stage == "invited":
            return Heard(asks=True)
        return Heard(self.answer(ticket, dropped) if dropped or unanswered else None, signature)

    def answer(self, ticket: Ticket, dropped: Sequence[Dropped]) -> Letter | None:
        """A bounce or a reminder, within the stage's cap."""
        if ticket.answers >= ANSWERS_A_TURN:
            return None
        ticket.answers += 1
        return self.position(ticket, dropped)

    def position(self, ticket: Ticket, dropped: Sequence[Dropped] = ()) -> Letter:
        """The letter of the ticket's stage. A free invitation is also the first PING, or the booking."""
        lobby = self.lobbies[ticket.lobby]
        facts = {"ticket": ticket, "lobby": lobby, "title": lobby.rules.title, "dropped": dropped}
        if ticket.stage == "pooled" or (ticket.stage == "booked" and (ticket.wallet or ticket.pings)):
            return write("pool", ticket.address, outlook=self.outlook(ticket), **facts)
        if ticket.stage == "pinged" and (ticket.wallet or ticket.start or ticket.pings > 1):
            return write("ping", ticket.address, **facts)
        rules = rules_text(lobby.rules, lobby.table_options)
        payment = self.payment(ticket) if ticket.wallet else None
        outlook = self.outlook(ticket)
        return write("invitation", ticket.address, rules=rules, payment=payment, outlook=outlook, **facts)

    def _let_in(self, ticket: Ticket, now: float) -> None:
        if ticket.start:
            ticket.advance("booked")
        else:
            self._start_ping(ticket, now)

    def _start_ping(self, ticket: Ticket, now: float) -> None:
        ticket.advance("admitted" if ticket.stage == "invited" else "called")
        ticket.pings += 1
        ticket.window = Window.open(now, self.lobbies[ticket.lobby].ping_seconds)

    def _pool(self, ticket: Ticket, received: float, now: float) -> Letter | None:
        lobby, first = self.lobbies[ticket.lobby], not ticket.pong_at
        ticket.advance("pong")
        ticket.pong_at = received
        if ticket.start:  # the draw may have to wait for others' PINGs, or for the mail quota
            ticket.pool_until = int(max(ticket.start, now + lobby.ping_seconds)) + lobby.pong_seconds
        elif first and ticket.house:
            ticket.pool_until = ticket.unlock_at and ticket.unlock_at - lobby.lock_needed
        elif first:
            ticket.pool_until = int(now) + lobby.pool_seconds
        return self.position(ticket) if first else None
