"""What docs/play.md has a newcomer do."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from seats.client.settings import SeatSettings
from tests.end_to_end.commands import run, started

PAGE = (Path(__file__).parents[2] / "docs" / "play.md").read_text()
KEY = "AB" * 32
SEAT = (
    'referee = "r@r.test"\nlobby = "island"\n[mail]\naddress = "a@a.test"\nkind = "maildir"\nfolder = "."\n'
)


def examples(language):
    return re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_pages_bot_finishes_a_sandbox_game(tmp_path):
    (tmp_path / "mybot.py").write_text(examples("python")[0] + "print('This is no result.')")
    short = ("-o", "seats=3", "-o", "rounds=1", "-o", "passes=1")
    with started("referee", "sandbox", "--data", tmp_path / "box", "--games=1", "--json", *short) as sandbox:
        [seat] = json.loads(sandbox.stdout.readline())["seats"]
        words = ("play", seat["config"], "--brain", "mybot.py:play", "--json", "--transcripts", "games")
        done = run("seats", *words, cwd=tmp_path)
        assert sandbox.wait(60) == 0
    result = json.loads(done.stdout)
    record = json.loads((tmp_path / result["transcript"]).read_bytes())
    assert result["outcome"] == ("won" if result["seat"] in record["winners"] else "lost")
    assert record["seats"][result["seat"]]["wallet"] == seat["wallet"]
    assert any((m["seat"], m["name"]) == (result["seat"], "VOTE") for m in record["turns"][-1]["moves"])
    assert "bounced" not in done.stderr


def test_the_pages_settings_are_valid():
    [seat] = (tomllib.loads(text) for text in examples("toml") if text.startswith("referee ="))
    assert SeatSettings(**seat).wallet.cap == 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "there is no file"),
        (SEAT, "has no [brain]"),
        (SEAT.replace("lobby", "loby"), "loby"),
        (SEAT + f'[wallet]\nkey_env = "{KEY}"', "wallet.key_env: write the name"),
        (SEAT + f'[wallet]\nkey_file = "0x{KEY}"', "wallet.key_file: write the name"),
        (SEAT + 'dns_file = "no.json"\n[brain]', "no.json"),
        ('name = "A [/NAME]"\n' + SEAT, "square brackets"),
    ],
)
def test_a_mistake_in_the_settings_gets_one_line(tmp_path, text, cause):
    if text:
        (tmp_path / "seat.toml").write_text(text)
    [line] = run("seats", "play", cwd=tmp_path, status=1).stderr.splitlines()
    assert cause in line
    assert KEY not in line
