"""What a model puts around its tags: Markdown, which is taken off, or a sentence that only names them."""

import re

_EMPHASIS = "*_`"
# A body that neither begins nor ends with one of these has nothing to take off.
EDGES = _EMPHASIS + "\\-+•#]:"
_TWINS = {**{mark: mark for mark in _EMPHASIS}, "[": "]", "]": "["}

_FENCE_ABOVE = re.compile(r"(?:^|\n) *```[a-z]{0,12} *\n *\Z")
_FENCE_BELOW = re.compile(r" *\n *``` *(?:\n|\Z)")
_BULLET = re.compile(r"(?:^|\n) *([-+*•]|#{1,6}) +[*_`\\]{0,8}\Z")
_NEAR = 64
_WORD_BEFORE = re.compile(r"[^\W\d_],? [(*_]{0,2}\Z")
_SENTENCE_GOES_ON = re.compile(r"[)*_]{0,2}(?: [^\W\d_A-Z]|[.,;!?](?!\S))")


def in_quotes(text: str, start: int, end: int) -> bool:
    return text[start - 1 : start] + text[end : end + 1] in ("``", '""', "''", "“”")


def is_mentioned(text: str, start: int, end: int) -> bool:
    """Whether a marker or tag is only spoken of: in backticks or quotes, or in the middle of a sentence."""
    in_sentence = _WORD_BEFORE.search(text, max(0, start - 8), start) and _SENTENCE_GOES_ON.match(text, end)
    return bool(in_sentence) or in_quotes(text, start, end)


def undecorated(before: str, body: str, after: str, *, escaped: bool) -> str:
    """`body` without the inner half of what wraps each tag. The outer halves are in `before` and `after`."""
    before, after = before[-_NEAR:], after[:_NEAR]
    if escaped or before.endswith("\\"):
        body = body.removesuffix("\\")
    outward = before.removesuffix("\\")[::-1]
    if body.startswith(":") and _mirrored(outward, body[1:_NEAR]):
        body = body[1:]
    body = body[_mirrored(outward, body) :]
    body = body[: len(body) - _mirrored(after, body[-_NEAR:][::-1])]

    if _FENCE_ABOVE.search(before) and (fence := _FENCE_BELOW.match(body)):
        body = body[fence.end() :]
        if _FENCE_BELOW.match(after) and (fence := _FENCE_ABOVE.search(body, max(0, len(body) - _NEAR))):
            body = body[: fence.start()]
    if bullet := _BULLET.search(before):
        rest, _, last_line = body.rpartition("\n")
        if last_line.strip() == bullet[1]:
            body = rest
    return body.strip()


def _mirrored(outward: str, inward: str) -> int:
    """How many marks of emphasis, or doubled brackets, stand alike on both sides of a tag."""
    count = 0
    for outer, inner in zip(outward, inward, strict=False):
        if _TWINS.get(outer) != inner:
            break
        count += 1
    return count
