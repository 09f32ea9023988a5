"""Loading stored tickets and tables. An open table stays in memory, since loading replays its turns."""

from sqlite3 import Connection

from referee.daemon.quarantine import blaming
from referee.lobby.ticket import Ticket
from referee.settings.referee import Settings
from referee.store import tables, tickets
from referee.table.table import Table


class Records:
    def __init__(self, db: Connection, settings: Settings) -> None:
        self._db, self._settings = db, settings
        self._tables: dict[str, Table] = {}

    def table(self, game: str) -> Table:
        if game not in self._tables:
            with blaming("table", game):
                self._tables[game] = tables.load(self._db, game, self._settings.site.url)
        return self._tables[game]

    def ticket(self, ref: str) -> Ticket | None:
        with blaming("ticket", ref):
            return tickets.by_ref(self._db, ref)

    def person(self, address: str) -> str:
        """Who an address is. While it holds a ticket, no edit of the settings makes it someone else."""
        return ("+" in address and tickets.holder(self._db, address)) or self._settings.person(address)

    def ticket_of(self, address: str) -> Ticket | None:
        ref = tickets.ref_of(self._db, self.person(address))
        return None if ref is None else self.ticket(ref)

    def forget(self, game: str) -> None:
        self._tables.pop(game, None)

    def forget_all(self) -> None:
        self._tables.clear()
