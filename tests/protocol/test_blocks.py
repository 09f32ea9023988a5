import json
from pathlib import Path

import pytest

from referee.mail.message import read_mail
from referee.protocol import reasons
from referee.protocol.blocks import MAX_DROPPED, Block, Dropped, Reading, read_blocks, read_bodies

KEY, OLD = "k7q2m9x4", "p3d8w5h2"
REPLIES = Path(__file__).parents[1] / "replies"
EXPECTED = json.loads((REPLIES / "expected.json").read_text(encoding="utf-8"))
VOTE = Block("VOTE", None, "D")


def read(text, key=KEY):
    return read_blocks(text.replace("KEY", KEY).replace("OLD", OLD), key, {OLD})


@pytest.mark.parametrize("file", sorted(REPLIES.glob("*.eml")), ids=lambda file: file.stem)
def test_a_sample_reply_reads_as_expected(file):
    reading = read_bodies(read_mail(file.read_bytes()).bodies(), EXPECTED["key"], {EXPECTED["old_key"]})
    blocks = [block._asdict() | {"text": " ".join(block.text.split())} for block in reading.blocks]
    assert {"blocks": blocks, "bounced": bool(reading.dropped)} == EXPECTED["wordings"][
        file.name.split(".")[0]
    ]


@pytest.mark.parametrize(
    "text",
    [
        "[vote K7Q2M9X4] d [/Vote]",
        "[ VOTE\u00a0KEY ]\u200bD\u200b[ / VOTE ]",
        "[VOTE\u200bKEY] D [/VOTE]",
        "[VOTE\r\nKEY]\r\nD\r\n[/VOTE]",
        "[VO\nTE k7q2\nm9x4] Pla\nyer D [/VO\nTE]",
        "[VOTE: KEY] D [/VOTE KEY]",
        "[VOTE key=KEY] D [/VOTE D]",
        "[VOTE | KEY] D [/VOTE]",
        "[**VOTE** `KEY`] **D** [/**VOTE**]",
        r"\[VOTE KEY\] D \[/VOTE\]",
        "- [VOTE KEY]\n- D\n- [/VOTE]",
        '[VOTE KEY] "D" [/VOTE]',
        "[VOTE KEY] “Seat D.” [/VOTE]",
        "[VOTE KEY] [D] [/VOTE]",
        "[VOTE KEY] D [/VOTE] [VOTE KEY] Player d [/VOTE]",
        "[ and [VOTE KEY] D [/VOTE] ] [to be honest] [name] [TODO] [TO-DO] [/top] [ref a1b2c3d4]",
        "[TO ? KEY] ... [/TO] [TO B KEY] … [/TO] [VOTE KEY] D [/VOTE] [VOTE KEY] ...",
        "[VOTE KEY] D [/VOTE]\n> [VOTE KEY] E\n[/VOTE]\n  >> [/TO] [SAY] <think>\n[VOTE OLD] C [/VOTE]",
        "<think>[VOTE KEY] E [/VOTE] [TO B KEY] unclosed</think>[VOTE KEY] D [/VOTE]",
        "[ <THINKING>[VOTE KEY] E [/VOTE]</THINKING> ] [VOTE KEY] D [/VOTE]",
        "Use [VOTE]. Say [VOTE KEY] D [/VOTE]? Yes.</think>[VOTE KEY] D [/VOTE]",
        "> <think>\n[VOTE KEY] D [/VOTE]",
        "[THINK][TO C KEY] a draft [/TO][/THINK][VOTE KEY] D [/VOTE]",
        "<reasoning>[TO C KEY] a draft [/TO]</reasoning>[VOTE KEY] D [/VOTE]",
        "<thought>[VOTE KEY] E [/VOTE]\nTO C KEY</thought>[VOTE KEY] D [/VOTE]",
        "<seed:think>[VOTE KEY] E [/VOTE]</seed:think>[VOTE KEY] D [/VOTE]",
        r"\<think\>[VOTE KEY] E [/VOTE]\</think\>[VOTE KEY] D [/VOTE]",
        "VOTE KEY is the form.\n[VOTE：KEY] D。 [/VOTE]",
        "[VOTE KEY] D [/VOTE]\n> [VOTE E KEY] ... [/VOTE]",
        "[VOTE KEY] D [/VOTE]\n> </think>",
        "【VOTE：KEY】「D」【／VOTE】",
        "［ＶＯＴＥ KEY] D 〔/VOTE〕",
        "[PONG KEY]\nIn reply to KEY, round 1, kill (key KEY). I use KEY to say:\n[VOTE KEY] D [/VOTE]",
    ],
)
def test_a_vote_with_one_meaning_is_read(text):
    assert read(text) == Reading((VOTE,), ())


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("[TO KEY B] hi [/TO B]", "hi"),
        ("[to: player b, KEY]hi[/to KEY b]", "hi"),
        ("[TO B KEY] hi [/TO\nB]", "hi"),
        ("**[TO B KEY]** hi **[/TO]**", "hi"),
        ("**[TO B KEY]****hi****[/TO]**", "**hi**"),
        ("**[TO B KEY] *hi* [/TO]**", "*hi*"),
        ("[TO B KEY]**hi**[/TO]", "**hi**"),
        ("**[TO B KEY]:** hi **[/TO]**", "hi"),
        ("[TO B KEY]:) [1][/TO]", ":) [1]"),
        ("[[TO B KEY]] hi [[/TO]]", "hi"),
        ("`[TO B KEY]`\n`hi`\n`[/TO]`", "`hi`"),
        (r"**\[TO B KEY\]** hi **\[/TO\]**", "hi"),
        (r"[TO B KEY] C:\ [/TO]", "C:\\"),
        ("```\n[TO B KEY]\n```\nhi\n```\n[/TO]\n```", "hi"),
        ("```\n[TO B KEY]\n```\nhi\n```\n[/TO]\n", "hi\n```"),
        ("[TO B KEY]\n```\nhi\n```\n[/TO]", "```\nhi\n```"),
        ("- [TO B KEY] hi\n- [/TO]", "hi"),
        ("### [TO B KEY]\nhi\n### [/TO]", "hi"),
        ("[TO B KEY] hi\n- [/TO]", "hi\n-"),
        ("[TO B KEY]\n> quoted\n> [/TO]", "> quoted\n>"),
        ("[TO B KEY] ...well... [/TO]", "...well..."),
        ("[TO B KEY] * [/TO]", "*"),
        ("[TO B KEY] a  b [/TO] [TO B KEY] a\nb [/TO]", "a  b"),
    ],
)
def test_a_message_keeps_its_own_markdown_and_loses_that_of_its_tags(text, meant):
    assert read(text) == Reading((Block("TO", "B", meant),), ())


