"""One seed: the real daemon, treasury and database, among agents and faults."""

import random
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from functools import cache
from pathlib import Path

from referee.daemon.tick import Daemon
from referee.settings.referee import Settings
from referee.store import database, meta, tables, tickets
from referee.treasury import ledger, ledger_rows
from referee.treasury.treasury import Treasury
from tests.faults.simulation import hogs
from tests.faults.simulation.agents import Agent
from tests.faults.simulation.post import REFEREE, Mail, Post, Timeline
from tests.faults.simulation.stallers import Staller
from tests.fixtures.memory_chain import GWEI, MemoryChain

START, DAY = 1_800_000_000, 86400
CONFIRMATIONS, FINALITY = 2, 6
STORMY_STEPS, MOST_STEPS = 150, 900
STEP = 10  # seconds between ticks, where the length of turns is judged
LONGEST = 10 * DAY  # short of the lock, so that no refund hides a dollar that was forgotten
TIMES = {"turn_seconds": 120, "quiet_seconds": 10}
GAMES = {
    "short": ("island", {"seats": 3, "rounds": 1, "passes": 1}),
    "long": ("island", {"seats": 4, "rounds": 2, "passes": 1, "ballots": "secret"}),
    "mafia": ("mafia", {"seats": 7, "days": 1}),
    "daily": ("mafia", {"seats": 7, "days": 2, "pace": "daily"}),
    "filled": ("island", {"seats": 4, "rounds": 2, "passes": 0}),
    "set": ("island", {"seats": 4, "rounds": 2, "passes": 0}),
}
FORMING = {  # the lobbies that have house seats. START is at 08:00
    "filled": {"fill_seconds": 400, "min_seats": 3, "smaller_seconds": 900, "pong_seconds": 300},
    "set": {"starts": ["2027-01-15 08:16", "2027-01-15 08:40"], "min_seats": 3},
}
CANCELLED = "the operator cancelled it"


class Killed(BaseException):
    pass


class Database(sqlite3.Connection):
    """Tells `around` of each moment before and after a commit."""

    def execute(self, sql, *values):
        if sql != "COMMIT" and (self.in_transaction or sql.startswith(("SELECT", "BEGIN"))):
            return super().execute(sql, *values)
        self.around("commit")
        cursor = super().execute(sql, *values)
        self.around("committed")
        return cursor


class Outside:
    """Tells `around` of each moment before and after a call."""

    def __init__(self, real, around):
        self._real, self._around = real, around

    def __getattr__(self, name):
        if not callable(found := getattr(self._real, name)):
            return found

        def call(*arguments):
            self._around(name)
            result = found(*arguments)
            self._around(f"after {name}")
            return result

        setattr(self, name, call)
        return call


@cache
def _empty_database():
    with tempfile.TemporaryDirectory() as folder, closing(database.connect(Path(folder, "empty"))) as db:
        db.execute("PRAGMA journal_mode = DELETE")
        return db.serialize()


@cache
def _settings(kind, staked, hogged):
    game, options = GAMES[kind]
    lobby = {"game": game, "staked": staked, "options": options | TIMES} | FORMING.get(kind, {})
    return Settings(
        mail={"address": REFEREE, "kind": "maildir", "folder": "unused"},
        chain=MemoryChain(confirmations=CONFIRMATIONS).settings if staked else None,
        limits={"quota": hogs.QUOTA} if hogged else {},
        lobbies={kind: lobby | {"pay_seconds": 1500, "ping_seconds": 200, "pool_seconds": 3000}},
    )


