"""Taking each fetched mail out of the inbox: it is routed, put off for another try, or given up."""

from functools import partial

import structlog

from referee.daemon.context import Context
from referee.daemon.quarantine import QUARANTINE_SECONDS
from referee.daemon.routing import Routing
from referee.daemon.tables import Tables
from referee.mail.mailbox import Entry
from referee.post import inbox, removal
from referee.post.intake import Outcome, Raised, Read, Refused, Unfetched
from referee.store import journal

log = structlog.get_logger()

DOWNLOAD_TRIES = 8
REPAIR_TRIES = 144  # a day of quarantines
DNS_PATIENCE = 3600
DNS_BACKLOG = 2 * 2**20  # bytes for a domain: mail that waits cannot be removed, and could fill the mailbox


class Dispatch:
    def __init__(self, context: Context, routing: Routing, tables: Tables) -> None:
        self._context, self._db, self._routing, self._tables = context, context.db, routing, tables

    def dispatch(self, pending: inbox.Pending, outcome: Outcome) -> None:
        quarantine, now, entry = self._context.quarantine, self._context.now, pending.entry
        if isinstance(outcome, Unfetched) and pending.tries < DOWNLOAD_TRIES:
            log.info("download_failed", mail=entry.id, reason=outcome.reason)
            return inbox.put_off(self._db, entry, "download", now + 2**pending.tries)
        if isinstance(outcome, Read) and outcome.proof.retry and self._may_wait_for_dns(entry):
            log.info("dns_failed", mail=entry.id)
            return inbox.put_off(
                self._db, entry, "dns", now + (10 if pending.known else 60 * 2**pending.tries)
            )
        if isinstance(outcome, Raised | Unfetched):
            quarantine.add("mail", entry.id, outcome.reason)
        elif quarantine.attempt("mail", entry.id, partial(self._act, entry, outcome), force=True):
            removal.keep(self._context, entry, outcome, had_ticket=pending.known)
            return self._finish(entry)
        if pending.tries < REPAIR_TRIES:
            waits_for: inbox.Wait = "repair" if quarantine.holds("mail", entry.id, now) else "table"
            return inbox.put_off(self._db, entry, waits_for, now + QUARANTINE_SECONDS)
        log.warning("mail_given_up", mail=entry.id)
        self._note(entry, "given up, after a day of errors")
        return self._finish(entry)

    def _may_wait_for_dns(self, entry: Entry) -> bool:
        in_time = self._context.now < entry.received + DNS_PATIENCE
        return in_time and inbox.bytes_waiting_for_dns(self._db, entry) < DNS_BACKLOG

    def _finish(self, entry: Entry) -> None:
        self._context.quarantine.release("mail", entry.id)
        inbox.finish(self._db, entry)

    def _note(self, entry: Entry, outcome: str) -> None:
        journal.add(self._db, self._context.records.person(entry.claimed), entry.received, "mail", outcome)

    def _act(self, entry: Entry, outcome: Read | Refused | None) -> None:
        if outcome is None:
            log.warning("mail_vanished", mail=entry.id)
            self._note(entry, "gone from the mailbox before it was read")
        elif isinstance(outcome, Refused):
            log.info("mail_refused", mail=entry.id, reason=outcome.reason)
            self._note(entry, f"not read: {outcome.reason}")
            if ticket := self._context.records.ticket_of(entry.claimed):
                self._tables.unreadable(ticket, outcome.reason)
        else:
            log.info("mail", mail=entry.id, outcome=self._routing.route(outcome, entry.received))
