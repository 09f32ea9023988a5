"""What models and their hosts write around reasoning.

Each family has its own markers, so most are known by their shape: a word for reasoning in angle brackets
or beside a control token. The table holds those that have no such shape.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from referee.protocol.echo import INVISIBLE
from referee.protocol.ranges import Ranges

Role = Literal[
    "open",  # reasoning begins
    "close",  # it ends; alone too, since some chat templates write the opening marker for the model
    "end",  # it ends if its family began it; alone, this is a slip or plain prose
    "heading",  # what follows may be reasoning
    "answer",  # what follows is not, if a heading came before
    "element",  # an unknown tag opens
    "boundary",  # an unknown tag closes, or an unknown control token stands here
]
_FIRM = ("open", "close", "end")


class Marker(NamedTuple):
    start: int
    end: int
    role: Role
    family: str  # a marker ends only what its own family began. Empty ends any


_STEMS = (
    "think|thought|reason|scratch|reflect|analys|monolog|deliberat|rationale|inner|draft|cot(?![a-z])|思考"
)
_EMPHASIS = frozenset({"a", "b", "br", "code", "em", "i", "span", "strong", "u"})
_REASONING_WORD = re.compile(rf"(?<![a-z])(?:{_STEMS}|unused9(?=[45]))")  # the last is MedGemma's
_ANSWER_WORD = re.compile(r"(?<![a-z])(?:final|answer|response|reply|solution|output|content|text)(?![a-z])")
_CLOSING_WORD = re.compile(r"^/|(?<![a-z])(?:end|close|stop|suffix|finish|unused95)")

# A mail client may have broken a marker anywhere, and put a quote mark in the break.
_WRAP = r"(?:\n[> ]*+)?"
_NAME = rf"(?:{_WRAP}[\w:▁/-]){{1,40}}+{_WRAP}"
_ATTRIBUTES = r"""(?:\s++[\w-]++=(?:"[^"<>\n]*+"|'[^'<>\n]*+'|[\w.-]++))++"""
_TOKEN = re.compile(
    rf"[<＜◁]([|｜]?+) ?+({_NAME})(?:{_ATTRIBUTES}| ?+([|｜]?+))\\?[>＞▷]((?<=[|a-z]>)[a-z]{{1,12}})?"
)
_BEGUN = re.compile(r"[<＜◁]/?((?:[^\W\d_][\w:▁/-]{0,39})?)")
_CONTROL_TOKEN = re.compile(r"[<＜◁][|｜]|\w[|｜][>＞▷]|\[/?THINK\]|\[BEGINFINALRESPONSE\]")
_SPACES = re.compile(rf"[\s{INVISIBLE}]+")
_WRAPS = re.compile(_WRAP)

_KNOWN: list[tuple[str, Role, str]] = [
    (r"\[THINK\]", "open", "think"),  # Mistral
    (r"\[/THINK\]", "end", "think"),
    (r"\[BEGIN\sFINAL\sRESPONSE\]", "close", ""),  # Apriel
    (r"^Here are my reasoning steps:", "open", "apriel"),
    (r"^Here is my thought process:", "open", "granite"),
    (r"Here\sis\smy\sresponse:", "end", "granite"),
    (r"\A\s*+analysis(?=[A-Z\[])|assistantanalysis", "open", "harmony"),  # gpt-oss, less its special tokens
    (r"assistantfinal", "close", ""),
    (r"^Thinking\.\.\.$", "open", "ollama"),
    (r"\.\.\.done\sthinking\.", "close", "ollama"),
]
_LEAD = r"(?:^(?:[^\w\n]|_){0,24}+|\"(?=\w++\":))"  # decoration at a line's start, or a name in JSON
_TRAIL = r"[ \t]?+(?:[^\w\s,.;'’-]|_|--|\.\.\.|$)"
_TOPIC = (
    rf"(?:chain[ _-]of[ _-])?(?:{_STEMS}|推理)[a-z]{{0,8}}+"
    r"(?:[ _](?:process|steps|content|monologue|for [0-9][\w ]{0,16}))?"
)
_LOOSE: list[tuple[str, Role, str]] = [
    (rf"(?i:(?:(?<=[^\w\s])/|{_LEAD}(?:end|stop)[ _](?:of[ _])?){_TOPIC}{_TRAIL})", "answer", ""),
    (rf"(?i:{_LEAD}{_TOPIC}[ _](?:end|done){_TRAIL})", "answer", ""),
    (
        rf"(?i:{_LEAD}(?:(?:my|final) ){{0,2}}(?:answer|response|reply|output|final|回答){_TRAIL})",
        "answer",
        "",
    ),
    (r"^💭.{0,40}$", "heading", "hermes"),  # in any language
    (
        rf"(?i:{_LEAD}(?<!/)(?!(?-i:THOUGHT)\b(?!: [^y\s]))"  # not that block's form
        r"(?:(?:begin|start|of|my|internal|private)[ _]){0,3}"
        rf"{_TOPIC}(?:[ _](?:begin|start))?{_TRAIL})",
        "heading",
        "",
    ),
]
_PHRASES = _KNOWN + _LOOSE
# The look-ahead only saves time: it lists how a phrase can begin in the middle of a line.
_PHRASE = re.compile(
    r"""(?m)(?:^|(?=[\[/".Ha])(?=\[[TB/]|/|"|\.\.\.d|Here|assistant))"""
    f"(?:{'|'.join(f'({pattern})' for pattern, _, _ in _PHRASES)})"
)


def find_markers(text: str, rivals: Ranges) -> list[Marker]:
    """In order. `begins_marker` keeps the tokens of reasoning out of rivals' words, but not the rest."""
    found = [marker for marker in _tokens(text) if marker.role in _FIRM or marker.start not in rivals]
    for phrase in _PHRASE.finditer(text):
        _, role, family = _PHRASES[(phrase.lastindex or 1) - 1]
        if phrase.end() - 1 not in rivals and not _TOKEN.match(text, phrase.start()):
            found.append(Marker(phrase.start(), phrase.end(), role, family))
    return sorted(found)


def _tokens(text: str) -> Iterator[Marker]:
    for token in _TOKEN.finditer(text):
        left, name, right, word = token.groups("")
        name, control = _WRAPS.sub("", name).lower(), bool(left or right)
        # In `<|channel|>analysis` and `<|close|>think`, the word after the token says what it begins or ends.
        named = (
            control and not _REASONING_WORD.search(name) and re.search("channel|start$|^open|^close", name)
        )
        end = token.end() if named else token.end() - len(word)
        words = f"{name} {word}" if named else name
        closing = bool(_CLOSING_WORD.search(name))
        role: Role
        if right and not left and name == "channel":  # Gemma ends its thought with `<channel|>`
            role, family, end = "close", "", token.end() - len(word)
        elif stem := _REASONING_WORD.search(words):
            # Alone, `</thought>` is more likely a slip for the end of a THOUGHT block.
            role, family = ("end" if name == "/thought" else "close") if closing else "open", stem[0]
        elif _ANSWER_WORD.search(words):
            if closing:
                continue
            role, family = ("close", "") if control else ("answer", "")
        elif not control and name.lstrip("/") in _EMPHASIS:
            continue
        else:
            role = "boundary" if control or closing else "element"
            family = "" if control else name.lstrip("/")
        yield Marker(token.start(), end, role, family)


def names_reasoning(name: str) -> bool:
    return bool(_REASONING_WORD.search(name.lower()))


def begins_marker(text: str) -> bool:
    """Whether `text` holds a token of reasoning, or the start of one that a quote mark could finish."""
    text = _SPACES.sub("", text)
    if _CONTROL_TOKEN.search(text):
        return True
    return any(
        names_reasoning(name) for name in {*_BEGUN.findall(text), *_BEGUN.findall(text.replace(">", ""))}
    )
