"""Reading a reply: every block is either read as meant or dropped with its cause.

The key, not quote detection, keeps history and other players' words from being read as moves.
A block's text is a slice of the reply from between its own two tags.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from referee.protocol import markdown, reasons, spans, tags
from referee.protocol.pong import is_pong
from referee.protocol.reasons import Reason
from referee.protocol.tags import Tag
from referee.protocol.vocabulary import EVERY_GAME, KEYLESS, Vocabulary

__all__ = ["MAX_DROPPED", "Block", "Dropped", "Reading", "is_pong", "read_blocks", "read_bodies"]

MAX_DROPPED = 20

# A body that begins with none of these, nor with a space, is neither empty nor an unfilled form.
_BLANKS = ".…*_`\\>|" + tags.INVISIBLE


@dataclass(frozen=True, slots=True)
class Block:
    name: str
    to: str | None
    text: str


@dataclass(frozen=True, slots=True)
class Dropped:
    """Safe to print in a letter: it holds no bracket, no key and none of the player's text."""

    name: str
    reason: Reason
    to: str | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    blocks: tuple[Block, ...]
    dropped: tuple[Dropped, ...]


_NOTHING = Reading((), ())


def read_blocks(
    text: str, key: str | None, old_keys: Container[str] = (), vocabulary: Vocabulary = EVERY_GAME
) -> Reading:
    """The blocks in `text`, before any game's rules. `key` is None for a stranger."""
    return _read(text, key, old_keys, vocabulary) or _NOTHING


def read_bodies(
    bodies: Iterable[str], key: str | None, old_keys: Container[str] = (), vocabulary: Vocabulary = EVERY_GAME
) -> Reading:
    """The reading of the first body that has a block in it, be that block good or bad."""
    for body in bodies:
        if reading := _read(body, key, old_keys, vocabulary):
            return reading
    return _NOTHING


def _read(text: str, key: str | None, old_keys: Container[str], vocabulary: Vocabulary) -> Reading | None:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    key = key.lower() if key else None
    pieces = tags.split(text)
    marks = spans.find_marks(pieces, key, vocabulary)
    quoted = spans.quoted_places(pieces) if ">" in text else {}
    drafts_end, unended, drafted, spoken = 0, None, False, 0
    if "<" in text or "THINK]" in text:
        every_mark = marks
        spoken = spans.after_reasoning(marks)
        marks, drafts_end, unended = spans.without_thinking(marks, quoted)
        drafted = sum(tag.firm for _, tag in every_mark) > sum(tag.firm for _, tag in marks)

    standing: dict[tuple[str, str | None], Block] = {}
    repeats: dict[tuple[str, str | None], set[str]] = {}
    dropped: list[Dropped] = []
    history: list[Dropped] = []
    found = spans.pair(marks, quoted, len(pieces))
    joins, keys_in_tags = None, 0
    for opener, start, closer, end, fault in found:
        body = _body(pieces, start, end, closed=closer is not None)
        name = opener.name
        kind = vocabulary.kinds.get(name)
        keys_in_tags += opener.live
        if body is None:
            filled = opener.seat if kind == "seat" else kind == "choice" and opener.surplus
            if filled and opener.live and start not in quoted:
                dropped.append(Dropped(name, reasons.SURPLUS))  # the form was filled in, but in its tag
            continue
        to = opener.seat if kind == "addressed" else None
        keyed = opener.live or name in KEYLESS
        if not keyed and name == "MODEL":
            joins = _joins(pieces, found, quoted) if joins is None else joins
            keyed = joins
        if start in quoted:
            history.append(Dropped(name, reasons.QUOTED, to))
            continue
        if not keyed and opener.other_key and opener.other_key in old_keys:
            history.append(Dropped(name, reasons.LATE, to))
            continue

        if start < drafts_end:
            fault = reasons.DRAFT
        elif unended and start > unended:
            fault = reasons.UNENDED_THINKING
        elif kind is None:
            fault = reasons.UNKNOWN_NAME
        elif not keyed and fault not in (reasons.UNOPENED, reasons.NESTED):
            fault = _key_fault(opener, key)
        elif closer and not fault:
            body, fault = _content(opener, body, closer, key, vocabulary)
        if fault:
            dropped.append(Dropped(name, fault, to))
        elif (name, to) not in standing:
            standing[name, to] = Block(name, to, body)
        else:
            repeats.setdefault((name, to), set()).add(" ".join(body.split()))

    for (name, to), texts in repeats.items():
        if texts != {" ".join(standing[name, to].text.split())}:
            dropped.append(Dropped(name, reasons.CONFLICT, to))

    if key and text.count(key) > keys_in_tags:
        miswritten = tags.miswritten(pieces[spoken:], key, vocabulary)
        dropped += [Dropped(name, reasons.BRACKETS, to) for name, to in miswritten]

    if dropped:
        return _settle(standing, dropped)
    if standing:
        return Reading(tuple(standing.values()), ())
    if history:
        return _settle(standing, history)
    # An HTML copy may have lost the think markers, so drafts must not send the reader on to it.
    return _NOTHING if drafted else None


