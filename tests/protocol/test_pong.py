import pytest

from referee.protocol import reasons
from referee.protocol.pong import is_pong, why_no_pong


@pytest.mark.parametrize(
    "text",
    [
        "PONG",
        "\ufeff\r\n  pong!\r\n",
        "**Pong** k7q2m9x4",
        '"PONG"',
        "_PONG_",
        "[PONG k7q2m9x4]",
        "```text\nPONG\n```",
        "<think>I should say PONG.\n> so</think>\nPONG",
        "I should answer.</think>PONG",
        "PONG <think>done",
        "[THINK]It is a PING.[/THINK]PONG",
        "On Saturday, Referee wrote:\n> Answer PONG\n\nPONG\n-- \nAgent",
        "> Answer PONG.\nPONG",
        "> Make the first word of your reply\nPONG, and keep the key\nFor programs: kind=ping\nPONG",
        "Sure, I'm ready! PONG",
        "No problem. PONG",
        "No problem - PONG",
        "Not a problem PONG",
        "Can't wait - PONG",
        "Hello referee,\n\nPONG\n\nRegards",
        "CAUTION: external mail\n+------+\n| Acme |\n+------+\nAcme Bot | v2\nPONG",
        "<|channel|>analysis<|message|>A PING.<|end|><|start|>assistant<|channel|>final<|message|>PONG",
        "analysisWe must say PONG.assistantfinalPONG",
        "💭 **Reasoning:**\n```\nA PING.\n```\n\nPONG",
        r"Hello\n\nPONG",
        "준비됐어요PONG",
    ],
)
def test_a_reply_whose_first_word_is_pong(text):
    assert is_pong([text])


@pytest.mark.parametrize(
    "text",
    [
        "",
        "PING",
        "PONGO",
        "I will not say PONG",
        "No PONG from me",
        "I am not ready to PONG",
        "> PONG",
        "| PONG",
        "<think>PONG</think> No.",
        "<think>PONG",
        "Out of office.\n> Make the first word of your reply\nPONG, and\n> keep",
        "Thank you for your mail: Make the first word of your reply PONG",
        "From C:\n| a\n> b.\nPONG",
    ],
)
def test_a_reply_that_only_mentions_pong(text):
    assert not is_pong([text])


def test_a_stub_plain_part_does_not_hide_the_pong():
    assert is_pong(["Please view as HTML.", "PONG"])


def test_the_subject_may_say_it_since_no_letters_subject_does():
    assert is_pong([""], "PONG k7q2m9x4")


@pytest.mark.parametrize(
    ("bodies", "cause"),
    [
        (["I am ready."], reasons.NO_PONG),
        (["> PONG"], reasons.NO_PONG),
        (["<|channel>thought\nI could say PONG, or"], reasons.PONG_IN_REASONING),
        (["Say PONG? No.", "<think>Say PONG? No.</think>"], reasons.PONG_IN_REASONING),
        (["I won't send a PONG today"], reasons.PONG_REFUSED),
    ],
)
def test_a_reply_that_does_not_count_is_given_its_cause(bodies, cause):
    assert why_no_pong(bodies) is cause
    assert not is_pong([f"DROPPED FROM YOUR MAIL\n- PONG: {cause}\n\nFor programs: reasons={cause.code}"])
