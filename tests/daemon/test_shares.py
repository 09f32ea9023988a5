"""No player can use up the letters of the others. All of it with default limits, unless a test sets them."""

import re
from collections import Counter

from referee.durations import DAY
from referee.operations.problems import problems
from referee.operations.status import read_status
from referee.post import accounts as shares
from referee.post import inbox, outbox
from referee.store import bans
from tests.fixtures.memory_chain import MemoryChain
from tests.world import REFEREE, START, World

JOIN = "[JOIN] island [/JOIN]"
SMALL = {"game": "island", "options": {"seats": 3, "rounds": 1, "passes": 0}}


def staked_world(folder, **settings):
    chain = MemoryChain(time=int(START))
    chain.mine(2)
    world = World(
        folder, {"island": {"game": "island", "staked": True}}, chain=chain.settings, pot=chain, **settings
    )
    world.chain = chain
    world.tick()
    return world


def join(world, addresses, body=JOIN):
    agents = [world.agent(address) for address in addresses]
    for agent in agents:
        agent.send(body)
    world.tick(1)
    return agents


def kinds(agents):
    return Counter(re.search(r"kind=(\w+)", letter.body)[1] for agent in agents for letter in agent.fetch())


def forge(world, address, body=JOIN):
    world.post.deliver(REFEREE, f"From: {address}\r\nSubject: Hello\r\n\r\n{body}\r\n".encode())


def share_problems(world):
    found = problems(read_status(world.settings, world.clock()))
    return [problem.text for problem in found if problem.kind == "share"]


def play_out(world):
    while not world.table().over:
        world.tick(world.table().play.options.turn_seconds + 2)


def settle(world):
    for _ in range(3):
        world.chain.time = world.clock.now + 3
        world.chain.mine(2)
        world.tick(3)


def pay(world, agents, wallets):
    """Those who are invited deposit their dollars. Gives them."""
    for agent in agents:
        agent.send(f"{JOIN} [WALLET] {wallets[agent.address]} [/WALLET]")
    world.tick(1)
    invited = [agent for agent in agents if agent.fetch() and "HOW TO PAY" in agent.last.body]
    for agent in invited:
        world.chain.deposit(wallets[agent.address], re.search(r"Ref: (\w+)", agent.last.body)[1])
    for _ in range(3):
        settle(world)
    return invited


def test_700_joins_from_one_domain_leave_invitations_and_help_for_others(tmp_path):
    world = staked_world(tmp_path)
    staking = f"{JOIN} [WALLET] {world.chain.new_wallet(0)} [/WALLET]"
    flood = join(world, [f"a{n}@mx{n % 3}.flood.test" for n in range(700)], staking)
    assert kinds(flood) == {"invitation": 67, "help": 25}

    assert kinds(join(world, ["honest@elsewhere.test"], staking)) == {"invitation": 1}
    assert kinds(join(world, ["curious@another.test"], "Hello?")) == {"help": 1}
    first, second = share_problems(world)
    assert first.startswith('flood.test has had its part of the share "newcomers"; letters refused: 633')
    assert second.startswith('flood.test has had its part of the share "help"')

    bans.add(world.db, bans.Ban("flood.test", "domain", "", world.clock()))
    assert share_problems(world) == []


def test_unproved_mail_has_a_share_of_its_own(tmp_path):
    world = World(tmp_path)
    for n in range(200):
        forge(world, f"victim@d{n}.test")
    world.tick()
    assert world.db.execute("SELECT total(letters) FROM charges").fetchone()[0] == 50
    assert kinds(join(world, ["curious@another.test"], "Hello?")) == {"help": 1}
    (problem,) = share_problems(world)
    assert problem.startswith(
        'the share "unproved" is used up; letters refused: 150; most letters went to d0'
    )
    world.tick(DAY + 1)
    assert share_problems(world) == []


def test_paying_and_leaving_takes_a_small_part_and_every_dollar_is_announced(tmp_path):
    world = staked_world(tmp_path)
    agents = [world.agent(f"a{n}@churn.test") for n in range(11)]
    wallets = {agent.address: world.chain.new_wallet(1) for agent in agents}
    stakes = 0
    while paid := pay(world, agents, wallets):
        stakes += len(paid)
        for agent in paid:
            agent.reply("[LEAVE KEY] yes [/LEAVE]")
        for _ in range(3):
            settle(world)
    sent = outbox.sent_by_kind(world.db)
    assert sent["ping"] == sent["dismissed"] == sent["paid"] == stakes == 67
    assert sum(sent.values()) < world.settings.limits.quota / 10
    assert {world.chain.balance(wallet) for wallet in wallets.values()} == {10**6}
    staking = f"{JOIN} [WALLET] {world.chain.new_wallet()} [/WALLET]"
    assert kinds(join(world, ["honest@elsewhere.test"], staking)) == {"invitation": 1}


