from collections import Counter
from itertools import combinations

import pytest

from tests.table.bench import POT, Bench


@pytest.fixture
def bench():
    return Bench("mafia", pot=POT, visitors=True)


def night(bench, **moves):
    bench.skip_to("night")
    for name, choices in moves.items():
        bench.move(name, **choices)
    bench.close()


@pytest.mark.parametrize("seats", [7, 8])
def test_roles_are_dealt_by_the_seed(seats):
    deals = [Bench("mafia", seed, seats=seats).finish()["seats"] for seed in range(10)]
    for deal in deals:
        roles = Counter(seat["role"] for seat in deal.values())
        assert roles == {"mafia": 2, "cop": 1, "doctor": 1, "citizen": seats - 4}
    assert len({tuple(seat["role"] for seat in deal.values()) for deal in deals}) > 5


def test_all_talk_at_once_and_then_each_in_turn_having_heard_the_last(bench):
    assert len(bench.table.turn.asks) == 8
    (letter,), spoken = bench.close(), []
    while bench.table.turn.phase == "talk":
        (seat,) = bench.table.turn.asks
        assert all(f"| word of {earlier}" in letter.body for earlier in spoken)
        bench.move("SAY", **{seat: f"word of {seat}"})
        spoken.append(seat)
        letter = next(iter(bench.close()), None)
    assert sorted(spoken) == list("ABCDEFGH") != spoken


def test_the_visitors_tally_is_frozen_and_handed_over_with_its_warning(bench):
    bench.skip_to("poll")
    bench.close({"A": 1, "C": 3, "Z": 9})
    assert "Visitors suspect: C 75%, A 25% (4 votes in all)." in bench.letters["B"].body
    assert "a hint at most, and the Mafia can use it too" in bench.letters["B"].body
    assert next(t["tally"] for t in bench.finish()["turns"] if t["phase"] == "poll") == {"A": 1, "C": 3}


def test_without_a_visitor_vote_a_tally_counts_for_nothing():
    bench = Bench("mafia", visitors=False)
    bench.skip_to("poll")
    bench.close({"A": 5})
    assert "isitor" not in bench.letters["B"].body


def test_a_protected_seat_does_not_die(bench):
    (doctor,), mafia = bench.cast("doctor"), bench.cast("mafia")
    night(bench, KILL={mafia[0]: doctor}, PROTECT={doctor: doctor})
    assert len(bench.table.turn.living) == 8
    assert "Nobody died" in bench.letters["A"].body


def test_when_the_mafia_differ_the_seed_picks_one():
    picks = set()
    for seed in range(12):
        bench = Bench("mafia", seed)
        targets = bench.cast("citizen")[:2]
        night(bench, KILL=dict(zip(bench.cast("mafia"), targets, strict=True)))
        (dead,) = set("ABCDEFGH") - set(bench.table.turn.living)
        picks.add(targets.index(dead))
    assert picks == {0, 1}


@pytest.mark.parametrize(
    "gone", [pair for size in (0, 1, 2) for pair in combinations(("cop", "doctor", "mafia", "citizen"), size)]
)
def test_every_night_move_works_whoever_else_is_dead(bench, gone):
    for role in gone:
        bench.vote_out(bench.cast(role)[0])
    bench.skip_to("night")
    mafia, (cop,), (doctor,) = bench.cast("mafia")[-1], bench.cast("cop"), bench.cast("doctor")
    victim = bench.cast("citizen")[-1]
    if "doctor" not in gone:
        night(bench, KILL={mafia: victim}, PROTECT={doctor: victim})
        assert victim in bench.table.turn.living
    night(bench, KILL={mafia: victim}, INVESTIGATE={} if "cop" in gone else {cop: mafia})
    assert victim not in bench.table.play.state.living
    assert f"{victim} was killed in the night. Its role was citizen." in bench.letters[mafia].body
    assert (f"the Cop found that {mafia} is Mafia" in bench.letters[cop].body) == ("cop" not in gone)


def test_a_night_never_closes_early(bench):
    bench.skip_to("night")
    for seat, forms in bench.table.turn.asks.items():
        bench.move(forms[0].name, **{seat: forms[0].targets[0]})
    assert bench.table.closing_time() >= bench.now + 900


def test_the_town_wins_with_its_dead(bench):
    for seat in [bench.cast("cop")[0], *bench.cast("mafia")]:
        bench.vote_out(seat)
    town = sorted(set("ABCDEFGH") - set(bench.cast("mafia")))
    assert list(bench.table.record.winners) == town
    assert list(bench.table.record.payouts.values()) == [1_333_334] * 2 + [1_333_333] * 4


def test_the_mafia_win_as_soon_as_they_are_as_many_as_the_rest(bench):
    for seat in bench.cast("citizen"):
        assert not bench.table.over
        bench.vote_out(seat)
    assert bench.table.record.payouts == dict.fromkeys(bench.cast("mafia"), 4_000_000)
    assert bench.table.record.turns[-1].phase == "vote"


def test_after_ten_days_it_is_a_draw_and_every_stake_goes_back(bench):
    record = bench.finish()
    assert (record["winners"], record["turns"][-1]["round"]) == ([], 10)
    assert record["payouts"] == dict.fromkeys("ABCDEFGH", 1_000_000)
    bounds = bench.table.play.game.bounds(bench.table.play.options)
    assert len(record["turns"]) == bounds.turns
    assert sum(letter.kind == "turn" for letter in bench.post) == bounds.letters


def test_the_afterword_takes_notes_and_leaves_the_transcript_as_sealed(bench):
    bench.finish()
    sealed = bench.table.transcript
    bench.move("NOTES", A="Speak early.")
    assert bench.table.memories() == {"A": "Speak early."}
    assert bench.close() == []
    assert bench.table.open_turn is None
    assert bench.table.transcript == sealed
