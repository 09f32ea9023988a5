"""Bodies that a tool escaped: backslashes as in JSON, character references, or HTML sent as plain text.

An escape in the sender's own words is undone there, since it may hide a quote mark or a think tag. A tool
escapes everything, so blocks' texts are decoded only if nothing up to them and that escape was spared.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from referee.protocol.html import html_to_text, unescape

_BACKSLASHED = re.compile(r'(?:\\u[0-9a-fA-F]{4})++|\\[nrt"\'/\\]')
_MEANINGS = {"n": "\n", "r": "", "t": "\t"}
_BLANK = r"\s|\\++[nr]|\\u2026|&(?:amp;)*+(?:nbsp|hellip|#10|#13|#160|#8230);|</?(?:br|p|div) ?/?>"
_LEADING = re.compile(rf"(?:{_BLANK})*+", re.IGNORECASE)
_TRAILING = re.compile(rf"(?:{_BLANK})*+\Z", re.IGNORECASE)
_EDGE = 64
_SHIELD = re.compile("\ud800[0-9]+\ud800")


def unbackslash(text: str) -> str:
    return _BACKSLASHED.sub(_character, text) if "\\" in text else text


def _character(escape: re.Match[str]) -> str:
    if escape[0][1] == "u":
        return bytes.fromhex(escape[0].replace("\\u", "")).decode("utf-16-be", "replace")
    return _MEANINGS.get(escape[0][1], escape[0][1])


class Escape(NamedTuple):
    undo: Callable[[str], str]
    sign: re.Pattern[str]
    spared: re.Pattern[str]  # what a tool that wrote this kind would not have left


_ELEMENT = r"(?i:<(?:p|div|blockquote|pre|[uo]l|li|html|body|!doctype)[\s/>])"
_BREAK = re.compile(r"(?i)<br ?/?>\n?")
_ESCAPES = (
    Escape(
        unbackslash,
        re.compile(r'\\[nrt](?![a-z])|\\n(?=analysis)|\\u[0-9a-fA-F]{4}|\[\\/|\\"'),
        re.compile("\n"),
    ),
    Escape(
        partial(html_to_text, keep_lines=True), re.compile(_ELEMENT), re.compile(rf"\A\s*+(?!{_ELEMENT})")
    ),
    Escape(partial(_BREAK.sub, "\n"), _BREAK, re.compile(r"(?i)(?<!<br>)(?<!/>)\n")),
    Escape(
        unescape,
        re.compile(r"(?i)&(?:amp;)*+(?:lt|gt|nbsp|quot|hellip|[lr]sqb|[lr]brack|#x?[0-9a-f]{1,6});"),
        re.compile(r"[<>]|&(?!(?:amp|[lg]t|quot|apos|#\w++);)"),
    ),
)


def without_json_quotes(text: str) -> str:
    """A body that is one JSON string, decoded. Any other as it is."""
    if text.lstrip().startswith('"'):
        with suppress(ValueError):
            return str(json.loads(text)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def may_be_escaped(text: str) -> bool:
    return "\\" in text or "&" in text or "<" in text


def shielded(text: str, shields: dict[str, str]) -> str:
    """A block's text as a mark that no decoding changes, between the escaped spaces that touch its tags."""
    leading, trailing = _LEADING.match(text), _TRAILING.search(text, max(0, len(text) - _EDGE))
    assert leading and trailing  # each may be empty
    start, end = leading.end(), max(leading.end(), trailing.start())
    mark = f"\ud800{len(shields)}\ud800"  # no decoded mail holds a lone surrogate
    shields[mark] = text[start:end]
    return text[:start] + mark + text[end:]


def unshielded(text: str, shields: dict[str, str]) -> str:
    return _SHIELD.sub(lambda mark: shields.pop(mark[0], ""), text)


def found_in(own_words: str) -> dict[Escape, int]:
    """Each kind of escape that stands there, and where its first one ends."""
    return {escape: sign.end() for escape in _ESCAPES if (sign := escape.sign.search(own_words))}
