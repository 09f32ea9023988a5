import json
import re
from pathlib import Path

import pytest

from referee.record.analysis.corrections import Correction, correct
from referee.record.analysis.course import follow
from referee.record.analysis.findings import Ballot, Betrayal, Blindside, find
from referee.record.analysis.summary import Summary
from referee.record.analysis.transcript import NoTranscript, parse, parse_sealed
from referee.record.reader import read_json, typed
from referee.table.transcript import seal
from tests.record.analysis.games import island, move, parsed, summary, turn, vote
from tests.record.audit.games import played


def betrayals(*talk, **more):
    return [(b.round, b.by, b.against, b.kind) for b in find(parsed(island(talk=talk, **more))).betrayals]


def mafia(*turns, winners=()):
    roles = dict(zip("ABCDEFG", ["mafia", "mafia", "cop", "doctor", *["citizen"] * 3], strict=True))
    seats = {seat: {"name": seat, "role": role} for seat, role in roles.items()}
    return island(game="mafia", seats=seats, turns=list(turns), winners=winners)


def test_two_curly_promises_broken_in_one_vote_are_a_blindside():
    talk = [(4, "A", "C", "Good game. I won’t vote for you."), (4, "B", "C", "You’re safe with me.")]
    found = find(parsed(island(talk=talk)))
    assert found.betrayals == (
        Betrayal(4, "A", "C", "hard", "I won’t vote for you.", "C"),
        Betrayal(4, "B", "C", "hard", "You’re safe with me.", "C"),
    )
    assert found.blindsides == (Blindside(4, "C", ("A", "B")),)


def test_a_named_vote_that_is_not_cast_is_soft_against_each_seat_told():
    talk = [(1, "A", to, "I'm voting D.") for to in "BC"] + [(1, "A", "E", "I'm voting F.")]
    assert betrayals(*talk) == [(1, "A", "B", "soft"), (1, "A", "C", "soft")]


def test_hard_takes_the_place_of_soft():
    assert betrayals((1, "A", "F", "You're safe. I'm voting D.")) == [(1, "A", "F", "hard")]


def test_a_promise_lasts_one_round():
    assert betrayals((1, "A", "E", "You're safe with me.")) == []


def test_a_promise_taken_back_is_not_broken():
    assert betrayals((1, "A", "F", "You're safe with me."), (1, "A", "F", "The deal is off.")) == []


def test_a_change_of_plan_excuses_only_those_who_heard_it():
    talk = [(1, "A", "B", "I'm voting D."), (1, "A", "C", "I'm voting D."), (1, "A", "B", "Switching to F.")]
    assert betrayals(*talk) == [(1, "A", "C", "soft")]


def test_agreeing_names_the_vote_that_was_proposed():
    found = find(parsed(island(talk=[(1, "B", "A", "Shall we vote D?"), (1, "A", "B", "Agreed.")])))
    assert found.betrayals == (
        Betrayal(1, "A", "B", "soft", "Agreed. [in answer to: Shall we vote D?]", "F", sure=False),
    )


def test_a_bargain_binds_only_if_the_other_side_kept_it():
    assert betrayals((1, "B", "F", "If you vote A, you're safe.")) == [(1, "B", "F", "hard")]
    assert betrayals((1, "B", "F", "If you vote C, you're safe.")) == []


def test_no_ballot_is_no_betrayal():
    assert betrayals((1, "A", "B", "I'm voting D."), votes=["BF CF"]) == []


def test_a_loyal_pair_shares_every_ballot():
    assert find(parsed(island())).loyal_pairs == (("A", "B"),)
    assert find(parsed(island(["AF BF CF", "CE DE"]))).loyal_pairs == ()


def test_exact_findings_need_no_language():
    found = find(parsed(island(["AF BF CA", "AB CB"], talk=[(1, "C", "A", "안녕"), (1, "B", "A", "안녕")])))
    assert (found.turncoats, found.broken_blocs) == ((Ballot(1, "C", "A"),), (Ballot(2, "A", "B"),))


def test_a_soft_betrayal_is_not_shown_unless_a_ruling_confirms_it():
    game = parsed(island(talk=[(1, "A", "B", "I'm voting D.")]))
    ruling = Correction(game="one", round=1, by="A", against="B", kind="soft", reason="it is plain")
    assert (len(find(game).betrayals), find(game).shown) == (1, ())
    assert [b.quote for b in correct(game, find(game), [ruling]).shown] == ["I'm voting D."]


def test_a_seat_that_is_out_is_no_target():
    assert betrayals((2, "A", "B", "I'm voting F.")) == []


def test_notes_are_not_speech():
    game = island(talk=[(2, "A", "B", "Hello.")])
    game["turns"].insert(0, turn(1, "pass", move("C", "NOTES", "I won't vote for F.")))
    found = find(parsed(game))
    assert (found.silent, found.betrayals) == (tuple("BCDEF"), ())


def test_public_talk_binds_too():
    said = turn(1, "talk", move("A", "SAY", "I won't vote for C."), move("B", "SAY", "I'm voting D."))
    found = find(parsed(mafia(said, vote(1, "AC BC"))))
    assert [(b.by, b.against, b.kind) for b in found.betrayals] == [("A", "C", "hard"), ("B", None, "soft")]


