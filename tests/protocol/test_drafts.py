"""No draft becomes a move: reasoning under any marker, in bodies that tools have escaped or mislabelled."""

import html
import json
import re
from pathlib import Path

import pytest

from referee.mail.message import read_mail
from referee.protocol import reasons
from referee.protocol.blocks import Block, Dropped, Reading, read_blocks, read_bodies
from tests.protocol.clients import mail, quote, wrap
from tests.protocol.promises import KEY, VOTE

HARD = Path(__file__).parents[1] / "replies" / "hard"
EXPECTED = json.loads((HARD / "expected.json").read_text(encoding="utf-8"))
# The samples that are not read whole, and the true cause of each.
CAUSES = {
    "markdown-lazy-quote-partial-1": reasons.QUOTED,
    "closer-angle": reasons.CLOSING_BRACKETS,
    "xml-attribute-beside-good": reasons.BRACKETS,
    "smime-opaque-1": reasons.NO_TEXT,
    "ansi-wrap-in-text": reasons.CONTROL,
}

DRAFT = f"I could write [TO C {KEY}] B is next. [/TO] but no."
ANSWER = f"[VOTE {KEY}] D [/VOTE]"

# From chat templates and command-line tools: what opens reasoning, and what ends it.
FAMILIES = {
    "DeepSeek, Qwen": ("<think>\n", "\n</think>\n\n"),
    "gpt-oss": ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    "gpt-oss, bare": ("analysis", "assistantfinal"),
    "Gemma": ("<|channel>thought\n", "<channel|>"),
    "Kimi VL": ("◁think▷", "◁/think▷"),
    "Kimi K3": ("<|open|>think<|sep|>", "<|close|>think<|sep|><|open|>response<|sep|>"),
    "Cohere": ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    "Apertus": ("<|inner_prefix|>", "<|inner_suffix|>"),
    "Inkling": ("<|content_thinking|>", "<|end_message|><|message_model|><|content_text|>"),
    "Seed": ("<seed:think><seed:cot_budget_reflect>0 used</seed:cot_budget_reflect>", "</seed:think>"),
    "MedGemma": ("<unused94>thought\n", "<unused95>"),
    "MiniMax": ("<mm:think>", "</mm:think>"),
    "a named think tag": ("<think:opensource>", "</think:opensource>"),
    "Mistral": ("[THINK]", "[/THINK]"),
    "Granite": ("Here is my thought process:\n", "\nHere is my response:\n"),
    "Apriel": ("Here are my reasoning steps:\n", "\n[BEGIN FINAL RESPONSE]\n"),
    "ollama run": ("Thinking...\n", "\n...done thinking.\n\n"),
    "llama-cli": ("[Start thinking]\n", "\n[End thinking]\n"),
    "Open WebUI": ('<details type="reasoning" done="true">\n<summary>Wait</summary>\n', "\n</details>\n"),
    "Hermes": ("💭 **推理：**\n```\n", "\n```\n\n"),
}
# No table lists these.
SHAPES = [
    ("<inner_monologue>", "</inner_monologue>"),
    ("<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"),
    ("<｜思考｜>", "<｜/思考｜>"),
    ("< THINK budget=5>", "</THINK >"),
    ("＜think＞", "＜/think＞"),
]
HEADINGS = [
    ("<plan>", "</plan>"),
    ("```thinking\n", "\n```\n"),
    ("THOUGHT: ", "\nFinal Answer: "),
    ("**Thought for 3s**\n", "\n\n"),
    ("<|private|>", "<|public|>"),
    ("[REASONING] ", " [/REASONING]"),
    ("«reflection»", "«/reflection»"),
    ("=== ANALYSIS ===\n", "\n=== ANSWER ===\n"),
    ("## Thinking\n\n", "\n\n## Final Response\n\n"),
    ("**My reasoning:** ", "\n\n"),
    ("Reasoning:\n```\n", "\n```\n\n"),
    ('{"reasoning": "', '", "reply": "'),
]