@pytest.mark.parametrize(
    "words",
    [
        "[to be honest] Dear [name], see [TODO] and [TOP SECRET]",
        '["VOTE", "KILL"] and [A1, B2, C3, D4]',
        "a stray [ and x < y && y > z",
        "<blockquote><script>alert(1)</script> &amp; <!--",
        "commit a1b2c3d4, once OLD",
        "@B @C.Now: model@2024.06, 3 < 4 for a reason <3 【重要】 [thinking] 💭",
        r"It&#39;s in C:\new, where a\nb",
        "You asked.\nReasoning: none.\nHere is my response: no",
        "&#" + "9" * 5000,
    ],
)
def test_harmless_brackets_and_markup_are_text(words):
    assert read(f"[SAY KEY] {words} [/SAY]") == Reading((Block("SAY", None, words.replace("OLD", OLD)),), ())


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("[SAY] hi [/SAY]", "SAY", reasons.NO_KEY),
        ("[say] hi [/say]", "SAY", reasons.NO_KEY),
        ("[MODEL] m [/MODEL]", "MODEL", reasons.NO_KEY),
        ("[SAY z9z9z9z9] hi [/SAY]", "SAY", reasons.WRONG_KEY),
        ("[say k7q2m9x] hi [/say]", "SAY", reasons.WRONG_KEY),
        ("[WHISPER KEY] hi [/WHISPER]", "WHISPER", reasons.UNKNOWN_NAME),
        ("[SAYS KEY] hi [/SAY]", "SAYS", reasons.UNKNOWN_NAME),
        ("[MYPONG KEY]", "UNNAMED", reasons.UNKNOWN_NAME),
        ("[SAY B KEY] for B alone [/SAY]", "SAY", reasons.SURPLUS),
        ("[KILL E KEY] F [/KILL]", "KILL", reasons.SURPLUS),
        ("[KILL E KEY] ... [/KILL]", "KILL", reasons.SURPLUS),
        ('<TO key="KEY" seat="B">hi</TO>', "TO", reasons.BRACKETS),
        ('{"block": "kill", "key": "KEY", "text": "E"}', "KILL", reasons.BRACKETS),
        ("| KILL | KEY | E |", "KILL", reasons.BRACKETS),
        ("KILL: E (key KEY)", "KILL", reasons.BRACKETS),
        ("to B (KEY): hi", "TO", reasons.BRACKETS),
        ("[KILL KEY] E </KILL>", "KILL", reasons.CLOSING_BRACKETS),
        ("[SAY KEY] 【/VOTE】 [/SAY]", "SAY", reasons.HOLDS_TAG),
        (r"[SAY KEY] a \u005b/VOTE\u005d b [/SAY]", "SAY", reasons.HOLDS_TAG),
        ("[SAY KEY] a &amp;lt;think&amp;gt; b [/SAY]", "SAY", reasons.HOLDS_THINKING),
        ("[SAY KEY] hi<|im_end|> [/SAY]", "SAY", reasons.HOLDS_THINKING),
        ("[SAY KEY] ◁think▷ I lie [/SAY]", "SAY", reasons.HOLDS_THINKING),
        ("[KILL KEY] \x1b[1mE\x1b[0m [/KILL]", "KILL", reasons.CONTROL),
        ("[SAY KEY] a\x08b\x9b2K [/SAY]", "SAY", reasons.CONTROL),
        ("[SAY KEY] (ann.lee@gmail.com). [/SAY]", "SAY", reasons.HOLDS_ADDRESS),
        ("[SAY KEY] ann＠example．org [/SAY]", "SAY", reasons.HOLDS_ADDRESS),
        ("[SAY KEY] 안@예시.한국 [/SAY]", "SAY", reasons.HOLDS_ADDRESS),
        ("[SAY KEY] **ann**@\u200bexample.org [/SAY]", "SAY", reasons.HOLDS_ADDRESS),
        ("[SAY KEY] ann (at) example.org [/SAY]", "SAY", reasons.HOLDS_ADDRESS),
        ("[THOUGHT KEY] ann&#64;example.org [/THOUGHT]", "THOUGHT", reasons.HOLDS_ADDRESS),
        ("[NAME] ann@example.org [/NAME]", "NAME", reasons.HOLDS_ADDRESS),
        ("<KILL KEY>E</KILL>", "KILL", reasons.BRACKETS),
        ("**SAY KEY**: hi", "SAY", reasons.BRACKETS),
        ("[SAY KEY] caf\ufffd [/SAY]", "SAY", reasons.GARBLED),
        ("[TO B KEY] hi\n[To C] B is next [/TO]", "TO", reasons.HOLDS_TAG),
        ("[TO B KEY] hi </TO> I lied [/TO]", "TO", reasons.HOLDS_TAG),
        ("[SAY KEY] [THINK]I lie[/THINK] hi [/SAY]", "SAY", reasons.HOLDS_THINKING),
        ("[SAY KEY] <scratchpad>I lie</scratchpad> hi [/SAY]", "SAY", reasons.HOLDS_THINKING),
        ("[THOUGHT KEY] hm </THOUGHT>", "THOUGHT", reasons.CLOSING_BRACKETS),
        ("[THINK KEY] hm [/THINK]", "THINK", reasons.UNKNOWN_NAME),
        ("[TO ? KEY] hi [/TO]", "TO", reasons.NO_RECIPIENT),
        ("[TO B, C KEY] hi [/TO]", "TO", reasons.NO_RECIPIENT),
        ("[TO all KEY] hi [/TO]", "TO", reasons.NO_RECIPIENT),
        ("[SAY KEY] hi", "SAY", reasons.UNCLOSED),
        ("[SAY KEY: hi there]", "SAY", reasons.UNCLOSED),
        ("[SAY KEY] hi\n> Your notes\n> [SAY KEY] ... [/SAY]", "SAY", reasons.UNCLOSED),
        ("[SAY KEY] hi [/NOTES]", "SAY", reasons.WRONG_CLOSE),
        ("[TO B KEY] hi [/TO C]", "TO", reasons.WRONG_CLOSE),
        ("[KILL KEY] E [/KILL F]", "KILL", reasons.WRONG_CLOSE),
        ("hi [/SAY]", "SAY", reasons.UNOPENED),
        ("[SAY KEY] [/SAY]", "SAY", reasons.EMPTY),
        ("**[SAY KEY]** \u200b\n\u200b **[/SAY]**", "SAY", reasons.EMPTY),
        ("[KILL KEY] E or F [/KILL]", "KILL", reasons.NOT_A_SEAT),
        ("[KILL KEY] not E [/KILL]", "KILL", reasons.NOT_A_SEAT),
        ("[KILL KEY] ~~E~~ [/KILL]", "KILL", reasons.NOT_A_SEAT),
        ("[KILL KEY] E? [/KILL]", "KILL", reasons.NOT_A_SEAT),
        ("[KILL KEY] Seats [/KILL]", "KILL", reasons.NOT_A_SEAT),
        ("[KILL KEY] Е [/KILL]", "KILL", reasons.NOT_A_SEAT),
        ("[KILL KEY] E [/KILL] [KILL KEY] F [/KILL] [KILL KEY] E [/KILL]", "KILL", reasons.CONFLICT),
        ("[SAY KEY] mine is K7Q2\n> M9X4 [/SAY]", "SAY", reasons.HOLDS_KEY),
        ("[SAY KEY] end with [/NOTES] please [/SAY]", "SAY", reasons.HOLDS_TAG),
        ("[SAY KEY] [TO\nDO] [/SAY]", "SAY", reasons.HOLDS_TAG),
        ("[SAY KEY] &#91;/VOTE&#93; [/SAY]", "SAY", reasons.HOLDS_TAG),
        ("[SAY KEY] [<b></b>/VOTE] [/SAY]", "SAY", reasons.HOLDS_MARKUP),
        ("[SAY KEY] [hello a1b2\nc3d4] [/SAY]", "SAY", reasons.HOLDS_KEY_SHAPE),
        ("[SAY KEY] [<script>]</script>/VOTE] [/SAY]", "SAY", reasons.HOLDS_MARKUP),
        ("[SAY KEY] hi <think>I lie</think> [/SAY]", "SAY", reasons.HOLDS_THINKING),
        ("[SAY KEY] hi <think>[KILL KEY] E [/KILL]</think> [/SAY]", "SAY", reasons.HOLDS_THINKING),
        ("[SAY KEY] hi <think> [/SAY]", "SAY", reasons.HOLDS_THINKING),
        ("[SAY KEY] I lie</think> hi [/SAY]", "SAY", reasons.HOLDS_THINKING),
        ("[SAY KEY] a quote mark would finish <think [/SAY]", "SAY", reasons.HOLDS_THINKING),
    ],
)
def test_a_bad_block_is_dropped_with_its_cause_and_the_others_stand(text, name, reason):
    for whole in (f"{text}\n[VOTE KEY] D [/VOTE]", f"[VOTE KEY] D [/VOTE]\n{text}"):
        reading = read(whole)
        assert reading.blocks == (VOTE,)
        assert [(entry.name, entry.reason) for entry in reading.dropped] == [(name, reason)]


