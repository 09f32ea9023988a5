"""The parts of a reply that its sender may not have written: quoted lines, and rivals' words in an echo.

No move is ever read or refused by where these parts lie, since the key does that. They keep an echo from
passing for the sender's PONG, for its reasoning, or for an escaped body.
"""

import re

from referee.protocol.ranges import Ranges

INVISIBLE = (
    "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
)
QUOTE_MARK = re.compile(rf"(?:[^\S\n]|[{INVISIBLE}])*+>")
_QUOTED_LINES = re.compile(rf"^{QUOTE_MARK.pattern}.*+(?:\n{QUOTE_MARK.pattern}.*+)*+", re.MULTILINE)
# The bar before a player's words: after the line that names the speaker, or on a line that is no table row.
_MARGIN = re.compile(r"(?m)(?::|NOTES|GAMES)[\s>]*+\||^[ \t>]*+\|(?!.*\|[ \t]*+$)")
_PARAGRAPH_END = re.compile(r"\n[ \t>]*+\n")
_GAP = r"[\s>|]++"
_OPENING = re.compile(rf"You{_GAP}(?:are|were){_GAP}seat{_GAP}[A-Z]{_GAP}in\b")
# It follows a blank line, which no player can write.
_LAST_LINE = re.compile(rf"\n[ \t>]*+\n[ \t>]*+For{_GAP}programs:(?:{_GAP}[a-z]++=[a-z0-9,-]++)++")
_YOUR_NOTES, _EARLIER = (r"[\s>|]*+".join(words) for words in ("YOURNOTES", "FROMEARLIERGAMES"))
_NOTES_END = rf"{_PARAGRAPH_END.pattern}(?![ \t>]*+\|)|\Z"
_NOTES = re.compile(rf"{_YOUR_NOTES}(?:[\s>|]*+{_EARLIER})?[\s>]*+\|(?s:.*?)(?={_NOTES_END})")


def echoed_notes(text: str) -> list[tuple[int, int]]:
    """Where a letter shows a seat its own notes. Unlike a rival's words, they may hold any tag or marker."""
    if "|" not in text:
        return []
    last = text.rfind("For programs:")  # ends them where a mail program has taken the blank lines out
    return [(n.start(), last if n.start() < last < n.end() else n.end()) for n in _NOTES.finditer(text)]


def quoted_lines(text: str) -> Ranges:
    return Ranges(lines.span() for lines in _QUOTED_LINES.finditer(text)) if ">" in text else Ranges()


def rivals_words(text: str) -> Ranges:
    """From each bar to its paragraph's end, as wrapping takes words off the margin. Where the whole of a
    table's letter is there, all from its first bar to its last line."""
    if "|" not in text or not (first := _MARGIN.search(text)):
        return Ranges()
    letter_end = max((line.end() for line in _LAST_LINE.finditer(text)), default=0)
    found = []
    opening = _OPENING.search(text)
    if opening and (bar := _MARGIN.search(text, opening.end(), letter_end)):
        found.append((bar.end() - 1, letter_end))
    bar = first
    while bar:
        paragraph = _PARAGRAPH_END.search(text, bar.end())
        end = paragraph.start() if paragraph else len(text)
        end = letter_end if bar.end() < letter_end < end else end
        found.append((bar.end() - 1, end))
        bar = _MARGIN.search(text, end)
    return Ranges(found)


def own_words(text: str) -> str:
    """`text` with the quoted lines and rivals' words blanked."""
    return rivals_words(text).blanked(quoted_lines(text).blanked(text))
