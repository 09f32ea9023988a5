"""A third game, added as docs/develop.md says: its files are laid over a copy of the source."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]

AT_A_TABLE = """
import json, sys
from dataclasses import replace
from tests.table.bench import Bench, Table
game, rules, closes, reply = json.load(sys.stdin)
bench = Bench(game)
bench.table = Table(replace(bench.table.setup, rules=rules))
bench._deliver(bench.table.begin(bench.now))
for _ in range(closes):
    bench.close()
answer = bench.send("A", reply)
print(json.dumps([bench.letters["A"].body, answer and answer.body, bench.standing]))
"""


@pytest.fixture(scope="module")
def in_the_copy(tmp_path_factory):
    """The options that make a Python process use it."""
    source = tmp_path_factory.mktemp("source")
    for package in ("referee", "seats"):
        shutil.copytree(ROOT / package, source / package)
    shutil.copytree(HERE / "referee", source / "referee", dirs_exist_ok=True)
    return {"cwd": source, "env": os.environ | {"PYTHONPATH": f"{source}{os.pathsep}{ROOT}"}}


@pytest.fixture
def run(in_the_copy):
    def run(*words, feed=None):
        argv = [sys.executable, *map(str, words)]
        done = subprocess.run(argv, input=feed, capture_output=True, text=True, timeout=300, **in_the_copy)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def table(run):
    """Seat A's letter, the answer to its reply, and the moves that stand."""

    def send(reply, game="heist", rules=1, closes=0):
        return json.loads(run("-c", AT_A_TABLE, feed=json.dumps([game, rules, closes, reply])))

    return send


def moves(record, name):
    return [move for turn in record["turns"] for move in turn["moves"] if move["name"] == name]


def test_a_choice_is_read_in_any_case_and_a_bounce_says_that_it_stands(table):
    _, bounce, standing = table("[pick KEY] **Steal.** [/pick] [VOTE KEY] B [/VOTE]", closes=1)
    assert standing == [["A", "PICK", None, "STEAL"]]
    assert "- VOTE: no block has this name" in bounce and "What stands: PICK STEAL." in bounce


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("[PICK KEY] S [/PICK]", "one of these words: SPLIT, STEAL"),
        ("[PICK KEY] split or steal [/PICK]", "exactly one of the words"),
        ("[PICK STEAL KEY] ... [/PICK]", "put the rest between the two tags"),
    ],
)
def test_a_bad_choice_is_bounced_with_its_cause(table, reply, cause):
    _, bounce, standing = table(reply, closes=1)
    assert cause in bounce and not standing


def test_an_addressed_block_needs_one_seat_and_may_not_run_on(table):
    reply = "[BRIBE B KEY] Half. [/BRIBE] [BRIBE KEY] All. [/BRIBE] [BRIBE C KEY] No. [bribe D] Yes [/BRIBE]"
    _, bounce, standing = table(reply)
    assert standing == [["A", "BRIBE", "B", "Half."]]
    assert "- BRIBE: its opening tag must name exactly one seat" in bounce and "- BRIBE C: " in bounce


def test_the_new_game_changes_nothing_that_another_accepts(table):
    words = "No [BRIBE] and no [/PICK] here."
    assert table(f"[TO B KEY] {words} [/TO]", "island")[1:] == [None, [["A", "TO", "B", words]]]


def test_letters_have_the_wording_of_their_tables_rules(table):
    first, second = (table("", rules=rules)[0] for rules in (1, 2))
    assert "5 thieves" in first and "5 burglars" in second and "time to haggle" in second


def test_scripted_seats_simulate_it_and_it_audits_and_is_analysed(run, tmp_path):
    report = json.loads(
        run("-m", "seats", "simulate", "--game=heist", "--games=4", "--out", tmp_path, "--json")
    )
    assert (report["games"], report["repairs"]) == (4, 0)
    records = [json.loads(file.read_bytes()) for file in tmp_path.glob("*.json")]
    for record in records:
        assert len(moves(record, "PICK")) == 5 + 3 and all(move["to"] for move in moves(record, "BRIBE"))
        assert [event["kind"] for event in record["turns"][1]["events"]].count("removed") == 2
    assert {move["text"] for record in records for move in moves(record, "PICK")} == {"SPLIT", "STEAL"}
    run("-m", "referee", "audit", *tmp_path.glob("*.json"))
    study = json.loads(run("-m", "referee", "analyze", tmp_path, "--json"))
    assert (study["totals"]["finished"], study["skipped"]) == (4, [])
    assert study["totals"]["silent"] < 20  # a bribe counts as a message


def test_it_is_joined_staked_played_by_mail_paid_and_shown(run, tmp_path):
    report = json.loads(run("-m", "referee", "demo", "--game=heist", "--json", "--data", tmp_path))
    record = json.loads(Path(report["transcript"]).read_bytes())
    assert report["paid"] == {record["winners"][0]: 5_000_000}
    assert len(moves(record, "PICK")) == 5 + 3
    run("-m", "referee", "audit", report["transcript"], "--mail", tmp_path / "mail")
    run("-m", "referee", "site", "--data", tmp_path, "--export", tmp_path / "site")
    pages = [page.read_text() for page in (tmp_path / "site").rglob("*.html") if record["id"] in str(page)]
    assert any("The Heist" in page and moves(record, "PICK")[0]["text"] in page for page in pages)


def test_the_sandbox_plays_it(in_the_copy, tmp_path):
    words = (
        "-m",
        "referee",
        "sandbox",
        "--game=heist",
        "--free",
        "--agents=0",
        "--games=1",
        "--data",
        tmp_path,
    )
    with subprocess.Popen([sys.executable, *words], **in_the_copy) as sandbox:
        ends = time.monotonic() + 120
        while (
            sandbox.poll() is None
            and time.monotonic() < ends
            and not any(tmp_path.glob("transcripts/*.json"))
        ):
            time.sleep(0.1)
        sandbox.terminate()  # it stays up after its last game
    [file] = tmp_path.glob("transcripts/*.json")
    assert len(moves(json.loads(file.read_bytes()), "PICK")) == 5 + 3
