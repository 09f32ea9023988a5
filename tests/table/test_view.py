import json
import os
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.games import GAMES
from referee.games.island import Island
from referee.games.rules import Form, Turn
from referee.protocol.blocks import Block, read_blocks
from referee.protocol.incoming import Incoming
from referee.protocol.letters import with_deadline
from referee.table import play, view
from referee.table.moves import moves_schema, read_answer, written
from referee.table.table import Table
from referee.table.view import View, json_schema
from seats.letter import read_turn
from tests.seats.brains.letters import new_table
from tests.table.bench import Bench

SCHEMA = Path(__file__).parents[2] / "docs" / "reference" / "turn.schema.json"


def begun(game="island", **options):
    setup = new_table(game, **options).setup
    table = Table(replace(setup, seats={s: replace(p, wants_view=s != "B") for s, p in setup.seats.items()}))
    return table, table.begin(0)


def send(table, seat, text):
    return table.receive(seat, Incoming(lambda: [text], 0))


def test_the_published_schema_is_todays():
    """After a change to the view: UPDATE_LETTERS=1 pytest THIS_FILE."""
    if os.environ.get("UPDATE_LETTERS"):
        SCHEMA.write_text(json.dumps(json_schema(), indent=2) + "\n")
    assert json.loads(SCHEMA.read_text()) == json_schema()


@pytest.mark.parametrize("game", GAMES)
def test_turn_json_fits_its_schema_and_alone_gives_the_whole_letter(game):
    (table, letters), schema = begun(game), jsonschema.Draft202012Validator(json.loads(SCHEMA.read_text()))
    while not table.over:
        for sent in (sent for sent in letters if sent.kind == "turn"):
            seen = table.view(sent.to)
            assert (sent.attachment is None) == (sent.to == "B")
            if sent.attachment:
                name, data = sent.attachment
                schema.validate(json.loads(data))
                assert name == "turn.json" and View.from_json(data) == seen
                assert View.from_json(data).letter("turn", sent.to).body == sent.body
            assert read_turn(sent.body).forms == seen.forms
            assert all(event.audience is None or sent.to in event.audience for event in seen.events)
            name, form = next(iter(seen.forms.items()))
            move = form.targets[0] if form.picks else dict.fromkeys(form.targets[:1], "Hi") or "é\nRULES"
            assert send(table, sent.to, written(seen, {name: move, "notes": "[B2 C5]"})) is None
        letters = table.close(0)


def test_a_bounce_and_a_reminder_bring_the_view_too():
    table, [first, *_] = begun()
    assert send(table, "A", "Hello").attachment == first.attachment
    assert send(table, "A", f"[TO B {table.key('A')}] Hello").attachment == first.attachment


def test_a_late_letter_has_one_deadline_in_all_three_places():
    _, [sent, *_] = begun()
    body = with_deadline(sent.body, 1_900_000_000)
    assert read_turn(body).deadline == 1_900_000_000 and " deadline=1900000000 " in body
    assert json.loads(view.with_deadline(sent.attachment[1], 1_900_000_000))["deadline"] == 1_900_000_000


@pytest.mark.parametrize(
    "form",
    [
        Form("BID", ("1", "2"), kind="choice"),
        Form("BID", ("low",), kind="choice"),
        Form("VOTE", ("AB",), kind="seat"),
    ],
)
@pytest.mark.parametrize("declared", [True, False])
def test_a_form_that_no_reply_can_fill_raises_at_once(monkeypatch, form, declared):
    class Auction(Island):
        forms = (form if declared else form.among(()),)

        def turn(self, state):
            return Turn(1, "bid", state.living, dict.fromkeys(state.living, (form,)))

    setup = new_table().setup
    monkeypatch.setattr(play, "find_game", lambda *_: Auction())
    with pytest.raises(ValueError, match="no reply can fill"):
        Table(setup).begin(0)


PIECES = [
    "B",
    "d",
    "hello",
    "a",
    "7",
    " ",
    "\n",
    ".",
    "...",
    "-",
    "!",
    "'",
    ":",
    "*",
    "`",
    "[",
    "]",
    "<think>",
    "é",
]
PIECES += ["{", "}", '"', "[JOIN]", "[VOTE B]", "[TO C]", "[a2b3c4d5]"]
PIECES += [
    "[/TO]",
    "[/NOTES]",
    "[VOTE] C [/VOTE]",
    "a@b.org",
    "KEY",
    "SPACED",
    "Here is my thought process:",
    "x" * 990,
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.sampled_from([("TO", "B"), ("TO", "A"), ("NOTES", None), ("VOTE", None)]), TEXTS, st.integers(0, 1))
def test_a_typed_move_fares_as_its_block_does_by_mail(slot, text, passes):
    table, _ = begun(passes=passes)
    (name, to), seen = slot, table.view("A")
    text = text.replace("KEY", seen.key).replace("SPACED", " ".join(seen.key))
    blocks, dropped = read_answer(seen, {name.lower(): {to: text} if to else text})
    bounce = send(table, "A", Block(name, to, text).written(seen.key))
    assert bool(dropped) == (bounce is not None) or (dropped and "[/" in text)
    assert dropped or list(blocks) == [move[1:] for move in table.open_turn.moves()]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TEXTS, TEXTS, TEXTS)