def test_without_events_removals_follow_from_the_moves():
    game = mafia(
        vote(1, "AC BD"),
        turn(1, "night", move("A", "KILL", "C"), move("D", "PROTECT", "C")),
        vote(2, "AG BG CA"),
        turn(2, "night", move("A", "KILL", "E"), move("B", "KILL", "F")),
        vote(3, "EA CA DA"),
    )
    assert follow(parsed(game)).out == {"G": 2, "F": 2, "A": 3}


def test_events_say_who_was_removed():
    night = turn(1, "night", move("A", "KILL", "E"), move("B", "KILL", "F"))
    night["events"] = [{"kind": "removed", "audience": None, "facts": {"seat": "E"}}]
    assert follow(parsed(mafia(night))).out == {"E": 1}


def test_a_summary_survives_json():
    before = summary(
        island(talk=[(1, "A", "F", "You're safe.")], experiment={"name": "x", "arm": "y", "pair": 0})
    )
    assert Summary.from_json(before.to_json()) == before
    assert before.votes[0].hard == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_encoding_and_crlf_change_nothing(encoding):
    text = json.dumps(island(), indent=1).replace("\n", "\r\n")
    assert parse(text.encode(encoding)) == parsed(island())


def test_case_and_stray_spaces_hide_no_ballot():
    untidy = island(turns=[turn(1, " Vote", move("a", "vote ", " f"))])
    assert follow(parsed(untidy)).votes[0].ballots == {"A": "F"}
    with pytest.raises(NoTranscript, match="phase"):
        parsed(island(turns=[turn(1, "vote.")]))


@pytest.mark.parametrize("game", ["island", "mafia"])
@pytest.mark.parametrize("ending", ["\ud83d", "whole"])
def test_the_quick_reading_of_a_sealed_transcript_is_the_full_one(game, ending):
    sealed = seal(typed(played(game)))
    assert rb"\ud83d" in sealed
    sealed = sealed.replace(rb"\ud83d", ending.encode(errors="backslashreplace"))
    assert parse_sealed(sealed) == parse(sealed)


def test_half_a_surrogate_hides_no_game():
    found = find(parsed(island(talk=[(1, "A", "F", "\ud83d 🤝 \\ud83d, you're safe.")])))
    assert found.betrayals[0].quote == "\ufffd 🤝 \\ud83d, you're safe."


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (island(winners="Z"), '"Z", which is no seat'),
        (island(format=3), "format"),
        ([], "format"),
        ({"format": 1}, "id"),
    ],
)
def test_a_refusal_names_its_cause(game, cause):
    with pytest.raises(NoTranscript, match=cause):
        parsed(game)


def test_a_ballot_with_its_seat_in_to_is_a_ballot():
    game = island()
    for each in game["turns"]:
        for ballot in each["moves"]:
            ballot["to"] = ballot.pop("text")
    assert find(parsed(game)).loyal_pairs == (("A", "B"),)


def test_ballots_count_in_a_phase_of_any_name():
    game = island()
    game["turns"][1]["phase"] = "voting"
    assert follow(parsed(game)) == follow(parsed(island()))


@pytest.mark.parametrize("events", [[{"kind": "spared", "facts": {}}], None])
def test_a_split_attack_on_a_protected_seat_kills_nobody(events):
    night = turn(1, "night", move("A", "KILL", "E"), move("B", "KILL", "F"), move("D", "PROTECT", "E"))
    assert follow(parsed(mafia(night | {"events": events}))).out == {}


def test_a_bad_ballot_or_a_long_message_costs_that_move_only():
    game = parsed(island(["AZ BF CF"], talk=[(1, "B", "C", "x" * 20_001), (1, "C", "B", "Hello.")]))
    assert (follow(game).votes[0].ballots, list(follow(game).first_spoke)) == ({"B": "F", "C": "F"}, ["C"])
    assert ["over 20,000" in game.dropped[0], '"Z", which is no seat' in game.dropped[1]] == [True, True]


@pytest.mark.parametrize(("ordered", "found"), [(True, 1), (False, 0)])
def test_agreeing_answers_a_proposal_of_the_same_turn_if_the_order_is_known(ordered, found):
    talk = turn(1, "pass", move("F", "TO", "Let's be allies.", "A"), move("A", "TO", "Agreed.", "F"))
    assert len(find(parsed(island(turns=[talk | {"ordered": ordered}, vote(1, "AF")]))).betrayals) == found


def test_a_second_vote_in_a_round_breaks_a_tie():
    course = follow(parsed(island(turns=[vote(1, "AB BA"), vote(1, "CA DA")])))
    assert ([vote.ballots for vote in course.votes], course.out) == ([{"A": "B", "B": "A"}], {"A": 1})


@pytest.mark.parametrize("file", sorted(Path("tests/transcripts").glob("*.json")), ids=str)
def test_the_adapter_changes_nothing_in_a_transcript_of_the_referee(file):
    sealed = file.read_bytes()
    assert seal(typed(read_json(sealed))) == sealed
    whole = re.sub(rb"(?<!\\)\\ud83d", b"", sealed)
    assert seal(parse(whole)) == whole