class World:
    def __init__(self, seed):
        self.dice = dice = random.Random(seed)
        kind, staked = dice.choice(["short"] * 9 + ["long"] * 6 + ["mafia"] * 4 + ["daily"]), seed % 3 > 0
        kind = {5: "filled", 6: "set"}.get(seed % 7, kind)
        self.hogged = seed % 11 == 4
        self.stalled = seed % 11 == 8 and kind in ("short", "long")
        later = hogs.HEAD_START * self.hogged
        self.settings = _settings(kind, staked, self.hogged)
        self.kind, self.lobby = kind, self.settings.lobbies[kind]
        self.options = self.lobby.table_options
        self.timeline, self.counts = Timeline(START), Counter()
        self._tells_time = dice.random() < 0.8  # JMAP does, IMAP does not
        self.post = Post(self.timeline, dice, self._tells_time)
        self.chain = staked and MemoryChain(time=START, confirmations=CONFIRMATIONS, finality=FINALITY)
        self.answers, self.words, self.plays_again = [], {}, kind == "short" and dice.random() < 0.2
        players = self.options.seats * (2 if kind == "short" and dice.random() < 0.15 else 1)
        players = dice.randint(1, 4) if kind in FORMING else players + dice.randrange(2)
        self.agents = [Agent(self, f"p{n}@d{n}.test", kind, later) for n in range(self.stalled, players)]
        self.agents += [Staller(self, "p0@d0.test", kind)] if self.stalled else []
        self.agents += [Agent(self, f"h{n}@house.invalid", kind) for n in range(3 * (kind in FORMING))]
        if kind in FORMING:  # an idle world takes long steps, which would pass over the waits and the start
            self.timeline.after(1000, lambda: None)
        self.hogs = hogs.let_in(self) if self.hogged else []
        self.kept_waiting = set()  # those whose first letter had to wait for its turn
        self.left_out = {}  # by game, how many outsiders were still in the pool when it began
        if self.chain:
            self.chain.mine(FINALITY + 1)
        self._mortality, self._storminess = dice.choice([0.01, 0.03, 0.1]), dice.choice([0.03, 0.1, 0.25])
        self._stormy, self._in_tick, self._clock_error, self._daemon = True, False, 0, None
        self.db = sqlite3.connect(":memory:", isolation_level=None, factory=Database)
        self.db.deserialize(_empty_database())
        self.db.row_factory, self.db.around = sqlite3.Row, self._around
        if self.hogged:
            self.post.on_offer = hogs.Overtaking(self.db)

    def word(self, game, readers):
        """A text that occurs nowhere else, which only these seats may see. None is every seat."""
        self.words[word := f"word{len(self.words)}_"] = game, readers
        return word

    def run(self):
        """Until nothing is left to do, or there is no hope of that."""
        dice, timeline, pause = self.dice, self.timeline, 30
        for step in range(MOST_STEPS * (1 + 3 * self.stalled)):
            self._stormy = step < STORMY_STEPS and not self.stalled
            if self._stormy and dice.random() < self._storminess:
                self._break_something()
            if self._tick() and dice.random() < 0.7:
                continue
            if (not timeline.busy and not self.unfinished()) or timeline.now > START + LONGEST:
                return
            if self.kind in FORMING and timeline.now > START + DAY:  # the reserve would wait for ever
                meta.put(self.db, meta.DRAINING, True)
            pause = 30 if timeline.busy else min(pause * 1.4, DAY / 8)
            self._pass(STEP if self.stalled and tables.open_ids(self.db) else pause * (0.1 + dice.random()))

    def unfinished(self):
        queries = {
            "a game": "SELECT 1 FROM tables WHERE open",
            "a ticket": "SELECT 1 FROM tickets WHERE stage != 'gone'",
            "a mail": "SELECT 1 FROM inbox",
            "a letter": "SELECT 1 FROM outbox",
            "a transaction": "SELECT 1 FROM pot_transactions WHERE state != 'final'",
            "a stake": "SELECT 1 FROM pot_stakes WHERE amount > 0 OR NOT final",
        }
        for what, query in queries.items():
            if self.db.execute(query).fetchone():
                return what
        if int(meta.get(self.db, "mail_cursor") or 0) < self.post.arrived:
            return "a mail that was never listed"
        wallets = {agent.wallet for agent in (*self.agents, *self.hogs)}
        balances = self.chain.state.balances.items() if self.chain else ()
        return "a dollar" if any(amount for owner, amount in balances if owner not in wallets) else None

    def _pass(self, seconds):
        self.timeline.advance(seconds)
        if chain := self.chain:
            on = self.timeline.on
            chain.time, chain.down, chain.lag = self.timeline.now, on("node down"), 3 * on("node lags")
            chain.base_fee = GWEI * (300 if on("fees soar") else 30 if on("fees rise") else 1)
            chain.simulates = not on("no simulation")
            chain.mine(2)
            state = chain.state  # set anew each time, since a reorganisation undoes it
            state.paused, state.ether = on("token paused"), 0 if on("no gas") else 10**20
            state.blacklist = frozenset(a.wallet for a in self.agents if on(("blacklisted", a.address)))

    def x402(self, wallet, ref):
        """As the site's payment reaches the ledger."""
        valid_before = int(self.timeline.now) + 600
        transfer, signature = self.chain.x402(wallet, ref, valid_before)
        ledger_rows.authorize(self.db, ledger_rows.Authorization(ref, signature, valid_before, transfer))
        ledger.nudge(self.db, ref, self.timeline.now)

    def _tick(self):
        self._in_tick, self.post.failed_listing = True, False
        try:
            self._daemon = self._daemon or self._start()
            busy = self._daemon.tick()
            self.post.tick_ended()
        except Killed:
            self._daemon, busy = None, self.dice.random() < 0.5
        except sqlite3.OperationalError as error:
            if "disk is full" not in str(error):
                raise
            busy = False
        self._in_tick = False
        self.counts["ticks"] += 1
        if self.hogged:
            had = "SELECT 1 FROM sent_letters WHERE person = outbox.person"
            firsts = "SELECT min(place) FROM outbox GROUP BY person"
            query = f"SELECT person FROM outbox WHERE deferred AND place IN ({firsts}) AND NOT EXISTS ({had})"
            rows = self.db.execute(query)
            self.kept_waiting.update(row[0] for row in rows)
        if self.kind in FORMING:
            for game in tables.open_ids(self.db):
                pooled = [tickets.by_ref(self.db, ref) for ref in tickets.refs_at(self.db, "pooled")]
                due = [t for t in pooled if not t.house and (t.start or 0) <= self.timeline.now]
                self.left_out.setdefault(game, len(due))
        return busy

    def _start(self):
        dice, chain = self.dice, self.chain
        return Daemon(
            self.settings,
            self.db,
            Outside(self.post, self._around),
            Treasury(self.db, self.settings.chain, Outside(chain, self._around)) if chain else None,
            clock=lambda: self.timeline.now + self._clock_error,
            stopwatch=lambda: dice.random() * 0.6,  # so about one time in eight a slice has run out
            uptime=lambda: self.timeline.now,
            entropy=lambda: f"0x{dice.getrandbits(256):064x}",
            prove=self.post.prove,
        )

    def _around(self, moment):
        """A tick makes many reads of the chain, so each is less deadly than a commit or a send."""
        if not (self._in_tick and self._stormy):
            return
        weight = 1 if "commit" in moment or "send" in moment else 0.15
        if (luck := self.dice.random() / (self._mortality * weight)) < 0.5:
            self.counts["kills"] += 1
            self.counts[f"killed at {moment}"] += 1
            raise Killed
        if luck < 0.7 and moment == "commit":
            self.counts["full disks"] += 1
            raise sqlite3.OperationalError("database or disk is full")
        if 0.7 < luck < 0.72:
            self._jump()

    def _jump(self):
        self.counts["clock jumps"] += 1
        self._clock_error = self.dice.choice([0, 100, -100, 4000, -4000, DAY, -DAY])

    def _break_something(self):
        dice, timeline, post, chain = self.dice, self.timeline, self.post, self.chain
        seconds, victim = dice.choice([20, 60, 200, 700]), dice.choice(self.agents).address
        faults = ["server down", "server down", "referee down", "throttled", "downloads down", "relay down"]
        faults += ["quota spent", "cursor forgotten", "refuses", "hangs up", "clock", "strangers", "cancel"]
        if chain:
            faults += ["node down", "node lags", "fees rise", "fees soar", "token paused", "no gas"]
            faults += ["blacklisted", "reorganisation", "reorganisation", "pool emptied", "no simulation"]
        self.counts["faults"] += 1
        match fault := dice.choice(faults):
            case "server down":
                post.go_down(seconds)
            case "referee down":
                self._daemon = None
                self._pass(seconds)
            case "refuses" | "hangs up" | "blacklisted":
                timeline.until[fault, victim] = timeline.now + seconds
            case "clock":
                self._jump()
            case "strangers":
                for n in range(6):
                    post.write(Mail(f"s{n % 2}@strangers.test", "Hi", "What is this?", timeline.now, n < 5))
            case "cancel":
                for game in tables.open_ids(self.db)[: dice.random() < 0.3]:
                    tables.request_cancel(self.db, game, CANCELLED)
            case "reorganisation":
                chain.reorg(dice.randint(1, FINALITY))
            case "pool emptied":
                chain.drop()
            case _:
                timeline.until[fault], post.allowance = timeline.now + seconds, dice.randrange(4)
