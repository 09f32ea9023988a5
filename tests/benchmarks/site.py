"""How long the site's pages take with many finished games: python -m tests.benchmarks.site [GAMES, from 200]

Two games are played through the daemon, and copied under new ids with players drawn from a pool. The real
command serves them. Every request for a replay asks for another game, so none comes from a cache. Last, 500
open front pages ask for updates as the script does, while that page changes every ten seconds.
"""

import json
import logging
import os
import random
import select
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import structlog

from referee.site.indexing import prepare, rate
from referee.store import tables
from referee.store.database import transaction
from tests.site.show import Show

PLAYERS, MODELS, REQUESTS = 500, 20, 30
OPEN_PAGES, EVERY, ROUNDS = 500, 5, 6
LONG_AGO = 1_600_000_000


def fill(show, count):
    """Gives the ids of the copies, by game."""
    rng, db, originals = random.Random(1), show.db, {}
    for lobby in ("island", "mafia"):
        show.finish(game := show.start(lobby))
        originals[lobby] = json.loads(tables.transcript(db, game))
    ids = {lobby: [] for lobby in originals}
    with transaction(db):
        for n in range(count):
            record = originals[kind := ("island", "mafia")[n % 2]]
            setup = show.row(record["id"])["setup"]
            game, at = f"0x{rng.getrandbits(256):064x}", LONG_AGO - 600 * (count - n)
            drawn = zip(record["seats"].items(), rng.sample(range(PLAYERS), 8), strict=False)
            seats = {
                seat: held | {"player": f"{p:016x}", "name": f"player {p}", "model": f"model-{p % MODELS}"}
                for (seat, held), p in drawn
            }
            db.execute(
                """INSERT INTO tables (id, lobby, game, started, open, letters, ended, public_at, setup)
                   VALUES (?1, ?2, ?2, ?3, 0, 0, ?3, ?3, ?4)""",
                (game, kind, at, setup),
            )
            copy = record | {"id": game, "started": at, "seats": seats}
            db.execute("INSERT INTO transcripts VALUES (?, ?)", (game, json.dumps(copy).encode()))
            for held in seats.values() if kind == "mafia" else ():
                note = (held["player"], kind, game, held["name"], at, "Trust slowly. " * 40)
                db.execute("INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?)", note)
            ids[kind].append(game)
    return ids


def timed(action, clock=time.perf_counter):
    began = clock()
    action()
    return clock() - began


def processor_seconds(process):
    """Unlike the clock, this says the same on a busy machine. Linux only."""
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure(server, port, pages):
    connection = HTTPConnection("127.0.0.1", port)

    def get(path):
        connection.request("GET", path)
        response = connection.getresponse()
        assert response.read() and response.status == 200, path

    for name, path in pages.items():
        before = processor_seconds(server)
        times = [1000 * timed(lambda n=n, path=path: get(path(n))) for n in range(REQUESTS)]
        median = statistics.median(times)
        work = 1000 * (processor_seconds(server) - before) / REQUESTS
        print(f"  {name:22} median {median:3.0f} ms, worst {max(times):3.0f} ms, CPU {work:3.0f} ms")


def keep_open(server, port, change):
    """Each page has a connection of its own, which it keeps for as long as the server lets it."""
    pages = [[HTTPConnection("127.0.0.1", port), ""] for _ in range(OPEN_PAGES)]
    statuses, began, before = Counter(), time.monotonic(), processor_seconds(server)
    for n, page in enumerate(pages * ROUNDS):
        time.sleep(max(0, began + n * EVERY / OPEN_PAGES - time.monotonic()))
        if n and n % (2 * OPEN_PAGES) == 0:
            change(n)
        connection, tag = page
        if connection.sock and connection.sock.fileno() in readable(connection.sock):
            connection.close()
        connection.request("GET", "/en/?update", headers={"If-None-Match": tag})
        response = connection.getresponse()
        response.read()
        statuses[response.status] += 1
        page[1] = response.headers["ETag"]
    work, asked = processor_seconds(server) - before, OPEN_PAGES * ROUNDS
    share = work / (EVERY * ROUNDS)
    print(f"  {OPEN_PAGES} open pages: {share:.0%} of a core, {1000 * work / asked:.1f} ms an update")
    print(f"  of {asked} updates, {statuses[200]} carried a page and {statuses[304]} nothing")


def readable(sock):
    (poll := select.poll()).register(sock, select.POLLIN)
    return dict(poll.poll(0))


def main(count, folder):
    show = Show(folder, {"island": {"game": "island"}, "mafia": {"game": "mafia"}}, start=LONG_AGO)
    ids = fill(show, count)
    for table in range(5):
        show.players = []
        live = show.join("mafia", show.cast("mafia", at=f"table{table}-"))
        for _ in range(14):
            show.step(live)
    print(f"{count} finished games, {PLAYERS} players, 5 live games")
    start = timed(lambda: prepare(show.configuration, time.time()), time.process_time)
    rating = timed(lambda: rate(show.settings.data), time.process_time)
    print(f"  first start CPU {start:.0f} s, of which rating {rating:.0f} s")
    island, mafia = ids["island"], ids["mafia"]
    players = [row[0] for row in show.db.execute("SELECT DISTINCT player FROM memories")]
    pages = {
        "stylesheet": lambda n: "/static/site.css",
        "now": lambda n: "/en/",
        "live game": lambda n: f"/en/games/{live}/",
        "past games, last page": lambda n: f"/en/games/page/{count // 25}/",
        "Island game": lambda n: f"/en/games/{island[n]}/",
        "Island turn": lambda n: f"/en/games/{island[-1 - n]}/2/",
        "Mafia game": lambda n: f"/en/games/{mafia[n]}/",
        "Mafia turn": lambda n: f"/en/games/{mafia[-1 - n]}/2/",
        "a seat's game": lambda n: f"/en/games/{island[REQUESTS + n]}/seat/A/",
        "transcript": lambda n: f"/games/{mafia[n]}.json",
        "record by AI": lambda n: "/en/record/models/",
        "record by player": lambda n: "/en/record/players/",
        "collusion watch": lambda n: "/en/record/watch/",
        "player": lambda n: f"/en/players/{players[n]}/",
        "notes": lambda n: "/en/notes/",
        "rules": lambda n: "/en/rules/",
    }
    config = folder / "referee.toml"
    config.write_text('[site]\nport = 0\nrequests_per_minute = 100000\n[lobbies.mafia]\ngame = "mafia"\n')
    command = [sys.executable, "-m", "referee", "site", "--config", str(config)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = urlsplit(server.stdout.readline().split()[-1]).port
            measure(server, port, pages)
            keep_open(server, port, lambda n: show.join("mafia", show.cast("mafia", at=f"late{n}-")[:1]))
        finally:
            server.terminate()


if __name__ == "__main__":
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.ERROR))
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if sys.argv[1:] else 10_000, Path(scratch))
