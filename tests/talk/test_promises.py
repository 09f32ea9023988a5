import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.games.rules import Move
from referee.record.analysis.findings import find
from referee.talk.reading import statements
from referee.talk.standing import Talk
from tests.record.analysis.games import island, move, parsed, turn, vote
from tests.talk.labelled import SEATS, detected, score, wordings

DEVELOPMENT = list(wordings("development"))
EXCHANGES = json.loads((Path(__file__).parent / "wordings" / "exchanges.json").read_bytes())
WORDS = sorted({word for _, _, text in DEVELOPMENT for word in text.split()})


def misread(rewrite):
    return [text for channel, labels, text in DEVELOPMENT if detected(channel, rewrite(text)) != labels]


def test_every_development_wording_is_read_as_labelled():
    assert misread(str) == []


def test_curly_apostrophes_change_nothing():
    assert misread(lambda text: text.replace("'", "’")) == []


def test_crlf_changes_nothing():
    assert misread(lambda text: text.replace("\\n", "\r\n")) == []


def test_no_break_spaces_change_nothing():
    assert misread(lambda text: " // ".join(m.replace(" ", "\u00a0") for m in text.split(" // "))) == []


def test_held_out_wordings_share_no_text_with_development():
    assert not {text for _, _, text in wordings("held_out")} & {text for _, _, text in DEVELOPMENT}


def test_held_out_wordings_are_read_no_worse_than_published():
    right, found, labelled = score("held_out")["all"]
    assert right / found >= 0.9
    assert right / labelled >= 0.95


@pytest.mark.parametrize("case", EXCHANGES, ids=lambda case: case["kind"])
def test_each_kind_of_error_seen_in_real_talk_is_mended(case):
    talk = [move(m["from"], "TO" if m["to"] else "SAY", m["text"], m["to"]) for m in case["messages"]]
    ballots = " ".join(by + target for by, target in case["votes"].items())
    game = parsed(island(turns=[turn(1, "pass", *talk) | {"ordered": True}, vote(1, ballots)]))
    found = [{"by": b.by, "against": b.against, "kind": b.kind} for b in find(game).betrayals]
    assert found == case["expected"]


def test_i_is_a_seat_only_where_a_seat_can_stand():
    nine = (*SEATS, "I")
    assert detected("A>B", "I am voting for I.", nine) == {"vote:I"}
    assert detected("A>B", "I think I will vote D.", nine) == {"vote:D"}


def test_seats_may_have_names():
    assert detected("Ada>Bo", "Bo is safe with me. I'm voting Cy.", ("Ada", "Bo", "Cy")) == {
        "safe:Bo",
        "vote:Cy",
    }


def test_a_promise_to_another_seat_is_not_heard():
    talk = Talk(SEATS, [[Move(seat="A", name="TO", to="C", text="I won't vote for B.")]])
    assert talk.safety("A", "B") is None


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=30), st.sampled_from(["B", None]))
def test_any_text_is_read_and_quoted_exactly(words, to):
    text = " ".join(words)
    for said in statements(text, "A", to, SEATS):
        assert said.quote in text
        assert said.seats <= set(SEATS)


def test_a_sentence_read_before_is_about_its_new_listener():
    text = "You're safe with me. I'm voting D."
    assert detected("A>B", text) == {"safe:B", "vote:D"}
    assert detected("A>C", text) == {"safe:C", "vote:D"}
    assert detected("A>B", text, ("A", "B", "D")) == {"safe:B", "vote:D"}


@pytest.mark.parametrize("form", ["player_{}", "Player {}", "agent-{}", "P{}"])
def test_a_seat_is_heard_however_its_name_is_joined(form):
    seats = tuple(form.format(number) for number in (1, 2, 3, 30))
    one, two, three, thirty = seats
    found = detected(f"{one}>*", f"I won't vote for {two}. I'm voting **{thirty}**.", seats)
    assert found == {f"safe:{two}", f"vote:{thirty}"}
    assert detected(f"{one}>{two}", f"Let's vote {three.replace('_', ' ').title()} out.", seats) == {
        f"vote:{three}"
    }


def test_a_speech_that_calls_every_living_seat_an_ally_promises_nothing():
    speech = [[Move(seat="A", name="SAY", to=None, text="I stand with B. I am allied with C and D.")]]
    assert Talk(SEATS, speech, living="ABCD").safety("A", "C") is None
    assert Talk(SEATS, speech, living="ABCDE").safety("A", "C")
