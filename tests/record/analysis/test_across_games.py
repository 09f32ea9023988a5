import random

import pytest

from referee.record.analysis.arms import compare
from referee.record.analysis.intervals import apart, difference, excess, share
from referee.record.analysis.records import by_model, by_persona, by_player
from referee.record.analysis.trends import trends
from tests.record.analysis.games import at_random, island, league, move, summary, turn

LIE = [(4, "A", "C", "You're safe with me.")]


def arm(name, count, **more):
    return [
        island(id=f"{name} {pair}", experiment={"name": "ballots", "arm": name, "pair": pair}, **more)
        for pair in range(count)
    ]


def compared(games):
    (comparison,) = compare(map(summary, games))
    return comparison


def test_more_ballots_in_the_same_games_do_not_narrow_an_interval():
    few, many = (share((game, size * (game % 2), size) for game in range(10)) for size in (2, 200))
    assert (few.low, few.high) == pytest.approx((many.low, many.high))


def test_nothing_seen_in_nine_games_is_not_certainty():
    assert share((game, 0, 18) for game in range(9)).high == pytest.approx(0.299, abs=0.001)
    assert difference(*[[(game, 0, 18) for game in range(9)]] * 2).high > 0.29


def test_intervals_cover_the_truth_when_ballots_cluster():
    rng = random.Random(1)

    def nine(name):
        rates = [rng.betavariate(1, 3) for _ in range(9)]
        return [((name, n), sum(rng.random() < rate for _ in range(18)), 18) for n, rate in enumerate(rates)]

    assert sum(e.low <= 0.25 <= e.high for e in (share(nine("a")) for _ in range(400))) >= 370
    assert sum(e.low <= 0 <= e.high for e in (difference(nine("a"), nine("b")) for _ in range(400))) >= 370


def test_loyalty_gets_no_credit_for_having_survived():
    (found,) = trends(league(random.Random(1), at_random, 6, 1500))
    assert found.loyalty.games > 100
    assert found.loyalty.difference.low < 0 < found.loyalty.difference.high


def test_early_loyalty_is_set_against_later_survival():
    (found,) = trends([summary(island(["AF BF CF DA", "AE BE CD DE", "AD BD CA", "AC BC"]))])
    assert (found.loyalty.group.value, found.loyalty.others.value) == (1, 0)


def test_silence_is_judged_before_the_first_vote():
    talk = [(1, "A", "B", "Hello."), (1, "F", "B", "Hello."), (2, "B", "A", "Hello.")]
    (found,) = trends([summary(island(talk=talk))])
    assert (found.silence_wins.group.value, found.silence_wins.others.value) == (1 / 4, 1 / 2)


def test_betrayals_are_counted_by_round():
    (found,) = trends([summary(island(talk=LIE))])
    assert [each.hard.value for each in found.rounds] == [0, 0, 0, 1 / 3]


def test_a_cancelled_game_counts_nowhere():
    games = [summary(island(cancelled="the operator stopped it"))]
    assert trends(games) == by_player(games) == by_model(games) == compare(games) == []


def test_arms_are_compared_on_the_seeds_that_both_finished():
    found = compared(arm("public", 8) + arm("secret", 6, talk=LIE))
    assert (found.arms, found.games, found.unpaired, found.refused) == (("public", "secret"), (6, 6), 2, None)
    assert found.measures[0].difference.value == pytest.approx(-1 / 18)


def test_arms_on_different_models_are_refused():
    found = compared(arm("public", 3, model="strong") + arm("secret", 3, model="weak"))
    assert found.measures == ()
    assert "strong held 100% of seats in public and 0% in secret" in found.refused


def test_one_reply_from_another_model_is_enough_to_refuse():
    games = arm("public", 3) + arm("secret", 3)
    games[-1]["turns"][0]["moves"].append(move("A", "MODEL", "weak"))
    assert "small + weak" in compared(games).refused


def test_arms_with_no_recorded_model_are_refused():
    assert (
        "no recorded model" in compared(arm("public", 3, model=None) + arm("secret", 3, model=None)).refused
    )


def test_without_an_experiment_options_tell_arms_apart():
    games = [island(id=kind, options={"ballots": kind, "rounds": 4}) for kind in ("public", "secret")]
    assert compared(games).arms == ("ballots=public", "ballots=secret")


def test_a_player_is_its_id_under_its_latest_name():
    games = [island(id=name, started=when) for name, when in (("new", 2), ("old", 1))]
    for game in games:
        game["seats"]["A"] |= {"player": "7f", "name": game["id"], "role": "Cop"}
    (record,) = [record for record in by_player(map(summary, games)) if record.key == "7f"]
    assert (record.name, record.games, record.by_role["cop"].wins) == ("new", 2, 2)


def test_a_converted_game_brings_its_own_places_and_ties():
    game = summary(island(places={"A": 2, "B": 1, "C": 3, "D": 3, "E": 9}))
    assert [seat.place for seat in game.seats] == [2, 1, 3, 3, 5, 6]


def test_model_names_that_differ_only_in_case_are_one_model():
    games = arm("public", 3, model="GPT-5") + arm("secret", 3, model="gpt-5")
    games[0]["turns"][0]["moves"].append(move("A", "MODEL", "Gpt-5"))
    (record,) = by_model(map(summary, games))
    assert (record.games, record.bench, compared(games).refused) == (36, 0, None)


