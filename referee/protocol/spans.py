"""Where blocks begin and end: tags paired off, and which of them stand on quoted lines."""

from collections.abc import Callable
from dataclasses import replace

from referee.protocol import reasons
from referee.protocol.echo import QUOTE_MARK
from referee.protocol.markdown import is_mentioned
from referee.protocol.tags import Tag, read_tag, usual_tags
from referee.protocol.vocabulary import FREE_TEXT, Vocabulary

# A place is an index into the pieces that `tags.split` returns.
Mark = tuple[int, Tag]
# The first tag and its place, the closing tag if any, the place where the body ends, and what is amiss.
Span = tuple[Tag, int, Tag | None, int, reasons.Reason | None]


def find_marks(pieces: list[str], key: str | None, vocabulary: Vocabulary) -> list[Mark]:
    marks, usual = [], usual_tags(vocabulary)
    for place in range(1, len(pieces), 2):
        token = pieces[place]
        if tag := usual.get(token.replace(key, "[") if key else token) or read_tag(token, key, vocabulary):
            if not (tag.live or tag.closing):
                before = pieces[place - 1][-8:]
                if is_mentioned(before + pieces[place + 1][:8], len(before), len(before)):
                    tag = replace(tag, firm=False)
            marks.append((place, tag))
    return marks


def outside_free_text(marks: list[Mark], in_echoed_notes: Callable[[int], bool]) -> list[Mark]:
    """In a seat's notes and thoughts, and in a letter's copy of them, a tag without the key is text."""
    kept: list[Mark] = []
    opener, since = "", 0  # the name of the open block that has the key, and how many marks came up to it
    for place, tag in marks:
        if tag.closing and tag.name == opener:
            if opener in FREE_TEXT:
                del kept[since:]
            opener = ""
        elif tag.live:
            opener, since = "" if tag.closing else tag.name, len(kept) + 1
        elif not opener and in_echoed_notes(place):
            continue
        kept.append((place, tag))
    return kept


def quoted_places(pieces: list[str]) -> dict[int, int]:
    """For each piece that begins on a `>` line, the place where that line begins."""
    places = {}
    line_place = None
    for place, piece in enumerate(pieces):
        if line_place is not None:
            places[place] = line_place
        line = piece.rfind("\n") + 1
        if line or not place:
            line_place = place if QUOTE_MARK.match(piece, line) else None
    return places


def pair(marks: list[Mark], quoted: dict[int, int], end: int) -> list[Span]:
    """A span for every opening tag and every lone closing one. No body reaches past a firm tag.

    A `>` line that begins inside a block is that block's text, and is taken out of `quoted`.
    """
    spans: list[Span] = []
    opener: Tag | None = None
    start = 0
    tentative: dict[str, Mark] = {}
    unclosed: dict[str, int] = {}
    for place, tag in marks:
        if opener and tag.closing and tag.name == opener.name:
            spans.append((opener, start, tag, place, None))
            if place in quoted and start not in quoted:
                _unquote(quoted, place)
        elif not tag.firm:
            if not tag.closing:
                tentative[tag.name] = place, tag
            continue
        else:
            half = tentative.get(tag.name) if tag.closing else None
            wrong = opener is not None and tag.closing and not half and tag.name not in unclosed
            if opener:
                if start not in quoted:
                    unclosed[opener.name] = len(spans)
                spans.append((opener, start, None, place, reasons.WRONG_CLOSE if wrong else reasons.UNCLOSED))
            if half:
                spans.append((half[1], half[0], tag, place, None))
            elif tag.closing and not wrong and place not in quoted:
                if tag.name in unclosed:
                    _enclose(spans, unclosed.pop(tag.name))
                else:
                    spans.append((tag, place, None, place, reasons.UNOPENED))
        opener, start = None if tag.closing else tag, place
        if tentative:
            tentative = {}
    if opener:
        spans.append((opener, start, None, end, reasons.UNCLOSED))
    return spans


def _unquote(quoted: dict[int, int], place: int) -> None:
    line = quoted[place]
    while quoted.get(place) == line:
        del quoted[place]
        place += 1


def _enclose(spans: list[Span], outer: int) -> None:
    """A block that seemed unclosed has closed after all, so what came between was its text and no move."""
    spans[outer] = (*spans[outer][:4], reasons.HOLDS_TAG)
    for inner in range(outer + 1, len(spans)):
        spans[inner] = (*spans[inner][:4], reasons.NESTED)
