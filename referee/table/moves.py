"""A seat's answer, typed or as text: what the table will make of it, and the mail that carries it."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any

from referee.games import find_game
from referee.games.rules import Move, packed
from referee.protocol import reasons
from referee.protocol.blocks import Block, Dropped, Reading, read_blocks
from referee.protocol.markdown import is_mentioned
from referee.protocol.tags import squeeze
from referee.protocol.vocabulary import EVERY_GAME, FREE_TEXT, KEYLESS, Vocabulary, vocabulary_of
from referee.table.play import MODEL_LIMIT, misfit
from referee.table.view import View

Moves = Mapping[str, str | Mapping[str, str] | None]
"""Such as `{"vote": "D", "to": {"B": "Hello"}}`. An empty text is left out."""

_SPARE_KEY = "q9x7z4j2"  # the reader needs one, and a view outside the mail has none
_PLAIN = re.compile(r"""[A-Za-z0-9{][][A-Za-z0-9 ,.;:!?'"{}\n-]*+(?<![ \n])""").fullmatch


def read_answer(view: View, answer: Moves | str) -> Reading:
    """What the table will accept and drop. A text may have the turn's key in its tags, or no key."""
    moves, dropped = check(view, answer)
    return Reading(tuple(Block(*move[1:]) for move in moves), tuple(dropped))


def check(view: View, answer: Moves | str) -> tuple[list[Move], list[Dropped]]:
    moves: list[Move] = []
    dropped: list[Dropped] = []
    if isinstance(answer, str):
        for block in _read_text(view, answer, dropped):
            _fit(view, block, moves, dropped)
        return moves, dropped
    for name, given in answer.items():
        form = view.forms.get(name := name.upper())
        if (
            form
            and isinstance(given, str)
            and (
                _is_plain(view, name, given)
                if form.kind == "text"
                else form.kind != "addressed" and given in form.targets
            )
        ):
            moves.append(packed(Move, (view.seat, name, None, given)))
            continue
        for block in _blocks(name, given):
            if isinstance(read := _read_alone(view, block), Dropped):
                dropped.append(read)
            else:
                _fit(view, read, moves, dropped)
    # A name may have come twice, in two spellings.
    if len(moves) > 1 and len(labels := Counter(move[1:3] for move in moves)) < len(moves):
        dropped += [Dropped(name, reasons.CONFLICT, to) for (name, to), count in labels.items() if count > 1]
        moves = [move for move in moves if labels[move[1:3]] == 1]
    return moves, dropped


def _is_plain(view: View, name: str, text: str) -> bool:
    """Whether the reader would pass it unchanged and the rules take it, so that neither need be asked."""
    if not _PLAIN(text) or len(text) > view.limits[name] or ("[" in text and name not in FREE_TEXT):
        return False
    return not view.key or view.key[1] not in text or view.key not in squeeze(text).lower()


def _fit(view: View, block: Block, moves: list[Move], dropped: list[Dropped]) -> None:
    move = Move(view.seat, *block)
    if reason := misfit(view.forms.get(block.name), view.limits.get(block.name, MODEL_LIMIT), move):
        dropped.append(Dropped(block.name, reason, block.to))
    else:
        moves.append(move)


def written(view: View, answer: Moves | str) -> str:
    """The body of a mail. A faulty typed move goes too, to be bounced, unless it could spoil others."""
    if isinstance(answer, str):
        return _with_key(answer, view, _vocabulary(view.game, view.rules))
    good, dropped = read_answer(view, answer)
    faulty = {(entry.name, entry.to) for entry in dropped}
    given = [block for move in answer.items() for block in _blocks(*move)]
    harmless = [
        block for block in given if block[:2] in faulty and _PLAIN(block.text) and "[" not in block.text
    ]
    return "".join(
        block.written(view.key) + "\n" for block in (*good, *harmless) if block.name not in KEYLESS
    )


def moves_schema(view: View, longest: int | None) -> dict[str, Any]:
    """The JSON schema of this turn's moves. THOUGHT comes first, so that a model plans before it moves.

    No text is longer than `longest`. With None it speaks of no length, for a server that takes none.
    """
    properties: dict[str, Any] = {}
    for name, form in sorted(view.forms.items(), key=lambda item: item[0] != "THOUGHT"):
        text: dict[str, Any] = {"type": "string"}
        if longest and name in view.limits:
            text["maxLength"] = min(longest, view.limits[name])
        if form.picks:
            properties[name.lower()] = {"type": "string", "enum": list(form.targets)}
        else:
            properties[name.lower()] = _object(dict.fromkeys(form.targets, text)) if form.targets else text
    return _object(properties)


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    """OpenAI's strict mode wants every field required."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties} | closed


def _blocks(name: str, given: object) -> list[Block]:
    texts = given.items() if isinstance(given, Mapping) else [("", given)]
    return [
        Block(name.upper(), str(to).upper() or None, str(text))
        for to, text in texts
        if text not in (None, "")
    ]


@cache
def _vocabulary(game: str, rules: int) -> Vocabulary:
    return vocabulary_of(find_game(game, rules)) if game else EVERY_GAME


def _read_text(view: View, text: str, dropped: list[Dropped]) -> list[Block]:
    key, vocabulary = view.key or _SPARE_KEY, _vocabulary(view.game, view.rules)
    reading = read_blocks(_with_key(text, view, vocabulary), key, vocabulary=vocabulary)
    dropped += reading.dropped
    return [block for block in reading.blocks if block.name not in KEYLESS]


def _read_alone(view: View, block: Block) -> Block | Dropped:
    """Written and read by itself, so that its text can open or close no other block."""
    key, vocabulary = view.key or _SPARE_KEY, _vocabulary(view.game, view.rules)
    if block.name not in vocabulary.kinds:
        return Dropped(re.sub(r"\W", "", block.name)[:20], reasons.UNKNOWN_NAME)
    if block.to and not re.fullmatch("[A-Z]", block.to):
        return Dropped(block.name, reasons.NO_RECIPIENT)
    form = view.forms.get(block.name)
    if form and form.kind == "addressed" and block.to and _is_plain(view, block.name, block.text):
        return block
    text = block.written(key).encode(errors="replace").decode()
    blocks, dropped = read_blocks(text, key, vocabulary=vocabulary)
    if not dropped and [read.name for read in blocks] == [block.name]:
        return blocks[0]
    fault = dropped[0].reason if dropped else reasons.EMPTY
    return Dropped(block.name, reasons.HOLDS_TAG if blocks or len(dropped) > 1 else fault, block.to)


def _with_key(text: str, view: View, vocabulary: Vocabulary) -> str:
    """A prompt's forms have no key, so it is put into the reply's opening tags.

    A tag that is not closed, holds text and stands in the middle of a line is only a mention, and gets none.
    """
    if view.key and view.key in text.lower():
        return text
    key = view.key or _SPARE_KEY

    def keyed(found: re.Match[str]) -> str:
        if not found["tag"]:
            return ""
        picks = vocabulary.kinds.get(found["name"].upper()) in ("seat", "choice")
        picks = picks and not is_mentioned(text, *found.span())
        meant = found["closed"] or picks or found["first"] is not None
        return f"{found['first'] or ''}{found['tag']} {key} {found['rest']}" if meant else found[0]

    return _openers(vocabulary).sub(keyed, text)


@cache
def _openers(vocabulary: Vocabulary) -> re.Pattern[str]:
    """An opening tag, with its whole block if it is closed; or a line of a player's words, echoed."""
    names, bracket = "|".join(name for name in vocabulary.kinds if name not in KEYLESS), r"[\[【［] ?"
    closed = rf"(?:(?!{bracket}(?P=name)\b)[\s\S])*?{bracket}/ ?(?P=name)\b"
    return re.compile(
        rf"^\| .*+(?<!\|)|(?P<first>^[ *`-]{{0,8}})?(?P<tag>{bracket}(?P<name>{names}))\b:?"
        rf"(?P<rest>[^\[\]\n]{{0,20}}[\]】］](?P<closed>{closed})?)",
        re.MULTILINE | re.IGNORECASE,
    )
