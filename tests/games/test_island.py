import pytest

from referee.table.play import payouts
from tests.table.bench import POT, Bench


def test_a_game_is_four_rounds_of_three_passes_and_a_vote():
    turns = Bench().finish()["turns"]
    assert [(t["round"], t["phase"]) for t in turns] == [
        (round, phase) for round in (1, 2, 3, 4) for phase in ("pass", "pass", "pass", "vote")
    ]


def test_those_left_after_the_last_round_split_the_pot():
    bench = Bench(pot=POT)
    for seat in "BDEF":
        bench.vote_out(seat)
    assert list(bench.table.record.winners) == ["A", "C"]
    assert bench.table.record.payouts == {"A": 3_000_000, "C": 3_000_000}


def test_odd_units_go_to_the_first_code_names():
    assert payouts("ABCDEFG", ["G", "B", "D"], 1_000_000) == {"B": 2_333_334, "D": 2_333_333, "G": 2_333_333}


@pytest.mark.parametrize(
    ("votes", "left"), [({}, "ABCDEF"), ({"A": "B", "B": "A"}, "ABCDEF"), ({"A": "B"}, "ACDEF")]
)
def test_most_votes_is_out_and_a_tie_or_no_votes_removes_nobody(votes, left):
    bench = Bench(passes=0)
    bench.move("VOTE", **votes)
    bench.close()
    assert bench.table.turn.living == tuple(left)


def test_a_vote_names_another_living_seat():
    bench = Bench(passes=0)
    bench.vote_out("F")
    for target in "AFZ":
        assert "one of these seats: B, C, D, E" in bench.send("A", f"[VOTE KEY] {target} [/VOTE]").body
    assert bench.standing == []


def test_a_message_is_shown_once_and_notes_until_they_are_replaced():
    bench = Bench()
    bench.send("A", "[TO B KEY] psst [/TO] [NOTES KEY] first [/NOTES] [THOUGHT KEY] hmm [/THOUGHT]")
    bench.close()
    assert [seat for seat, letter in bench.letters.items() if "psst" in letter.body] == ["B"]
    bench.close()
    assert "psst" not in bench.letters["B"].body
    assert "| first" in bench.letters["A"].body
    bench.move("NOTES", A="second")
    bench.close()
    assert "| second" in bench.letters["A"].body
    assert "| first" not in bench.letters["A"].body
    assert not any("hmm" in letter.body for letter in bench.post)


def test_secret_ballots_are_announced_as_counts_and_recorded_in_full():
    bench = Bench(ballots="secret", passes=0)
    bench.vote_out("F")
    assert "5 against F" in bench.letters["A"].body
    assert "B voted" not in bench.letters["A"].body
    assert len(bench.finish()["turns"][0]["moves"]) == 5


def test_an_ejected_seat_is_told_and_then_hears_only_the_result():
    bench = Bench()
    bench.vote_out("F")
    bench.finish()
    assert [letter.kind for letter in bench.post if letter.to[0] == "f"] == ["turn"] * 4 + ["out", "result"]


def test_the_game_ends_when_one_seat_is_left():
    bench = Bench(seats=3, passes=0)
    bench.vote_out("A"), bench.vote_out("B")
    assert list(bench.table.record.winners) == ["C"]
