"""Reading a reply: every block is either read as meant or dropped with its cause.

The key, not quote detection, keeps history and other players' words from being read as moves.
A block's text is a slice of the reply from between its own two tags, once a tool's escapes are undone.
"""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from referee.games.rules import Move
from referee.protocol import echo, escapes, markdown, reasons, spans, tags
from referee.protocol.hazards import hazard
from referee.protocol.ranges import Ranges
from referee.protocol.reasoning import Reasoning
from referee.protocol.reasons import Reason
from referee.protocol.tags import Tag
from referee.protocol.vocabulary import EVERY_GAME, KEYLESS, Vocabulary

WHOLE_MAIL = "The whole mail"  # in place of a block's name
MAX_DROPPED = 20

# A body that begins with none of these, nor with a space, is neither empty nor an unfilled form.
_BLANKS = ".…*_`\\>|" + echo.INVISIBLE


class Block(NamedTuple):
    name: str
    to: str | None
    text: str

    def written(self, key: str) -> str:
        return f"[{label(self)} {key}] {self.text} [/{self.name}]"


@dataclass(frozen=True, slots=True)
class Dropped:
    """Safe to print in a letter: it holds no bracket, no key and none of the player's text."""

    name: str
    reason: Reason
    to: str | None = None


class Reading(NamedTuple):
    blocks: tuple[Block, ...]
    dropped: tuple[Dropped, ...]


_NOTHING = Reading((), ())
_MENDED_BY_A_GOOD_COPY = (reasons.DRAFT, reasons.BRACKETS, reasons.QUOTED)


def label(block: Block | Dropped | Move) -> str:
    """Such as "VOTE" or "TO B". A seat has at most one block under each label in a turn."""
    return f"{block.name} {block.to}" if block.to else block.name


def read_blocks(
    text: str, key: str | None, old_keys: Container[str] = (), vocabulary: Vocabulary = EVERY_GAME
) -> Reading:
    """The blocks in `text`, before any game's rules. `key` is None for a stranger."""
    return read_bodies((text,), key, old_keys, vocabulary)


def read_bodies(
    bodies: Iterable[str], key: str | None, old_keys: Container[str] = (), vocabulary: Vocabulary = EVERY_GAME
) -> Reading:
    """The reading of the first body that has a block in it, be that block good or bad.

    A body that was made by stripping the other's tags has lost its think markers and quote marks. So a later
    body is read instead when it shows that one of those blocks is a draft or a quotation.
    """
    key = key.lower() if key else None
    best, most = None, (0, 0)
    for body in bodies:
        reply = _Reply.of(body, key, vocabulary)
        reading = reply.read(old_keys) if reply else Reading((), (Dropped(WHOLE_MAIL, reasons.ESCAPED),))
        set_aside = (reply.drafts, reply.doubted) if reply else (0, 0)
        if best in (None, _NOTHING) or set_aside > most:
            best, most = reading, set_aside
    return best or Reading((), (Dropped(WHOLE_MAIL, reasons.NO_TEXT),))


def written_blocks(text: str, key: str, vocabulary: Vocabulary) -> Iterator[Block]:
    """Every closed block with the key, even one that is a draft or would be dropped. For the audit."""
    for reply in filter(None, (_Reply(text, key, vocabulary), _Reply.of(text, key, vocabulary))):
        for opener, start, closer, end, _ in reply.spans:
            if opener.live and closer and (body := _body(reply.pieces, start, closer, end)):
                yield Block(opener.name, opener.seat, _content(opener, body, closer, key, vocabulary)[0])


