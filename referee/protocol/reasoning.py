"""Which parts of a reply are reasoning: what a pair of markers encloses, and what half a pair may.

Most markers are known by their shape: a word for reasoning in angle brackets or beside a control token.
The table holds those that have no such shape. Every other heading, label or tag is prose.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Literal, NamedTuple

from referee.protocol import echo, reasons
from referee.protocol.markdown import in_quotes, is_mentioned
from referee.protocol.ranges import Ranges
from referee.protocol.reasons import Reason

Role = Literal[
    "open",  # reasoning begins
    "close",  # it ends; alone too, since some chat templates write the opening marker for the model
    "end",  # it ends if its family began it; alone, this is a slip or plain prose
]


class Marker(NamedTuple):
    start: int
    end: int
    role: Role
    family: str  # a marker ends only what its own family began. Empty ends any


_STEMS = (
    "think|thought|reason|scratch|reflect|analys|monolog|deliberat|rationale|inner|draft|cot(?![a-z])|思考"
)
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
_CONTROL_TOKEN = re.compile(
    r"[<＜◁][|｜]|[<＜◁][\w:▁/>-]{1,80}+[|｜]\\?[>＞▷]|\[/?THINK\]|\[BEGINFINALRESPONSE\]"
)
_SPACES = re.compile(rf"[\s{echo.INVISIBLE}]+")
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
    (r"\[Start\sthinking\]", "open", "llama"),  # llama.cpp's command line
    (r"\[End\sthinking\]", "close", "llama"),
    (r'<details\stype="reasoning"', "open", "details"),  # Open WebUI
    (r"</details>", "end", "details"),
    (r"^Thinking\.\.\.$", "open", "ollama"),
    (r"\.\.\.done\sthinking\.", "close", "ollama"),
]
# The look-ahead only saves time: it lists how a phrase can begin in the middle of a line.
_PHRASE = re.compile(rf"(?m)(?:^|(?=[\[<.Ha]))(?:{'|'.join(f'({phrase})' for phrase, _, _ in _KNOWN)})")
_HERMES = re.compile(r"(?m)^💭.{0,40}\n\s{0,8}```\w*+\n")  # a heading in any language, over a code fence
_FENCE = re.compile(r"(?m)^```(.*)(\n\n|\n?\Z)?")


class Reasoning:
    def __init__(self, text: str, texts: Sequence[tuple[int, int]] = ()) -> None:
        """A marker begins nothing in `texts`, the offsets of closed blocks and of echoed notes."""
        self._in_text = Ranges(texts)
        self._certain: list[tuple[int, int]] = []
        self._doubtful: list[tuple[int, int]] = []
        self._unended = len(text)
        if found := _markers(text):
            self._quoted = echo.quoted_lines(text)
            markers = [marker for marker in found if not is_mentioned(text, marker.start, marker.end)]
            if len(markers) < len(found):  # two halves in mid-sentence may yet be a pair around a draft
                own = [m for m in found if m.start not in self._in_text and m.start not in self._quoted]
                for first, second in pairwise(own):
                    if first.role == "open" != second.role and is_mentioned(text, first.start, first.end):
                        self._doubtful.append((first.start, second.end))
            self._pair(markers, quoted=False)
            self._pair([marker for marker in markers if marker.start in self._quoted], quoted=True)
        self.certain = Ranges(self._certain)
        self.doubtful = Ranges([*self._doubtful, (self._unended, len(text))])

    def doubt(self, offset: int) -> Reason | None:
        """Why a block that opens here may be a draft."""
        if offset >= self._unended:
            return reasons.UNENDED_THINKING
        return reasons.DRAFT if offset in self.doubtful else None

    def _pair(self, markers: list[Marker], *, quoted: bool) -> None:
        """Half a pair counts only in the sender's own lines."""
        families: list[str] = []  # of the open markers, outermost first
        seen, start = set(), 0
        for at, end, role, family in markers:
            if not families and (at in self._in_text or (at in self._quoted) != quoted):
                continue
            if role == "open":
                start = start if families else at
                families += [] if family in families else [family]
                seen.add(family)
            elif families and (family in families or not family):
                del families[families.index(family) if family else 0 :]
                if not families:
                    self._certain.append((start, end))
            elif not quoted and (role == "close" or (family in seen and not families)):
                self._doubtful.append((start if families else 0, end))
                families = []
        if families and not quoted:
            self._unended = start


def _markers(text: str) -> list[Marker]:
    """In order. A rival can write a known phrase, but `begins_marker` keeps tokens out of its words."""
    phrases = [
        Marker(*found.span(), *_KNOWN[(found.lastindex or 1) - 1][1:]) for found in _PHRASE.finditer(text)
    ]
    if phrases := [*phrases, *_fenced(text)]:
        rivals = echo.rivals_words(text)
        phrases = [phrase for phrase in phrases if phrase.start not in rivals]
    return sorted(m for m in (*phrases, *_tokens(text)) if not in_quotes(text, m.start, m.end))


def _fenced(text: str) -> Iterator[Marker]:
    """Reasoning in a code fence ends at a fence with a blank line below, and no inner fence open."""
    at = 0
    while heading := _HERMES.search(text, at):
        yield Marker(*heading.span(), "open", "hermes")
        outer = islice(_FENCE.finditer(text, heading.end()), 0, None, 2)
        if not (fence := next((f for f in outer if not f[1].strip() and f[2] is not None), None)):
            return
        yield Marker(*fence.span(), "end", "hermes")
        at = fence.end()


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
        if right and not left and name == "channel":  # Gemma ends its thought with `<channel|>`
            yield Marker(token.start(), token.end() - len(word), "close", "")
        elif stem := _REASONING_WORD.search(words):
            # Alone, `</thought>` is more likely a slip for the end of a THOUGHT block.
            role: Role = ("end" if name == "/thought" else "close") if closing else "open"
            yield Marker(token.start(), end, role, stem[0])
        elif control and not closing and _ANSWER_WORD.search(words):
            yield Marker(token.start(), end, "close", "")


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