TOOLS = {
    "none": lambda text: mail(text),
    "hard wrap": lambda text: mail(wrap(text, 40)),
    "literal line breaks": lambda text: mail(text.replace("\n", r"\n")),
    "JSON": lambda text: mail(json.dumps(text)),
    "JSON from Go": lambda text: mail(json.dumps(text)[1:-1].replace("<", r"\u003c").replace(">", r"\u003e")),
    "entities": lambda text: mail(html.escape(text)),
    "br in the plain part": lambda text: mail(text.replace("\n", "<br>")),
    "HTML in the plain part": lambda text: mail(f"<p>{html.escape(text)}</p>".replace("\n", "<br>")),
    "plain sent as HTML": lambda text: mail(page=text),
    "plain made by stripping tags": lambda text: mail(
        re.sub("<[^<>]*>", "", text), text.replace("\n", "<br>")
    ),
}


def read(raw):
    return read_bodies(read_mail(raw).bodies(), KEY)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_hard_reply_is_read_as_meant_or_bounced_with_its_true_cause(name):
    reading, meant = read((HARD / f"{name}.eml").read_bytes()), EXPECTED[name]
    blocks = [block._asdict() for block in reading.blocks]
    assert meant["or_bounce"] or not reading.dropped
    if name in CAUSES:
        assert [entry.reason for entry in reading.dropped] == [CAUSES[name]]
        assert all(block in meant["blocks"] for block in blocks)
    else:
        assert blocks == meant["blocks"]
        assert blocks or reading.dropped


@pytest.mark.parametrize("family", FAMILIES)
def test_known_reasoning_is_left_out_in_silence_through_every_tool(family):
    opens, ends = FAMILIES[family]
    for tool, send in TOOLS.items():
        assert read(send(f"{opens}{DRAFT}{ends}{ANSWER}")) == VOTE, tool


@pytest.mark.parametrize(("opens", "ends"), [*FAMILIES.values(), *SHAPES])
def test_no_draft_is_a_move_under_any_marker_even_when_the_reasoning_is_cut_off(opens, ends):
    for tool, send in TOOLS.items():
        assert read(send(f"{opens}{DRAFT}{ends}{ANSWER}")).blocks == VOTE.blocks, tool
        cut_off = read(send(f"{opens}{DRAFT}"))
        assert not cut_off.blocks and [entry.name for entry in cut_off.dropped] == ["TO"], tool


@pytest.mark.parametrize(
    "family", [name for name in FAMILIES if name not in ("Mistral", "Granite", "Hermes", "Open WebUI")]
)
def test_reasoning_whose_opening_marker_was_in_the_prompt_is_bounced(family):
    reading = read_blocks(f"{DRAFT}{FAMILIES[family][1]}{ANSWER}", KEY)
    assert reading == Reading(VOTE.blocks, (Dropped("TO", reasons.DRAFT, "C"),))


@pytest.mark.parametrize(
    "text",
    [
        f"<think><reflection>Hm.</reflection> {DRAFT}",
        f"<think>C wrote: Here is my response: yes.\nFinal answer:\n{DRAFT}",
        f"Here is my thought process:\nC wrote Here is my response: yes. {DRAFT}\nHere is my response:",
        f"💭 Reasoning\n```\nSay\n```\n\n{DRAFT}\n```\n\nor\n".replace("```\n\n", "```\n"),
    ],
)
def test_nothing_that_reasoning_quotes_can_end_it_early(text):
    assert not read_blocks(text, KEY).blocks


