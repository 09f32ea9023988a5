"""What the front page and a live game's page tell a visitor, with no script."""

import sqlite3
from contextlib import closing

from lxml import html
from structlog.testing import capture_logs

from referee.store import votes
from tests.site.show import DAILY, POLLED, SHORT_ISLAND, Show, text_of


def test_the_board_says_how_long_the_game_is_and_how_it_is_won(tmp_path):
    show = Show(tmp_path, {"island": {"game": "island"}})
    show.start("island")
    page = text_of(show.get("/en/"))
    assert "Round 1 of 4, Pass 1" in page and "Those still in after round 4 win." in page


def test_whoever_speaks_in_turn_is_shown(tmp_path):
    show = Show(tmp_path, {"town": POLLED})
    game = show.start("town")
    assert "Two of the 8 seats are Mafia." in (page := text_of(show.get("/en/"))) and "speaking" not in page
    for later in range(7, -1, -1):
        show.step(game)
        (speaker,) = show.table().turn.asks
        floor = html.fromstring((page := show.get("/en/")).text).get_element_by_id("floor")
        assert f"{speaker} is speaking." in text_of(page) and len(floor.findall(".//b")) == 1 + later
    show.step(game)
    assert "peaking" not in show.get("/en/").text


def test_a_game_that_the_referee_has_left_is_not_called_live(tmp_path):
    show = Show(tmp_path, {"island": SHORT_ISLAND})
    game = show.start("island")
    show.tick(899)
    assert "Live Table" in text_of(show.get("/en/"))
    show.clock.now += 10
    for path in ("/en/", f"/en/games/{game}/"):
        page = text_of(show.get(path))
        assert "Live" not in page and "Waiting Table" in page and "was due at Sat 2 Jan, 14:15" in page


def test_after_the_last_dawn_the_result_and_the_last_shares_come_before_the_new_game(tmp_path):
    show = Show(tmp_path, {"town": DAILY | {"options": {"pace": "daily", "days": 1}}, "island": SHORT_ISLAND})
    game = show.join("town", players := show.cast("town"))
    show.play_to_pause(game)
    show.wait_for_dawn(game)
    show.vote(game, "C")
    show.finish(game)
    show.play_to_pause(following := show.join("town", players))
    show.wait_for_dawn(following)
    show.finish(show.start("island"))
    page = html.fromstring(show.get("/en/").text)
    result, board = page.xpath("//main/*[@id]")[1:3]
    assert game in result.find(".//a").get("href") and "100%" in result.text_content()
    assert "The Mafia go for" not in result.text_content()
    assert "A new game: the letters have been dealt anew." in board.text_content()


def test_a_closed_vote_says_so_and_a_late_one_leads_back_to_the_game(polling):
    game = polling.game
    polling.clock.now += 600
    page = text_of(polling.get("/en/"))
    assert "The visitor vote has closed" in page and "players have" not in page
    polling.step(game)
    assert "The visitor vote has closed" in polling.get("/en/").text
    polling.finish(game)
    late = polling.vote(game, "A", turn="10")
    assert late.status_code == 409 and '<a class="button" href="./">Back to the game' in late.text
    assert "If you voted earlier, that vote stands." in late.text and "not counted" not in late.text


def test_only_a_lobby_with_a_visitor_vote_says_that_nobody_voted(played, tmp_path):
    assert "No visitor voted." in played.get(f"/en/games/{played.games['town']}/").text
    show = Show(tmp_path, {"town": {"game": "mafia", "options": {"days": 1}}})
    game = show.start("town")
    for _ in range(10):
        show.step(game)
    live = show.get("/en/").text
    show.finish(game)
    assert "isitor" not in live + show.get(f"/en/games/{game}/").text


def test_one_table_is_shown_in_full_and_the_rest_by_name(tmp_path):
    show = Show(tmp_path, {"small": {"game": "island", "options": {"seats": 3}}, "town": POLLED})
    games = [show.join("small", show.cast("small", at=f"table{n}-")) for n in range(12)]
    town, last = show.start("town"), show.join("small", show.cast("small"))
    first, second = (html.fromstring(show.get(path).text) for path in ("/en/", "/en/page/2/"))
    assert first.xpath("//*[@class='board']/@id") == [f"table-{town[2:10]}"]
    for card, game in zip(first.xpath("//*[@id='tables']//article"), games, strict=True):
        assert f"Table {game[2:8]}" in card.text_content()
    assert second.xpath("//*[@class='board']/@id") == [f"table-{last[2:10]}"]
    assert "Read https://games.example/skill.md and play." in first.get_element_by_id("intro").text_content()
    assert show.get("/en/page/3/").status_code == 404


def test_a_locked_votes_file_costs_only_the_vote(polling, monkeypatch):
    monkeypatch.setattr(votes, "LOCK_WAIT", 0)
    with capture_logs(), closing(sqlite3.connect(votes.votes_file(polling.settings.data))) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "Cast my vote" in polling.client.get("/en/").text
        refused = polling.vote(polling.game, "A")
    assert refused.status_code == 503 and "This changed nothing." in refused.text


def test_an_update_is_the_same_for_all_and_is_sent_only_when_it_has_changed(polling):
    def update(tag=""):
        peer = {"REMOTE_ADDR": "192.0.2.1"}
        return polling.client.get("/en/?update", headers={"If-None-Match": tag}, environ_base=peer)

    polling.vote(polling.game, "C")
    first = update()
    assert (
        "checked" not in first.text
        and "C" not in html.fromstring(first.text).find_class("chosen")[0].text_content()
    )
    polling.clock.now += 300
    assert (again := update(f"W/{first.headers['ETag']}")).status_code == 304 and again.data == b""
    polling.step(polling.game)
    assert "100%" in update(first.headers["ETag"]).text


def test_pages_left_open_do_not_use_up_an_addresss_requests(tmp_path):
    client = Show(tmp_path, {}, site={"requests_per_minute": 2}).client
    assert {client.get("/en/?update").status_code for _ in range(20)} == {200}
    assert [client.get(path).status_code for path in ("/en/", "/ko/?update")] == [200, 429]


def test_with_the_referee_stopped_nobody_speaks_and_nobody_is_invited(tmp_path):
    show = Show(tmp_path, {"town": POLLED})
    show.step(show.start("town"))
    claims = ("peaking", "Live", "[JOIN] town", "Enter your agent", "visitor vote follows")
    assert all(claim in show.get("/en/").text for claim in claims)
    show.clock.now += 301
    for path in ("/en/", "/en/rules/", "/skill.md"):
        page = show.get(path).text
        assert "is not running" in page and [claim for claim in claims if claim in page] == []
    show.tick(1)
    assert all(claim in show.get("/en/").text for claim in claims)


def test_the_last_games_result_goes_below_a_game_that_is_under_way(tmp_path):
    def order():
        page = html.fromstring(show.get("/en/").text)
        assert not page.find_class("winners")[0].find_class("seat")
        return [id[:5] for id in page.xpath("//main/*/@id") if id.startswith(("result", "table"))]

    show = Show(tmp_path, {"town": POLLED})
    show.finish(show.start("town"))
    show.play_to_pause(game := show.join("town", show.players))
    assert order() == ["resul", "table"]
    show.play_to_pause(game)
    assert order() == ["table", "resul"]
