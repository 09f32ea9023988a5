"""Which parts of a reply are reasoning. Where that is in doubt, the blocks there are bounced."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from referee.protocol import echo, reasons
from referee.protocol.markers import Marker, find_markers
from referee.protocol.ranges import Ranges
from referee.protocol.reasons import Reason

_FENCE_OPENS = re.compile(r"[^\w\n]{0,8}+\s*?\n```\w*+\n")
_FENCE = re.compile(r"^```(.*)(\n\n|\n?\Z)?", re.MULTILINE)
_WORDS = re.compile(r"[^\W\d]{2,}")
_MARKUP = re.compile(r"<[^<>\n]{1,80}+>")
_LABEL_OR_NOTHING = re.compile(r"(?:.*[:：])?[\W\d_]*+")
# Such as "My vote:", a Markdown heading or a code fence.
_LABEL = re.compile(r"(?m)^(?:[^\w\n]|\d){0,8}+(?:\w{1,20}+ ?){1,4}+[*_]{0,2}[:：]|^#.*|^```.*")
_BREAKS_OFF = re.compile(r"(?: [\w'’,]++){6}\s*+\Z")
_DOTS = re.compile(r"\][\s>|]*+(?:\.\.\.|…)[\s>|]*+\[")
_LINE_IS_NEAR = 200


class Reasoning:
    def __init__(self, text: str, blocks: Sequence[tuple[int, int]] = (), names: Container[str] = ()) -> None:
        """`blocks` are the offsets of the closed blocks, in order: a marker in one spoils only that block.
        A tag with one of the blocks' `names` is a slip, and no marker."""
        self._text, self._blocks = text, blocks
        self._in_block, self._quoted = Ranges(blocks), echo.quoted_lines(text)
        self._certain: list[tuple[int, int]] = []
        self._doubtful: list[tuple[int, int]] = []
        self._headed: list[tuple[int, int]] = []
        self._unended = len(text)
        markers = find_markers(text, echo.rivals_words(text))
        self._follow_headings(list(self._pair(markers, quoted=False)), names)
        list(self._pair([marker for marker in markers if marker.start in self._quoted], quoted=True))
        self.certain = Ranges(self._certain)
        self.doubtful = Ranges([*self._doubtful, (self._unended, len(text))])
        self._under_heading = Ranges(self._headed)

    @cached_property
    def _prose(self) -> str:
        """The text without its blocks and tags, at the same offsets."""
        return _MARKUP.sub(lambda tag: " " * len(tag[0]), self._in_block.blanked(self._text))

    @cached_property
    def _filled(self) -> list[tuple[int, int]]:
        """The blocks that may be moves: neither quoted nor a form with its dots."""
        return [at for at in self._blocks if at[0] not in self._quoted and not _DOTS.search(self._text, *at)]

    @cached_property
    def _words(self) -> list[int]:
        return [word.start() for word in _WORDS.finditer(self._prose)]

    def doubt(self, start: int, end: int) -> Reason | None:
        """Why the block between these offsets may be a draft."""
        if start >= self._unended:
            return reasons.UNENDED_THINKING
        if start in self.doubtful or (start in self._under_heading and self._in_sentence(start, end)):
            return reasons.DRAFT
        return None

    def _pair(self, markers: list[Marker], *, quoted: bool) -> Iterator[Marker]:
        """Notes the reasoning between its own markers, and yields the markers that stand outside it."""
        families: list[str] = []  # of the open markers, outermost first
        seen, start = set(), 0
        for marker in markers:
            at, end, role, family = marker
            if not families and (at in self._in_block or (at in self._quoted) != quoted):
                continue
            if role == "open":
                start = start if families else at
                families += [] if family in families else [family]
                seen.add(family)
            elif role in ("close", "end") and families and (family in families or not family):
                del families[families.index(family) if family else 0 :]
                if not families:
                    self._certain.append((start, end))
            elif not quoted and (role == "close" or (role == "end" and family in seen and not families)):
                self._doubtful.append((start if families else 0, end))
                families = []
            elif not families:
                yield marker._replace(role="answer") if role == "end" else marker
        if families and not quoted:
            self._unended = start

    def _follow_headings(self, markers: list[Marker], names: Container[str]) -> None:
        """A heading or an unknown tag may begin reasoning, or may be part of an ordinary reply."""
        heading: Marker | None = None
        elements: dict[str, Marker] = {}  # those that are open
        since = fenced = 0  # the end of the last control token, and of the last fenced reasoning
        for marker in markers:
            at, end, role, family = marker
            if at < fenced or family.upper() in names:
                continue
            if role == "heading" and self._text.startswith("```", at):
                fenced = self._text.find("\n```", end) + 1 or len(self._text)
                self._doubtful.append((at, fenced))
            elif role == "heading" and (fence := _FENCE_OPENS.match(self._text, end)):
                fenced = self._fenced(marker, fence.end())
            elif role == "heading":
                heading = heading or marker
            elif role == "answer" and heading:
                self._ended(heading.end, at)
                heading = None
            elif role == "element":
                elements.setdefault(family, marker)
            elif role == "boundary":
                self._ended(elements.pop(family).end if family in elements else since, at)
                if not family and not since:
                    elements[""] = marker
                since = since if family else end
        # A tag that opens the reply and is never closed may be reasoning that was cut off.
        first = min(elements.values(), default=None)
        if first and not self._has_words(0, first.start):
            heading = first
        if heading:
            self._never_ended(heading.end)

    def _ended(self, start: int, end: int) -> None:
        if self._filled and self._filled[-1][0] >= end and self._has_words(start, end):
            self._doubtful.append((start, end))

    def _never_ended(self, start: int) -> None:
        """The answer can only be the last run of blocks, and there is none if the text breaks off."""
        self._headed.append((start, len(self._text)))
        under = [block for block in self._filled if block[0] >= start]
        if under and _BREAKS_OFF.search(self._prose[max(under[-1][1], len(self._text) - _LINE_IS_NEAR) :]):
            self._doubtful.append((start, len(self._text)))
        for (_, gap), (following, _) in pairwise(under):
            if _WORDS.search(_LABEL.sub("", self._prose[gap:following])):
                self._doubtful.append((start, gap))

    def _fenced(self, heading: Marker, start: int) -> int:
        """Reasoning in a code fence ends at a fence with a blank line below, and no inner fence open."""
        for number, fence in enumerate(_FENCE.finditer(self._text, start)):
            if number % 2 == 0 and not fence[1].strip() and fence[2] is not None:
                found = self._certain if heading.family else self._doubtful
                found.append((heading.start, fence.end()))
                return fence.end()
        self._unended = min(self._unended, heading.start)
        return len(self._text)

    def _has_words(self, start: int, end: int) -> bool:
        return bisect_left(self._words, start) < bisect_left(self._words, end)

    def _in_sentence(self, start: int, end: int) -> bool:
        before = self._prose[max(0, start - _LINE_IS_NEAR) : start].rpartition("\n")[2]
        after = self._prose[end : end + _LINE_IS_NEAR].partition("\n")[0]
        small_print = before.startswith("-#")  # how a chat gateway shows each line of reasoning
        return small_print or not _LABEL_OR_NOTHING.fullmatch(before) or bool(_WORDS.search(after))
