"""Standings, the pages of players and models, and the collusion watch."""

import json
import re
from urllib.parse import urldefrag, urljoin

import pytest
from lxml import html

from referee.site.app import create_app
from referee.site.configuration import configuration_for
from referee.site.serving import prepare
from referee.store import tables
from tests.record.analysis.games import island
from tests.site.show import SHORT_ISLAND, Show, rows_of, text_of


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """33 games. A and B always vote as one. A changes its model and goes back; "twin" holds two seats."""
    folder = tmp_path_factory.mktemp("league")
    for n in range(33):
        models = ["second" if n == 9 else "first", "Twin", "twin", "third", "third" if n % 2 else None, None]
        seats = {s: {"name": f"player/{s}", "model": m} for s, m in zip("ABCDEF", models, strict=True)}
        votes = ("AF BF CA DB EC FD", "AE BE CA DB EC")
        game = island(votes, winners="ABC" if n % 3 else "BD", id=f"game-{n:02}", seats=seats)
        (folder / f"{n:02}.json").write_text(json.dumps(game))
    with configuration_for(folder) as configuration:
        configuration.site.requests_per_minute = 10**6
        prepare(configuration, 0)
        yield create_app(configuration).test_client()


def links(client, path, xpath):
    found = html.fromstring(client.get(path).text).xpath(xpath)
    return [(link.text_content(), urldefrag(urljoin(path, link.get("href"))).url) for link in found]


def listed(client, path):
    """The rows of a list, through all its pages."""
    rows = html.fromstring(client.get(path).text).xpath("//ol[@class='games']/li")
    return rows + [row for _, more in links(client, path, "//a[@rel='next']") for row in listed(client, more)]


@pytest.mark.parametrize("ranking", ["models", "players"])
def test_every_count_leads_to_a_list_of_that_length(league, ranking):
    table = f"/en/record/{ranking}/"
    counts = links(league, table, "//tbody//a[contains(@href, '#list')]")
    for _, page in links(league, table, "//tbody//th/a"):
        counts += links(league, page, "//dl[@class='figures']//a")
    assert len(counts) > 20
    for count, path in counts:
        rows = listed(league, path)
        seats = [seat for row in rows for seat in row.find_class("held")]
        assert int(count) == len(seats if re.search("/(wins|as)[^/]*/$", path) else rows), path


def test_a_models_games_are_not_its_seats(league):
    rows = {row[1].split()[0].lower(): row[3] for row in rows_of(league.get("/en/record/models/"))}
    assert rows == {"twin": "33 66 seats", "third": "33 49 seats", "first": "32", "second": "1"}


def test_a_player_who_went_back_to_a_model_is_shown_with_it(league):
    (row,) = (row for row in rows_of(league.get("/en/record/players/")) if row[1].startswith("player/A"))
    assert row[1].split()[1] == "first"


def test_a_flagged_pair_leads_to_its_games_and_what_passed_in_each(league):
    assert "player/A + player/B" in text_of(league.get("/en/record/watch/"))
    (games, path), (alike, _) = links(league, "/en/record/watch/", "//dd/a")[:2]
    rows = listed(league, path)
    assert len(rows) == int(games) == 33
    assert sum(int(row.findtext(".//span/b")) for row in rows) == int(alike)
    assert league.get(links(league, path, "//li/p/a")[0][1]).status_code == 200


def test_the_count_of_pairs_tested_leads_to_them_and_each_to_its_games(league):
    [(count, path)] = links(league, "/en/record/watch/", "//p[@class='quiet prose']/a")
    pairs = links(league, path, "//tbody//td/a")
    assert html.fromstring(league.get(path).text).findtext(".//h1") == "15 pairs were tested"
    assert len(set(pairs)) == int(count) == 15
    for games, shared in pairs:
        assert len(listed(league, shared)) == int(games) == 33
    assert "not flagged" not in league.get(pairs[0][1]).text
    assert "not flagged" in league.get(pairs[-1][1]).text
    assert league.get("/en/record/watch/nobody/else/").status_code == 404


def test_the_record_counts_a_win_for_the_whole_team(played):
    record = json.loads(tables.transcript(played.db, played.games["town"]))
    for seat, held in record["seats"].items():
        page = text_of(played.get(f"/en/players/{held['player']}/"))
        assert f"Games1 Wins{int(seat in record['winners'])}" in page and "self-declared" in page


def test_bench_appearances_are_in_the_replay_and_the_record(tmp_path):
    show = Show(tmp_path, {"island": SHORT_ISLAND})
    game = show.start("island")
    show.players[0].edit = lambda text, letter: f"{text}\n[MODEL {letter.key}] stand-in [/MODEL]"
    show.finish(game)
    assert "stand-in self-declared From the bench" in text_of(show.get(f"/en/games/{game}/1/"))
    counts = dict(links(show, "/en/record/models/", "//tbody//a"))
    for words in ("Came off the bench in 1 game", "Relieved in 1 game"):
        assert len(listed(show, counts[words])) == 1
