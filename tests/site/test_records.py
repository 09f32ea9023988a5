"""Standings, the pages of players and models, and the collusion watch."""

import json
import re
from urllib.parse import urldefrag, urljoin

import pytest
from lxml import html

from referee.store import tables
from tests.record.analysis.games import island
from tests.site.show import SHORT_ISLAND, Show, folder_site, rows_of, text_of


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """33 games. A and B always vote as one. A changes its model and goes back; "twin" holds two seats."""
    folder = tmp_path_factory.mktemp("league")
    games = []
    for n in range(33):
        models = ["second" if n == 9 else "first", "Twin", "twin", "third", "third" if n % 2 else None, None]
        seats = {s: {"name": f"player/{s}", "model": m} for s, m in zip("ABCDEF", models, strict=True)}
        votes = ("AF BF CA DB EC FD", "AE BE CA DB EC")
        games.append(island(votes, winners="ABC" if n % 3 else "BD", id=f"game-{n:02}", seats=seats))
    with folder_site(folder, *games) as client:
        yield client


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
    rows = {row[0].split()[0].lower(): row[2] for row in rows_of(league.get("/en/record/models/"))}
    assert rows == {"twin": "33 66 seats", "third": "33 49 seats", "first": "32", "second": "1"}


def test_a_player_who_went_back_to_a_model_is_shown_with_it(league):
    (row,) = (row for row in rows_of(league.get("/en/record/players/")) if row[0].startswith("player/A"))
    assert "first" in row[0].split()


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


def test_a_rating_comes_with_its_interval_and_one_game_ranks_nobody(league, played):
    rows = rows_of(league.get("/en/record/players/"))
    assert rows[0][0].startswith("player/B Rank 1")
    for row in rows:
        value, low, high = map(float, re.split("[ –]", row[1]))
        assert low < value < high
    page = played.get("/en/record/players/")
    assert "they are not ranked" in page.text and "Rank" not in page.text


def test_betrayals_are_counted_by_model_and_each_count_leads_to_its_examples(tmp_path):
    def game(n):
        seats = {
            seat: {"name": seat, "model": model}
            for seat, model in zip("ABC", ("sly", "meek", "fair"), strict=True)
        }
        promise = {"seat": "A", "name": "TO", "to": "B", "text": "I will never vote for you."}
        ballots = [{"seat": by, "name": "VOTE", "text": against} for by, against in ("AB", "BC", "CB")]
        turns = [{"round": 1, "phase": "pass", "moves": [promise] * (n < 4)}]
        turns += [{"round": 1, "phase": "vote", "moves": ballots}]
        return {"format": 1, "id": f"g{n}", "game": "island", "options": {}} | {
            "seats": seats, "turns": turns, "winners": ["A", "C"]
        }  # fmt: skip

    with folder_site(tmp_path, *map(game, range(5))) as site:
        rows = rows_of(site.get("/en/record/betrayals/"))
        assert (rows[0][0], rows[0][1][:3], rows[0][2:]) == ("sly 5 ballots", "80%", ["4", "0"])
        assert {row[0].split()[0]: row[3] for row in rows} == {"sly": "0", "meek": "4", "fair": "0"}
        assert text_of(site.get("/en/games/")).count("1 betrayal") == 4
        for count, path in links(site, "/en/record/betrayals/", "//tbody//td/a"):
            examples = html.fromstring(site.get(path).text).xpath("//a[@class='example']/@href")
            assert len(examples) == int(count) == 4
            page, card = urldefrag(urljoin(path, examples[0]))
            assert "never vote" in html.fromstring(site.get(page).text).get_element_by_id(card).text_content()


def test_the_measures_of_mafia_are_shown_for_all_seats_and_for_each_model(played):
    record = json.loads(tables.transcript(played.db, played.games["town"]))
    mafia = {code for code, seat in record["seats"].items() if seat["role"] == "mafia"}
    ballots = [
        m for t in record["turns"] for m in t["moves"] if m["name"] == "VOTE" and m["seat"] not in mafia
    ]
    hits = sum(ballot["text"] in mafia for ballot in ballots)
    page = text_of(played.get("/en/record/sides/"))
    assert f"Town ballots that hit the Mafia {hits} of {len(ballots)} By chance" in page
    model = links(played, "/en/record/sides/", "//*[@id='town_hits']//a")[0][1]
    assert all(words in text_of(played.get(model)) for words in ("Wins as Town", "hit the Mafia"))


def test_a_seats_result_is_listed_for_the_stand_in_that_played_it(tmp_path):
    show = Show(tmp_path, {"island": SHORT_ISLAND})
    game = show.start("island")
    show.players[0].edit = lambda text, letter: f"{text}\n[MODEL {letter.key}] stand-in [/MODEL]"
    show.finish(game)
    games = {row[0].split()[0]: row[-2] for row in rows_of(show.get("/en/record/models/"))}
    assert (games["stand-in"], games["planted-model-0"]) == ("1", "0")


def test_a_models_page_leads_to_its_notes(played):
    model = links(played, "/en/record/sides/", "//*[@id='town_hits']//a")[0][1]
    assert (
        "planted-notes" in html.fromstring(played.get(model).text).get_element_by_id("notes").text_content()
    )


def test_in_a_season_a_models_page_has_the_notes_that_it_brought(tmp_path):
    games = [
        island(
            ["AB"], id=f"g{n}", started=n, seats={"A": {"model": "m", "memory": notes}, "B": {"name": "b"}}
        )
        for n, notes in enumerate(["", "Trust B.", "Never trust B."])
    ]
    with folder_site(tmp_path, *games) as site:
        ((_, model),) = links(site, "/en/record/models/", "//tbody//th/a")
        page = html.fromstring(site.get(model).text)
    assert page.xpath("//*[@id='notes']//*[@class='words']/text()") == ["Never trust B.", "Trust B."]
