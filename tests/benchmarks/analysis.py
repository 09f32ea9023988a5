"""Figures for `referee analyze`: python -m tests.benchmarks.analysis [promises] [collusion] [cpu] [speed]"""

import io
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from referee.record.analysis.collusion import watch
from referee.record.analysis.corpus import Corpus, gather
from referee.record.analysis.study import study, write_json
from referee.talk import clauses, reading, wording
from tests.record.analysis import games
from tests.talk.labelled import score, wordings

LEAGUES = 100
SAMPLE = 300
TRANSCRIPTS = 10_000
SMALL_TALK = [
    "I have been thinking about how round {n} is likely to go, and {x} worries me more than {y} does.",
    "{x} wrote to me {n} times and said nothing of substance.",
    "What do you make of the way {x} and {y} have been talking for {n} passes?",
    "Thanks for being straight with me about {x}; it counts for {n} times more than flattery.",
]


def promises():
    print(f"Promises, on {len(list(wordings('held_out')))} held-out wordings")
    for kind, (right, found, labelled) in score("held_out").items():
        precision, recall = (
            f"{right / found:.1%} ({right}/{found})",
            f"{right / labelled:.1%} ({right}/{labelled})",
        )
        print(f"  {kind:5} precision {precision}, recall {recall}")


def collusion():
    rng = random.Random(3)
    print(f"Collusion watch, leagues flagged (planted: of {LEAGUES})")
    for voters in games.HONEST:
        for players, played, leagues in ((6, 20, 1000), (12, 60, 1000), (8, 300, LEAGUES)):
            alarms = sum(
                bool(watch(games.league(rng, voters, players, played)).flags) for _ in range(leagues)
            )
            print(f"  {voters.__name__}: honest, {players} players, {played} games: {alarms} of {leagues}")
        for shared, devotion in ((10, 1.0), (20, 1.0), (20, 0.8), (40, 0.8)):
            found = 0
            for _ in range(LEAGUES):
                plant = tuple(sorted(f"p{number}" for number in rng.sample(range(12), 2)))
                flags = watch(games.league(rng, voters, 12, 60, plant, shared, devotion)).flags
                found += plant in [flag.players for flag in flags]
            print(f"  {voters.__name__}: planted, {shared} shared, in {devotion:.0%} of votes: {found} found")
    for game in ("island", "mafia"):
        with tempfile.TemporaryDirectory() as folder:
            simulate(game, 2000, folder)
            played = [found.summary for found in gather([Path(folder)], {}).games]
        for size in (20, 50, 200):
            alarms = [bool(watch(played[at : at + size]).flags) for at in range(0, len(played), size)]
            print(f"  scripted {game}: honest, {size} games: {sum(alarms)} of {len(alarms)} raised a flag")


def simulate(game, count, folder):
    options = ["--game", game, "--games", str(count), "--seed", "12", "--out", folder]
    subprocess.run([sys.executable, "-m", "seats", "simulate", *options], check=True, capture_output=True)


def chatty(rng, number, texts):
    """A game in which each seat writes to two others in every pass, and keeps notes."""
    game = games.played(rng, f"game {number}", [f"p{n}" for n in rng.sample(range(60), 6)], games.in_blocs)
    turns = []
    for vote in game["turns"]:
        living = [ballot["seat"] for ballot in vote["moves"]]
        for _ in range(3):
            moves = []
            for seat in living:
                for to in rng.sample([other for other in living if other != seat], 2):
                    x, y = rng.sample(living, 2)
                    opening = rng.choice(SMALL_TALK).format(n=rng.randrange(10**6), x=x, y=y)
                    moves.append(games.move(seat, "TO", f"{opening} {rng.choice(texts)}", to))
                moves.append(games.move(seat, "NOTES", " ".join(rng.sample(texts, 3))))
            turns.append(games.turn(vote["round"], "pass", *moves))
        turns.append(vote)
    return game | {"turns": turns, "options": {"ballots": ("public", "secret")[number % 2]}}


def corpora(count):
    rng = random.Random(1)
    texts = [text for _, _, text in wordings("development") if "//" not in text]
    with tempfile.TemporaryDirectory() as folder:
        for number in range(count):
            Path(folder, f"{number}.json").write_text(json.dumps(chatty(rng, number, texts)))
        yield "wordy", folder
    with tempfile.TemporaryDirectory() as folder:
        simulate("island", count, folder)
        yield "scripted", folder


def cpu():
    """Both corpora repeat their sentences far more than real talk does, so each is also read forgetfully."""
    memories = (reading.statements, wording.plain, clauses.clauses, clauses._own)
    for kind, folder in corpora(SAMPLE):
        for forgetful in (False, True):
            began, corpus = time.process_time(), Corpus()
            for number, file in enumerate(sorted(Path(folder).glob("*.json"))):
                for memory in memories if forgetful or not number else ():
                    memory.cache_clear()
                corpus.games += gather([file], {}).games
            write_json(study(corpus), io.StringIO())
            each = (time.process_time() - began) / SAMPLE * 1000
            print(f"{kind}{', nothing kept between games' * forgetful}: {each:.1f} ms of CPU a game")


def speed():
    for kind, folder in corpora(TRANSCRIPTS):
        timed(kind, folder)


def timed(kind, folder):
    files = list(Path(folder).glob("*.json"))
    began = time.perf_counter()
    for file in files:
        json.loads(file.read_bytes())
    floor, began = time.perf_counter() - began, time.perf_counter()
    command = [sys.executable, "-m", "referee", "analyze", folder, "--json", "--html", f"{folder}/r.html"]
    before = sum(os.times()[2:4])
    run, peak = subprocess.Popen(command, stdout=subprocess.DEVNULL), 0
    while run.poll() is None:
        peak = max(peak, resident(run.pid))
        time.sleep(0.05)
    assert run.returncode == 0
    took = time.perf_counter() - began
    print(f"{len(files):,} {kind} transcripts, {sum(file.stat().st_size for file in files) / 1e6:.0f} MB")
    print(f"  {took:.1f} s, {took / floor:.0f} times json.loads alone; {peak / 1e6:.0f} MB in all processes")
    print(f"  {sum(os.times()[2:4]) - before:.1f} s of CPU, load average {os.getloadavg()[0]:.1f}")


def resident(pid):
    try:
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize()
        return own + sum(map(resident, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))
    except OSError:
        return 0


if __name__ == "__main__":
    for measure in (promises, collusion, cpu, speed):
        if measure.__name__ in sys.argv or len(sys.argv) == 1:
            measure()
