"""The daemon in this process with a pot in memory, and a game of one vote."""

import json
import re

from referee.money import DOLLAR
from referee.store import tables
from tests.fixtures.memory_chain import MemoryChain
from tests.world import START, World

DAY = 86400
SMALL = {"game": "island", "options": {"seats": 3, "rounds": 1, "passes": 0}}


class StakedWorld(World):
    def __init__(self, folder, confirmations=1):
        self.pot, self.wallets = MemoryChain(time=START, confirmations=confirmations), {}
        super().__init__(folder, {"island": SMALL | {"staked": True}}, chain=self.pot.settings, pot=self.pot)

    def tick(self, after=0):
        self.pot.time = self.clock.now + after
        self.pot.mine()
        super().tick(after)
        super().tick()  # what a tick sends to the chain is seen by the next

    def invited(self, address):
        if address not in self.wallets:
            self.wallets[address] = self.pot.new_wallet()
        (agent := self.agent(address)).send(
            f"[JOIN] island [/JOIN] [WALLET] {self.wallets[address]} [/WALLET]"
        )
        self.tick()
        return agent

    def deposit(self, agent):
        self.pot.deposit(self.wallets[agent.address], re.search(r"Ref: (\w+)", agent.last.body)[1])

    def pinged(self, addresses):
        agents = [self.invited(address) for address in addresses]
        for agent in agents:
            self.deposit(agent)
        self.tick(after=5)
        return agents

    def pooled(self, addresses, lobby="island"):
        agents = self.pinged(addresses)
        for agent in agents:
            agent.reply("PONG")
        self.tick(after=1)
        return agents

    def dollars(self):
        return [self.pot.balance(wallet) / DOLLAR for wallet in self.wallets.values()]


def vote(seats):
    """A is out."""
    for seat, agent in seats.items():
        agent.reply(f"[VOTE KEY] {'B' if seat == 'A' else 'A'} [/VOTE]")


def moves(world, game=None):
    """Of a game that has ended."""
    record = json.loads(tables.transcript(world.db, game or world.table().id))
    return [move for turn in record["turns"] for move in turn["moves"]]


def letters(agent, words):
    agent.fetch()
    return [letter for letter in agent.letters if words in letter.subject]


def events(log, *levels):
    return [entry["event"] for entry in log if not levels or entry["log_level"] in levels]
