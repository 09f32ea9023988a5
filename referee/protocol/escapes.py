"""Bodies that a tool escaped: backslashes as in JSON, character references, or HTML sent as plain text.

Nothing is guessed from a block's text, where `\\n` or `&amp;` may be what its writer meant. A body counts as
escaped only when an escape stands in the sender's own words outside the blocks, or touches a tag.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress

from referee.protocol.html import html_to_text, unescape

_BACKSLASHED = re.compile(r'(?:\\u[0-9a-fA-F]{4})++|\\[nrt"\'/\\]')
_MEANINGS = {"n": "\n", "r": "", "t": "\t"}
_BLANK = r"\s|\\++[nrt]|\\u2026|&(?:amp;)*+(?:nbsp|hellip|#10|#13|#160|#8230);|</?(?:br|p|div) ?/?>"
_LEADING = re.compile(rf"(?:{_BLANK})*+", re.IGNORECASE)
_TRAILING = re.compile(rf"(?:{_BLANK})*+\Z", re.IGNORECASE)
_EDGE = 64


def unbackslash(text: str) -> str:
    return _BACKSLASHED.sub(_character, text) if "\\" in text else text


def _character(escape: re.Match[str]) -> str:
    if escape[0][1] == "u":
        return bytes.fromhex(escape[0].replace("\\u", "")).decode("utf-16-be", "replace")
    return _MEANINGS.get(escape[0][1], escape[0][1])


def _from_html(text: str) -> str:
    return html_to_text(text, keep_lines=True)


_SIGNS: dict[Callable[[str], str], re.Pattern[str]] = {
    unbackslash: re.compile(r'\\[nrt](?![a-z])|\\n(?=analysis)|\\u[0-9a-fA-F]{4}|\[\\/|\\"'),
    _from_html: re.compile(r"<(?:br|p|div|blockquote|pre|li|html|body)[\s/>]", re.IGNORECASE),
    unescape: re.compile(r"&(?:amp;)*+(?:lt|gt|nbsp|quot|hellip|[lr]sqb|[lr]brack|#x?[0-9a-f]{1,6});", re.I),
}


def without_json_quotes(text: str) -> str:
    """A body that is one JSON string, decoded. Any other as it is."""
    if text.lstrip().startswith('"'):
        with suppress(ValueError):
            return str(json.loads(text)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def may_be_escaped(text: str) -> bool:
    return "\\" in text or "&" in text or "<" in text


def edges(body: str) -> str:
    """A block's text, less all but the spaces and escaped spaces that touch its tags."""
    leading, trailing = _LEADING.match(body), _TRAILING.search(body[-_EDGE:])
    return f"{leading[0] if leading else ''}X{trailing[0] if trailing else ''}"


def decoders(frame: str) -> list[Callable[[str], str]]:
    """What undoes each kind of escape in `frame`: the sender's own words, with only the `edges` of texts."""
    return [decode for decode, sign in _SIGNS.items() if sign.search(frame)]
