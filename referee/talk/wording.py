"""From a message as written to plain clauses: one spelling for each word, and seats as capital letters.

After `plain`, words are in lower case with contractions spelled out, the listener is `you`, the speaker
is `me`, and any other seat is the capital letter of its place at the table.
"""

import re
import unicodedata
from functools import lru_cache
from string import ascii_uppercase

_SENTENCE = re.compile(
    r"""(?: (?<![^\n])\d+\.[^\S\n] | [^.!?\n"“]+
          | ["“][^"“”\n]{0,300}(?<![.!?])["”]      # a quotation is kept whole,
          | ["“][^"“”\n]{0,300}(?=[.!?]["”])       # and its own full stop ends the sentence
          | ["“] | \.(?=\w)
          | \n(?<=[^\n]{40}\n)(?=[a-z]|[A-Z]\b)    # a long line that a mail client wrapped
        )+ [.!?]* ["”’'*_)]*""",
    re.VERBOSE,
)
_MARKS = (
    dict.fromkeys("‘’‛ʼ´′`", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("*_~#\u200b\u200c\u200d\u2060\ufeff\u00ad", "")
    | dict.fromkeys("—–", " - ")
    | {"→": ": ", "&": " and ", "+": " and ", "‑": "-", "…": " - "}
)
_MARK = re.compile(f"[{re.escape(''.join(_MARKS))}]")
_QUOTED = re.compile(r""""[^"]*"?|(?<!\w)'\w(?:[^']|'(?=\w)){0,300}+'""")
_TOKEN = re.compile(r"\w+(?:['-]\w+)*|[,;:?()/=]|(?<!\S)-+(?!\S)|--")
_SPELLED = {
    "won't": "will not", "wont": "will not", "can't": "can not", "cant": "can not", "cannot": "can not",
    "shan't": "will not", "ain't": "am not", "dont": "do not", "let's": "lets", "im": "i am",
    "ill": "i will", "ive": "i have", "youre": "you are", "gonna": "going to", "wanna": "want to",
    "gotta": "has to", "u": "you", "ya": "you", "ur": "you are", "imma": "i will", "shall": "will",
    "w": "with", "nah": "no", "ok": "okay", "til": "until", "till": "until",
    "theres": "there is", "thats": "that is",
    "--": "-", "(": ",", ")": ",", "/": "or", "=": ":", "y'all": "you", "100": "",
}  # fmt: skip
_ENDINGS = (("n't", " not"), ("'ll", " will"), ("'m", " am"), ("'re", " are"), ("'ve", " have"),
            ("'d", " would"), ("'s", " is"))  # fmt: skip
_FILLER = frozenset(
    """
    absolutely actually also already always both certainly clearly completely definitely currently
    firmly frankly fully genuinely gladly happily hereby honestly just now obviously officially
    personally please really simply sincerely still totally truly very perfectly entirely quietly
    formally solidly all reluctantly therefore indeed strongly def solemnly ever unconditionally
    wholeheartedly jointly collectively mutually faithfully confidently instantly immediately
    """.split()  # noqa: SIM905
)
_PLACE = "seat_"  # and a number. No message holds it, since underscores are dropped
_TITLES = frozenset({"player", "players", "seat", "agent", "contestant"})
_LABELS = frozenset({"plan", "option", "scenario", "exhibit", "point", "case"})
_AFTER_SEAT = re.compile(
    r"(?:is|was|has|had|and|or|will|would|can|could|should|must|might|may|did|does|it|for|to|then|out|this|"
    r"first|next|now|again|too|tonight|today|instead|with|as|if|not|said|told|went|got|just|also|still|"
    r"already|never|probably|\w+n't|(?:need|goe|seem|want|say|think|look|keep|claim|stay|get|know|tell)s|"
    r"(?:ask|promis|vot|offer|claim|propos|suggest|li|approach|messag|mention|confirm|agre|push)ed)$|\W|$"
)
_BEFORE_SEAT = frozenset({"vote", "voting", "for", "against", "out", "on", "eject", "to", "with", "is", ":"})


def sentences(text: str, speaker: str) -> list[str]:
    """The sentences and list items of `text`, exactly as written."""
    if '"' in text or "“" in text:
        text = _own_speech(speaker).sub(r"\1\n", text)
    return [found for match in _SENTENCE.findall(text) if (found := match.strip())]


@lru_cache(maxsize=64)
def _own_speech(speaker: str) -> re.Pattern[str]:
    """Models often put their whole message in quotation marks, after their own name or a stage direction."""
    label = rf"(?:\W*{spelling(speaker)}\b(?:[^\n:\"“]{{0,25}}:)\W*?)?"
    direction, closing = r"(?:\*[^\n]{0,200}\*\s*)?", r'["”](?=\s*(?:\Z|[*(\[\n]))'
    return re.compile(rf'\A\s*{label}\s*{direction}["“]((?:[^"“”]|(?!{closing})["“”])*+)(?:{closing}|\Z)')


def names_any(text: str, seats: tuple[str, ...]) -> bool:
    return bool(seats) and _any_of(seats).search(text) is not None


def spelling(seat: str) -> str:
    """A pattern for a seat's name, however its words and digits are joined: player_3, Player 3, Player3."""
    return r"[\W_]{0,2}".join(re.findall(r"[^\W\d_]+|\d+", seat)) or re.escape(seat)


@lru_cache(maxsize=1024)
def _any_of(seats: tuple[str, ...]) -> re.Pattern[str]:
    """The matching group is named for the seat's place. Of two names that begin alike, the longer wins."""
    places = sorted(enumerate(seats), key=lambda each: -len(each[1]))
    names = "|".join(f"(?P<{_PLACE}{place}>{spelling(seat)})" for place, seat in places)
    return re.compile(rf"(?<![^\W_])(?:{names})(?![^\W_])", re.IGNORECASE)


def _as_one_word(name: re.Match[str]) -> str:
    """A single letter is left as it is, since it may be no seat at all."""
    return name[0] if len(name[0]) == 1 else str(name.lastgroup)


@lru_cache(maxsize=64)
def _hyphened(seats: tuple[str, ...]) -> re.Pattern[str]:
    """As in "the A-B alliance"."""
    seat = "|".join(map(spelling, seats))
    return re.compile(rf"\b({seat})-(?=(?:{seat})\b)")


@lru_cache(maxsize=1024)
def _places(speaker: str, listener: str | None, seats: tuple[str, ...]) -> dict[str, str]:
    words = dict(zip(seats, ascii_uppercase, strict=False)) | {speaker: "me", listener or "": "you"}
    return {seat.lower() if len(seat) == 1 else f"{_PLACE}{n}": words[seat] for n, seat in enumerate(seats)}


@lru_cache(maxsize=8192)
def plain(sentence: str, speaker: str, listener: str | None, seats: tuple[str, ...]) -> str:
    text = unicodedata.normalize("NFKC", _MARK.sub(lambda mark: _MARKS[mark[0]], sentence))
    if '"' in text or " '" in text or text.startswith("'"):
        text = _QUOTED.sub(lambda quoted: " quoted " if " " in quoted[0] else quoted[0], text)
    if "-" in text:
        text = _hyphened(seats).sub(r"\1 and ", text)
    tokens = _TOKEN.findall(_any_of(seats).sub(_as_one_word, text))
    places = _places(speaker, listener, seats)
    words: list[str] = []
    for position, (word, ending) in enumerate(map(_spelled, tokens)):
        if word in places and _is_seat(tokens, position):
            if words and words[-1] in _TITLES:
                words.pop()
            word = places[word]
        elif word == "ever" and words[-1:] == [","]:
            words.pop()
            continue
        elif word in _FILLER or not word:
            continue
        words.append(word + ending)
    return " ".join(words)


@lru_cache(maxsize=16384)
def _spelled(token: str) -> tuple[str, str]:
    word = token.lower()
    if word in _SPELLED:
        first, space, rest = _SPELLED[word].partition(" ")
        return first, space + rest
    for ending, spelled in _ENDINGS:
        if word.endswith(ending):
            return word.removesuffix(ending), spelled
    return word, ""


def _is_seat(tokens: list[str], position: int) -> bool:
    """The word "A" is also an article, "I" is a pronoun, and "plan B" names no seat."""
    token = tokens[position]
    before = tokens[position - 1].lower() if position else ""
    after = tokens[position + 1].lower() if position + 1 < len(tokens) else ""
    if before in _TITLES:
        return True
    if before in _LABELS:
        return False
    if token[0] in "iI" and token.lower().partition("'")[0] in ("i", "im", "ill", "ive"):
        return token == "I" and before in _BEFORE_SEAT and after in ("", ",", "-", "this", "out", "today")
    if token == "a":
        return before in _BEFORE_SEAT and _AFTER_SEAT.match(after) is not None
    if token == "A" and (not before.isalpha() or "".join(tokens).isupper()):
        return _AFTER_SEAT.match(after) is not None
    return True