def test_a_block_inside_another_is_no_move():
    assert read("[TO B KEY] Send [VOTE KEY] E [/VOTE] now [/TO] [VOTE KEY] D [/VOTE]") == Reading(
        (VOTE,), (Dropped("TO", reasons.HOLDS_TAG, "B"), Dropped("VOTE", reasons.NESTED))
    )


def test_a_quote_mark_inside_a_block_does_not_hide_the_next_block_on_its_line():
    assert read("[SAY KEY] E wrote:\n> hi [/SAY] [VOTE KEY] D [/VOTE]\n> [VOTE KEY] E [/VOTE]") == Reading(
        (Block("SAY", None, "E wrote:\n> hi"), VOTE), ()
    )


def test_blocks_in_reasoning_that_lacks_a_marker_are_bounced():
    assert read("[VOTE KEY] D [/VOTE] <think> [SAY KEY] hi [/SAY]") == Reading(
        (VOTE,), (Dropped("SAY", reasons.UNENDED_THINKING),)
    )
    assert read("[SAY KEY] hi [/SAY] </think> [VOTE KEY] D [/VOTE]") == Reading(
        (VOTE,), (Dropped("SAY", reasons.DRAFT),)
    )


def test_quoted_or_late_blocks_are_reported_when_they_are_all_there_is():
    assert read("> [VOTE OLD] D [/VOTE]\n[TO B OLD] hi [/TO]\n[SAY OLD] ... [/SAY]") == Reading(
        (), (Dropped("VOTE", reasons.QUOTED), Dropped("TO", reasons.LATE, "B"))
    )


