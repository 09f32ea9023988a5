"""`Env` and `seats simulate` beside TextArena's SecretMafia and Kaggle's werewolf, all with eight seats.

python -m tests.benchmarks.simulation [VENV]

The rivals are installed into VENV, a virtual environment of their own, and run there. Each figure is
taken inside a running process, so imports count for neither side.
"""

import gc
import json
import os
import random
import subprocess
import sys
import time
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

from referee.cli.shell import GC_THRESHOLD
from seats.brains.settings import parse_brain
from seats.env import Env
from seats.letter import read_turn
from seats.simulation.estimate import chatter
from seats.simulation.experiment import Experiment
from seats.simulation.run import Run

RIVALS = {"textarena": "textarena==0.7.4", "kaggle": "kaggle-environments==1.33.3"}
DEFAULT_VENV = Path.home() / ".cache" / "island-referee" / "rivals"
DELAY = 0.2
ROUNDS = 5
BURSTS = 15


def play(letter):
    """The stub model."""
    time.sleep(DELAY)
    turn = read_turn(letter)
    return chatter(turn.forms, turn.key, 8)


def stepped(games, *, text):
    """Random legal moves through `Env`, with receipts and checks. With `text`, every prompt is made."""
    env, replies, cpu = Env("mafia"), 0, time.process_time()
    for _ in range(games):
        views = env.reset(random.getrandbits(32))
        while views:
            answers = {}
            for seat, view in views.items():
                assert not text or view.text
                form = next(iter(view.forms.values()))
                if form.targets:
                    answers[seat] = {form.name: random.choice(form.targets)}
                else:
                    answers[seat] = {
                        form.name: f"Something does not add up. I am voting {random.choice(view.living)}"
                    }
            replies += len(views)
            views = env.step(answers)
            assert not env.dropped
    return {"replies": replies, "cpu": time.process_time() - cpu}


def ours(games, *, stub=False, **settings):
    brains = [parse_brain(f"{__file__}:play")] if stub else []
    gc.set_threshold(GC_THRESHOLD)  # as the command does
    with TemporaryDirectory() as out:
        run = Run(Experiment(game="mafia", games=games, brains=brains, **settings), Path(out))
        wall, cpu = time.perf_counter(), time.process_time()
        replies = run.play().replies
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        turns = json.loads(min(Path(out).glob("*.json")).read_bytes())["turns"]
    return {"replies": replies, "wall": wall, "cpu": cpu, "chain": sum(bool(turn["asked"]) for turn in turns)}


def install(folder, rival):
    """Whether it could be installed."""
    if not (folder / "bin" / "python").exists():
        venv.create(folder, with_pip=True)
    pip = [folder / "bin" / "python", "-m", "pip", "install", "--quiet"]
    return not subprocess.run([*pip, RIVALS[rival]], capture_output=True).returncode


def start(folder, rival, games, delay=0.0, seed=1):
    script = Path(__file__).with_name("simulation_rivals.py")
    argv = [folder / "bin" / "python", "-I", script, rival, str(games), str(delay), str(seed)]
    return subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def result(process):
    return json.loads(process.communicate()[0].splitlines()[-1])


def rate(runs, clock="cpu"):
    return max(run["replies"] / run[clock] for run in runs)


def main():
    folder = Path(sys.argv[1]) if sys.argv[1:] else DEFAULT_VENV
    if not install(folder, "textarena"):
        sys.exit(f"TextArena could not be installed into {folder}")

    print(f"Mafia with random legal moves, replies a second (best of {BURSTS}, taken in turn)")
    bursts = [
        (stepped(400, text=False), stepped(400, text=True), result(start(folder, "textarena", 400)))
        for _ in range(BURSTS)
    ]
    plain, worded, rival = map(rate, zip(*bursts, strict=True))
    print(f"  TextArena             {rival:8,.0f}")
    print(f"  Env                   {plain:8,.0f}   {plain / rival:.2f} (target 2)")
    print(f"  Env, with prompts     {worded:8,.0f}   {worded / rival:.2f} (target 1)")

    print("Scripted Mafia through `seats simulate`, saved to disk")
    one_core, all_cores, theirs = [], [], []
    for _ in range(BURSTS):
        one_core.append(ours(100, concurrency=1))
        all_cores.append(ours(300))
        theirs.append(result(start(folder, "textarena", 400)))
    print(f"  TextArena             {rate(theirs):8,.0f}")
    for name, runs, clock in (
        ("one core", one_core, "cpu"),
        (f"{os.cpu_count()} cores, wall", all_cores, "wall"),
    ):
        print(f"  ours, {name:15} {rate(runs, clock):8,.0f}   {rate(runs, clock) / rate(theirs, clock):.2f}")
    if install(folder, "kaggle"):
        kaggle = rate([result(start(folder, "kaggle", 3))])
        print(
            f"  Kaggle                {kaggle:8,.0f}   ours on one core: {rate(one_core) / kaggle:.0f} times"
        )
    else:
        print("  Kaggle          could not be installed")

    # TextArena asks one seat at a time and runs no games side by side, so twenty games take the sum of
    # their times. They are played at once, each in a process of its own, only to shorten this benchmark.
    print(f"With a stub model that takes {DELAY * 1000:.0f} ms, seconds of wall time")
    singly = [result(game) for game in [start(folder, "textarena", 1, DELAY, seed) for seed in range(20)]]
    their_twenty = sum(game["wall"] for game in singly)
    alone = [ours(1, stub=True, seed=seed) for seed in range(ROUNDS)]
    one, twenty = sum(game["wall"] for game in alone) / ROUNDS, ours(20, stub=True)
    for name, wall, theirs, target in (
        ("one game, mean", one, their_twenty / 20, 0.5),
        ("twenty games  ", twenty["wall"], their_twenty, 0.1),
    ):
        print(f"  {name} {wall:5.1f}   TextArena {theirs:5.1f}   {wall / theirs:.3f} (target {target})")
    their_replies = sum(game["replies"] for game in singly)
    print(f"  replies a game {twenty['replies'] / 20:5.0f}   TextArena {their_replies / 20:5.0f}")
    worst = max(game["wall"] / (game["chain"] * DELAY) for game in alone)
    print(f"  a game against its chain of dependent turns, worst of {ROUNDS}: {worst:.3f} (target 1.1)")


if __name__ == "__main__":
    main()
