"""Which text is safe to show to a rival, and to publish.

The invariant that makes an echo harmless: whatever `tags.read_tag` calls a firm tag, or `reasoning` a token,
under any key and after any re-wrapping or unescaping, `hazard` finds in the text beforehand.
A seat's own notes are the exception, and `echo.echoed_notes` knows them by their place in the letter.
"""

import re
import unicodedata
from urllib.parse import unquote

from referee.protocol import reasons, tags
from referee.protocol.echo import INVISIBLE
from referee.protocol.escapes import unbackslash
from referee.protocol.html import unescape
from referee.protocol.reasoning import begins_marker
from referee.protocol.reasons import Reason
from referee.protocol.vocabulary import FREE_TEXT, Vocabulary

_MOST_READINGS = 8  # each of the three kinds of escape undone or not

_SUSPECT = re.compile(rf"[{tags.OPENING}<＜◁&\\|｜%@＠﹫(\ufffd\x00-\x08\x0b-\x1f\x7f-\x9f]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SPELT_ADDRESS = re.compile(r"\w ?[(\[]at[)\]] ?(?:[\w-]{1,63}+\.){1,8}[a-z]{2,24}+\b")
# A domain ends in letters, so "B@round2.pass1" is none. Nor is a seat's letter before a sentence in Chinese.
_ADDRESS = re.compile(
    r"(?i)[\w\"+.-]@(?:[\w-]{1,63}+\.){1,8}(?:[a-z]{2,24}+(?![0-9])|(?<=\w\w\.)[^\W\d_a-z]{2})"
)
_HIDING = re.compile(rf"[{INVISIBLE}*`\\]")
_MARKUP = re.compile(r"<[a-z!?/][^<>]*+>", re.IGNORECASE)
_HIDES_AN_ANGLE = re.compile(r"</?[a-z:]{0,9}<(?:!--|script|style|title|xml)", re.IGNORECASE)
_MARKUP_IN_BRACKETS = re.compile(
    rf"[{tags.OPENING}](?:[^{tags.OPENING}{tags.CLOSING}<]++|<(?![a-z!?/]))*+<", re.IGNORECASE
)


def hazard(text: str, vocabulary: Vocabulary, name: str = "") -> Reason | None:
    """Why `text` cannot be passed on in the block of that name, or None if it can."""
    if not _SUSPECT.search(text):
        return None
    if "\ufffd" in text:
        return reasons.GARBLED
    if _CONTROL.search(text):
        return reasons.CONTROL
    # A careless tool turns references and backslashes in an echo into characters, and drops its markup.
    readings = [text]
    for reading in readings:
        if name not in FREE_TEXT and (fault := _disturbs(reading, vocabulary)):
            return fault
        undone = (unescape(reading), unbackslash(reading), _MARKUP.sub("\u200b", reading))
        readings += [other for other in dict.fromkeys(undone) if other not in readings]
        if len(readings) > _MOST_READINGS:
            if name in FREE_TEXT:
                break
            return reasons.ESCAPED
    return reasons.HOLDS_ADDRESS if any(map(_holds_address, readings)) else None


def _disturbs(text: str, vocabulary: Vocabulary) -> Reason | None:
    if begins_marker(text) or _HIDES_AN_ANGLE.search(tags.squeeze(text)):
        return reasons.HOLDS_THINKING
    for token in tags.split(text)[1::2]:
        words = tags.inside(token)
        if vocabulary.firm_head.match(words):
            return reasons.HOLDS_TAG
        if tags.ANY_KEY.search(words):
            return reasons.HOLDS_KEY_SHAPE
    return reasons.HOLDS_MARKUP if _MARKUP_IN_BRACKETS.search(text) else None


def _holds_address(text: str) -> bool:
    """By shape alone, so that a bounce tells nobody who is at the table."""
    text = _HIDING.sub("", unicodedata.normalize("NFKC", unquote(unquote(text))))  # links wrap links
    return bool(_ADDRESS.search(text) or _SPELT_ADDRESS.search(text))
