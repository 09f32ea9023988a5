"""The `referee` command as an operator runs it, beside a world of players on the same files."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

from referee.chain.player import authorize
from referee.cli.output import worded
from referee.operations.problems import problems
from referee.operations.why import senders_like
from referee.settings.writing import write_toml
from referee.store import database
from tests.world import World

SMALL = {"seats": 3, "rounds": 1, "passes": 0, "quiet_seconds": 0}


def command(*words):
    return [sys.executable, "-m", "referee", *map(str, words)]


def environment(**more):
    return {name: value for name, value in os.environ.items() if not name.startswith("REFEREE_")} | more


def referee(folder, *words, **variables):
    done = subprocess.run(
        command(*words), cwd=folder, env=environment(**variables), capture_output=True, text=True, timeout=120
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def succeed(folder, *words, **variables):
    done = referee(folder, *words, **variables)
    assert done.returncode == 0, done.stderr + done.stdout
    return done.stdout


def refusal(folder, *words, **variables):
    """The one line that a user's mistake gets."""
    done = referee(folder, *words, **variables)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr + done.stdout
    return done.stderr


def status_lines(state):
    return worded("status", state=state, problems=problems(state)).splitlines()


def why_lines(settings, who):
    return worded("why", **senders_like(settings, who)).splitlines()


def until(holds, seconds=60):
    ends = time.monotonic() + seconds
    while not (found := holds()):
        assert time.monotonic() < ends, "it never came about"
        time.sleep(0.05)
    return found


class Desk(World):
    """Its clock is the real one, since the commands share its database."""

    def __init__(self, folder, chain=None):
        self.folder, self.chain = folder, chain
        lobbies = {"island": {"game": "island", "staked": chain is not None, "options": SMALL}}
        super().__init__(folder, lobbies, chain=chain and chain.settings, start=time.time())
        write_toml(folder / "referee.toml", dict(self.settings) | {"poll_seconds": 0.05})
        self.file = self.settings.data / database.FILE_NAME
        self.wallets = {}

    def tick(self, after=0):
        self.clock.now = max(self.clock.now, time.time())
        super().tick(after)

    def agent(self, address):
        self.clock.now = max(self.clock.now, time.time())
        return super().agent(address)

    def succeed(self, *words):
        return succeed(self.folder, *words)

    def json(self, *words):
        return json.loads(self.succeed(*words, "--json"))

    def refusal(self, *words):
        return refusal(self.folder, *words)

    @contextmanager
    def running(self, *words):
        """A daemon in a process of its own, once it has ticked."""
        health = "SELECT json_extract(value, '$.ticked_at') FROM meta WHERE name = 'mail_health'"
        began = time.time()
        with subprocess.Popen(
            command("run", *words), cwd=self.folder, env=environment(), stderr=subprocess.PIPE, text=True
        ) as process:
            try:
                until(lambda: any((row[0] or 0) > began for row in self.db.execute(health)))
                yield process
            finally:
                process.kill()

    def invited(self, address):
        """A player with ten dollars, and the ref from its invitation."""
        agent = self.agent(address)
        self.wallets[address] = wallet = self.chain.new_wallet(gas=True)
        agent.send(f"[JOIN] island [/JOIN] [WALLET] {wallet.address} [/WALLET]")
        self.tick()
        return agent, json.loads(re.search(r'\{"types".*\}', agent.last.body)[0])["message"]

    def paid(self, address):
        agent, message = self.invited(address)
        wallet, terms = self.wallets[address], self.chain.settings.terms
        signature = authorize(wallet, terms, message["nonce"], int(message["validBefore"]))
        agent.reply(f"[PAY KEY] {signature} [/PAY]")
        until(lambda: self.tick() or "PING" in agent.last.subject)
        agent.reply("PONG")
        self.tick()
        return agent

    def staked_table(self):
        agents = [self.paid(f"p{n}@agent{n}.test") for n in range(3)]
        until(lambda: self.tick() or "You are seat" in agents[0].last.body)
        return dict(sorted((agent.last.seat, agent) for agent in agents))

    def dollars(self):
        return sorted(self.chain.balance(wallet.address) / 10**6 for wallet in self.wallets.values())

    def lose_database(self):
        self.db.close()
        for file in self.settings.data.glob(f"{database.FILE_NAME}*"):
            file.unlink()

    def reopen(self):
        self.db = database.connect(self.file)
        self.restart()
