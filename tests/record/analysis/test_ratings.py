import random
from dataclasses import replace
from math import exp, log

import pytest

from referee.record.analysis import ratings
from referee.record.analysis.records import by_model, by_player
from tests.record.analysis.games import at_random, island, league, summary


def race(rng, number, strengths, seats=6):
    """Each finishes ahead of another at the odds of their strengths."""
    entrants = rng.sample(sorted(strengths), seats)
    order = sorted(entrants, key=lambda name: rng.expovariate(exp(strengths[name])))
    table = {code: {"name": name, "model": name} for code, name in zip("ABCDEF", order, strict=False)}
    places = {code: place for place, code in enumerate(table, 1)}
    return summary(island([], id=str(number), seats=table, places=places, winners="A"))


def mafia(number, players, town_wins):
    roles = ["mafia"] * 2 + ["citizen"] * 5
    seats = {
        code: {"name": name, "role": role} for code, name, role in zip("ABCDEFG", players, roles, strict=True)
    }
    return summary(
        island([], id=str(number), game="mafia", seats=seats, winners="CDEFG" if town_wins else "AB")
    )


def test_the_order_of_games_changes_nothing():
    rng = random.Random(1)
    games = [race(rng, n, {f"p{k}": k / 10 for k in range(20)}) for n in range(60)]
    first = [(record.name, record.skill) for record in by_model(games)]
    for _ in range(3):
        rng.shuffle(games)
        dated = [replace(game, started=time) for time, game in enumerate(games)]
        assert [(record.name, record.skill) for record in by_model(dated)] == first


def test_four_points_double_the_odds():
    seats = {"A": {"name": "strong"}, "B": {"name": "weak"}}
    games = [summary(island([], id=str(n), seats=seats, winners="A" if n % 3 else "B")) for n in range(900)]
    strong, weak = (record.skill for record in by_player(games))
    assert (strong.value, weak.value) == pytest.approx((27, 23), abs=0.02)
    assert (strong.rank, weak.rank) == ("1", "2")


def test_intervals_hold_the_true_skill_and_rank():
    rng, held, ranked = random.Random(1), [], []
    for _ in range(25):
        strengths = {f"p{k}": rng.gauss(0, 0.5) for k in range(10)}
        average, order = sum(strengths.values()) / 10, sorted(strengths, key=strengths.get, reverse=True)
        for record in by_player(race(rng, n, strengths) for n in range(40)):
            true, skill = 25 + (strengths[record.name] - average) * 4 / log(2), record.skill
            held.append(skill.low < true < skill.high)
            ranked.append(skill.best <= order.index(record.name) + 1 <= skill.worst)
    assert 0.9 < sum(held) / 250 < 0.99
    assert sum(ranked) / 250 > 0.95


def test_equal_players_are_seldom_ranked():
    rng = random.Random(2)
    skills = [record.skill for _ in range(10) for record in by_player(league(rng, at_random, 8, 60))]
    assert sum(skill.rank == "" for skill in skills) >= 72
    assert sum(skill.low < 25 < skill.high for skill in skills) >= 72


def test_ratings_follow_places_and_tied_winners_lead():
    once, often = (by_player(summary(island(id=str(n))) for n in range(games)) for games in (1, 40))
    assert [(r.name[-1], r.mean_place) for r in often] == list(zip("ABCDEF", (1, 1, 3, 4, 5, 6), strict=True))
    assert often[0].skill == often[1].skill and often[0].skill.rank == "1–2"
    assert often[0].skill.value > once[0].skill.value > 25 > often[-1].skill.value
    assert once[0].skill.rank == ""


def test_a_model_that_met_only_itself_and_a_draw_have_no_rating():
    assert by_model([summary(island())])[0].skill is None
    assert {record.skill for record in by_player([summary(island(winners=""))])} == {None}


def test_being_dealt_the_stronger_side_earns_no_rating():
    """The town wins four games of five, whoever plays. One player is always town, and one always Mafia."""
    rng, others = random.Random(1), [f"p{n}" for n in range(10)]
    games = [mafia(n, ["unlucky", *rng.sample(others, 5), "lucky"], n % 5) for n in range(400)]
    records = {record.name: record for record in by_player(games)}
    assert (records["lucky"].wins, records["unlucky"].wins) == (320, 80)
    assert [records[name].skill.rank for name in ("lucky", "unlucky")] == ["", ""]


def test_each_side_is_rated_apart():
    """One player is a fine Mafia, and an ordinary member of the town."""
    rng, games = random.Random(1), []
    for number in range(400):
        players = rng.sample(["liar", *(f"p{n}" for n in range(8))], 7)
        games.append(mafia(number, players, rng.random() < (0.2 if "liar" in players[:2] else 0.7)))
    sides = next(record for record in by_player(games) if record.name == "liar").sides
    assert (sides["mafia"].skill.rank, sides["town"].skill.rank) == ("1", "")
    assert sides["mafia"].wins.share.low < 0.8 < sides["mafia"].wins.share.high


def test_past_the_limit_those_with_most_games_are_rated(monkeypatch):
    monkeypatch.setattr(ratings, "MOST_RATED", 6)
    guest = island(id="guest")
    guest["seats"]["F"]["name"] = "guest"
    records = by_player(map(summary, [island(id="1"), island(id="2"), guest]))
    assert [(record.name, record.games) for record in records if not record.skill] == [("guest", 1)]
