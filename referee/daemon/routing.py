"""Where each mail goes: to a table, to the lobby, to a fixed notice, or nowhere."""

from functools import partial

import structlog

from referee.daemon.intake import Outcome, Raised, Read, Refused, Unfetched
from referee.daemon.lobbies import Lobbies
from referee.daemon.office import ASIDE_SECONDS, Office
from referee.daemon.tables import Tables
from referee.lobby.joining import asks_to_join
from referee.lobby.ticket import Ticket
from referee.mail.addresses import untagged
from referee.protocol.addresses import canonical
from referee.protocol.blocks import read_bodies
from referee.protocol.incoming import Incoming
from referee.protocol.letters import write
from referee.store import allowances, inbox, meta, outbox, tickets
from referee.store.inbox import Pending

log = structlog.get_logger()

DOWNLOAD_TRIES = 8
REPAIR_TRIES = 144  # a day of them
DNS_PATIENCE = 3600
UNADDRESSED = "The referee's address must be in a To or Cc header that your DKIM signature covers."


class Routing:
    def __init__(self, office: Office, lobbies: Lobbies, playing: Tables) -> None:
        self._office, self._db, self._lobbies, self._tables = office, office.db, lobbies, playing

    def sort(self, pending: Pending, outcome: Outcome) -> None:
        office, entry = self._office, pending.entry
        if isinstance(outcome, Unfetched) and pending.tries < DOWNLOAD_TRIES:
            log.info("download_failed", mail=entry.id, reason=outcome.reason)
            inbox.put_off(self._db, entry, "download", office.now + 2**pending.tries)
            return
        if isinstance(outcome, Read) and outcome.proof.retry and office.now < entry.received + DNS_PATIENCE:
            log.info("dns_failed", mail=entry.id)
            inbox.put_off(
                self._db, entry, "dns", office.now + (10 if pending.known else 60 * 2**pending.tries)
            )
            return
        if isinstance(outcome, Raised | Unfetched):
            office.set_aside(
                "mail", entry.id, outcome.error if isinstance(outcome, Raised) else outcome.reason
            )
        elif office.attempt("mail", entry.id, partial(self._act, pending, outcome), insist=True):
            office.clear("mail", entry.id)
            inbox.finish(self._db, entry)
            return
        if pending.tries < REPAIR_TRIES:
            waits_for: inbox.Wait = "repair" if office.resting("mail", entry.id, office.now) else "table"
            inbox.put_off(self._db, entry, waits_for, office.now + ASIDE_SECONDS)
        else:
            log.warning("mail_given_up", mail=entry.id)
            office.clear("mail", entry.id)
            inbox.finish(self._db, entry)

    def _act(self, pending: Pending, outcome: Read | Refused | None) -> None:
        entry = pending.entry
        if outcome is None:
            log.warning("mail_vanished", mail=entry.id)
        elif isinstance(outcome, Refused):
            log.info("mail_refused", mail=entry.id, reason=outcome.reason)
            if ticket := self._office.ticket_of(entry.claimed):
                self._tables.unreadable(ticket, outcome.reason)
        else:
            log.info("mail", mail=entry.id, outcome=self._route(entry.received, outcome))

    def _route(self, received: float, read: Read) -> str:
        """The rules in order. The name of the one that took the mail is for the log."""
        mail, proof, address = read.mail, read.proof, read.proof.claimed
        own = self._office.settings.mail.address
        if address is None:
            return "no sender"
        if canonical(address) == canonical(own):
            return "from ourselves"
        if mail.report:
            return "delivery report"
        incoming = Incoming(mail.bodies, received, proof.date, mail.subject, mail.automatic)
        ticket = self._office.ticket_of(address)
        if proof.sender is None:
            self._notify(address, ticket, incoming, proof.reason)
            return f"unproved: {proof.rule}"
        # Anyone can replay here what a player sent to someone else, so that must cost the player nothing.
        addressed = any(untagged(to) == untagged(own) for to in proof.recipients)
        if not addressed and (proof.recipients or not self._bears_key(ticket, incoming)):
            self._notify(address, ticket, incoming, UNADDRESSED)
            return "sent to someone else"
        if not inbox.first_sight(self._db, proof.fingerprints, proof.date, received):
            return "replay"
        if proof.date is not None and proof.date < meta.get(self._db, "mail_floor", 0):
            return "too old"

        if ticket and ticket.stage == "seated":
            leaving = addressed and self._tables.is_over(ticket) and _joins(incoming)
            self._tables.receive(ticket, incoming, mail.message_id, answer=not leaving)
            if not leaving:
                return "to a table"
            ticket.enter("gone")
            tickets.save(self._db, ticket)
            ticket = None
        self._lobbies.receive(address, ticket, incoming, mail.message_id)
        return "to the lobby"

    def _bears_key(self, ticket: Ticket | None, mail: Incoming) -> bool:
        if ticket is None:
            return False
        key = self._tables.key(ticket) if ticket.stage == "seated" else ticket.key
        return key is not None and mail.bears(key)

    def _notify(self, address: str, ticket: Ticket | None, mail: Incoming, reason: str) -> None:
        """One fixed notice a day. A forger without the key cannot use up the one that a seat may need."""
        office, person = self._office, canonical(address)
        if self._bears_key(ticket, mail):
            allowed = allowances.spend(self._db, {f"notice to seat {person}": 1}, office.now)
            priority = outbox.URGENT
        else:
            caps = {f"notice {person}": 1, "strangers": office.settings.limits.strangers}
            allowed, priority = _joins(mail) and office.may_write(caps), outbox.STRANGER
        if allowed:
            office.post(write("notice", address, reason=reason), priority)


def _joins(mail: Incoming) -> bool:
    return asks_to_join(read_bodies(mail.bodies(), None))
