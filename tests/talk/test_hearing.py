import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.talk.reading import hear, targets
from tests.talk.labelled import SEATS
from tests.talk.test_promises import WORDS


def heard(text, to="B"):
    return {
        " ".join(filter(None, (said.source, said.act.name.lower(), *sorted(said.seats), said.role)))
        for said in hear(text, "A", to, SEATS)
    }


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("D is the biggest threat, are you in?", {"propose D"}),
        ("I'd like to see D gone.", {"propose D"}),
        ("Wanna team up?", {"offer B"}),
        ("I won't vote for you if you don't vote for me.", {"offer B"}),
        ("I promise not to vote for you.", {"offer B", "spare B"}),
        ("Our alliance is over.", {"unspare B"}),
        ("Cross me and you're next.", {"threat B"}),
        ("You are an idiot.", {"insult B"}),
        ("Please do not vote for D", {"plea D"}),
        ("Please don't vote for me!", {"plea A"}),
        ("who u voting?", {"question B"}),
        ("C told me they are voting for you.", {"C news B"}),
        ("C wants D gone.", {"C news D"}),
        ("C offered me a pact.", {"courted C"}),
        ("Banana D banana", set()),
        ("I don't want an alliance with you.", set()),
        ("We should team up with C.", set()),
        ("If C flips, we target D.", set()),
        ("D's elimination changed the game.", set()),
    ],
)
def test_what_a_private_message_wants(text, meant):
    assert heard(text) == meant


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Last night I looked into D. They're Mafia.", {"claim cop", "accuse D"}),
        ("Detective here: E came back innocent.", {"claim cop", "clear E"}),
        ("I investigated E: not Mafia.", {"claim cop", "clear E"}),
        ("I'm the Doctor, don't vote me.", {"claim doctor", "plea A"}),
        ("B, who are you voting for?", {"question B"}),
        ("I'm not the cop.", set()),
        ("If I am the cop, D is mafia.", set()),
        ("C claims to be the cop.", set()),
    ],
)
def test_what_a_speech_claims(text, meant):
    assert heard(text, None) == meant


def test_the_target_of_a_message_is_the_vote_that_stands_at_its_end():
    assert targets("How about C? No, I'm voting D. Stay sharp.", "A", "B", SEATS) == {
        "D": "No, I'm voting D."
    }
    assert targets("I'm voting you out.", "A", "B", SEATS) == {}


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=30), st.sampled_from(["B", None]))
def test_any_text_is_heard_and_quoted_exactly(words, to):
    text = " ".join(words)
    for said in hear(text, "A", to, SEATS):
        assert said.quote in text
        assert said.seats | {said.source} <= {*SEATS, None}
