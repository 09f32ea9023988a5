import json
import os
from contextlib import closing
from pathlib import Path

import pytest

from referee.post import outbox
from referee.settings.referee import load_settings
from referee.store import database
from referee.table.transcript import transcript_hash
from tests.end_to_end.commands import need_real_parts, run

SHORT = ("-o", "seats=3", "-o", "rounds=1", "-o", "passes=0")


@pytest.mark.parametrize("real", [False, True], ids=["embedded", "real"])
@pytest.mark.parametrize("game", ["island", "mafia"])
def test_the_demo_plays_a_whole_staked_game_within_its_budgets(tmp_path, game, real):
    if real:
        need_real_parts()
    mode = ("--real", "--by-mail") if real else ()
    done = run("referee", "demo", "--game", game, "--json", "--data", tmp_path, *mode)

    report = json.loads(done.stdout)
    sealed = Path(report["transcript"]).read_bytes()
    record = json.loads(sealed)
    seats = len(record["seats"])
    assert list(report) == ["transcript", "mails_sent", "gas_used", "transcript_hash", "paid"]
    assert (report["paid"], report["transcript_hash"]) == (record["payouts"], transcript_hash(sealed))
    assert sum(report["paid"].values()) == seats * 1_000_000
    run("referee", "audit", report["transcript"])

    with closing(database.connect(tmp_path / "referee.sqlite", read_only=True)) as db:
        sent = outbox.sent_by_kind(db)
    assert report["mails_sent"] == sum(sent.values())
    assert sent["turn"] == sum(len(turn["asked"]) for turn in record["turns"])
    assert sent.pop("turn") + sent.pop("out", 0) <= seats * len(record["turns"])
    bounces = sent.pop("bounce", 0) + sent.pop("help", 0)  # the second is that of a reply after the end
    probes = sent.pop("probe", 0)  # to the referee itself, one for each turn that runs to its deadline
    assert probes <= len(record["turns"]) + 1
    assert sum(sent.values()) <= 5 * seats
    letters = [file for file in (tmp_path / "mail").rglob("*.eml*") if "referee@" not in str(file)]
    assert len(letters) + probes == report["mails_sent"]
    assert load_settings(tmp_path / "referee.toml").data == tmp_path

    if game == "island":  # Mafia's turns are so short that a busy machine may miss one
        assert report["gas_used"] <= 1_100_000
        assert bounces == 1
        for step in ("joins", "Bounce to", "repairs its VOTE", "Round 4 vote", "Winners", "Your winnings"):
            assert step in done.stderr


def test_a_folder_is_used_again_and_an_operators_environment_is_not(tmp_path):
    elsewhere = tmp_path / "real"
    environment = os.environ | {"REFEREE_DATA": str(elsewhere), "REFEREE_CHAIN__CHAIN_ID": "8453"}
    first = run("referee", "demo", "--data", tmp_path / "demo", *SHORT, env=environment)
    (mine := tmp_path / "demo" / "players" / "mybot.py").write_text("mine")
    run("referee", "demo", "--data", tmp_path / "demo", *SHORT)
    assert f"Mails:      {tmp_path / 'demo' / 'mail'}" in first.stdout
    assert len(list((tmp_path / "demo" / "transcripts").iterdir())) == 2
    assert mine.exists()
    assert not elsewhere.exists()


def test_a_folder_that_is_not_a_sandboxs_is_left_alone(tmp_path):
    for name in ("referee.toml", "referee.sqlite"):
        (tmp_path / name).write_text("precious")
    assert "new or empty folder" in run("referee", "demo", "--data", tmp_path, status=1).stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"] * 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [(("--game", "chess"), "island, mafia"), (("-o", "round=2"), "round: there is no such setting")],
)
def test_a_mistake_gets_one_line(words, cause):
    [line] = run("referee", "demo", *words, status=1).stderr.splitlines()
    assert cause in line
