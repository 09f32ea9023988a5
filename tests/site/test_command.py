import json
import shutil
import socket
import sqlite3
import subprocess
import sys
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from referee.errors import UserError
from referee.operations.hiding import hide
from referee.site.configuration import configuration_in, load_configuration
from referee.site.export import Export, export
from referee.site.indexing import prepare
from referee.site.serving import Upkeep, served
from referee.site.visit import Visit
from referee.store import database, hidden, tables
from referee.store.archive import open_archive
from tests.operating.desk import until
from tests.site.show import SHORT_ISLAND, Show

SITE = [sys.executable, "-m", "referee", "site"]
fetch = build_opener(ProxyHandler({})).open


@pytest.fixture(scope="module")
def past(tmp_path_factory):
    """A game that ended in 2020, so that it is public by the real clock."""
    show = Show(tmp_path_factory.mktemp("past"), {"island": SHORT_ISLAND}, start=1_600_000_000)
    show.finish(game := show.start("island"))
    return show, game


def test_a_folder_with_only_a_database_is_served_and_no_address_is_logged(past, tmp_path):
    show, game = past
    command = [*SITE, "--data", show.settings.data, "--port", "0", "-v"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            assert game in fetch(Request(url, headers={"X-Forwarded-For": "192.0.2.7"})).read().decode()
            assert fetch(f"{url}games/{game}.json").read() == tables.transcript(show.db, game)
        finally:
            server.terminate()
        logged = server.stderr.read()
    assert server.returncode == 0
    assert [json.loads(line)["event"] for line in logged.splitlines()] == ["proxy_not_configured"]
    assert "192.0.2.7" not in logged and "127.0.0.1" not in logged


def test_mistakes_get_one_line(past, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, words in [
            (["--data", tmp_path], "there is no database"),
            (["--transcripts", tmp_path / "none"], "takes a folder"),
            (["--config", tmp_path / "none.toml"], "there is no configuration"),
            (["--data", past[0].settings.data, "--port", str(taken.getsockname()[1])], "cannot listen"),
        ]:
            done = subprocess.run([*SITE, *arguments], capture_output=True, text=True)
            assert done.returncode == 1 and words in done.stderr and done.stderr.count("\n") == 1
    assert list(tmp_path.iterdir()) == []


def test_an_export_leaves_live_games_out(polling, tmp_path):
    export(polling.configuration, tmp_path / "out", polling.clock())
    assert not any(polling.game in file.read_text("utf-8") for file in (tmp_path / "out").rglob("*.html"))


def test_a_running_site_keeps_its_export_up_to_date_until_it_stops(tmp_path, monkeypatch):
    monkeypatch.setattr("referee.site.serving.EXPORT_SECONDS", 0.05)
    out = tmp_path / "public"
    show = Show(tmp_path, {"island": SHORT_ISLAND}, start=1_600_000_000, site={"export": out, "port": 0})
    game = show.start("island")
    with served(show.configuration):
        until((out / f"ko/games/{game}/index.html").exists)
        assert not (out / f"games/{game}.json").exists()
        show.finish(game)
    assert (out / f"games/{game}.json").read_bytes() == tables.transcript(show.db, game)
    assert "planted-model-0" in (out / "en/record/models/index.html").read_text()


def test_a_kept_export_makes_a_finished_game_again_only_when_something_is_hidden(past, tmp_path, monkeypatch):
    (show, game), made = past, []
    kept = Export(show.configuration, tmp_path, live=True)
    prepare(show.configuration, show.clock())
    files = kept.refresh(show.clock())
    render = Visit.render
    monkeypatch.setattr(Visit, "render", lambda *a, **facts: made.append(a[1]) or render(*a, **facts))
    assert kept.refresh(show.clock() + 5) == files and set(made) == {"now", "rules", "skill.md"}
    number = hide(show.db, "game", game, "spam", show.clock()).number
    kept.refresh(show.clock() + 10)
    hidden.remove(show.db, number)
    assert not any(b"planted-to" in file.read_bytes() for file in tmp_path.rglob("*.*"))


def test_the_site_neither_needs_nor_keeps_a_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("REFEREE_CHAIN__RPC", "https://node.example/planted")
    monkeypatch.setenv("REFEREE_SITE__TITLE", "Nightfall")
    (file := tmp_path / "referee.toml").write_text(
        '[mail]\naddress = "r@x.test"\nsecret_file = "planted"\n[chain]\nkey_file = "planted"\n'
        '[lobbies.island]\ngame = "island"\nstaked = true\n'
    )
    configuration = load_configuration(file)
    assert "planted" not in repr(configuration) and configuration.site.title == "Nightfall"
    assert configuration_in(tmp_path).data == tmp_path / "data"
    (tmp_path / "referee.sqlite").touch()
    assert configuration_in(tmp_path).data == tmp_path and "island" in configuration_in(tmp_path).lobbies
    file.write_text('[site]\nzone = "Seoul"\nprot = 1')
    with pytest.raises(UserError, match=r"site\.zone: 'Seoul' is no time zone.*site\.prot: there is no such"):
        load_configuration(file)


def test_the_sites_door_cannot_write(played):
    with (
        database.reading(played.settings.data) as db,
        pytest.raises(sqlite3.OperationalError, match="readonly"),
    ):
        db.execute("DELETE FROM tables")


def test_upkeep_lists_and_rates_a_game_that_has_just_ended(tmp_path):
    show = Show(tmp_path, {"island": SHORT_ISLAND})
    upkeep = Upkeep(show.configuration)
    show.finish(game := show.start("island"))
    upkeep.step(show.clock())
    assert game in show.client.get("/en/games/").text
    upkeep._rating.join()
    assert "planted-model-0" in show.client.get("/en/record/models/").text


def test_the_index_forgets_games_that_a_restored_database_lacks(past, tmp_path):
    prepare(past[0].configuration, past[0].clock())
    other = Show(tmp_path, {})
    shutil.copy(past[0].settings.data / "site/archive.sqlite", other.settings.data / "site")
    with open_archive(other.settings.data) as archive:
        assert archive.games(0, 9)[1] == 1
        prepare(other.configuration, other.clock())
        assert archive.games(0, 9) == archive.records("players", 0, 9) == ([], 0)


def test_the_index_is_made_again_after_an_upgrade(past, monkeypatch):
    show, game = past
    prepare(show.configuration, show.clock())
    with open_archive(show.settings.data) as archive:
        archive.db.execute("DELETE FROM findings")
        prepare(show.configuration, show.clock())
        assert archive.findings(game) is None
        monkeypatch.setattr("referee.site.indexing.__version__", "next")
        prepare(show.configuration, show.clock())
        assert archive.findings(game) is not None


def test_the_index_follows_a_game_that_a_recovery_ended_anew(tmp_path):
    first, restored = (Show(tmp_path / name, {"island": SHORT_ISLAND}) for name in ("first", "restored"))
    first.finish(game := first.start("island"))
    assert "Cancelled" not in first.get("/en/games/").text
    assert restored.start("island") == game
    tables.request_cancel(restored.db, game, "the referee lost its records")
    restored.tick(1)
    shutil.copy(first.settings.data / "site/archive.sqlite", restored.settings.data / "site")
    assert "Cancelled" in restored.get("/en/games/").text
