"""What a pair of brackets means.

Mail clients break lines anywhere and models decorate anything, so a tag is read with every run of
spaces, quote marks and emphasis as one gap, which may also fall inside a word. Brackets that reach from
one player's words into another's hold the bar that sets those words off, and are never firm.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from referee.protocol.echo import INVISIBLE
from referee.protocol.vocabulary import Vocabulary

# Square brackets, and those that a model writes in Chinese, Japanese or Korean. For a character class.
OPENING, CLOSING = r"\[【［〔〖", r"\]】］〕〗"

_GAP = re.compile(rf"[\s{INVISIBLE}*_`\\>|]+")
_PUNCTUATION = re.compile(r"""[ :;,.="'“”„‘’«»()<{}\[\]#@•→【】「」：，。‑–—-]+""")
_LINE_BREAK = re.compile(r" ?\n[\s>]*")
_KEY_SHAPE = "[a-z] ?[0-9] ?[a-z] ?[0-9] ?[a-z] ?[0-9] ?[a-z] ?[0-9]"
ANY_KEY = re.compile(_KEY_SHAPE, re.ASCII | re.IGNORECASE)
_KEY_WORD = re.compile(rf"(?:\bkey[ :=]+)?\b({_KEY_SHAPE})\b", re.ASCII | re.IGNORECASE)
_SEAT = re.compile(r"(?:(?:p ?l ?a ?y ?e ?r|s ?e ?a ?t) )?([a-z])(?: ?!+)?", re.ASCII | re.IGNORECASE)

_BRACKETS = re.compile(rf"([{OPENING}][^{OPENING}{CLOSING}]*+[{CLOSING}])")
_LIKE_A_LABEL = re.compile(r"[A-Z]{2,}(?: [A-Z])?\W*")
_NEAR = 60
_PARTS_OF_A_TAG = {"KEY", "ID", "TO", "SEAT", "PLAYER", "TARGET", "NAME", "TYPE", "BLOCK", "WITH", "?"}
_NO_MOVES = ("MODEL", "NAME")  # a reply may well state these beside its key
_IN_A_SUBJECT = re.compile(r"[0-9],[a-z0-9]*+\(key\Z")  # as in "round 1, vote (key"
_DOTS = re.compile(r"[^\w\n]{0,8}?[\s>|]*+(?:\.\.\.|…)[\s>|]*+\W{1,2}/")  # a form that was not filled in


@dataclass(frozen=True, slots=True)
class Tag:
    """`name` is in the vocabulary, or else a few safe characters of what was written.

    A tag that is not `firm` may well be prose, as `[name]` is. It counts only beside its other half.
    """

    name: str
    closing: bool
    firm: bool
    live: bool = False  # holds the key of this turn
    other_key: str | None = None
    seat: str | None = None
    surplus: bool = False  # holds something that is no name, seat or key


def split(text: str) -> list[str]:
    """Text at the even places, and at the odd ones each pair of brackets with what it holds."""
    return _BRACKETS.split(text)


def inside(token: str) -> str:
    """What the brackets hold, with each gap as one space and full-width characters as usual ones."""
    return _loosen(unicodedata.normalize("NFKC", token[1:-1]))


def squeeze(text: str) -> str:
    """`text` without its gaps: the same however it was wrapped, quoted or emphasised."""
    return _GAP.sub("", text)


def _loosen(text: str) -> str:
    return _GAP.sub(" ", text).strip(" ")


def _words(text: str) -> str:
    return _PUNCTUATION.sub(" ", _loosen(unicodedata.normalize("NFKC", text))).strip(" ")


def read_seat(text: str) -> str | None:
    """The capital letter, if `text` names one seat and says nothing else."""
    if len(text) == 1 and "A" <= text <= "Z":
        return text
    found = _SEAT.fullmatch(_words(text))
    return found[1].upper() if found else None


def read_word(text: str) -> str | None:
    """The word in capitals, if `text` is one word and says nothing else."""
    word = _words(_LINE_BREAK.sub("", text)).rstrip(" !")
    return word.upper() if word.isascii() and word.isalpha() else None


