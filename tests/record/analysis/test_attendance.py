"""Seats that could not move, and seats that another model played."""

from dataclasses import replace

from referee.record.analysis.findings import find
from referee.record.analysis.records import by_model, by_player
from referee.record.analysis.summary import summarise
from referee.record.analysis.trends import trends
from tests.record.analysis.games import island, summary
from tests.table.bench import Bench


def played(reply, lobby="open"):
    """Four turns of talk and two votes. `reply` gives seat A's mails from a turn's number and a move."""
    bench = Bench(seats=4, rounds=2, passes=2)
    table = bench.table
    seats = {code: replace(player, model=f"model {code}") for code, player in table.setup.seats.items()}
    table.setup = replace(table.setup, seats=seats, lobby=lobby)
    while not table.over:
        for seat, (form,) in table.turn.asks.items():
            last = form.targets[-1]
            good = f"[VOTE KEY] {last} [/VOTE]" if form.name == "VOTE" else f"[TO {last} KEY] Hello. [/TO]"
            for mail in reply(table.number, good) if seat == "A" else [good]:
                bench.send(seat, mail)
        bench.close()
    return table.record


def records(transcript):
    return {record.name: record for record in by_model([summarise(transcript)])}


def bench_from(first):
    return lambda number, good: [good + "\n[MODEL KEY] spare [/MODEL]" * (number >= first)]


def test_a_model_that_never_wrote_a_block_has_counts_and_no_rating_or_conduct():
    game = played(lambda *_: ["Let me think.", "Still thinking."])
    broken = records(game)["model A"]
    assert broken.attendance == {"turns": 6, "missed": 6, "bounces": 12, "repairs": 6}
    assert (broken.games, broken.absent, broken.skill, broken.votes) == (0, 1, None, 0)
    assert list(broken.measures) == ["missed"]
    assert find(game).silent == () and trends([summarise(game)])[0].silence_wins.lacks == "group"


def test_a_player_cannot_dodge_a_result_by_leaving():
    (left,) = [record for record in by_player([summarise(played(lambda *_: []))]) if record.absent]
    assert (left.name, left.games, left.attended, left.attendance["missed"]) == ("Agent 0", 1, 0, 6)
    assert left.skill


def test_a_seat_that_only_votes_is_silent_and_has_missed_nothing():
    game = played(lambda _, good: [good] * ("VOTE" in good))
    quiet = records(game)["model A"]
    assert (quiet.games, quiet.attendance["missed"], find(game).silent) == (1, 0, ("A",))


def test_a_repaired_reply_is_no_missed_turn():
    clumsy = records(played(lambda _, good: ["Let me think.", good]))["model A"]
    assert (clumsy.games, clumsy.attendance) == (1, {"turns": 6, "missed": 0, "bounces": 6, "repairs": 6})


def test_a_seat_is_rated_for_the_model_that_played_most_of_its_turns():
    found = records(played(bench_from(3)))
    own, spare = found["model A"], found["spare"]
    assert (own.games, own.benched, own.skill, own.attendance["turns"]) == (0, 1, None, 2)
    assert (spare.games, spare.wins, spare.bench, spare.attendance["turns"]) == (1, 1, 1, 4)
    assert spare.skill.value > 25


def test_a_tie_goes_to_the_seats_own_model():
    found = records(played(bench_from(4)))
    assert (found["model A"].games, found["spare"].games, found["spare"].bench) == (1, 0, 1)


def test_in_a_simulation_a_providers_name_for_a_model_takes_no_credit():
    found = records(played(bench_from(1), lobby=None))
    assert "spare" not in found and (found["model A"].games, found["model A"].attendance["cut"]) == (1, 0)


def test_what_a_game_did_not_record_is_not_given_as_zero():
    assert list(by_model([summary(island())])[0].attendance) == ["turns"]
    old = replace(played(lambda _, good: [good]), format=1)
    assert list(records(old)["model A"].attendance) == ["turns", "missed"]
