"""What the referee does about a house that is dead or broken, by the reports that `seats host` leaves."""

import re

import pytest

from referee.operations.problems import problems
from referee.operations.status import read_status
from referee.store import tables
from referee.store.house_health import Failure, Report, write_report
from tests.fixtures.memory_chain import MemoryChain
from tests.operating.desk import status_lines
from tests.world import START, World

SHOW = {"game": "island", "show": True, "options": {"seats": 3, "rounds": 1, "passes": 0, "turn_seconds": 60}}


def report(world, agents, **facts):
    for agent in agents:
        write_report(world.settings.data, agent.address, Report(world.clock.now, **facts))


def house_problems(world):
    return [text for kind, text in problems(read_status(world.settings, world.clock())) if kind == "house"]


@pytest.fixture
def staked(tmp_path):
    chain = MemoryChain(time=int(START))
    world = World(tmp_path, {"island": {"game": "island", "staked": True}}, chain=chain.settings, pot=chain)

    def mine(times):
        for _ in range(times):
            chain.time = world.clock.now + 3
            chain.mine(2)
            world.tick(3)

    def pay_in(addresses):
        wallets = {world.agent(address): chain.new_wallet(10) for address in addresses}
        for agent, wallet in wallets.items():
            agent.send(f"[JOIN] island [/JOIN] [WALLET] {wallet} [/WALLET]")
        mine(1)
        for agent, wallet in wallets.items():
            chain.deposit(wallet, re.search(r"Ref: (\w+)", agent.last.body)[1])
        mine(9)
        for agent in wallets:
            agent.reply("PONG")
        mine(3)
        return list(wallets)

    mine(1)
    world.mine, world.pay_in = mine, pay_in
    return world


@pytest.mark.parametrize("trouble", ["dead", "models down"])
def test_a_house_in_trouble_is_drawn_for_no_staked_game_until_it_works_again(staked, trouble):
    world, seats = staked, staked.pay_in(["h0@house.invalid", "h1@house.invalid"])
    report(world, seats, working_since=START)
    world.pay_in([f"p{n}@player{n}.test" for n in range(4)])
    world.clock.now += 301
    if trouble == "models down":
        report(world, seats, failures=(Failure("opus", START, "HTTP 401"),))
    world.mine(3)
    assert not tables.open_ids(world.db)
    [problem] = house_problems(world)
    assert {"dead": "not running", "models down": "no brain works for h0, h1"}[trouble] in problem

    report(world, seats, working_since=world.clock.now)
    world.mine(3)
    assert tables.open_ids(world.db) and not house_problems(world)


def test_a_house_seat_that_has_waited_long_is_asked_again_before_its_dollar_is_played(staked):
    world, seats = staked, staked.pay_in(["h0@house.invalid", "h1@house.invalid"])
    world.tick(1200)
    world.pay_in([f"p{n}@player{n}.test" for n in range(4)])
    world.tick(301)
    assert not tables.open_ids(world.db)
    for seat in seats:
        assert "PING" in seat.last.subject
        seat.reply("PONG")
    world.mine(3)
    assert tables.open_ids(world.db)


@pytest.fixture
def show(tmp_path):
    world = World(tmp_path, {"island": SHOW})
    return world, world.pooled([f"h{n}@house.invalid" for n in range(3)])


def test_a_table_of_house_seats_waits_while_most_are_down_and_then_has_its_turn_again(show):
    world, (well, *down) = show
    first = down[0].last
    well.reply(f"[VOTE KEY] {first.seat} [/VOTE]")
    for _ in range(5):
        world.clock.now += 3600
        report(world, [well], working_since=START)
        report(world, down)
        world.tick()
    assert not world.table().over

    report(world, down, working_since=world.clock.now)
    world.tick(1)
    assert not well.fetch()
    for agent in down:
        assert agent.fetch() and first.key == down[0].last.key
        agent.reply(f"[VOTE KEY] {well.last.seat} [/VOTE]")
    world.tick(1)
    world.tick(40)
    assert len(world.table().record.turns[0].moves) == 3


def test_one_seat_that_is_down_holds_no_table(show):
    world, (down, *well) = show
    world.clock.now += 62
    report(world, [down])
    report(world, well, working_since=START - 1)
    world.tick()
    assert world.table().over


def test_a_table_with_an_outsider_never_waits_for_the_house(tmp_path):
    world = World(tmp_path, {"island": SHOW})
    _, *seats = world.pooled(["eve@eve.test", "h0@house.invalid", "h1@house.invalid"])
    report(world, seats)
    world.tick(62)
    world.tick(1)
    assert world.table().over


def test_status_names_a_benched_model_at_once_and_as_a_problem_once_it_lasts(show):
    world, seats = show
    facts = {"working_since": START, "failures": (Failure("opus", START, "out of credit"),)}
    world.clock.now += 120
    report(world, seats[:1], stand_in="small", **facts)
    [line] = [line for line in status_lines(read_status(world.settings, world.clock())) if "opus" in line]
    assert "for 2 min; small plays for h0; last error: out" in line
    assert not house_problems(world)
    world.clock.now += 600
    report(world, seats[:1], stand_in="small", **facts)
    assert "opus is failing: for 12 min" in house_problems(world)[0]


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"at": "soon"}', b"\xff"])
def test_a_damaged_report_is_only_a_player_down(show, damage):
    world, seats = show
    report(world, seats, working_since=START)
    for file in (world.settings.data / "house" / "health").iterdir():
        file.write_bytes(damage)
    world.tick(62)
    assert not world.table().over and not house_problems(world)
