"""A finished game's pages: the turning points, the rounds, and the threads of a seat and of a pair."""

import json
import re

import pytest
from lxml import html

from referee.site.app import create_app
from referee.site.indexing import prepare
from referee.site.slugs import anchor
from referee.store import tables
from tests.site.show import betraying, folder_site, text_of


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


def test_promise_thought_and_ballot_stand_side_by_side(betrayed):
    show, game = betrayed
    page = tree(show, f"/en/games/{game}/")
    (point,) = page.find_class("turning")
    assert "A called B safe or an ally, then voted against it." in point.text_content()
    assert [words_in(column) for column in point.xpath("div/div")] == [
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
    prepare(configuration, show.clock())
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


def test_a_turning_point_shows_the_plot_with_a_third_seat_and_claims_no_silence(tmp_path):
    talk = [{"seat": "A", "name": "TO", "to": "C", "text": "Good morning. Let's vote E out."}]
    turns = [
        {"round": 1, "phase": "pass", "moves": talk},
        vote(1, "AE BE CE DA EA"),
        vote(2, "AD BD CD DA"),
    ]
    with folder_site(tmp_path, converted(turns, "ABC")) as site:
        plotted, unexplained = html.fromstring(site.get("/en/games/g/").text).find_class("turning")
    assert "Said to C" in plotted.text_content() and words_in(plotted) == ["Let's vote E out."]
    assert "D out" in unexplained.text_content() and "said" not in unexplained.text_content().lower()


def vote(round, ballots, out=None):
    moves = [{"seat": by, "name": "VOTE", "text": against} for by, against in ballots.split()]
    events = {"events": [{"kind": "removed", "facts": {"seat": out}}]} if out else {}
    return {"round": round, "phase": "vote", "moves": moves} | events


def converted(turns, winners, roles="", **more):
    seats = {seat: {"name": f"name-{seat}"} for seat in "ABCDE"}
    for seat, role in zip(seats.values(), roles.split(), strict=False):
        seat["role"] = role
    game = {"format": 1, "id": "g", "game": "mafia" if roles else "island", "options": {}, "seats": seats}
    return game | {"turns": turns, "winners": list(winners)} | more


def test_a_game_opens_with_who_went_out_and_says_what_its_record_lacks(tmp_path):
    turns = [vote(1, "AE BE CD ED", out="D"), vote(2, "AE BE CE EA", out="E"), vote(3, "AC BC CA", out="C")]
    with folder_site(tmp_path, converted(turns, "A")) as site:
        page, rules = html.fromstring(site.get("/en/games/g/").text), text_of(site.get("/en/rules/"))
    assert page.find(".//h1").text_content() == "Won by name-A"
    assert [
        " ".join(row.text_content().split())
        for row in page.xpath("//main/section[1]/*/li | //*[@class='ending']")
    ] == [
        "D name-D Voted out in round 1 · 2 of 4 votes "
        "The vote was a tie between D E. The record does not say how it was broken.",
        "E name-E Voted out in round 2 · 3 of 4 votes",
        "C name-C Voted out in round 3 · 2 of 3 votes",
        "Still in when the record ends: A B. It does not say how the game was decided.",
    ]
    assert "rules of their own" in rules and "A tie removes nobody" not in rules


@pytest.mark.parametrize(
    ("sides", "verdict", "why"),
    [
        (
            {"don": "mafia", "villager": "town"},
            "The Mafia win",
            "at least as many as the rest: A B against C D",
        ),
        ({}, "Won by name-A, name-B", "It does not say how the game was decided."),
    ],
)
def test_a_side_is_said_to_win_only_if_the_record_gives_sides(tmp_path, sides, verdict, why):
    game = converted([vote(1, "AE BE CE", out="E")], "AB", "don don villager villager villager", sides=sides)
    with folder_site(tmp_path, game) as site:
        page, listed = text_of(site.get("/en/games/g/")), text_of(site.get("/en/games/"))
    assert verdict in page and verdict in listed and why in page and "town wins" not in page + listed


def test_turning_points_are_in_order_and_our_games_endings_are_explained(played):
    for lobby, game in played.games.items():
        page = tree(played, f"/en/games/{game}/")
        rounds = [
            int(label.split()[1])
            for label in page.xpath("//details[contains(@class, 'turning')]/summary/span/text()")
        ]
        assert rounds == sorted(rounds) and rounds
        why = {"island": "came through every vote", "town": "any other side|as many as the rest"}[lobby]
        assert re.search(why, page.find_class("ending")[0].text_content())
