"""The whole site is crawled in mid-game, for planted secrets and for any change before its time."""

import json
import re

import pytest
from lxml import html

from referee.site.export import Export
from referee.store import tables
from tests.site.show import DAILY, POLLED, SHORT_ISLAND, SHOWN, Show, broken_links


@pytest.fixture(autouse=True)
def never_stopped(monkeypatch):
    """These tests look ahead of the last tick, and a stopped referee's pages say less."""
    monkeypatch.setattr("referee.store.meta.STALE_TICK", 10**9)


def everything(pages):
    return "".join(f"{text}{headers}" for _, text, headers in pages.values())


def secrets_of(show, game):
    table = tables.load(show.db, game)
    players = table.setup.seats.values()
    keys = [key for seat in table.setup.seats if (key := table.key(seat))]
    return [
        "planted-",
        table.setup.seed,
        table.setup.secret,
        *keys,
        *(x for p in players for x in (p.id, p.ref)),
    ]


def seen_at(show, moment):
    """The site as it would be at `moment`, with the database as it is now."""
    now, show.clock.now = show.clock.now, moment
    pages = show.crawl()
    show.clock.now = now
    return pages


def found(pages):
    return {path: page for path, page in pages.items() if page[0] == 200}


@pytest.mark.parametrize("lobby", [SHORT_ISLAND, POLLED], ids=["island", "mafia"])
def test_no_secret_is_on_any_page_until_the_game_ends(tmp_path, lobby):
    show = Show(tmp_path, {"room": lobby})
    game = show.start("room")
    while show.row(game)["ended"] is None:
        show.answer()
        pages = show.crawl()
        assert pages[f"/en/games/{game}/"][0] == pages[f"/ko/games/{game}/"][0] == 200
        assert pages[f"/games/{game}.json"][0] == pages[f"/en/games/{game}/1/"][0] == 404
        site = everything(pages)
        assert [secret for secret in secrets_of(show, game) if secret in site] == []
        table = tables.load(show.db, game)
        announced = {e.facts.get("role") for e in table.play.events if e.kind == "removed"}
        assert set(re.findall(r"role-(\w+)", pages[f"/en/games/{game}/"][1])) == announced - {None}
        show.step(game)
    site = everything(show.crawl())
    assert all(f"planted-{what}" in site for what in ("name", "model", "notes", "thought", "to"))
    assert "planted-address" not in site


def test_answering_changes_no_page_by_day_or_by_night(tmp_path):
    show = Show(tmp_path, {"town": POLLED})
    game, phases = show.start("town"), set()
    while "night" not in phases:
        phases.add(show.table().turn.phase)
        moment, before = show.clock(), show.crawl()
        show.answer()
        assert seen_at(show, moment) == before
        show.step(game)


def test_secret_ballots_stay_secret_while_the_game_is_live(tmp_path):
    show = Show(tmp_path, {"room": {"game": "island", "options": {"passes": 0, "ballots": "secret"}}})
    game = show.start("room")
    show.step(game)
    page = show.get(f"/en/games/{game}/").text
    assert 'class="bars"' in page and "arrow" not in page and "Against" not in page
    show.finish(game)
    assert 'class="arrow' in show.get(f"/en/games/{game}/1/").text


