"""Drawing ready players into tables."""

from collections import Counter
from collections.abc import Iterable

from referee.lobby.settings import Lobby
from referee.lobby.ticket import Ticket
from referee.protocol.addresses import canonical
from referee.table.play import draw


def draw_tables(lobby: Lobby, tickets: Iterable[Ticket], chance: str) -> list[list[Ticket]]:
    """Full tables, in an order that `chance` decides. Those left over wait."""
    by_ref = {ticket.ref: ticket for ticket in tickets}
    full: list[list[Ticket]] = []
    forming: list[list[Ticket]] = []
    for ref in draw(chance, "pool", by_ref):
        ticket = by_ref[ref]
        table = next((table for table in forming if _may_share(lobby, [*table, ticket])), None)
        if table is None:
            forming.append(table := [])
        table.append(ticket)
        if len(table) == lobby.table_options.seats:
            forming.remove(table)
            full.append(table)
    return full


def _may_share(lobby: Lobby, table: list[Ticket]) -> bool:
    """One seat for an address and for a wallet. Only the operator can list two spellings as two players."""
    people = {t.person if lobby.lists(t.address) else canonical(t.address) for t in table}
    wallets = {t.wallet or t.ref for t in table}
    most_of_a_domain = max(Counter(t.domain for t in table).values())
    return len(people) == len(wallets) == len(table) and most_of_a_domain <= (
        lobby.seats_per_domain or len(table)
    )