def read_tag(token: str, key: str | None, vocabulary: Vocabulary) -> Tag | None:
    """What an odd piece of `split` is, or None for mere text. `key` is in lower case."""
    inner, words = token[1:-1], inside(token)
    live = key is not None and key in words.replace(" ", "").lower()
    if not live and not vocabulary.head.match(words):
        return None

    written_key = None
    if found := _KEY_WORD.search(words):
        written_key = found[1].replace(" ", "").lower()
        words = f"{words[: found.start()]} {words[found.end() :]}".strip(" ")
    spans_players = "|" in inner
    head = vocabulary.head.match(words)
    if head is None:
        # Brackets that only state the key, as in "[Round 2, key k7q2m9x4]", open no block.
        states_key = not words or (found and found[0] != found[1] and not _LIKE_A_LABEL.fullmatch(words))
        unknown = live and not (spans_players or states_key or words.upper().startswith("PONG"))
        return Tag(_safe_name(words), closing=False, firm=True, live=True) if unknown else None

    rest = _words(words[head.end() :])
    seat = read_seat(rest) if rest else None
    # A line that broke in the middle of `[TODO]` has not made a tag of it.
    by_name = all(vocabulary.firm_head.match(inside(form)) for form in (token, _LINE_BREAK.sub("", token)))
    surplus = bool(rest) and seat is None
    return Tag(
        name=head[2].replace(" ", "").upper(),
        closing=bool(head[1]),
        firm=(live or by_name or (written_key is not None and not surplus)) and not spans_players,
        live=live,
        other_key=None if written_key == key else written_key,
        seat=seat,
        surplus=surplus,
    )


def miswritten(prose: str, key: str, vocabulary: Vocabulary) -> Iterator[tuple[int, str, str | None]]:
    """The offset, name and seat of each block's name that stands beside the key, though in no tag.

    No rival can write one, as a key is made after the words that its letter shows.
    """
    for found in re.finditer(re.escape(key), prose, re.IGNORECASE):
        start, end = found.span()
        if _IN_A_SUBJECT.search(squeeze(prose[max(0, start - _NEAR) : start])) or _DOTS.match(prose, end):
            continue
        before, after = (
            _words(side).replace("/", " / ").split()
            for side in (prose[max(0, start - _NEAR) : start], prose[end : end + _NEAR])
        )
        if after[:1] == ["to"] and len("".join(after[1:2])) != 1:
            after = []  # as in "I use the key to vote"
        near = [*_tag_parts(before[::-1], vocabulary), *_tag_parts(after, vocabulary)]
        seat = next((word for word in near if len(word) == 1 and word.isupper()), None)
        names = [word for word in near if word.upper() in vocabulary.kinds and word.upper() not in _NO_MOVES]
        # "to" is a common word, and counts only in capitals or with a seat.
        names = [word for word in names if word not in ("to", "To")] or (names if seat else [])
        if names:
            name = names[0].upper()
            yield start, name, seat if name in vocabulary.addressed else None


def _tag_parts(words: list[str], vocabulary: Vocabulary) -> Iterator[str]:
    """`words` up to a block's name, for as long as they could stand in a tag."""
    for word in words:
        if word.upper() in vocabulary.kinds or word.upper() in _PARTS_OF_A_TAG or len(word) == 1:
            yield word
        if word.upper() not in _PARTS_OF_A_TAG and not (len(word) == 1 and word.isupper()):
            return


def _safe_name(words: str) -> str:
    """Letters only, so that it can hold no key, and never PONG, since a letter will print it."""
    found = re.match(r"/? ?([A-Za-z]{2,12})\b", words)
    return found[1].upper() if found and "PONG" not in found[1].upper() else "UNNAMED"


@cache
def usual_tags(vocabulary: Vocabulary) -> dict[str, Tag | None]:
    """`read_tag`'s answers for tags as the forms spell them. "[" stands for the key: no token has two."""
    key = "a1a1a1a1"
    tokens = [token for name in vocabulary.kinds for token in (f"[{name} {key}]", f"[/{name}]")]
    tokens += [f"[{name} {seat} {key}]" for name in vocabulary.addressed for seat in "ABCDEFGHIJKL?"]
    return {token.replace(key, "["): read_tag(token, key, vocabulary) for token in tokens}


def runs_on(text: str, name: str) -> bool:
    """Whether the text of an addressed block holds a loosely written tag of that block, such as `[to C]`."""
    tag = rf"(?i)[\[<](?:/{name}\b|{name}:? [a-z][\]>])"
    return ("[" in text or "<" in text) and bool(re.search(tag, text))


def closed_in_other_brackets(text: str, name: str) -> bool:
    return bool(re.search(rf"(?i)[<({{（] ?/ ?{name}\b", text))
