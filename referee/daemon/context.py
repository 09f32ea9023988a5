"""What every part of a tick shares. An open table stays in memory, since loading replays its turns."""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from sqlite3 import Connection

from referee.daemon.quarantine import Quarantine, blaming
from referee.lobby.ticket import Ticket
from referee.post.office import Post
from referee.settings.referee import Settings
from referee.store import house_health, tables, tickets
from referee.store.database import transaction
from referee.table.table import Table


def fresh_entropy() -> str:
    return "0x" + secrets.token_hex(32)


class Context:
    def __init__(
        self,
        db: Connection,
        settings: Settings,
        entropy: Callable[[], str],
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.db, self.settings, self._clock = db, settings, clock
        self.entropy = entropy  # 0x and 64 fresh hexadecimal digits
        self.now = 0.0
        self.loaded: dict[str, Table] = {}
        self.quarantine = Quarantine(db, lambda: self.now, self.forget_tables)
        self.post = Post(db, settings, lambda: self.now, entropy, self.person)

    @contextmanager
    def deciding(self, now: float) -> Iterator[None]:
        """A transaction. If it does not commit, no table in memory keeps what it did."""
        self.now = now
        try:
            with transaction(self.db):
                self.quarantine.load()
                yield
        except BaseException:
            self.forget_tables()
            raise

    def forget_tables(self) -> None:
        self.loaded.clear()

    def table(self, game: str) -> Table:
        if game not in self.loaded:
            with blaming("table", game):
                self.loaded[game] = tables.load(self.db, game, self.settings.site.url)
        return self.loaded[game]

    def place(self, ticket: Ticket) -> tuple[Table, str]:
        assert ticket.game and ticket.seat
        return self.table(ticket.game), ticket.seat

    def ticket(self, ref: str) -> Ticket | None:
        with blaming("ticket", ref):
            return tickets.by_ref(self.db, ref)

    def ticket_of(self, address: str) -> Ticket | None:
        ref = tickets.ref_of(self.db, self.person(address))
        return None if ref is None else self.ticket(ref)

    def each_ticket(self, refs: Iterable[str], act: Callable[[Ticket], object], force: bool = False) -> bool:
        """Acts on each that is not gone, and sets aside any that raises. True if it worked for all."""

        def load_and_act(ref: str) -> None:
            if (ticket := self.ticket(ref)) and ticket.stage != "gone":
                act(ticket)

        worked = [self.quarantine.attempt("ticket", r, partial(load_and_act, r), force=force) for r in refs]
        return all(worked)

    def person(self, address: str) -> str:
        """Who an address is. While it holds a ticket, no edit of the settings makes it someone else."""
        return ("+" in address and tickets.holder(self.db, address)) or self.settings.person(address)

    def house_works_for(self, address: str) -> float | None:
        """None if that house seat is down. By the machine's clock, since `now` follows the mail server."""
        return house_health.working_for(self.settings.data, address, self._clock())