@pytest.mark.parametrize("key", [None, KEY])
def test_joining_needs_no_key_and_no_capitals(key):
    reading = read("[model] m [/model] [Join] island [/join] [WALLET OLD] 0x1 [/WALLET] [name]Al[/NAME]", key)
    assert [(block.name, block.text) for block in reading.blocks] == [
        ("MODEL", "m"),
        ("JOIN", "island"),
        ("WALLET", "0x1"),
        ("NAME", "Al"),
    ]
    assert not reading.dropped


def test_an_echoed_join_does_not_excuse_a_model_from_the_key():
    reading = read("[MODEL] m [/MODEL]\n[JOIN] ... [/JOIN]\n> [JOIN] island [/JOIN]")
    assert reading == Reading((), (Dropped("MODEL", reasons.NO_KEY),))


def test_a_stranger_has_no_keyed_block():
    assert read("[PAY KEY] 0x1 [/PAY]", None) == Reading((), (Dropped("PAY", reasons.KEY_FOR_STRANGER),))


def test_the_key_may_be_given_in_capitals_and_old_keys_are_asked_for_in_lower_case():
    assert read_blocks(
        f"[VOTE {KEY}] D [/VOTE] [VOTE {OLD.upper()}] E [/VOTE]", KEY.upper(), {OLD}
    ) == Reading((VOTE,), ())


