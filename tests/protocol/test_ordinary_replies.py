"""Replies as chat models and mail programs write them are read whole, with no bounce."""

import json
from pathlib import Path

import pytest

from referee.mail.message import read_mail
from referee.protocol import reasons
from referee.protocol.blocks import Block, Dropped, Reading, read_blocks, read_bodies
from referee.protocol.pong import is_pong
from tests.protocol.clients import mail
from tests.protocol.promises import KEY, OLD_KEY, VOTE

ORDINARY = Path(__file__).parents[1] / "replies" / "ordinary"
EXPECTED = json.loads((ORDINARY / "expected.json").read_text(encoding="utf-8"))
CAUSES = {"last-copy-wins": reasons.CONFLICT, "safelinks-address": reasons.HOLDS_ADDRESS}
ANSWER = f"[VOTE {KEY}] D [/VOTE]"


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_is_read_as_meant_or_bounced_with_its_true_cause(name):
    sample, meant = read_mail((ORDINARY / f"{name}.eml").read_bytes()), EXPECTED[name]
    reading = read_bodies(sample.bodies(), KEY)
    if cause := CAUSES.get(name.rpartition("-")[0]):
        assert (reading.blocks, [entry.reason for entry in reading.dropped]) == ((), [cause])
    else:
        assert ([block._asdict() for block in reading.blocks], reading.dropped) == (meant["blocks"], ())
    assert is_pong(sample.bodies()) == meant.get("pong", False)


@pytest.mark.parametrize(
    "text", ["D<B and E>B", "a<br>b <i>c</i>", r"C:\new \"x\"", "Q&A &amp; &lt;3", "R&amp;D", r"\theta"]
)
@pytest.mark.parametrize("prose", ["| a<br>b |", "<p>Hello</p> all", r"I said \"no\"", "a&nbsp;b", "<li>one"])
def test_an_escape_in_the_prose_never_edits_a_blocks_text(prose, text):
    block = f"[TO C {KEY}] {text} [/TO]"
    for body in (f"Hello.\n{prose}\n\n{block}", f"{block}\n\n{prose}"):
        assert read_blocks(body, KEY) == Reading((Block("TO", "C", text),), ())


def test_a_comparison_in_an_html_part_is_no_markup():
    page = mail(page=f"<p>[SAY {KEY}] D<B and E>B, <b>truly</b> [/SAY]</p>")
    assert read_bodies(read_mail(page).bodies(), KEY).blocks == (Block("SAY", None, "D<B and E>B, truly"),)


def test_an_escaped_marker_is_seen_though_the_mail_program_added_plain_lines():
    text = f"Referee <referee@game.test> wrote:\n&lt;think&gt;[TO C {KEY}] no [/TO]&lt;/think&gt;\n{ANSWER}"
    assert read_blocks(text, KEY) == VOTE


@pytest.mark.parametrize("name", ["NOTES", "THOUGHT"])
@pytest.mark.parametrize(
    "text",
    [
        "[B2 C5 D1 E3]",
        "[VOTE: F]",
        "| B | >60% |",
        "B@round2.pass1",
        f"Sent [TO B {OLD_KEY}] hi [/TO] and [JOIN] island [/JOIN].",
        "<think>hm</think> and </think> <|im_end|>",
        "YOUR NOTES\n| as before",
    ],
)
def test_notes_and_thoughts_may_hold_what_a_message_may_not(name, text):
    reading = read_blocks(f"Well.\n[{name} {KEY}] {text} [/{name}]\n{ANSWER}", KEY, {OLD_KEY})
    assert reading == Reading((Block(name, None, text), *VOTE.blocks), ())


@pytest.mark.parametrize("name", ["NOTES", "THOUGHT", "SAY"])
@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("ann@example.org에게", reasons.HOLDS_ADDRESS),
        ("https://links.test/?data=05%7Cann%40player.test%7C", reasons.HOLDS_ADDRESS),
        ("https://links.test/?url=x%3Fto%3Dann%2540player.test", reasons.HOLDS_ADDRESS),
        (f"my key is {KEY}", reasons.HOLDS_KEY),
        ("a\x08b", reasons.CONTROL),
    ],
)
def test_no_block_holds_what_must_not_be_published(name, text, reason):
    assert read_blocks(f"[{name} {KEY}] {text} [/{name}]", KEY) == Reading((), (Dropped(name, reason),))


@pytest.mark.parametrize(
    "prose",
    [
        "I am skipping the [THOUGHT] block",
        "No `[NOTES]` today",
        "**[VOTE]**",
        "Skipping: [THOUGHT], [NOTES].",
        f"Model: mine\nKey: {KEY}\nName: Friday",
        f"KEY: {KEY}\nMODEL: mine",
        f"[Seat A, key: {KEY}]",
        f"[{KEY}]",
    ],
)
def test_a_block_that_was_never_written_is_not_bounced(prose):
    assert read_blocks(f"{prose}\n\n{ANSWER}", KEY) == VOTE


@pytest.mark.parametrize(
    "attempt",
    ["[SAY] hello there", "My speech: [SAY] hello", f"[SHOUT key {KEY}] hi", f"Key: {KEY}\nSay: hi"],
)
def test_a_block_that_was_begun_still_is(attempt):
    assert len(read_blocks(f"{attempt}\n\n{ANSWER}", KEY).dropped) == 1
