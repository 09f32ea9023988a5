"""Drawing those who wait into tables.

A table takes outsiders before house seats, and of each first those who are ready, then those who have been
PINGed again, then those who would have to be. Within each of these groups the order is random. So a table
that is drawn may still have to wait for PONGs, and a house seat never takes the place of an outsider
whose PONG is only old.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from referee.lobby.settings import Lobby
from referee.lobby.ticket import Ticket
from referee.protocol.addresses import canonical
from referee.table.play import draw

# One order of the pool can seat fewer than another. Other lobbies are drawn anew at every tick.
ORDERS_AT_A_SET_START = 30
STAKED_HOUSE_PONG = 600  # seconds. A house seat tries its model before it answers, and its PING is free


Apart = Mapping[str, Collection[str]]
"""By ref, the refs that it may not sit with."""


class Draw(NamedTuple):
    tables: list[list[Ticket]]
    holdups: list[str]
    """If enough are left for another table, what keeps them apart: "domain NAME", "house", "flagged" or
    "twice", which is one wallet or address under two tickets."""


@dataclass(frozen=True)
class Pool:
    lobby: Lobby
    now: float
    first: Collection[str] = ()  # refs that go before the others of their group

    def is_ready(self, ticket: Ticket, within: float = 0) -> bool:
        """Whether its PONG is good, now and for `within` seconds. One for a set start does not age."""
        good_for, age = self.lobby.pong_seconds, self.now + within - ticket.pong_at
        if age > STAKED_HOUSE_PONG and self.lobby.staked and ticket.house:
            good_for = min(good_for, STAKED_HOUSE_PONG)
        fresh = ticket.start is not None or age <= good_for
        return ticket.stage == "pooled" and fresh

    def to_call(self, table: list[Ticket]) -> list[Ticket]:
        """Whom to PING again. It includes those whose PONG would age while the others answer."""
        pooled = [ticket for ticket in table if ticket.stage == "pooled"]
        if all(map(self.is_ready, pooled)):
            return []
        return [ticket for ticket in pooled if not self.is_ready(ticket, self.lobby.ping_seconds)]

    def draw(self, tickets: Iterable[Ticket], chance: str, most: int, apart: Apart) -> Draw:
        """At most `most` tables. When none can form, the work is linear in the number of tickets."""
        by_ref, best = {ticket.ref: ticket for ticket in tickets}, None
        for attempt in range(ORDERS_AT_A_SET_START if self.lobby.starts else 1):
            order = [by_ref[ref] for ref in draw(chance, f"pool {attempt}", by_ref)]
            order.sort(
                key=lambda t: (t.house, not self.is_ready(t), t.stage == "pooled", t.ref not in self.first)
            )
            drawn = self._draw_in_order(order, most, apart)
            best = drawn if best is None else max(best, drawn, key=_outsiders_seated)
            if not drawn.holdups:
                break
        assert best
        return best

    def _draw_in_order(self, order: list[Ticket], most: int, apart: Apart) -> Draw:
        tables: list[list[Ticket]] = []
        while len(tables) < most:
            table, holdups = self._next_table(order, apart)
            if not table:
                return Draw(tables, sorted(holdups))
            tables.append(table)
            taken = {ticket.ref for ticket in table}
            order = [ticket for ticket in order if ticket.ref not in taken]
        return Draw(tables, [])

    def _next_table(self, order: list[Ticket], apart: Apart) -> tuple[list[Ticket], set[str]]:
        """The largest table that may form, or else what holds one up."""
        lobby, holdups = self.lobby, set()
        for size in lobby.sizes:
            table, passed_over = self._fill(order, size, apart)
            if size < lobby.table_options.seats and not self._has_waited(table, lobby.smaller_seconds):
                break
            if len(table) == size:
                return table, set()
            if len(table) + len(passed_over) >= size:
                holdups.update(passed_over)
        return [], holdups

    def _fill(self, order: list[Ticket], size: int, apart: Apart) -> tuple[list[Ticket], list[str]]:
        """Up to `size` who may share a table, and for each that was passed over, why."""
        lobby, table, passed_over = self.lobby, list[Ticket](), list[str]()
        of_domain, of_house = lobby.domain_limit(size), lobby.house_limit(size)
        seats, taken, shunned = Counter[str](), set[str](), set[str]()
        for ticket in order:
            if ticket.house and not (lobby.show or self._has_waited(table, lobby.fill_seconds)):
                break
            group, limit = ("house", of_house) if ticket.house else (f"domain {ticket.domain}", of_domain)
            if seats[group] >= limit:
                passed_over.append(group)
            elif ticket.ref in shunned:
                passed_over.append("flagged")
            elif not taken.isdisjoint(identity := self._identity(ticket)):
                passed_over.append("twice")
            else:
                table.append(ticket)
                if len(table) == size:
                    break
                seats[group] += 1
                taken.update(identity)
                shunned.update(apart.get(ticket.ref, ()))
        return table, passed_over

    def _identity(self, ticket: Ticket) -> tuple[str, str]:
        """One seat for an address and for a wallet. Only the operator can list two spellings as two."""
        person = ticket.person if self.lobby.lists(ticket.address) else canonical(ticket.address)
        return person, ticket.wallet or ticket.ref

    def _has_waited(self, table: list[Ticket], seconds: int) -> bool:
        """Whether an outsider at it has been in the pool for so long. At a set start all waiting is done."""
        lobby = self.lobby
        if lobby.starts:
            return lobby.show or any(not ticket.house for ticket in table)
        return any(
            not t.house
            and t.pool_until is not None
            and t.pool_until - lobby.pool_seconds + seconds <= self.now
            for t in table
        )


def _outsiders_seated(drawn: Draw) -> int:
    return sum(not ticket.house for table in drawn.tables for ticket in table)
