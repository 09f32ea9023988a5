"""What a pair of brackets means, and which text is safe to show to a rival.

Mail clients break lines anywhere and models decorate anything, so a tag is read with every run of
spaces, quote marks and emphasis as one gap, which may also fall inside a word.

The invariant that makes an echo harmless: whatever `read_tag` calls a firm tag, under any key and
after any re-wrapping, `hazard` finds in the text beforehand. Brackets that reach from one player's
words into another's hold the bar that sets those words off, and are never firm.
"""

import html
import re
from dataclasses import dataclass
from functools import cache

from referee.protocol import reasons
from referee.protocol.vocabulary import Vocabulary

INVISIBLE = (
    "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
)

_GAP = re.compile(rf"[\s{INVISIBLE}*_`\\>|]+")
_PUNCTUATION = re.compile(r"""[ :;,.="'“”„‘’«»()<{}\[\]#@•→：，。‑–—-]+""")
_LINE_BREAK = re.compile(r" ?\n[\s>]*")
_KEY_SHAPE = "[a-z] ?[0-9] ?[a-z] ?[0-9] ?[a-z] ?[0-9] ?[a-z] ?[0-9]"
_ANY_KEY = re.compile(_KEY_SHAPE, re.ASCII | re.IGNORECASE)
_KEY_WORD = re.compile(rf"(?:\bkey[ :=]+)?\b({_KEY_SHAPE})\b", re.ASCII | re.IGNORECASE)
_SEAT = re.compile(r"(?:(?:p ?l ?a ?y ?e ?r|s ?e ?a ?t) )?([a-z])(?: ?!+)?", re.ASCII | re.IGNORECASE)

# What models and their hosts call reasoning, in angle brackets. Mistral's have it in square ones.
REASONING = ("think", "thinking", "thought", "reasoning", "scratchpad", "seed:think")
_WRAP = r"(?:\n[> ]*+)?"
_REASONING_NAME = "|".join(_WRAP.join(name) for name in REASONING)
THINK_MARKER = re.compile(rf"<{_WRAP}/?+{_WRAP}(?ai:{_REASONING_NAME}){_WRAP}\\?>|\[/?THINK\]")
_MARKER_BEGUN = re.compile(
    rf"</?(?i:{'|'.join(REASONING)}|[a-z:]{{0,9}}<(?:!--|script|style|title|xml))|\[/?THINK\]"
)
_BRACKETS = re.compile(r"(\[[^\[\]]*+\])")
_BRACKETS_AND_THINKING = re.compile(
    rf"(\[(?:[^\[\]<]++|(?!{THINK_MARKER.pattern})<)*+\]|{THINK_MARKER.pattern})"
)
_MARKUP = re.compile(r"<[a-z!?/][^<>]*+>", re.IGNORECASE)
_MARKUP_IN_BRACKETS = re.compile(r"\[(?:[^\[\]<]++|<(?![a-z!?/]))*+<", re.IGNORECASE)
_ENDLESS_REFERENCE = re.compile(r"&#(?=[0-9]{16})")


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


THINK = Tag("think", closing=False, firm=False)
END_THINK = Tag("think", closing=True, firm=False)
# Alone, `</thought>` or `[/THINK]` is more likely a slip for the end of a THOUGHT block.
END_OPENED = Tag("thought", closing=True, firm=False)


def split(text: str) -> list[str]:
    """Text at the even places, and at the odd ones brackets and think markers."""
    return (_BRACKETS_AND_THINKING if "<" in text else _BRACKETS).split(text)


def squeeze(text: str) -> str:
    """`text` without its gaps: the same however it was wrapped, quoted or emphasised."""
    return _GAP.sub("", text)


def _loosen(text: str) -> str:
    return _GAP.sub(" ", text).strip(" ")


def _words(text: str) -> str:
    return _PUNCTUATION.sub(" ", _loosen(text)).strip(" ")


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
    if token[0] == "<" or token in ("[THINK]", "[/THINK]"):
        if "/" not in token:
            return THINK
        return END_OPENED if token[0] == "[" or "thought" in squeeze(token).lower() else END_THINK
    inner = token[1:-1]
    words = _loosen(inner)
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
        return (
            Tag(_safe_name(words), closing=False, firm=True, live=True)
            if live and not spans_players
            else None
        )

    rest = _words(words[head.end() :])
    seat = read_seat(rest) if rest else None
    # A line that broke in the middle of `[TODO]` has not made a tag of it.
    by_name = all(vocabulary.firm_head.match(_loosen(form)) for form in (inner, _LINE_BREAK.sub("", inner)))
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


def miswritten(pieces: list[str], key: str, vocabulary: Vocabulary) -> list[tuple[str, str | None]]:
    """The name and seat of each opening tag that has the key, but the wrong brackets or none."""
    prose = "]".join(pieces[::2]).partition("|")[0]  # past a bar, the words may be a rival's
    found = vocabulary.miswritten.findall(prose) if key in prose else []
    return [
        (name, seat if seat and name in vocabulary.addressed else None)
        for name, seat, word in found
        if word == key
    ]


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
    return bool(re.search(rf"(?i)[\[<](?:/{name}\b|{name}:? [a-z][\]>])", text))


def unescape(text: str) -> str:
    """`html.unescape`, which would raise on a reference with thousands of digits."""
    return html.unescape(_ENDLESS_REFERENCE.sub("&amp;#", text)) if "&" in text else text


def hazard(text: str, vocabulary: Vocabulary) -> reasons.Reason | None:
    """Why `text` could disturb the reading of a reply that echoes it, or None if it cannot.

    A careless agent pastes a letter into HTML unescaped. Then references become characters and
    markup vanishes, so the text is judged in those forms too.
    """
    for form in dict.fromkeys((text, unescape(text), unescape(_MARKUP.sub("\u200b", text)))):
        if _MARKER_BEGUN.search(squeeze(form)):
            return reasons.HOLDS_THINKING
        for token in _BRACKETS.findall(form):
            words = _loosen(token[1:-1])
            if vocabulary.firm_head.match(words):
                return reasons.HOLDS_TAG
            if _ANY_KEY.search(words.lower()):
                return reasons.HOLDS_KEY_SHAPE
        if _MARKUP_IN_BRACKETS.search(form):
            return reasons.HOLDS_MARKUP
    return None
