"""`seats show`, a house with wallets, and a sandbox that only bots play in."""

import json
import re
import socket
import threading
import tomllib
from pathlib import Path
from subprocess import PIPE
from urllib.request import urlopen

import pytest

from referee.errors import UserError
from referee.sandbox.refereeing import run_referee
from referee.sandbox.world import make_lobby, open_world
from referee.settings.files import load_toml
from referee.settings.writing import write_toml
from referee.toml_file import read_toml
from seats.house.roster import Roster
from seats.house.show import lobby_of
from tests.end_to_end.commands import run, started
from tests.operating.desk import until

ROOT = Path(__file__).parents[2]
ROSTERS = ROOT / "seats" / "rosters"


def players(count, **more):
    return {f"Player{n}": {"brain": {"strategy": "loyal", "seed": n}} | more for n in range(count)}


def page(url):
    with urlopen(url, timeout=30) as response:
        return response.read().decode()


def test_a_show_that_is_killed_finishes_its_game_and_keeps_its_archive(tmp_path):
    options = {"days": 1, "turn_seconds": 4, "quiet_seconds": 0, "poll_seconds": 4}
    roster = write_toml(tmp_path / "cast.toml", {"game": "mafia", "options": options, "players": players(7)})
    data = tmp_path / "data"
    words = ("seats", "show", roster, "--data", data, "--port=0")
    with started(*words) as show:
        url = show.stdout.readline().split()[-1]
        until(lambda: "<form" in page(url))  # the visitor vote
        [table] = json.loads(run("referee", "status", "--json", cwd=data).stdout)["tables"]
        show.kill()
    run(*words, "--games=1")
    run("referee", "audit", first := data / "transcripts" / f"{table['id']}.json")
    record = json.loads(first.read_bytes())
    assert all(seat["house"] for seat in record["seats"].values())
    [vote] = [turn for turn in record["turns"] if turn["phase"] == "vote"]
    assert len({move["seat"] for move in vote["moves"]}) == 7

    with started(*words) as show:
        url = show.stdout.readline().split()[-1]
        assert json.loads(page(f"{url}games/{table['id']}.json")) == record
    assert "not a sandbox's" in run("referee", "sandbox", "--data", data, status=1).stderr


def test_a_roster_sets_the_site_of_its_show_which_names_a_failed_brain_and_keeps_an_export(tmp_path):
    cast = players(3) | {"Broken": {"brain": {"kind": "command", "argv": ["false"], "model": "broken-model"}}}
    site = {"title": "Night Court", "url": "https://show.example.org", "port": 0, "export": "public"}
    options = {"rounds": 1, "passes": 1, "turn_seconds": 3, "quiet_seconds": 0}
    roster = {"game": "island", "options": options, "show_models": False, "site": site, "players": cast}
    roster["bench"] = [{"strategy": "loyal"}]
    done = run("seats", "show", write_toml(tmp_path / "cast.toml", roster), "--games=1", cwd=tmp_path)

    assert re.search(r"(?s)broken-model failed a trial turn.*The Island begins", done.stderr)
    settings = read_toml(tmp_path / "cast-show/referee.toml")
    assert not settings["lobbies"]["island"].get("show_models")
    assert "127.0.0.1" in settings["site"]["proxies"]
    [transcript] = (tmp_path / "cast-show/transcripts").iterdir()
    assert (tmp_path / "public/games" / transcript.name).read_bytes() == transcript.read_bytes()
    front = (tmp_path / "public/index.html").read_text()
    assert "Night Court" in front and "https://show.example.org" in front


def test_a_show_whose_port_is_taken_says_so_and_stops(tmp_path):
    roster = write_toml(tmp_path / "cast.toml", {"game": "island", "players": players(3)})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("seats", "show", roster, "--port", taken.getsockname()[1], cwd=tmp_path, status=1)
    assert done.stderr.splitlines()[-1].startswith("seats: the site could not start: cannot listen")


@pytest.mark.parametrize("file", sorted(ROSTERS.glob("*.toml")), ids=lambda file: file.name)
def test_a_shipped_roster_fills_its_table(file):
    roster = load_toml(Roster, file)
    assert lobby_of(roster).table_options.seats == len(roster.players)


def test_the_manuals_rosters_are_valid():
    texts = re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs" / "show.md").read_text())
    rosters = [Roster(**tomllib.loads(text)) for text in texts if "[players." in text]
    assert [len(roster.players) > 0 for roster in rosters] == [True] * 2


@pytest.mark.parametrize(
    ("roster", "cause"),
    [
        ({"game": "mafia", "players": players(3)}, "has 8 seats, and the roster has 3 players"),
        ({"lobby": "practice", "players": players(6)}, "needs `game`"),
        ({"game": "island", "options": {"round": 2}, "players": players(6)}, "round"),
        ({"game": "island", "players": {"Referee": {"brain": {}}}}, 'other than "referee"'),
        ({"game": "island", "players": {"../x": {"brain": {}}}}, "letters and digits"),
        ({"game": "island", "players": {"a": {"brain": {}}, "A": {"brain": {}}}}, "only in capitals"),
        ({"lobby": "a", "players": players(2, key_file="one.key")}, "of its own"),
    ],
)
def test_a_mistake_in_a_roster_is_named(tmp_path, roster, cause):
    with pytest.raises(UserError, match=cause):
        lobby_of(load_toml(Roster, write_toml(tmp_path / "roster.toml", roster)))


def test_a_sandbox_of_bots_serves_its_site_and_stays_up_for_an_audit(tmp_path):
    short = ("-o", "seats=3", "-o", "rounds=1", "-o", "passes=0")
    with started(
        "referee", "sandbox", "--agents=0", "--games=1", "--json", "--data", tmp_path, *short
    ) as box:
        facts = json.loads(box.stdout.readline())
        [transcript] = until(lambda: list(tmp_path.glob("transcripts/*.json")))
        assert "reached the pot" in run("referee", "audit", transcript, "--rpc", facts["rpc"]).stdout
        assert page(f"{facts['site']}/games/{transcript.name}") == transcript.read_text()
        assert (facts["seats"], box.poll()) == ([], None)


def test_the_house_makes_its_wallets_stakes_them_and_stops_at_its_cap(tmp_path):
    lobby = make_lobby(
        "island", True, {"seats": 3, "rounds": 1, "passes": 0, "quiet_seconds": 0}, fill_seconds=1
    )
    with open_world(tmp_path / "box", lobby) as world:
        terms = world.chain.settings.model_dump(include={"chain_id", "token", "token_name", "pot"})
        roster = {"data": "box", "lobby": "island", "wallet": terms | {"cap": 1}}
        config = write_toml(tmp_path / "roster.toml", roster | {"players": players(1, key_file="keys/one")})
        wallet, _ = (listed := run("seats", "host", config, "--wallets").stdout).split()
        assert run("seats", "host", config, "--wallets").stdout == listed
        world.chain.fund(wallet)
        outsiders = [world.player(name, {"strategy": "loyal"}) for name in ("Ann", "Ben")]
        with world.bots(outsiders, games=1) as bots, started("seats", "host", config, stderr=PIPE) as host:
            [file] = run_referee(world, print, threading.Event(), games=1, bots=bots, patience=120)
            assert "cap of $1 is reached" in host.communicate(timeout=60)[1]
    assert [seat["wallet"] for seat in json.loads(file.read_bytes())["seats"].values() if seat["house"]] == [
        wallet
    ]
