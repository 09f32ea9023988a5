"""Who may share a table, over random pools."""

import random
from collections import Counter
from itertools import combinations

import pytest

from referee.lobby.pool import Pool
from referee.lobby.settings import Lobby
from referee.lobby.ticket import Ticket

NOW = 1_000_000


def pooled(n, domain, *, wallet=None, waited=0, age=0, start=None):
    address = f"p{n}@{domain}"
    ticket = Ticket(f"ref{n}", "", address, address, domain, "l", None, None, wallet or f"w{n}", "pooled")
    ticket.pong_at, ticket.pool_until, ticket.start = NOW - age, NOW - waited + 86400, start
    return ticket


@pytest.mark.parametrize("seed", range(100))
def test_every_table_keeps_the_limits_and_the_house_displaces_nobody(seed):
    dice = random.Random(seed)
    lobby = Lobby(game="island", staked=True, seats_per_domain=2, min_seats=dice.choice([None, 3, 5]))
    domains = ["house.invalid"] * 2 + ["ring.test"] * 2 + [f"d{n}.test" for n in range(5)]
    tickets = [
        pooled(
            n,
            dice.choice(domains),
            wallet=f"w{dice.randrange(40)}",
            waited=dice.choice([0, 0, 400, 2000]),
            age=dice.choice([0, 0, 0, 5000]),
        )
        for n in range(dice.randrange(3, 25))
    ]
    one, other = (ticket.ref for ticket in dice.sample(tickets, 2))
    tables = Pool(lobby, NOW).draw(tickets, str(seed), 10, {one: {other}, other: {one}}).tables

    def may_share(table, size):
        return (
            max(Counter(ticket.domain for ticket in table).values()) <= size // 3
            and len({ticket.wallet for ticket in table}) == len(table)
            and not {one, other} <= {ticket.ref for ticket in table}
        )

    seated = [ticket.ref for table in tables for ticket in table]
    assert len(seated) == len(set(seated))
    left = [ticket for ticket in tickets if ticket.ref not in seated and not ticket.house]
    for table in tables:
        outsiders = [ticket for ticket in table if not ticket.house]
        waited = max(NOW - ticket.pool_until + 86400 for ticket in outsiders)
        assert may_share(table, len(table)) and len(table) >= (lobby.min_seats or 6)
        assert len(table) == 6 or waited >= 1800
        if outsiders != table:
            assert waited >= 300
            assert not any(may_share([*outsiders, ticket], len(table)) for ticket in left)


def test_by_default_six_players_at_one_provider_get_a_staked_table():
    tickets = [pooled(n, "gmail.com") for n in range(6)]
    assert len(Pool(Lobby(game="island", staked=True), NOW).draw(tickets, "chance", 1, {}).tables) == 1


def test_a_set_start_seats_as_many_as_the_limits_allow_and_everyone_has_a_chance():
    lobby = Lobby(game="island", staked=True, seats_per_domain=2, starts=["18:00"])
    tickets = [pooled(n, "gmail.com" if n < 7 else f"d{n}.test", start=NOW) for n in range(19)]
    draws = [Pool(lobby, NOW).draw(tickets, str(seed), 10, {}).tables for seed in range(200)]
    assert {len(tables) for tables in draws} == {3}
    met = {(a.ref, b.ref) for tables in draws for table in tables for a, b in combinations(table, 2)}
    assert len({frozenset(pair) for pair in met}) == 19 * 18 // 2


def test_drawing_looks_at_each_ticket_a_few_times_when_no_table_can_form(monkeypatch):
    looks = Counter()
    monkeypatch.setattr(Ticket, "house", property(lambda ticket: looks.update([ticket.ref])))
    tickets = [pooled(n, "ring.test") for n in range(500)]
    drawn = Pool(Lobby(game="island", staked=True, seats_per_domain=2), NOW).draw(tickets, "chance", 10, {})
    assert drawn == ([], ["domain ring.test"])
    assert looks.total() < 4 * len(tickets)