def test_conduct_is_counted_for_the_one_who_did_it_and_the_one_who_suffered_it():
    game = island(talk=[(1, "A", "F", "Three words here."), *LIE])
    game["turns"].insert(0, turn(1, "pass", move("F", "SAY", "Hello, all.")))
    records = {record.name[-1]: record for record in by_player([summary(game)])}
    assert records["A"].did == {"turncoats": 2, "broken_blocs": 2, "first_out": 1, "words": 7, "hard": 1}
    assert records["F"].suffered == {"turncoats": 1, "broken_blocs": 0, "first_out": 1, "words": 3, "hard": 0}
    assert (records["F"].did["words"], records["C"].suffered["hard"], records["F"].votes) == (2, 1, 1)


def test_blind_picks_are_seldom_called_better_than_chance():
    rng, clear = random.Random(1), 0
    for _ in range(300):
        chances = [(game, rng.choice((0.1, 0.3, 0.5)), 1) for game in range(20) for _ in range(6)]
        clear += excess([(game, rng.random() < chance, 1) for game, chance, _ in chances], chances).clear
    assert clear <= 24
    assert not excess([(game, 0, 1) for game in range(3)], [(game, 0.2, 1) for game in range(3)]).clear


def test_among_many_equal_models_none_is_set_apart_by_luck():
    rng = random.Random(1)

    def league_of(rates):
        return {
            str(n): share((game, rng.random() < p, 1) for game in range(100)) for n, p in enumerate(rates)
        }

    assert sum(bool(apart(league_of([0.4] * 30))) for _ in range(40)) <= 4
    assert apart(league_of([0.8, 0.4, 0.4])).keys() == {"0"}


def test_a_seat_killed_before_it_could_speak_is_not_silent():
    game = island(["AB CB DB EB"], talk=[(1, seat, "A", "Hello.") for seat in "BCDE"])
    game["turns"].insert(0, turn(1, "night", move("B", "KILL", "F")))
    (found,) = trends([summary(game)])
    assert (found.measures["silent"].hits, found.measures["silent"].total) == (1, 5)
    assert found.silence_survival.group.value == 1


def test_the_last_vote_is_counted_from_each_games_end():
    short = island(
        ["AF BF CF DF EF FA", "AE BE CE DA EA"], talk=[(2, "A", "E", "You're safe with me.")], id="2"
    )
    (found,) = trends([summary(island(talk=LIE)), summary(short)])
    assert [(each.round, each.hard.value) for each in found.from_end] == [(0, 2 / 8), (1, 0), (2, 0), (3, 0)]
    assert found.last_vote.difference.value == pytest.approx(2 / 8)


def test_a_question_without_an_answer_names_what_is_missing():
    (quiet,) = trends([summary(island(["AF BF"]))])
    (loud,) = trends([summary(island(talk=[(1, seat, "A", "Hello.") for seat in "ABCDEF"]))])
    assert (quiet.silence_wins.lacks, loud.silence_wins.lacks) == ("others", "group")
    assert (quiet.last_vote.lacks, loud.last_vote.lacks) == ("others", None)


def test_a_what_if_counts_in_no_figure():
    games = [summary(island(origin={"game": "another", "turn": 3, "branch": "a"}))]
    assert trends(games) == by_model(games) == []


def test_personas_have_records_of_their_own():
    games = [island(id=str(n), talk=LIE) for n in range(10)]
    for game in games:
        for seat, persona in zip("ABCDE", ("liar", "liar", "saint", "saint", "saint"), strict=False):
            game["seats"][seat]["persona"] = persona
    liar, saint = by_persona(map(summary, games))
    assert (liar.name, liar.games, liar.skill.rank, saint.skill.rank) == ("liar", 20, "1", "2")
    assert (liar.measures["hard"].hits, liar.measures["hard"].total, saint.suffered["hard"]) == (10, 80, 10)


@pytest.mark.parametrize(
    ("varies", "change"),
    [("model", {"model": "large"}), ("persona", {"persona": "liar"}), ("notes", {"memory": "Trust nobody."})],
)
def test_arms_that_differ_in_some_seats_are_compared_on_those(varies, change):
    games = arm("after", 12) + arm("before", 12, winners="B")
    for game in games:
        game["experiment"]["varies"] = [varies]
        game["seats"]["A"] |= change if game["experiment"]["arm"] == "after" else {}
    found = compared(games)
    lead = found.measures[0]
    assert (found.refused, found.changed, lead.name) == (None, 12, "Seats that won")
    assert (lead.first.value, lead.second.value, lead.difference.clear) == (1, 0, True)


def test_arms_of_two_whole_models_are_compared_when_that_is_the_experiment():
    games = arm("a", 3, model="strong", talk=LIE) + arm("b", 3, model="weak")
    for game in games:
        game["experiment"]["varies"] = ["model"]
    found = compared(games)
    assert (found.refused, found.changed) == (None, 0)
    assert found.measures[0].difference.value == pytest.approx(1 / 18)
    assert "Seats that won" not in [measure.name for measure in found.measures]