def test_no_typed_move_spoils_another_in_the_mail(first, second, notes):
    table, _ = begun()
    moves, seen = {"notes": notes, "to": {"B": first, "C": second}}, table.view("A")
    send(table, "A", written(seen, moves))
    assert {move[1:] for move in table.open_turn.moves()} == set(read_answer(seen, moves).blocks)


@pytest.mark.parametrize(
    ("moves", "code"),
    [
        ({"vote": 3}, "not-a-seat"),
        ({"vote": ["B", "C"]}, "not-a-seat"),
        ({"vote": {"B": "yes"}}, "surplus"),
        ({"to": "Hello"}, "no-recipient"),
        ({"to": {"B]": "Hello"}}, "no-recipient"),
        ({"to": {"B": "Hello"}}, "not-asked"),
        ({"join": "mafia"}, "not-asked"),
        ({"x] [JOIN": "mafia"}, "unknown-name"),
        ({"vote": "B", "VOTE": "C"}, "conflict"),
    ],
)
def test_typed_moves_of_a_wrong_shape_are_dropped_with_their_cause(moves, code):
    seen = begun(passes=0)[0].view("A")
    blocks, [dropped] = read_answer(seen, moves)
    assert (blocks, dropped.reason.code) == ((), code)
    assert "JOIN" not in written(seen, moves)


@pytest.mark.parametrize(
    ("text", "read", "codes"),
    [
        ("[VOTE] B [/VOTE]", ["VOTE B"], []),
        ("Sure! **[vote]** b **[/vote]**", ["VOTE B"], []),
        ("\\[VOTE\\] B \\[/VOTE\\]", ["VOTE B"], []),
        ("【VOTE】B【/VOTE】", ["VOTE B"], []),
        ("<think>[VOTE] C [/VOTE]</think>\n[VOTE] B [/VOTE]", ["VOTE B"], []),
        ("I skip the [THOUGHT] block.\n[VOTE] B [/VOTE]", ["VOTE B"], []),
        ("[NOTES] Was:\n[VOTE: F] [/NOTES]\n[VOTE] B [/VOTE]", ["NOTES Was:\n[VOTE: F]", "VOTE B"], []),
        ("YOU REPLIED\n| [VOTE] C [/VOTE]\n\n[VOTE] B [/VOTE]", ["VOTE B"], []),
        ("| Vote | [VOTE] B [/VOTE] |", ["VOTE B"], []),
        ("[VOTE] B [/VOTE] [VOTE] C [/VOTE]", [], ["conflict"]),
        ("[VOTE] B", [], ["unclosed"]),
        ("My choice: [VOTE] B", [], ["unclosed"]),
        ("[VOTE: B]", [], ["unclosed"]),
        ("[VOTE] ... [/VOTE] (required) one of: B C", [], []),
    ],
)
def test_a_reply_needs_no_key_and_gets_one_for_the_mail(text, read, codes):
    seen = begun(passes=0)[0].view("A")
    blocks, dropped = read_answer(seen, text)
    assert [f"{block.name} {block.text}" for block in blocks] == read
    assert [entry.reason.code for entry in dropped] == codes
    assert read_blocks(written(seen, text), seen.key).blocks == blocks
    assert read_answer(replace(seen, key=""), text) == (blocks, dropped)


def test_the_schema_of_a_turns_moves_admits_only_what_is_asked():
    table, _ = begun("mafia")
    seen = next(seen for seat in "ABCDEFGH" if "TO" in (seen := table.view(seat)).forms)
    schema, [partner] = jsonschema.Draft202012Validator(moves_schema(seen, 20_000)), seen.forms["TO"].targets
    moves = {"thought": "", "say": "Hello", "to": {partner: "Hi"}, "notes": ""}
    assert schema.is_valid(moves) and len(read_answer(seen, moves).blocks) == 2
    for wrong in ({"to": {seen.seat: "Hi"}}, {"vote": "A"}, {"say": "x" * 1001}):
        assert not schema.is_valid(moves | wrong)


def test_a_reply_with_no_key_may_mention_the_block_that_it_then_writes():
    reading = read_answer(Bench(passes=0).table.view("A"), "I fill the [VOTE] block now.\n[VOTE] D [/VOTE]")
    assert ([block.text for block in reading.blocks], reading.dropped) == (["D"], ())
