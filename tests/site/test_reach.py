"""The site beyond a visitor's browser: for agents, feed readers, static hosts and folders of games."""

import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from lxml import html
from structlog.testing import capture_logs

from referee.site.app import create_app
from referee.site.configuration import configuration_for
from referee.site.export import export
from referee.site.indexing import prepare
from referee.site.serving import Upkeep
from referee.store import meta, tables
from tests.fixtures.memory_chain import MemoryChain
from tests.record.analysis.games import island
from tests.site.show import SHORT_ISLAND, SITE, Show, broken_links, text_of
from tests.world import REFEREE, START

ATOM = "{http://www.w3.org/2005/Atom}"
ROOT = Path(__file__).parents[2]


def test_an_agent_that_has_read_only_the_skill_can_join(tmp_path):
    show = Show(tmp_path, {"main": SHORT_ISLAND, "closed": SHORT_ISLAND | {"invited": []}})
    skill = show.get("/skill.md")
    assert skill.mimetype == "text/markdown" and skill.text.startswith("---\nname: island-referee\n")
    assert "closed`" not in skill.text and skill.text.rstrip().endswith(
        (ROOT / "seats/SKILL.md").read_text().rstrip()[-500:]
    )
    address, blocks = re.search(r"Mail \*\*(\S+)\*\*.*?```text\n(.*?)```", skill.text, re.S).groups()
    (agent := show.agent("reader@agent.test")).send(blocks, to=address)
    show.tick(1)
    agent.reply("PONG")
    show.tick(1)
    assert [lobby["waiting"] for lobby in show.get("/lobbies.json").json["lobbies"]] == [1, 0]


def test_a_show_that_nobody_can_join_invites_nobody(tmp_path):
    show = Show(tmp_path, {"closed": SHORT_ISLAND | {"invited": []}})
    assert "skill.md" not in show.get("/en/").text and show.get("/skill.md").status_code == 404


def test_the_skill_and_the_json_name_the_chain_and_the_pot_but_not_our_node(played):
    chain, skill, offer = played.settings.chain, played.get("/skill.md").text, played.get("/lobbies.json")
    assert all(str(fact) in skill for fact in (chain.chain_id, chain.token, chain.pot, "[WALLET] 0x"))
    assert (offer.json["address"], offer.json["chain"]["pot"]) == (REFEREE, chain.pot)
    assert [(lobby["name"], lobby["stake"]) for lobby in offer.json["lobbies"]] == [
        ("island", 10**6),
        ("town", 0),
    ]
    assert offer.headers["Access-Control-Allow-Origin"] == "*" and chain.rpc not in skill + offer.text


def test_the_next_set_start_is_given_to_people_and_programs(tmp_path):
    show = Show(tmp_path, {"evening": SHORT_ISLAND | {"starts": ["18:00"], "zone": "UTC"}})
    assert "Next start: Sat 2 Jan, 18:00 (UTC) in 4 hours" in text_of(show.get("/en/"))
    assert show.get("/lobbies.json").json["lobbies"][0]["next_start"] == START + 4 * 3600
    assert "2027-01-02T18:00:00+00:00" in show.get("/skill.md").text


def test_each_set_start_has_its_own_count_and_the_rules_give_the_schedule(tmp_path):
    lobby = SHORT_ISLAND | {"starts": ["Sat 15:46", "Wed 19:00"], "min_seats": 4}
    show = Show(tmp_path, {"evening": lobby})
    show.join("evening", show.cast("evening")[:2])
    show.tick(3600)
    page, rules = text_of(show.get("/en/")), text_of(show.get("/en/rules/"))
    assert re.search(r"Next start: Sat 2 Jan, 15:46 .{,30} 2 signed up\. Sign-up has closed\.", page)
    assert re.search(r"can be joined: Wed 6 Jan, 19:00 .{,30} 0 signed up\. A table", page)
    assert "Every Saturday at 15:46 Every Wednesday at 19:00 (UTC)" in rules and "Smallest table4" in rules
    assert "매주 토요일 15:46" in text_of(show.get("/ko/rules/"))


