"""The whole site is crawled in mid-game, for planted secrets and for any change before its time."""

import json
import re

import pytest

from referee.site.export import export
from referee.store import tables
from tests.site.show import DAILY, POLLED, SHORT_ISLAND, Show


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
    export(show.configuration, tmp_path / "out", dawn - 1)
    assert not any(game in str(file) for file in (tmp_path / "out").rglob("*"))

    after = seen_at(show, dawn)
    assert json.loads(after[f"/games/{game}.json"][1])["id"] == game
    assert following in after["/en/"][1] and "planted-notes" in after["/en/notes/"][1]


@pytest.mark.parametrize("shown", [True, False])
def test_an_invited_line_up_is_disclosed_but_tied_to_seats_only_if_the_lobby_says_so(tmp_path, shown):
    show = Show(tmp_path, {"town": POLLED | {"invited": [], "show": True, "show_models": shown}})
    house = [show.agent(f"planted-address-{n}@house.invalid") for n in range(8)]
    for n, seat in enumerate(house):
        seat.name, seat.model = f"Bot {n}", f"m-{n}"
    game = show.join("town", house)
    pages = show.crawl()
    assert "planted-" not in everything(pages)
    assert all(word in pages["/en/rules/"][1] for word in ("Bot 3", "m-3"))
    live = pages[f"/en/games/{game}/"][1]
    seated = [player.model for player in show.table().setup.seats.values()]
    assert "Bot" not in live and re.findall(r">(m-\d)<", live) == (seated if shown else [])
