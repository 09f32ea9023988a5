"""The daemon under load and at rest, each figure beside its floor.

python -m tests.benchmarks.daemon [bounces] [throughput] [tables] [idle]
"""

import os
import random
import secrets
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median, quantiles

from referee.cli.shell import start_logging
from referee.daemon.tick import Daemon
from referee.lobby.ticket import Ticket
from referee.mail.compose import compose
from referee.mail.mailbox import Listing, Outgoing
from referee.post import outbox
from referee.sandbox.chain import anvil_chain
from referee.settings.referee import load_settings
from referee.settings.writing import write_toml
from referee.store import database, tables, tickets
from tests.benchmarks.mailboxes import THEM, US, Bare, seconds
from tests.mail.cyrus import cyrus
from tests.mail.post_office import PostOffice

REFEREE = [str(Path(sys.executable).with_name("referee"))]
COUNTING = "WITH RECURSIVE numbers(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?)"
WORDS = "I will keep you safe if you vote with me this round, and the others need not know. " * 3


class Void:
    """A mailbox that takes every letter at once: for setting a scene."""

    address = US

    def changes(self, cursor):
        return Listing([], cursor, time.time())

    def usage(self):
        return None

    def send(self, letters):
        return [None] * len(letters)


class Scene:
    """A configuration whose lobby has `count` tables' worth of ready players."""

    def __init__(self, folder, mail, count, address=lambda n: THEM.replace("@", f"+{n}@"), chain=None):
        self.players = [address(n) for n in range(6 * count)]
        invited = [player for player in self.players if "+" in player]
        lobby = {"game": "island", "options": {"quiet_seconds": 0}} | (
            {"invited": invited} if invited else {}
        )
        settings = {"mail": mail, "chain": chain, "limits": {"quota": 10**7}, "lobbies": {"island": lobby}}
        self.config = write_toml(folder / "referee.toml", settings)
        self.settings = load_settings(self.config)
        self.db = database.connect(self.settings.data / database.FILE_NAME)
        with database.transaction(self.db):
            for player in self.players:
                ref, secret, now = "0x" + secrets.token_hex(32), secrets.token_hex(), time.time()
                ticket = Ticket(ref, secret, player, player, "a.test", "island", None, None, None, "pooled")
                ticket.pong_at, ticket.pool_until = now, now + 86_400
                tickets.save(self.db, ticket)

    def seat(self):
        daemon = Daemon(self.settings, self.db, Void())
        while daemon.tick():
            pass

    def replies(self, text=None):
        """A mail from each seat: by default two messages and notes, above the quoted letter."""
        for game in tables.open_ids(self.db):
            table = tables.load(self.db, game)
            for seat, (form,) in table.turn.asks.items():
                key, address = table.key(seat), table.setup.seats[seat].address
                moves = [f"[TO {to} KEY] {WORDS} [/TO]" for to in form.targets[:2]]
                body = text or "\n".join([*moves, f"[NOTES KEY] {WORDS} [/NOTES]", *[f"> {WORDS[:70]}"] * 25])
                letter = Outgoing(f"{key}@a.test", US, "Re: turn", body.replace("KEY", key), time.time())
                yield address, key, compose(letter, address)

    def command(self, *words):
        return [*REFEREE, *words, "--config", str(self.config)]

    def turns_closed(self):
        return self.db.execute("SELECT count(*) FROM turns").fetchone()[0]


def measured(command):
    """Wall seconds, CPU seconds and peak megabytes of one process. A small launcher starts it, because a
    child's peak counts the memory of whoever forked it."""
    launcher = """
import os, subprocess, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))"""
    return tuple(map(float, subprocess.check_output([sys.executable, "-c", launcher, *command]).split()))


def bounces(folder):
    with cyrus(folder / "cyrus", [US, THEM]) as server:
        scene, submitted, forward = Scene(folder, server.account(US), 100), {}, server._queue

        def watch(sender, to, raw):
            if b"was dropped" in raw:
                submitted[to] = time.perf_counter()
            return forward(sender, to, raw)

        server._queue = watch
        bare, letter = Bare(server.account(US)), compose(Outgoing("x@game.test", THEM, "s", WORDS, 0), US)
        floor = median(seconds(lambda: bare.send([letter])) for _ in range(9))
        with subprocess.Popen(scene.command("run")) as process:
            try:
                while len(tables.open_ids(scene.db)) < 100:
                    time.sleep(0.05)
                bad, waits = list(scene.replies("[TO B KEY] never closed")), {True: [], False: []}
                random.Random(1).shuffle(bad)
                while len(waits[False]) < 100:
                    address, _, raw = bad.pop()
                    busy = outbox.size(scene.db) > 1
                    server.deliver(US, server.sign(raw, "a.test"))
                    delivered = time.perf_counter()
                    while address not in submitted:
                        assert time.perf_counter() - delivered < 120
                        time.sleep(0.005)
                    waits[busy].append(submitted[address] - delivered)
                    time.sleep(random.uniform(0, scene.settings.poll_seconds))
            finally:
                process.terminate()
    for busy, when in ((False, "at rest"), (True, "behind 600 turn letters")):
        middle, worst = median(waits[busy]), quantiles(waits[busy], n=100, method="inclusive")[98]
        print(
            f"Bad block to bounce, 100 tables, {when}: median {middle:.2f} s, p99 {worst:.2f} s "
            f"of {len(waits[busy])}; one bare send takes {floor:.2f} s"
        )


