"""Whether a reply says PONG. The referee's letters hold that word too, so an echo must not count."""

import re
from collections.abc import Iterable

from referee.protocol import echo, escapes, reasons
from referee.protocol.reasoning import Reasoning
from referee.protocol.reasons import Reason
from referee.protocol.tags import squeeze

_PONG = re.compile(r"(?<![a-z])pong(?![a-z])", re.IGNORECASE | re.ASCII)
_NEAR = 120
_SENDING = r"going|ready|able|want|to|be|with|you|a|the|any|(?:say|send|reply|answer|respond|writ|giv)\w*"
_REFUSAL = re.compile(rf"(?i)(?:\bnot|n['’]t|\bnever|\bcannot|\bno)(?: (?:{_SENDING}))*[ *_`\"'“]+\Z")
# What stands before or after the word wherever a letter prints it, without spaces.
_LETTERS_BEFORE = ("ofyourreply", "reasons=no-")
_LETTERS_AFTER = (
    "cameintime",
    ",andkeepthekey",
    *(
        f":{squeeze(reason)[:12]}"
        for reason in (
            reasons.NO_PONG,
            reasons.PONG_IN_REASONING,
            reasons.PONG_REFUSED,
            reasons.PONG_WITHOUT_KEY,
        )
    ),
)


def is_pong(bodies: Iterable[str], subject: str = "") -> bool:
    return why_no_pong(bodies, subject) is None


def why_no_pong(bodies: Iterable[str], subject: str = "") -> Reason | None:
    """None if the sender says PONG in its own words, wherever in them."""
    cause, drafted = reasons.NO_PONG, False
    said = False
    for body in (*bodies, subject):
        text = escapes.without_json_quotes(body).replace("\r\n", "\n")
        for escape in escapes.found_in(echo.own_words(text)):
            text = escape.undo(text)
        if "pong" not in text.lower():
            continue
        own, reasoning = echo.own_words(text), Reasoning(text)
        spoken = reasoning.doubtful.blanked(reasoning.certain.blanked(own))
        places = _said(spoken, text)
        if any(not _REFUSAL.search(text, max(0, at - 40), at) for at in places):
            said = True
        elif places:
            cause = reasons.PONG_REFUSED
        elif _said(own, text):
            cause, drafted = reasons.PONG_IN_REASONING, True  # the other part may have lost the markers
    return None if said and not drafted else cause


def _said(words: str, text: str) -> list[int]:
    """The places of PONG in `words`, which is `text` with parts blanked, but for an echo's."""
    return [
        found.start()
        for found in _PONG.finditer(words)
        if not squeeze(text[max(0, found.start() - _NEAR) : found.start()]).endswith(_LETTERS_BEFORE)
        and not squeeze(text[found.end() : found.end() + _NEAR]).startswith(_LETTERS_AFTER)
    ]
