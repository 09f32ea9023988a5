"""A finished game's pages: the turning points, the rounds, and the threads of a seat and of a pair."""

import json
import re

import pytest
from lxml import html

from referee.site.app import create_app
from referee.site.slugs import anchor
from referee.store import tables
from tests.site.show import betraying, text_of


def tree(show, path):
    return html.fromstring(show.get(path).text)


def words_in(element):
    return element.xpath(".//div[@class='words']/text()")


def moves_of(show, game):
    turns = json.loads(tables.transcript(show.db, game))["turns"]
    return {
        anchor(number, move["seat"], move["name"], move["to"]): move
        for number, turn in enumerate(turns, 1)
        for move in turn["moves"]
    }


@pytest.fixture(scope="module")
def betrayed(tmp_path_factory):
    return betraying(tmp_path_factory.mktemp("betrayed"))


@pytest.mark.parametrize("lobby", ["island", "town"])
def test_every_message_and_pick_has_a_link_on_the_games_one_page(played, lobby):
    page = tree(played, f"/en/games/{played.games[lobby]}/")
    moves = {
        a: m
        for a, m in moves_of(played, played.games[lobby]).items()
        if m["name"] not in ("NOTES", "THOUGHT")
    }
    assert {f"#{place}" for place in moves} == set(page.xpath("//a[@class='permalink']/@href"))
    for place, move in moves.items():
        assert move["text"] in page.get_element_by_id(place).text_content()


@pytest.mark.parametrize("lobby", ["island", "town"])
def test_the_turns_hold_every_word_of_the_game(played, lobby):
    game = played.games[lobby]
    turns = tree(played, f"/ko/games/{game}/1/").xpath("//nav[@class='contents']//a")
    shown = [text for n in range(len(turns)) for text in words_in(tree(played, f"/ko/games/{game}/{n + 1}/"))]
    written = [
        m["text"] for m in moves_of(played, game).values() if m["name"] in ("SAY", "TO", "NOTES", "THOUGHT")
    ]
    assert sorted(shown) == sorted(written)


@pytest.mark.parametrize("lobby", ["island", "town"])
def test_a_seats_game_and_a_pairs_exchange_read_in_order(played, lobby):
    game = played.games[lobby]
    moves = moves_of(played, game)

    def shown(path):
        places = [id for id in tree(played, f"/en/games/{game}/seat/{path}/").xpath("//@id") if id in moves]
        turns = [int(place[1:].partition("-")[0]) for place in places]
        assert turns == sorted(turns)
        return set(places)

    assert shown("B") == {a for a, m in moves.items() if "B" in (m["seat"], m["to"], m["text"])}
    between = {a for a, m in moves.items() if m["seat"] in "BC" and m["to"] in (None, "B", "C")}
    assert {a for a in between if moves[a]["name"] not in ("NOTES", "THOUGHT")} <= shown("B/C") <= between
    assert played.get(f"/en/games/{game}/seat/B/Z/").status_code == 404


def test_promise_thought_and_ballot_stand_side_by_side_before_all_else(betrayed):
    show, game = betrayed
    page = tree(show, f"/en/games/{game}/")
    (point,) = page.xpath("//main/section[1]/article")
    assert "A called B safe or an ally, then voted against it." in point.text_content()
    assert [words_in(column) for column in point.xpath("div")] == [
        ["I will never vote for you."],
        ["B goes first."],
        ["As planned."],
    ]
    assert point.xpath(".//a/@href") == ["#t1-A-to-B", "#t2-A-vote", "seat/A/B/#round-1"]
    assert len(page.xpath("//*[@class='arrow decisive broken']")) == 1
    pair = tree(show, f"/en/games/{game}/seat/A/B/")
    assert words_in(pair) == ["B goes first.", "Hello. I will never vote for you.", "Friends?", "As planned."]
    assert pair.xpath("//*[@class='tag broken']/text()") == [
        "A promise that it will break",
        "Breaks its promise",
    ]


def test_the_operator_can_overrule_a_betrayal_in_the_open(betrayed, tmp_path):
    show, game = betrayed
    configuration = show.configuration.model_copy(deep=True)
    configuration.site.corrections = file = tmp_path / "corrections.toml"
    ruling = 'round = 1\nby = "A"\nagainst = "B"\nkind = "none"\nreason = "A jest"'
    file.write_text(f'[[correction]]\ngame = "{game}"\n{ruling}')
    page = text_of(create_app(configuration, show.clock).test_client().get(f"/en/games/{game}/"))
    assert "the operator corrected a finding. A jest" in page and "called B safe or an ally" not in page
    assert "A helped to vote B out." in page


def test_no_page_calls_a_word_false_on_the_rules_reading_alone(played):
    for game in played.games.values():
        assert not re.search("False word|Not how it will vote", played.get(f"/en/games/{game}/").text)


def test_each_night_is_shown_and_a_killing_is_told_from_an_execution(played):
    game = played.games["town"]
    page, turns = tree(played, f"/en/games/{game}/"), json.loads(tables.transcript(played.db, game))["turns"]
    removals = [(t["round"], e["facts"]) for t in turns for e in t["events"] if e["kind"] == "removed"]
    assert {facts["by"] for _, facts in removals} == {"vote", "night"}
    for day, facts in removals:
        fate, news = {
            "vote": (f"Voted out on day {day}", "is voted out"),
            "night": (f"Killed in night {day}", "was killed in the night"),
        }[facts["by"]]
        assert fate in page.get_element_by_id(f"seat-{facts['seat']}").text_content()
        assert f"{facts['seat']} {news}" in page.get_element_by_id(f"round-{day}").text_content()
    for night in (turn for turn in turns if turn["phase"] == "night"):
        assert "Wants to kill" in page.get_element_by_id(f"round-{night['round']}").text_content()