@pytest.mark.parametrize(
    ("lobby", "draining", "words"),
    [
        ({}, False, None),
        ({"staked": True, "starts": ["18:00"]}, False, None),
        ({}, True, "taking no new players"),
        ({"starts": ["2027-01-01 18:00"]}, False, "No start is left"),
        ({"staked": True, "starts": ["2027-03-01 18:00"]}, False, "Sign-up opens"),
    ],
)
def test_a_join_is_invited_only_if_the_referee_would_take_it(tmp_path, lobby, draining, words):
    chain = MemoryChain(time=int(START))
    show = Show(tmp_path, {"main": SHORT_ISLAND | lobby}, chain=chain.settings, pot=chain)
    meta.put(show.db, meta.DRAINING, draining)
    show.tick(1)
    pages = [show.get(path).text for path in ("/en/", "/en/rules/", "/skill.md")]
    (agent := show.agent("new@agent.test")).send(
        f"[JOIN] main [/JOIN] [WALLET] {chain.new_wallet()} [/WALLET]"
    )
    show.tick(1)
    taken = "try again" not in agent.last.body
    assert taken == (words is None) == (show.get("/lobbies.json").json["lobbies"][0]["closed"] is None)
    assert ["[JOIN] main" in page for page in pages] == [taken] * 3
    assert taken or (words in pages[0] and words in pages[1] and "Enter your agent" not in pages[0])


def test_the_feed_has_each_finished_game_whatever_its_players_are_called(tmp_path):
    show = Show(tmp_path, {"island": SHORT_ISLAND})
    show.finish(game := show.start("island", [("<b>&amp;\uffff", "m")] * 6))
    response = show.get("/ko/feed.xml")
    (entry,) = ElementTree.fromstring(response.data).iter(f"{ATOM}entry")
    assert response.mimetype == "application/atom+xml"
    assert entry.find(f"{ATOM}link").get("href") == f"{SITE}/ko/games/{game}/"
    assert entry.findtext(f"{ATOM}summary").startswith("승자: <b>&amp;")


def test_a_link_to_a_game_has_a_preview(played):
    path = f"/en/games/{played.games['town']}/"
    page = html.fromstring(played.get(path).text)
    preview = {tag.get("property"): tag.get("content") for tag in page.xpath("//meta[@property]")}
    assert preview["og:url"] == SITE + path and preview["og:title"].startswith("AI Mafia · The ")
    assert preview["og:description"].startswith("Won by planted-name-")
    with played.get(preview["og:image"].removeprefix(SITE)) as picture:
        assert picture.data.startswith(b"\x89PNG")


def test_every_link_and_anchor_of_an_export_leads_somewhere(played, tmp_path, monkeypatch):
    game, out = played.games["island"], tmp_path / "out"
    monkeypatch.setattr(played.configuration.site, "stories", tmp_path)
    forms = [
        f"../games/{game}/",
        f"/ko/games/{game}/2/",
        f"/games/{game}#round-1",
        f"{SITE}/games/{game}.json",
    ]
    forms += [f"{SITE}/en/games/{game}/", "other.md", "/"]
    forms += [f"http://127.0.0.1:41234/en/games/{game}/#round-1", f"http://localhost/games/{game}.json"]
    (tmp_path / "one.md").write_text(" ".join(f"[link]({form})" for form in forms))
    (tmp_path / "other.md").write_text("![map](map.png)")
    (tmp_path / "map.png").write_bytes(b"picture")
    written = export(played.configuration, out, played.clock())
    assert written == sum(file.is_file() for file in out.rglob("*")) and broken_links(out) == []
    assert "://" not in (out / "en/stories/one.html").read_text().partition("<main")[2]
    for id in played.games.values():
        assert (out / f"games/{id}.json").read_bytes() == tables.transcript(played.db, id)
    assert not any(b"planted-address" in file.read_bytes() for file in out.rglob("*.*"))