class _Reply:
    """One body, cut into its tags and the text between them."""

    def __init__(self, text: str, key: str | None, vocabulary: Vocabulary) -> None:
        self.text = text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        self._key, self._vocabulary = key, vocabulary
        self.pieces = tags.split(text)
        self._marks = spans.find_marks(self.pieces, key, vocabulary)
        self._echoed_notes = echo.echoed_notes(text)
        self._pair()
        # Counts of the blocks that `read` found in reasoning, and of the others that it set aside.
        self.drafts = self.doubted = 0

    @classmethod
    def of(cls, text: str, key: str | None, vocabulary: Vocabulary) -> "_Reply | None":
        """With a tool's escapes undone. None if it has tags, and one kind was applied twice."""
        reply, undone = cls(escapes.without_json_quotes(text), key, vocabulary), []
        while escapes.may_be_escaped(reply.text):
            shields: dict[str, str] = {}
            frame = reply._frame(shields)
            found = escapes.found_in(echo.own_words(frame))
            if not (escape := next((escape for escape in found if escape not in undone), None)):
                return None if found and reply._marks else reply
            undone.append(escape)
            ends = [reply._offsets[end] for _, _, closer, end, _ in reply._own_spans() if closer]
            spared = escape.spared.search
            if spared(frame, 0, found[escape]) or spared(reply.text, 0, max(ends, default=0)):
                reply = cls(escapes.unshielded(escape.undo(frame), shields), key, vocabulary)
            else:
                reply = cls(escape.undo(reply.text), key, vocabulary)
        return reply

    @cached_property
    def _offsets(self) -> list[int]:
        return [0, *accumulate(map(len, self.pieces))]

    def _pair(self) -> None:
        self._quoted = spans.quoted_places(self.pieces) if ">" in self.text else {}
        notes = self._echoed_notes and Ranges(self._echoed_notes)
        marks = spans.outside_free_text(
            self._marks, lambda place: bool(notes) and self._offsets[place] in notes
        )
        self.spans = spans.pair(marks, self._quoted, len(self.pieces))

    def _extent(self, first: int, last: int) -> tuple[int, int]:
        """Where in the text those pieces begin and end."""
        return self._offsets[first], self._offsets[last + 1]

    def _own_spans(self) -> list[spans.Span]:
        """Those that are neither quoted nor an unfilled form."""
        unquoted = (span for span in self.spans if span[1] not in self._quoted)
        return [span for span in unquoted if _body(self.pieces, *span[1:4]) is not None]

    @cached_property
    def _joins(self) -> bool:
        return any(opener.name == "JOIN" for opener, *_ in self._own_spans())

    def _frame(self, shields: dict[str, str]) -> str:
        """The body with a mark in place of each block's text, which goes into `shields`."""
        pieces, kinds = self.pieces.copy(), self._vocabulary.kinds
        for opener, start, closer, end, _ in self.spans:
            if closer and kinds.get(opener.name) not in ("seat", "choice"):
                mark = escapes.shielded("".join(pieces[start + 1 : end]), shields)
                pieces[start + 1 : end] = [mark] + [""] * (end - start - 2)
        return "".join(pieces)

    def read(self, old_keys: Container[str]) -> Reading:
        pieces, key, vocabulary = self.pieces, self._key, self._vocabulary
        closed = [(start, end) for _, start, closer, end, _ in self.spans if closer]
        only_blocks = len(pieces) == 4 * len(closed) + 1 and not "".join(pieces[::4]).strip()
        reasoning = None
        if not only_blocks and (self._marks or key):
            texts = [self._extent(*places) for places in closed]
            reasoning = Reasoning(self.text, texts + self._echoed_notes)
        drafts = self._take_out(reasoning.certain) if reasoning else []

        standing: dict[tuple[str, str | None], Block] = {}
        copies: dict[tuple[str, str | None], set[str]] = {}
        dropped: list[Dropped] = []
        history: list[Dropped] = []  # reported only when the mail has nothing else
        quoted = self._quoted
        for opener, start, closer, end, fault in self.spans:
            name, body = opener.name, _body(pieces, start, closer, end)
            kind = vocabulary.kinds.get(name)
            if body is None:
                filled = opener.seat if kind == "seat" else kind == "choice" and opener.surplus
                if filled and opener.live and start not in quoted:
                    dropped.append(Dropped(name, reasons.SURPLUS))  # the form was filled in, but in its tag
                continue
            to = opener.seat if kind == "addressed" else None
            keyed = opener.live or name in KEYLESS or (name == "MODEL" and self._joins)
            if start in quoted:
                # With the key of this turn it may be an answer that Markdown pulled into the quotation.
                (dropped if opener.live else history).append(Dropped(name, reasons.QUOTED, to))
                self.doubted += opener.live
                continue
            if not keyed and opener.other_key and opener.other_key in old_keys:
                history.append(Dropped(name, reasons.LATE, to))
                continue

            if not (keyed or closer or opener.closing or any(map(str.isalnum, body))):
                continue  # a block's name as a heading, or in a list
            if reasoning and (doubt := reasoning.doubt(self._offsets[start])):
                if keyed and closer and kind and not fault:  # half a marker cannot tell which of two is meant
                    text = _content(opener, body, closer, key, vocabulary)[0]
                    copies.setdefault((name, to), set()).add(" ".join(text.split()))
                fault = doubt
                self.doubted += opener.live
            elif kind is None:
                fault = reasons.CONTROL if pieces[start - 1].endswith("\x1b") else reasons.UNKNOWN_NAME
            elif not keyed and fault not in (reasons.UNOPENED, reasons.NESTED):
                fault = _key_fault(opener, key)
            elif fault is reasons.UNCLOSED and tags.closed_in_other_brackets(body, name):
                fault = reasons.CLOSING_BRACKETS
            elif closer and not fault:
                body, fault = _content(opener, body, closer, key, vocabulary)
            if fault:
                dropped.append(Dropped(name, fault, to))
            elif (name, to) not in standing:
                standing[name, to] = Block(name, to, body)
            else:
                copies.setdefault((name, to), set()).add(" ".join(body.split()))

        for (name, to), others in copies.items():
            if (name, to) in standing and others != {" ".join(standing[name, to].text.split())}:
                dropped.append(Dropped(name, reasons.CONFLICT, to))
        if reasoning and key:
            dropped += self._miswritten(key, reasoning)
        if dropped:
            return _settle(standing, dropped)
        return Reading(tuple(standing.values()), ()) if standing else _settle({}, history + drafts)

    def _take_out(self, reasoning: Ranges) -> list[Dropped]:
        """Forgets the tags in `reasoning`, and gives the drafts that were there."""
        kept = [mark for mark in self._marks if self._offsets[mark[0]] not in reasoning]
        if len(kept) == len(self._marks):
            return []
        drafts = [
            Dropped(tag.name, reasons.DRAFT, tag.seat if tag.name in self._vocabulary.addressed else None)
            for tag, start, closer, end, _ in self.spans
            if (tag.live or tag.name in KEYLESS) and self._offsets[start] in reasoning
            if _body(self.pieces, start, closer, end) is not None
        ]
        self._marks, self.drafts = kept, len(drafts)
        self._pair()
        return drafts

    def _miswritten(self, key: str, reasoning: Reasoning) -> Iterator[Dropped]:
        read = Ranges(self._extent(start, end if shut else start) for _, start, shut, end, _ in self.spans)
        prose = read.blanked(self.text, "\0")
        for offset, name, to in tags.miswritten(prose, key, self._vocabulary):
            if offset not in reasoning.certain and offset not in reasoning.doubtful:
                yield Dropped(name, reasons.BRACKETS, to)


