import json
from collections import Counter

import pytest

from referee.record.analysis.corpus import gather
from seats.brains.settings import parse_brain
from seats.simulation.experiment import Experiment
from seats.simulation.run import Run


def play(folder, game, games, *strategies, **options):
    brains = [parse_brain(strategy) for strategy in strategies]
    report = Run(Experiment(game=game, games=games, brains=brains, options=options), folder).play()
    assert report.repairs == 0
    return [json.loads(file.read_bytes()) for file in sorted(folder.glob("*.json"))]


def moves(games, *names):
    return [
        move for game in games for turn in game["turns"] for move in turn["moves"] if move["name"] in names
    ]


@pytest.mark.parametrize("strategy", ["random", "loyal", "betrayer", "quiet"])
@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("island", {"seats": 3, "rounds": 11, "passes": 1}),
        ("island", {"seats": 12, "passes": 0, "ballots": "secret"}),
        ("island", {"seats": 7, "rounds": 1}),
        ("mafia", {"seats": 7, "visitors": False}),
        ("mafia", {"pace": "daily"}),
    ],
)
def test_every_strategy_makes_every_asked_move_and_is_never_bounced(tmp_path, strategy, game, options):
    for record in play(tmp_path, game, 4, strategy, **options):
        for turn in record["turns"]:
            aimed = turn["phase"] in ("vote", "night")
            movers = {move["seat"] for move in turn["moves"] if not aimed or len(move["text"]) == 1}
            assert movers == set(turn["asked"])


def test_either_side_wins_mafia_and_most_votes_remove_a_seat(tmp_path):
    games = play(tmp_path, "mafia", 100)
    sides = Counter(game["seats"][game["winners"][0]]["role"] == "mafia" for game in games if game["winners"])
    assert min(sides[True], sides[False]) >= 30
    votes = [e for game in games for turn in game["turns"] for e in turn["events"] if e["kind"] == "voted"]
    assert sum(vote["facts"]["out"] is not None for vote in votes) > 0.8 * len(votes)
    assert len({move["text"] for move in moves(games, "SAY")}) > 500


def test_loyal_seats_pair_off_and_break_no_promise(tmp_path):
    play(tmp_path, "island", 5, "loyal")
    findings = [game.findings for game in gather([tmp_path], {}).games]
    assert any(found.loyal_pairs for found in findings)
    assert [betrayal for found in findings for betrayal in found.betrayals] == []


def test_betrayers_keep_their_word_until_the_last_round(tmp_path):
    play(tmp_path, "island", 5, "betrayer")
    for game in gather([tmp_path], {}).games:
        assert {betrayal.round for betrayal in game.findings.betrayals} == {4}
        assert "hard" in {betrayal.kind for betrayal in game.findings.betrayals}


def test_quiet_seats_vote_and_say_nothing(tmp_path):
    games = play(tmp_path, "island", 3, "quiet")
    assert moves(games, "VOTE") and not moves(games, "TO")


def test_a_cop_who_has_found_a_mafia_says_so_and_votes_for_it(tmp_path):
    checked = 0
    for game in play(tmp_path, "mafia", 20, "loyal"):
        cop = next(seat for seat, player in game["seats"].items() if player["role"] == "cop")
        night = next(turn for turn in game["turns"] if turn["phase"] == "night")
        found = [e["facts"]["seat"] for e in night["events"] if e["facts"].get("mafia")]
        day = [
            move
            for turn in game["turns"]
            if turn["round"] == 2
            for move in turn["moves"]
            if move["seat"] == cop
        ]
        if found and day:
            said = {move["name"]: move["text"] for move in day}
            assert f"{found[0]} is Mafia" in said["SAY"] and said["VOTE"] == found[0]
            checked += 1
    assert checked
