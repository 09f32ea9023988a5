"""What holds of any reading, for the property tests and the fuzzer alike."""

import re

from referee.protocol.blocks import MAX_DROPPED, Block, Reading, read_blocks
from referee.protocol.escapes import may_be_escaped
from referee.protocol.reasons import BRACKETS
from referee.protocol.vocabulary import EVERY_GAME

KEY, OLD_KEY, SENDER_KEY = "k7q2m9x4", "p3d8w5h2", "s5e6n7d8"
VOTE = Reading((Block("VOTE", None, "D"),), ())

FRAGMENTS = [
    *"[]<>/|\\*`_?:\n &-.",
    *("[", "]", "[/", " ", "\n", "\n\n", "\n> ", "...", "\u200b", "\u00a0", "\u2028", "```", "B", "D", "DO"),
    *("VOTE", "TO", "JOIN", "SAY", "vote", "to", "join", "name", "VO", "TE", "PONG", "think", "thi", "nk"),
    *(
        KEY,
        KEY[:4],
        KEY[4:],
        OLD_KEY,
        "[join]",
        "[name]",
        "[vote",
        "[VOTE ",
        f"{KEY}]",
        "[/VOTE",
        "[/top]",
        "[TOP]",
    ),
    *("THINK", "[THINK]", "[/THINK]", "reason", "ing>", "<thought>", "</thought>"),
    *(
        "<|",
        "|>",
        "channel",
        "analysis",
        "final",
        "assistantfinal",
        "◁",
        "▷",
        "【",
        "】",
        "💭",
        "<plan>",
        "</plan>",
    ),
    *("Reasoning:", "Answer:", "Here is my thought process:", "Thinking...", "For programs: kind=turn"),
    *(r"\n", r"\u005b", r"\u003c", "u005d", "&amp;lt;", "<p>"),
    *("<blockquote>", "</blockquote>", "<!--", "-->", "<script>", "</script>", "<style>", "<textarea>"),
    *("<b>", "<br>", '<a href="', "<a ", "<plaintext>", "&#91;", "&#93;", "&lt;", "&gt;", "&amp;", "&#10;"),
]


def check_reading(text, reading):
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    assert len({(block.name, block.to) for block in reading.blocks}) == len(reading.blocks)
    for block in reading.blocks:
        assert (block.to is not None) == (block.name == "TO")
        if EVERY_GAME.kinds[block.name] == "seat":
            assert re.fullmatch("[A-Z]", block.text)
        else:
            assert block.text.strip() and (block.text in text or may_be_escaped(text) or '"' in text)
            assert KEY not in block.text.lower()
            assert block.name in ("NOTES", "THOUGHT") or "<think>" not in block.text.lower()
    assert len(reading.dropped) <= MAX_DROPPED
    for entry in reading.dropped:
        assert re.fullmatch("[A-Z]{2,12}( [A-Z])?|The whole mail", f"{entry.name} {entry.to or ''}".strip())


def but_for_a_guess(reading):
    """A rival cannot know the key. The tests let it: then its words may cost a bounce, but no move."""
    return Reading(reading.blocks, tuple(entry for entry in reading.dropped if entry.reason is not BRACKETS))


def accepted(words, name="SAY"):
    """What a letter would show if a seat wrote `words` in that block, or None."""
    reading = read_blocks(f"[{name} {SENDER_KEY}] {words} [/{name}]", SENDER_KEY)
    return next((block.text for block in reading.blocks if block.name == name), None)