def test_a_game_in_play_has_its_letters_whatever_the_others_and_its_own_seats_do(tmp_path):
    world = World(tmp_path, limits={"quota": 260})
    seats = world.seated()
    crowd = [world.agent(f"a@d{n}.test") for n in range(40)]
    while not world.table().over:
        for agent in crowd[: 40 if world.table().number < 4 else 0]:
            agent.send(JOIN)
        for _ in range(3):
            for agent in seats.values():
                agent.send("Nothing to say.")
            world.tick(1)
        world.tick(1000)
    assert sum(outbox.sent_by_kind(world.db).values()) <= 260
    assert {short.share for short in shares.shortages(world.db, world.clock())} >= {"newcomers", "help"}
    assert kinds(seats.values())["result"] == 6


def test_one_seat_cannot_use_up_the_bounces_of_the_others(tmp_path):
    world = World(tmp_path, limits={"quota": 200})
    seats = world.seated()
    for _ in range(8):
        for _ in range(3):
            seats["A"].send("Nothing to say.")
        world.tick(1)
        world.tick(1000)
    seats["B"].send("Nothing to say.")
    world.tick(1)
    assert "kind=reminder" in seats["B"].last.body
    assert kinds([seats["A"]])["reminder"] < 16


def test_a_player_who_has_finished_a_game_does_not_queue_behind_strangers(tmp_path):
    world = World(tmp_path, {"island": SMALL}, limits={"invitations": 12})
    regular = world.seated()["A"]
    play_out(world)
    regular.fetch()
    strangers = [world.agent(f"a@d{n}.test") for n in range(30)]
    for agent in (*strangers, regular):
        agent.send(JOIN)
    world.mailbox.broken = {"download"}
    world.daemon.tick()
    assert inbox.ready(world.db, world.clock() + 60)[0].entry.claimed == regular.address

    world.mailbox.broken = {"send"}
    world.tick(60)
    assert outbox.ready(world.db, world.clock(), None, 1)[0].letter.to == regular.address
    world.mailbox.broken = set()
    world.tick(60)
    assert (kinds([regular]), kinds(strangers)["invitation"]) == ({"invitation": 1}, 9)
    assert 'the share "newcomers" is used up' in share_problems(world)[0]


def test_strangers_who_fill_tables_leave_one_for_a_player_who_has_finished_a_game(tmp_path):
    world = World(tmp_path, limits={"quota": 1300})
    regular = world.seated()["A"]
    play_out(world)
    for agent in join(world, [f"a@d{n}.test" for n in range(60)]):
        if agent.fetch() and "PING" in agent.last.subject:
            agent.reply("PONG")
    world.tick(1)
    assert read_status(world.settings, world.clock()).lobbies[0].players["pooled"] > 6
    regular.send(JOIN)
    world.tick(1)
    regular.reply("PONG")
    world.tick(1)
    assert "kind=turn" in regular.last.body


def test_a_newcomer_is_read_and_answered_before_the_rest_of_a_flood(tmp_path):
    world = World(tmp_path)
    for address in (*(f"a{n}@mx{n}.flood.test" for n in range(40)), "new@elsewhere.test"):
        world.agent(address).send(JOIN)
    world.mailbox.broken = {"download"}
    world.daemon.tick()
    assert inbox.ready(world.db, world.clock() + 60)[1].entry.claimed == "new@elsewhere.test"
    world.mailbox.broken = {"send"}
    world.tick(60)
    assert outbox.ready(world.db, world.clock(), None, 2)[1].letter.to == "new@elsewhere.test"


def test_one_domain_cannot_spend_the_day_on_free_games(tmp_path):
    world = World(
        tmp_path, {"island": {"game": "island", "options": {"turn_seconds": 60}}}, limits={"quota": 1500}
    )
    farm = [world.agent(f"a{n}@farm.test") for n in range(6)]
    for _ in range(12):
        for agent in farm:
            agent.send(JOIN)
        world.tick(1)
        for agent in farm:
            if agent.fetch() and "PING" in agent.last.subject:
                agent.reply("PONG")
        world.tick(1)
        play_out(world)
    assert sum(outbox.sent_by_kind(world.db).values()) < 1500 * 0.6
    assert share_problems(world)[0].startswith('farm.test has had its part of the share "games"')
    world.pooled([f"p@d{n}.test" for n in range(6)])
    assert not world.table().over


def test_the_house_is_charged_nothing(tmp_path):
    world = World(tmp_path, {"island": SMALL | {"show": True, "invited": []}}, limits={"quota": 1})
    world.pooled([f"h{n}@house.invalid" for n in range(3)])
    play_out(world)
    assert read_status(world.settings, world.clock()).mail.sent_today == 0
    assert not any(shares.used(world.db, share) for share in ("games", "regulars", "newcomers"))