def throughput(folder):
    def filled(name):
        server = stack.enter_context(cyrus(folder / name, [US, THEM]))
        scene = Scene(folder / name, server.account(US), 167)
        scene.seat()
        subprocess.run(scene.command("tick"), check=True)
        bare = Bare(server.account(US))
        state = bare.state()
        for _, _, raw in scene.replies():
            server.deliver(US, server.sign(raw, "a.test"))
        time.sleep(1)
        return scene, bare, state

    def ours():
        while scene.turns_closed() < 167 or outbox.size(scene.db):
            subprocess.run(scene.command("tick"), check=True)

    def theirs():
        assert len(bare.read(state)) == 1002
        for start in range(0, 1002, 40):
            bare.send(letters[start : start + 40])

    with ExitStack() as stack:
        scene, _, _ = filled("ours")
        took = seconds(ours)
    with ExitStack() as stack:
        _, bare, state = filled("bare")
        letters = [compose(Outgoing(f"{n}@game.test", THEM, "s", WORDS * 9, 0), US) for n in range(1002)]
        floor = seconds(theirs)
    print(f"1,002 replies in and 1,002 letters out: {took:.1f} s, {took / floor:.2f} times a bare script")


def many_tables(folder):
    post = PostOffice(folder / "mail")
    scene = Scene(folder, post.account(US), 1000, lambda n: f"p{n}@a.test")
    for player in scene.players:
        post.account(player)
    scene.seat()
    for _, _, raw in scene.replies():
        post.deliver(US, post.sign(raw, "a.test"))
    pinned = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    wall, cpu, peak = measured([*pinned, *scene.command("tick")])
    assert (scene.turns_closed(), outbox.size(scene.db)) == (1000, 0)
    print(f"One turn of 1,000 tables on Maildir, one core: {wall:.1f} s ({cpu:.1f} s CPU), {peak:.0f} MB")


def finished_games(scene, count):
    """Plays one game out, and stores it again and again under other ids."""
    now = [time.time()]
    post = PostOffice(scene.config.with_name("mail"), lambda: now[0])  # a deadline waits for a test letter
    post.account(THEM)
    daemon = Daemon(scene.settings, scene.db, post.open(US), clock=post.clock, uptime=post.clock)
    for _ in range(40):
        while daemon.tick():
            pass
        now[0] += 902
    db = scene.db
    with database.transaction(db):
        db.execute("DELETE FROM meta WHERE name LIKE 'mail_%'")
        for name, unique in (
            ("tables", "id"),
            ("turns", "game"),
            ("transcripts", "game"),
            ("tickets", "ref"),
        ):
            columns = [row[1] for row in db.execute(f"PRAGMA table_info({name})")]
            copied = ", ".join(f"{column} || n" if column == unique else column for column in columns)
            db.execute(f"{COUNTING} INSERT INTO {name} SELECT {copied} FROM numbers, {name}", (count,))
        marks = "INSERT INTO seen (mark, dated) SELECT hex(randomblob(16)), unixepoch() FROM numbers"
        db.execute(f"{COUNTING} {marks}", (count * 100,))


def typical(command):
    runs = [measured(command) for _ in range(9)]
    return median(run[0] for run in runs), max(run[2] for run in runs)


def idle(folder):
    floor, _ = typical([sys.executable, "-c", "pass"])

    def report(what, command):
        wall, peak = typical(command)
        print(f"{what}: {wall:.2f} s, {peak:.0f} MB; an empty Python takes {floor:.2f} s")

    with cyrus(folder / "cyrus", [US]) as server, anvil_chain() as chain:
        for count in (0, 10_000):
            (folder / str(count)).mkdir()
            scene = Scene(folder / str(count), server.account(US), bool(count), chain=chain.settings)
            with closing(scene.db):
                if count:
                    finished_games(scene, count)
            subprocess.run(scene.command("tick"), check=True)
            trace = [sys.executable, "-X", "importtime", *scene.command("tick")]
            assert b"web3" not in subprocess.run(trace, check=True, capture_output=True).stderr
            report(f"An idle tick, {count:,} finished games", scene.command("tick"))
        report("referee status, 10,000 finished games", scene.command("status"))
    report("referee --help", [*REFEREE, "--help"])
    sample = Path(__file__).parents[1] / "replies" / "clean.html-only.eml"
    report("referee parse", [*REFEREE, "parse", str(sample), "--key", "k7q2m9x4"])


BENCHMARKS = {"bounces": bounces, "throughput": throughput, "tables": many_tables, "idle": idle}

if __name__ == "__main__":
    start_logging(verbose=False)
    for name in sys.argv[1:] or BENCHMARKS:
        with tempfile.TemporaryDirectory() as scratch:
            BENCHMARKS[name](Path(scratch))