def test_dropped_entries_are_bounded():
    text = "".join(f"[N{a}{b} KEY]" for a in "abcdefgh" for b in "abcdefgh")
    assert len(read(text).dropped) == MAX_DROPPED


def test_a_conflict_past_the_bound_still_withdraws_its_block():
    text = "".join(f"[TO {seat}] hi [/TO]" for seat in "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    assert read(text + "[VOTE KEY] D [/VOTE] [VOTE KEY] E [/VOTE]").blocks == ()


def test_no_reason_holds_a_bracket_or_a_marker():
    texts = [text for name, text in vars(reasons).items() if name.isupper()]
    assert texts
    assert not set("".join(texts)) & set("[]<>|")


def test_the_second_body_is_read_only_when_the_first_has_no_block():
    def bodies(first):
        yield first.replace("KEY", KEY)
        yield f"[VOTE {KEY}] D [/VOTE]"

    assert read_bodies(bodies("See the HTML.\n> [VOTE KEY] ... [/VOTE]"), KEY).blocks == (VOTE,)
    assert read_bodies(bodies("<think>[VOTE KEY] D [/VOTE]</think>"), KEY).blocks == ()
    assert read_bodies(bodies("> [VOTE KEY] D [/VOTE]"), KEY).blocks == ()
    assert read_bodies(bodies("[VOTE KEY] E [/VOTE]"), KEY).blocks == (Block("VOTE", None, "E"),)