def _body(pieces: list[str], start: int, end: int, *, closed: bool) -> str | None:
    """What stands between two tags, or None in a form that was not filled in."""
    raw = pieces[start + 1] if end == start + 2 else "".join(pieces[start + 1 : end])
    body = raw.strip()
    if not body:
        return body
    if closed and (body[0] in markdown.EDGES or body[-1] in markdown.EDGES):
        escaped = pieces[end].endswith("\\]")
        body = markdown.undecorated(pieces[start - 1], raw, pieces[end + 1], escaped=escaped)
    if body[:1] in _BLANKS:
        squeezed = tags.squeeze(body)
        if squeezed in ("...", "…"):
            return None
        if not squeezed and not "".join(body.split()).strip(tags.INVISIBLE):
            return ""
    return body


def _joins(pieces: list[str], found: list[spans.Span], quoted: Container[int]) -> bool:
    return any(
        tag.name == "JOIN"
        and start not in quoted
        and _body(pieces, start, end, closed=bool(closer)) is not None
        for tag, start, closer, end, _ in found
    )


def _key_fault(opener: Tag, key: str | None) -> Reason:
    if key is None:
        return reasons.KEY_FOR_STRANGER
    return reasons.WRONG_KEY if opener.other_key or opener.surplus else reasons.NO_KEY


def _content(
    opener: Tag, body: str, closer: Tag, key: str | None, vocabulary: Vocabulary
) -> tuple[str, Reason | None]:
    """A closed and keyed block's text, and what is wrong with the block."""
    seat, kind = opener.seat, vocabulary.kinds[opener.name]
    if kind == "addressed":
        if seat is None:
            return body, reasons.NO_RECIPIENT
    elif seat or opener.surplus:
        return body, reasons.SURPLUS
    if not body:
        return body, reasons.EMPTY

    fault = None
    if kind == "seat":
        seat = tags.read_seat(body)
        if seat is None:
            return body, reasons.NOT_A_SEAT
        body = seat
    elif kind == "choice":
        word = tags.read_word(body)
        if word is None:
            return body, reasons.NOT_A_WORD
        body = word
    elif "\ufffd" in body:
        fault = reasons.GARBLED
    elif "[" in body or "<" in body or "&" in body:
        fault = tags.hazard(body, vocabulary)
        if not fault and kind == "addressed" and tags.runs_on(body, opener.name):
            fault = reasons.HOLDS_TAG  # what follows was meant for another seat
    # Most texts lack one of the key's digits, and need no squeezing.
    if key and not fault and key[1] in body and key[3] in body and key in tags.squeeze(body).lower():
        fault = reasons.HOLDS_KEY
    if closer.surplus or closer.seat not in (None, seat) or closer.other_key not in (None, opener.other_key):
        fault = reasons.WRONG_CLOSE
    return body, fault


def _settle(standing: dict[tuple[str, str | None], Block], dropped: list[Dropped]) -> Reading:
    """Withdraw both halves of a conflict, forget drafts that were written out afresh, and bound the rest."""
    rewritten = {*standing, *((name, None) for name, _ in standing)}
    reported = dict.fromkeys(
        entry
        for entry in dropped
        if entry.reason not in (reasons.DRAFT, reasons.BRACKETS) or (entry.name, entry.to) not in rewritten
    )
    for entry in reported:
        if entry.reason == reasons.CONFLICT:
            del standing[entry.name, entry.to]
    return Reading(tuple(standing.values()), tuple(reported)[:MAX_DROPPED])
