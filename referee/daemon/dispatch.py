"""Routing each mail that has arrived. One that raises is set aside, and given up after a day."""

from functools import partial

import structlog

from referee.daemon.context import Context
from referee.daemon.quarantine import QUARANTINE_SECONDS
from referee.daemon.routing import Routing
from referee.daemon.tables import Tables
from referee.mail.mailbox import Entry
from referee.post.transport import Failed, Read, Refused, Transport
from referee.store import journal

log = structlog.get_logger()

REPAIR_TRIES = 144  # a day of quarantines


class Dispatch:
    def __init__(self, context: Context, transport: Transport, routing: Routing, tables: Tables) -> None:
        self._context, self._transport, self._routing, self._tables = context, transport, routing, tables

    def run(self) -> None:
        context, transport, quarantine = self._context, self._transport, self._context.quarantine
        for pending, outcome in transport.arrivals(context.now, self._routing.bears_key):
            entry = pending.entry
            if isinstance(outcome, Failed):
                quarantine.add("mail", entry.id, outcome.reason)
            elif quarantine.attempt("mail", entry.id, partial(self._act, entry, outcome), force=True):
                quarantine.release("mail", entry.id)
                transport.finish(pending, outcome)
                continue
            if pending.tries < REPAIR_TRIES:
                at_fault = quarantine.holds("mail", entry.id, context.now)
                transport.set_aside(pending, context.now + QUARANTINE_SECONDS, at_fault=at_fault)
            else:
                log.warning("mail_given_up", mail=entry.id)
                self._note(entry, "given up, after a day of errors")
                quarantine.release("mail", entry.id)
                transport.finish(pending, None)

    def _note(self, entry: Entry, outcome: str) -> None:
        person = self._context.person(entry.claimed)
        journal.add(self._context.db, person, entry.received, "mail", outcome)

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
            routed = self._routing.route(outcome.mail, outcome.proof, entry.received)
            log.info("mail", mail=entry.id, outcome=routed)