def test_a_daily_game_that_runs_ahead_changes_nothing_before_dawn(tmp_path):
    """Up to its ending, the notes after it, and the line-up sitting down again."""
    show = Show(tmp_path, {"town": DAILY})
    players = show.cast("town")
    game = show.join("town", players)
    dawn = show.table().open_turn.dawn
    before = seen_at(show, dawn - 1)
    assert "The seats are drawn" in before["/en/"][1] and "Day 1" not in before["/en/"][1]
    show.play_to_pause(game)
    assert seen_at(show, dawn - 1) == before
    while show.row(game)["open"]:
        show.wait_for_dawn(game)
        today = show.get("/en/").text
        assert f"Day {show.table().turn.round}" in today and 'class="speech"' in today and "<form" in today
        dawn = show.table().open_turn.next_dawn
        before = seen_at(show, dawn - 1)
        show.play_to_pause(game)
        assert seen_at(show, dawn - 1) == before
    assert show.clock() < dawn and show.db.execute("SELECT count(*) FROM memories").fetchone()[0] == 8

    show.join("town", players[:5])
    assert seen_at(show, dawn - 1) == before
    following = show.join("town", players[5:])
    assert following != game and found(seen_at(show, dawn - 1)) == found(before)

    after = seen_at(show, dawn)
    assert json.loads(after[f"/games/{game}.json"][1])["id"] == game
    assert following in after["/en/"][1] and "planted-notes" in after["/en/notes/"][1]


@pytest.mark.parametrize("shown", [True, False])
def test_an_invited_line_up_is_disclosed_but_tied_to_seats_only_if_the_lobby_says_so(tmp_path, shown):
    show = Show(tmp_path, {"town": POLLED | {"invited": [], "show": True, "show_models": shown}})
    game = show.join("town", show.line_up())
    pages = show.crawl()
    assert "planted-" not in everything(pages)
    assert all(word in pages["/en/rules/"][1] for word in ("Bot 3", "m-3"))
    live = pages[f"/en/games/{game}/"][1]
    seated = [player.model for player in show.table().setup.seats.values()]
    assert "Bot" not in live and re.findall(r">(m-\d)<", live) == (seated if shown else [])


def test_a_live_export_changes_no_byte_and_no_date_while_a_daily_game_runs_ahead(tmp_path):
    show, out = Show(tmp_path, {"town": DAILY | {"options": {"pace": "daily", "days": 2}}}), tmp_path / "out"
    game, export = show.join("town", players := show.cast("town")), Export(show.configuration, out, live=True)

    def files_at(moment):
        export.refresh(moment)
        return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in out.rglob("*.*")}

    show.play_to_pause(game)
    while show.row(game)["open"]:
        show.wait_for_dawn(game)
        secrets, dawn = secrets_of(show, game), show.table().open_turn.next_dawn
        site = b"".join(text for text, _ in files_at(show.clock()).values()).decode(errors="replace")
        assert f"Day {show.table().turn.round}" in site and 'class="speech"' in site and "<form" not in site
        assert [secret for secret in secrets if secret in site] == [] and broken_links(out) == []
        before = files_at(dawn - 1)
        show.play_to_pause(game)
        assert files_at(dawn - 1) == before
    following = show.join("town", players)
    assert files_at(dawn - 1) == before
    after = files_at(dawn)
    assert out / f"games/{game}.json" in after and out / f"en/games/{following}/index.html" in after
    assert b"planted-notes" in after[out / "en/notes/index.html"][0] and broken_links(out) == []


def test_a_stand_in_is_named_for_its_speech_and_never_for_a_move_at_night(tmp_path):
    show = Show(tmp_path, {"town": SHOWN})
    game = show.join("town", show.line_up())

    def bench(text, letter):
        phase = show.table().turn.phase
        by_day = phase == "talk" and letter.seat == "C" and not show.table().play.closed
        model = "planted-by-night" if phase == "night" else "Understudy" if by_day else None
        return f"{text}\n[MODEL {letter.key}] {model} [/MODEL]" if model else text

    for player in show.players:
        player.edit = bench
    show.step(game)
    page, own = html.fromstring(show.get("/en/").text), show.table().setup.seats["C"].model
    for place in (page.get_element_by_id("t1-C-say"), page.find_class("roster")[0][2]):
        assert "Understudy From the bench" in place.text_content() and own not in place.text_content()
    show.play_to_pause(game)
    page = html.fromstring(show.get("/en/").text)
    assert own in page.find_class("candidates")[0][2].text_content()
    show.play_to_pause(game)
    assert "planted-by-night" not in everything(show.crawl())
