"""A referee with the lobbies and limits that `referee init` writes, and ways to crowd it."""

import re
from collections import Counter

from referee.operations.problems import problems
from referee.operations.status import read_status
from referee.store import tables
from tests.fixtures.memory_chain import MemoryChain
from tests.world import REFEREE, START, World

INIT = {
    "island": {"game": "island", "staked": True},
    "practice": {"game": "island", "fill_seconds": 30, "options": {"quiet_seconds": 10}},
}
SMALL = {"game": "island", "options": {"seats": 3, "rounds": 1, "passes": 0}}


def staked_world(folder, lobbies=INIT, **settings):
    chain = MemoryChain(time=int(START))
    chain.mine(2)
    world = World(folder, lobbies, chain=chain.settings, pot=chain, **settings)
    world.chain = chain
    world.tick()
    return world


def kind(letter):
    return re.findall(r"kind=(\w+)", letter.body)[-1]


def kinds(agents):
    return Counter(kind(letter) for agent in agents for letter in agent.fetch())


def write(world, addresses, body):
    agents = [world.agent(address) for address in addresses]
    for agent in agents:
        agent.send(body)
    world.tick(1)
    return agents


def staking(world, dollars=0):
    return f"[JOIN] island [/JOIN] [WALLET] {world.chain.new_wallet(dollars)} [/WALLET]"


def is_invited_at_once(world, address):
    world.agent(address).fetch()
    return kind(write(world, [address], staking(world))[0].last) == "invitation"


def forge(world, address, body):
    world.post.deliver(REFEREE, f"From: {address}\r\nSubject: Hello\r\n\r\n{body}\r\n".encode())


def troubles(world, *of_kinds):
    return [one.text for one in problems(read_status(world.settings, world.clock())) if one.kind in of_kinds]


def settle(world, times=9):
    for _ in range(times):
        world.chain.time = world.clock.now + 3
        world.chain.mine(2)
        world.tick(3)


def seated_for_stakes(world, addresses=None):
    """By seat."""
    agents = [world.agent(address) for address in addresses or [f"p{n}@player{n}.test" for n in range(6)]]
    for agent in agents:
        agent.wallet = world.chain.new_wallet(10)
        agent.send(f"[JOIN] island [/JOIN] [WALLET] {agent.wallet} [/WALLET]")
    settle(world, 1)
    for agent in agents:
        world.chain.deposit(agent.wallet, re.search(r"Ref: (\w+)", agent.last.body)[1])
    settle(world)
    for agent in agents:
        agent.reply("PONG")
    settle(world, 3)
    return dict(sorted((agent.last.seat, agent) for agent in agents))


def play_out(world):
    while tables.open_ids(world.db):
        world.tick(902)