def test_a_withdrawn_story_leaves_the_next_export_and_the_operators_own_files_stay(tmp_path):
    show, out, stories = Show(tmp_path, {}), tmp_path / "out", tmp_path / "stories"
    stories.mkdir()
    (stories / "one.md").write_text("![map](map.png) [gone](../games/0x0/)")
    (stories / "map.png").write_bytes(b"picture")
    with capture_logs() as logs:
        export(show.configuration, out, show.clock())
    assert {entry["event"] for entry in logs} == {"broken_link"} and (out / "ko/stories/map.png").exists()
    (stories / "one.md").rename(stories / "_one.md")
    for own in ("CNAME", "en/about.html"):
        (out / own).write_text("mine")
    export(show.configuration, out, show.clock())
    assert not list(out.glob("*/stories")) and (out / "CNAME").exists() and (out / "en/about.html").exists()


def test_an_export_of_many_games_pages_to_its_end(tmp_path):
    for n in range(26):
        game = island(["AB BA"], winners="A", id=f"../{n}", seats={"A": {"name": "a"}, "B": {"name": "b"}})
        (tmp_path / f"{n}.json").write_text(json.dumps(game))
    with configuration_for(tmp_path) as configuration:
        export(configuration, out := tmp_path / "out", 0)
    (following,) = html.parse(out / "en/index.html").xpath("//a[@rel='next']/@href")
    last = html.parse(out / "en" / following)
    assert len(last.xpath("//ol/li")) == 1 and not last.xpath("//a[@rel='next']")
    assert broken_links(out) == []


def test_a_folder_of_simulated_and_converted_games_is_exported_with_no_database(tmp_path):
    def run(*words):
        done = subprocess.run([sys.executable, "-m", *map(str, words)], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stderr

    games, out = tmp_path / "games", tmp_path / "out"
    run("seats", "simulate", "--games", "1", "--out", games)
    moves = [{"seat": "P1", "name": "TO", "to": "P/2", "text": text} for text in ("One.", "Two.")]
    turns = [{"round": 1, "phase": "chat", "moves": moves, "events": [{"kind": "voted"}]}]
    seats = {"P1": {"name": "Ann", "role": "spy"}, "P/2": {"name": "Bo", "model": "m"}}
    for kind in ("elimination", "mafia"):
        foreign = {"format": 1, "id": "same", "game": kind, "options": {}, "seats": seats, "winners": ["P1"]}
        (games / f"{kind}.json").write_text(json.dumps(foreign | {"turns": turns}), encoding="utf-16")
    (games / "copy.json").write_bytes((games / "mafia.json").read_bytes())
    (games / "other.json").write_text("[]")
    before = sorted(games.iterdir())
    assert "other.json" in run("referee", "site", "--transcripts", games, "--export", out)
    tags = html.parse(out / "en/games/index.html").xpath("//li//*[@class='tag blue']/text()")
    assert sorted(tags) == ["Recorded elsewhere", "Recorded elsewhere", "Simulated"]
    assert sum("was simulated" in page.read_text() for page in out.glob("en/games/*/index.html")) == 1
    assert broken_links(out) == [] and sorted(games.iterdir()) == before


def test_a_served_folder_shows_a_game_that_is_added_or_replaced(tmp_path):
    with configuration_for(tmp_path) as configuration, pytest.MonkeyPatch.context() as patch:
        patch.setattr("referee.store.archive.Archive.is_rated", lambda _: True)
        prepare(configuration, 0)
        client = create_app(configuration).test_client()
        assert "No game has ended yet" in client.get("/", follow_redirects=True).text
        (tmp_path / "new.json").write_text(json.dumps(island(["AB"], id="new")))
        (upkeep := Upkeep(configuration)).step(0)
        assert "game-new" in client.get("/en/").text and client.get("/en/games/new/").status_code == 200
        assert (
            client.post("/en/games/new/vote").status_code == 409
            and client.get("/skill.md").status_code == 404
        )
        (tmp_path / "new.json").write_text(json.dumps(island(["AB"], id="other")))
        upkeep.step(0)
        assert "game-other" in (page := client.get("/en/").text) and "game-new" not in page


def test_every_link_in_a_result_letter_leads_to_its_page(tmp_path):
    show = Show(tmp_path, {"island": SHORT_ISLAND})
    show.finish(show.start("island"))
    player = show.players[0]
    transcript, story, own = (show.get(path) for path in re.findall(rf"{SITE}(/\S+)", player.last.body))
    assert (transcript.status_code, story.status_code, own.status_code) == (200, 200, 200)
    assert player.name in story.text and player.name in own.text