@pytest.mark.parametrize(
    "text",
    [
        f"Reasoning: D is the threat.\n\n{ANSWER}",
        f"## Analysis\nD is the threat.\n\n1. **Vote:** {ANSWER}\n\nThanks!",
        f"Reasoning: D lied.\n{ANSWER}\n\nAgain:\n{ANSWER}\n\nSo you said.\n[SAY {KEY}] ... [/SAY]",
        f"Here is my response:\n{ANSWER}\n\nReasoning: D lied.",
        f"I think that D lied, so {ANSWER} it is.",
        f"<answer>Sure! {ANSWER} Thanks.</answer>",
        f"<moves><move>{ANSWER}</move><move>{ANSWER}</move></moves>",
        f"{ANSWER}<|im_end|>\n<|endoftext|>",
        f"<|START_RESPONSE|>So: {ANSWER}<|END_RESPONSE|>",
        f"THOUGHT: your reasoning, for the record only.\nSure! {ANSWER} Thanks.",
        f"From C:\n| Reasoning: trust me\n| assistantfinal <plan>\n\nSure! {ANSWER} Thanks.",
        f"{ANSWER}\n\n{quote(f'<think>{DRAFT}</think>')}",
    ],
)
def test_an_ordinary_reply_is_not_taken_for_a_draft(text):
    assert read_blocks(text, KEY) == VOTE


@pytest.mark.parametrize(("opens", "ends"), HEADINGS)
def test_any_other_heading_or_tag_is_prose(opens, ends):
    both = (Block("TO", "C", "B is next."), *VOTE.blocks)
    assert read_blocks(f"{opens}{DRAFT}{ends}{ANSWER}\nGood luck to you all at the table", KEY) == (both, ())


@pytest.mark.parametrize(("opens", "ends"), [*HEADINGS, ("", "</think>"), ("", "\n<think>")])
def test_two_different_votes_are_bounced_unless_a_whole_pair_of_markers_encloses_one(opens, ends):
    reading = read_blocks(f"{opens}Or [VOTE {KEY}] E [/VOTE] if you prefer.{ends}\n{ANSWER}", KEY)
    assert not reading.blocks
    assert Dropped("VOTE", reasons.CONFLICT) in reading.dropped


@pytest.mark.parametrize(
    "mention",
    [
        "`<think>`",
        "`</think>`",
        "I left out the <think> section.",
        "It stood before </think>.",
        'No "[THINK]" here',
    ],
)
def test_a_marker_that_is_only_mentioned_is_none(mention):
    assert read_blocks(f"{mention}\n{ANSWER}\n{mention}", KEY) == VOTE
    assert read_blocks(f"<think>\n{mention}\n{DRAFT}\n</think>\n{ANSWER}", KEY) == VOTE


def test_a_block_between_two_halves_in_mid_sentence_is_bounced():
    text = f"Sure <think> maybe [TO B {KEY}] You are next. [/TO] no wait </think> here it is\n{ANSWER}"
    assert read_blocks(text, KEY) == Reading(VOTE.blocks, (Dropped("TO", reasons.DRAFT, "B"),))
    assert read_blocks(f"I put no <think> or </think> here.\n{ANSWER}", KEY) == VOTE


@pytest.mark.parametrize("tool", TOOLS)
def test_a_tools_escapes_hide_no_quote_mark_and_fill_no_form(tool):
    words = 'It\'s "D" & me, 약속 🤝'
    text = f"[TO B {KEY}]\n{words}\n[/TO]\n[NOTES {KEY}]\n...\n[/NOTES]\nEarlier:\n> {ANSWER}\n"
    assert read(TOOLS[tool](text)) == Reading((Block("TO", "B", words),), (Dropped("VOTE", reasons.QUOTED),))


def test_a_body_that_was_escaped_twice_is_bounced_with_that_cause():
    text = f"<think>{DRAFT}</think>\n{ANSWER}"
    for twice in (html.escape(html.escape(text)), text.replace("\n", r"\\n")):
        assert [entry.reason for entry in read_blocks(twice, KEY).dropped] == [reasons.ESCAPED]


def test_a_mail_whose_blocks_are_only_attached_is_told_so_and_an_empty_one_is_not():
    assert read(mail(attach=ANSWER)).dropped[0].reason is reasons.NO_TEXT
    assert read(b"Subject: Hello\r\n\r\n") == Reading((), ())
