"""Where each mail goes. The first rule that matches takes it, and the rule's name says what became of it."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import structlog

from referee.daemon import transcript_requests
from referee.daemon.context import Context
from referee.daemon.lobbies import Lobbies
from referee.daemon.quarantine import QUARANTINE_SECONDS
from referee.daemon.tables import Tables
from referee.lobby.joining import asks_to_join
from referee.lobby.ticket import Ticket
from referee.mail.dkim.proof import NO_SIGNED_RECIPIENT, UNADDRESSED, Proof
from referee.mail.mailbox import Entry
from referee.mail.message import Mail
from referee.post.intake import Failed, Intake, Read, Refused
from referee.post.office import Rank
from referee.protocol.addresses import HOUSE_REFEREE, canonical
from referee.protocol.blocks import read_bodies
from referee.protocol.incoming import Incoming
from referee.protocol.letters import write
from referee.protocol.vocabulary import LOBBY
from referee.store import bans, journal, meta, tickets

log = structlog.get_logger()

REPAIR_TRIES = 144  # a day of quarantines


@dataclass(frozen=True, slots=True)
class Arrival:
    address: str  # as claimed, or empty
    mail: Mail
    proof: Proof
    incoming: Incoming
    ticket: Ticket | None


class Rule(NamedTuple):
    name: str
    matches: Callable[[Arrival], bool]
    act: Callable[[Arrival], None] = lambda _: None


class Routing:
    def __init__(self, context: Context, lobbies: Lobbies, tables: Tables) -> None:
        self._context, self._db, self._lobbies, self._tables = context, context.db, lobbies, tables
        self._own = context.settings.mail.address
        self.rules = (
            Rule("no sender", lambda a: not a.address),
            Rule("from ourselves", lambda a: canonical(a.address) == canonical(self._own)),
            Rule("delivery report", lambda a: a.mail.report),
            Rule("banned", lambda a: not _is_seated(a) and self._is_banned(a)),
            Rule("unproved", lambda a: a.proof.sender is None, lambda a: self._notify(a, a.proof.reason)),
            Rule("sent to someone else", self._is_for_another, lambda a: self._notify(a, UNADDRESSED)),
            Rule("no signed To", self._may_be_for_another, self._only_answer),
            Rule("replay", self._is_replay),
            Rule("too old", self._is_too_old),
            Rule("for a transcript", self._asks_for_transcript, self._send_transcript),
            Rule("to the lobby, after a game", self._joins_again, self._rejoin),
            Rule("to a table", _is_seated, self._to_table),
            Rule("to the lobby", lambda _: True, self._to_lobby),
        )

    def run(self, intake: Intake) -> None:
        """A mail that raises is set aside, and given up after a day."""
        context, quarantine = self._context, self._context.quarantine
        for pending, outcome in intake.arrivals(context.now, self._bears_live_key):
            entry = pending.entry
            if isinstance(outcome, Failed):
                quarantine.add("mail", entry.id, outcome.reason)
            elif quarantine.attempt("mail", entry.id, partial(self._act, entry, outcome), force=True):
                quarantine.release("mail", entry.id)
                intake.finish(pending, outcome)
                continue
            if pending.tries < REPAIR_TRIES:
                at_fault = quarantine.holds("mail", entry.id, context.now)
                intake.set_aside(pending, context.now + QUARANTINE_SECONDS, at_fault=at_fault)
            else:
                log.warning("mail_given_up", mail=entry.id)
                self._note(entry, "given up, after a day of errors")
                quarantine.release("mail", entry.id)
                intake.finish(pending, None)

    def _note(self, entry: Entry, outcome: str) -> None:
        journal.add(self._db, self._context.person(entry.claimed), entry.received, "mail", outcome)

    def _act(self, entry: Entry, outcome: Read | Refused | None) -> None:
        if outcome is None:
            log.warning("mail_vanished", mail=entry.id)
            self._note(entry, "gone from the mailbox before it was read")
        elif isinstance(outcome, Refused):
            log.info("mail_refused", mail=entry.id, reason=outcome.reason)
            self._note(entry, f"not read: {outcome.reason}")
            if ticket := self._context.ticket_of(entry.claimed):
                self._tables.unreadable(ticket, outcome.reason)
        else:
            self._route(entry, outcome.mail, outcome.proof)

    def _route(self, entry: Entry, mail: Mail, proof: Proof) -> None:
        address, received = proof.claimed or "", entry.received
        incoming = Incoming(mail.bodies, received, proof.date, mail.subject, mail.automatic)
        arrival = Arrival(address, mail, proof, incoming, self._context.ticket_of(address))
        rule = next(rule for rule in self.rules if rule.matches(arrival))
        outcome = f"{rule.name}: {proof.rule}" if rule.name == "unproved" else rule.name
        if address and not mail.report:
            told = f"unproved: {proof.reason}" if rule.name == "unproved" else outcome
            journal.add(self._db, self._context.person(address), received, "mail", told)
        rule.act(arrival)
        log.info("mail", mail=entry.id, outcome=outcome)

    def _bears_live_key(self, address: str, mail: Mail) -> bool:
        """Whether a mail that is not yet proved holds the key which only that address should know now."""
        with suppress(Exception):  # what raises here is set aside when the mail is routed; until then, it may
            key = self._live_key(self._context.ticket_of(address))
            return bool(key and Incoming(mail.bodies, 0, subject=mail.subject).bears(key))
        return True

    def _is_banned(self, arrival: Arrival) -> bool:
        return bans.covering(self._db, arrival.address) is not None

    def _is_for_another(self, arrival: Arrival) -> bool:
        """Anyone can replay here what a player sent to someone else, so that must cost the player nothing."""
        return bool(arrival.proof.recipients) and not arrival.proof.is_addressed_to(self._own, HOUSE_REFEREE)

    def _may_be_for_another(self, arrival: Arrival) -> bool:
        """Microsoft signs no To. Such a mail can open a ticket, but touches one only if it is plainly ours.

        A key shows that. Our address is weaker, since a rival can get an agent to quote any text in a reply:
        it serves only a JOIN after a game, which has no wallet, PING or turn to spoil.
        """
        if arrival.proof.recipients or arrival.ticket is None or self._bears_any_key(arrival):
            return False
        return not (self._joins_us(arrival) and self._joins_again(arrival))

    def _bears_any_key(self, arrival: Arrival) -> bool:
        """Of those that its sender's ticket has been given, live or old."""
        if (ticket := arrival.ticket) is None:
            return False
        if not _is_seated(arrival):
            return not arrival.incoming.keys().isdisjoint(ticket.keys)
        table, seat = self._context.place(ticket)
        return any(map(partial(table.has_given, seat), arrival.incoming.keys()))

    def _asks_for_transcript(self, arrival: Arrival) -> bool:
        """Never at the cost of a move or a JOIN, since a rival can get an agent to quote a request."""
        asks = transcript_requests.asked_for(arrival.incoming)
        return bool(asks) and not self._bears_any_key(arrival) and not _joins(arrival.incoming)

    def _send_transcript(self, arrival: Arrival) -> None:
        letter = transcript_requests.answer(self._db, arrival.address, arrival.incoming, self._context.now)
        most = transcript_requests.MOST_A_DAY
        self._context.post.send(letter, arrival.mail.message_id, rank=Rank.STRANGER, most=most)

    def _joins_us(self, arrival: Arrival) -> bool:
        own = re.compile(rf"(?<![\w.+-]){re.escape(self._own)}(?!\.?[\w-])", re.IGNORECASE)
        return _joins(arrival.incoming) and any(map(own.search, arrival.incoming.bodies()))

    def _only_answer(self, arrival: Arrival) -> None:
        assert arrival.ticket
        if self._joins_us(arrival):
            owner = self._tables if _is_seated(arrival) else self._lobbies
            owner.remind(arrival.ticket, arrival.mail.message_id)
        elif not arrival.mail.automatic or _joins(arrival.incoming):
            letter = write("notice", arrival.address, reason=NO_SIGNED_RECIPIENT)
            self._context.post.send(letter, most=1, proved=False)

    def _is_replay(self, arrival: Arrival) -> bool:
        """It also records the mail, so that a later copy matches."""
        return not self._context.post.is_new(arrival.proof, arrival.incoming.received)

    def _is_too_old(self, arrival: Arrival) -> bool:
        return arrival.proof.date is not None and arrival.proof.date < meta.get(self._db, "mail_floor", 0)

    def _joins_again(self, arrival: Arrival) -> bool:
        ticket = arrival.ticket
        finished = ticket is not None and ticket.stage == "seated" and self._context.place(ticket)[0].over
        return finished and _joins(arrival.incoming) and not self._is_banned(arrival)

    def _rejoin(self, arrival: Arrival) -> None:
        """The mail may also hold the player's notes on the game."""
        ticket, thread = arrival.ticket, arrival.mail.message_id
        assert ticket
        self._tables.receive(ticket, arrival.incoming, thread, answer=False)
        ticket.advance("closed")
        tickets.save(self._db, ticket)
        self._lobbies.receive(arrival.address, None, arrival.incoming, thread)

    def _to_table(self, arrival: Arrival) -> None:
        assert arrival.ticket
        self._tables.receive(arrival.ticket, arrival.incoming, arrival.mail.message_id, answer=True)

    def _to_lobby(self, arrival: Arrival) -> None:
        self._lobbies.receive(arrival.address, arrival.ticket, arrival.incoming, arrival.mail.message_id)

    def _live_key(self, ticket: Ticket | None) -> str | None:
        if ticket is None or ticket.stage != "seated":
            return ticket.key if ticket else None
        table, seat = self._context.place(ticket)
        return table.key(seat)

    def _notify(self, arrival: Arrival, reason: str) -> None:
        """One fixed notice a day. A forger without the key cannot use up the one that a seat may need."""
        letter = partial(write, "notice", arrival.address, reason=reason)
        if (key := self._live_key(arrival.ticket)) and arrival.incoming.bears(key):
            rank = Rank.ANSWER if _is_seated(arrival) else None
            self._context.post.send(letter(), rank=rank, most=1, label="notice with the key")
        elif _joins(arrival.incoming) or transcript_requests.asked_for(arrival.incoming):
            self._context.post.send(letter(), most=1, proved=False)


def _is_seated(arrival: Arrival) -> bool:
    return arrival.ticket is not None and arrival.ticket.stage == "seated"


def _joins(mail: Incoming) -> bool:
    return asks_to_join(read_bodies(mail.bodies(), None, vocabulary=LOBBY))
