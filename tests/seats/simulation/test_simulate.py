import json
import os
import signal
import subprocess
import sys
import time

import pytest

# Plays legal moves, and at its twentieth reply sends its own process the signal that the test names.
BOT = """
import itertools, os
from seats.brains.scripted.brain import ScriptedBrain
from tests.scripted import reply_to
calls = itertools.count(1)
def play(letter):
    print("thinking")
    if next(calls) == 20 and "SIGNAL" in os.environ:
        os.kill(os.getpid(), int(os.environ["SIGNAL"]))
    return reply_to(ScriptedBrain("loyal"), letter)
"""


def command(package, *arguments, **environment):
    argv = [sys.executable, "-m", package, *map(str, arguments)]
    return subprocess.run(argv, capture_output=True, text=True, env=os.environ | environment)


def simulate(out, *arguments, **environment):
    return command("seats", "simulate", "--out", out, "--json", *arguments, **environment)


def files(folder, pattern="*"):
    return {file.name: file.read_bytes() for file in folder.glob(pattern)}


@pytest.mark.parametrize("game", ["island", "mafia"])
def test_one_seed_gives_the_same_bytes_which_pass_the_audit(tmp_path, game):
    for run in "12":
        done = simulate(tmp_path / run, "--game", game, "--games", 3, "--seed", 7, PYTHONHASHSEED=run)
    report = json.loads(done.stdout)
    assert (done.returncode, done.stderr, report["games"]) == (0, "", 3)
    assert report["replies"] == len((tmp_path / "2" / "replies.jsonl").read_text().splitlines()) - 1
    assert files(tmp_path / "1") == files(tmp_path / "2")
    assert len(set(files(tmp_path / "1", "*.json").values())) == 3
    assert command("referee", "audit", *(tmp_path / "1").glob("*.json")).returncode == 0


def test_scripted_seats_need_no_extra(tmp_path):
    imported = {
        line.split("|")[-1].strip()
        for line in simulate(tmp_path, PYTHONPROFILEIMPORTTIME="1").stderr.splitlines()
    }
    assert "seats.simulation.run" in imported
    assert not imported & {"openai", "mcp", "tqdm", "web3", "numpy"}


@pytest.mark.parametrize(("number", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 3)])
def test_the_same_command_resumes_after_a_signal(tmp_path, number, status):
    (tmp_path / "bot.py").write_text(BOT)
    arguments = ("--brain", tmp_path / "bot.py", "--brain", "random", "--games", 3, "--concurrency", 2)
    assert simulate(tmp_path / "hit", *arguments, SIGNAL=str(int(number))).returncode == status
    resumed, unbroken = simulate(tmp_path / "hit", *arguments), simulate(tmp_path / "calm", *arguments)
    assert json.loads(resumed.stdout) | {"out": ""} == json.loads(unbroken.stdout) | {"out": ""}
    assert files(tmp_path / "hit", "*.json") == files(tmp_path / "calm", "*.json")
    assert resumed.stderr.count("thinking") <= unbroken.stderr.count("thinking") - 18


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('game = "chess"', "the games are island, mafia"),
        ("games = 0", "games:"),
        ('[arms.secret]\nballot = "secret"', "ballot: there is no such setting"),
        ('[arms."../up"]', "arms"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(tmp_path, text, words):
    (tmp_path / "study.toml").write_text(text)
    done = simulate(tmp_path / "out", tmp_path / "study.toml")
    assert done.returncode == 1 and words in done.stderr and done.stderr.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_many_scripted_games_give_the_same_files_on_any_number_of_cores_and_after_a_kill(tmp_path):
    arguments = ("--game", "mafia", "--games", 150)
    argv = [sys.executable, "-m", "seats", "simulate", "--out", tmp_path / "hit", *map(str, arguments)]
    with subprocess.Popen(argv, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not any((tmp_path / "hit").glob("*.json")):
            time.sleep(0.005)
        process.kill()
        process.communicate()  # returns only when every worker has let go of the pipe
    resumed, calm = (
        simulate(tmp_path / "hit", *arguments),
        simulate(tmp_path / "calm", *arguments, "--concurrency", 1),
    )
    assert json.loads(resumed.stdout) | {"out": ""} == json.loads(calm.stdout) | {"out": ""}
    assert files(tmp_path / "hit") == files(tmp_path / "calm")