def _body(pieces: list[str], start: int, closer: Tag | None, end: int) -> str | None:
    """What stands between two tags, or None in a form that was not filled in."""
    raw = pieces[start + 1] if end == start + 2 else "".join(pieces[start + 1 : end])
    body = raw.strip()
    if not body:
        return body
    if closer and (body[0] in markdown.EDGES or body[-1] in markdown.EDGES):
        escaped = pieces[end].endswith("\\]")
        body = markdown.undecorated(pieces[start - 1], raw, pieces[end + 1], escaped=escaped)
    if body[:1] in _BLANKS:
        squeezed = tags.squeeze(body)
        if squeezed in ("...", "…"):
            return None
        if not squeezed and not "".join(body.split()).strip(echo.INVISIBLE):
            return ""
    return body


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
    if "\x1b" in body:
        return body, reasons.CONTROL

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
    else:
        fault = hazard(body, vocabulary, opener.name)
        if not fault and kind == "addressed" and tags.runs_on(body, opener.name):
            fault = reasons.HOLDS_TAG  # what follows was meant for another seat
    # Most texts lack one of the key's digits, and need no squeezing.
    if key and not fault and key[1] in body and key[3] in body and key in tags.squeeze(body).lower():
        fault = reasons.HOLDS_KEY
    if closer.surplus or closer.seat not in (None, seat) or closer.other_key not in (None, opener.other_key):
        fault = reasons.WRONG_CLOSE
    return body, fault


def _settle(standing: dict[tuple[str, str | None], Block], dropped: list[Dropped]) -> Reading:
    """Withdraws both halves of a conflict, forgets what was also written properly, and bounds the rest."""
    reported = dict.fromkeys(
        entry
        for entry in dropped
        if entry.reason not in _MENDED_BY_A_GOOD_COPY or (entry.name, entry.to) not in standing
    )
    for entry in reported:
        if entry.reason == reasons.CONFLICT:
            del standing[entry.name, entry.to]
    return Reading(tuple(standing.values()), tuple(reported)[:MAX_DROPPED])
