"""The one reader of transcript files. A file may be a stranger's, so size and shape are bounded first."""

import json
import re
from collections import Counter
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any, NoReturn

from pydantic import TypeAdapter, ValidationError

from referee.errors import UserError
from referee.record.audit.verdict import clipped, shown
from referee.table.setup import FORMAT
from referee.table.transcript import Transcript

MAX_BYTES = 32 * 2**20
TOO_LARGE = f"it is larger than {MAX_BYTES // 2**20} MB"
MAX_CONTAINERS = 200_000  # more than twice those of the longest game that the options allow
MAX_VALUES = 5 * MAX_CONTAINERS
MAX_DEPTH = 32
WITHHELD_FIELD = "withheld"  # of the notice that a site gives in place of a transcript; it holds the reason

_NOT_PUNCTUATION = bytes(set(range(256)) - set(b'[]{},"'))
_STRING = re.compile(r'"[^"]*"?')
_STEP = {"[": 1, "{": 1, "]": -1, "}": -1}


class NoTranscript(UserError):
    """The bytes are no transcript. `where` is the field at fault, if one is."""

    def __init__(self, what: str, where: str = "") -> None:
        super().__init__(f"{where}: {what}" if where else what)
        self.where, self.what = where, what


class Malformed(NoTranscript):
    """The file claims to be a transcript, and one of its fields cannot be."""


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise NoTranscript(f"it cannot be read: {error.strerror}") from None


def read_json(data: bytes) -> dict[str, Any]:
    """The file's object, from UTF-8, UTF-16 or UTF-32, if it is of this format."""
    if len(data) > MAX_BYTES:
        raise NoTranscript(TOO_LARGE)
    try:
        text = data.decode(json.detect_encoding(data))
        _check_shape(text)
        document = json.loads(text, object_pairs_hook=_unique, parse_constant=_no_number)
    except UnicodeDecodeError:
        raise NoTranscript("it is not UTF-8 text") from None
    except ValueError as error:
        raise NoTranscript(f"it is not JSON: {clipped(str(error))}") from None
    if isinstance(document, dict) and WITHHELD_FIELD in document and "format" not in document:
        raise NoTranscript(
            f"the operator withholds this transcript, saying {shown(document[WITHHELD_FIELD])}. "
            "Audit the copy in a player's result letter instead"
        )
    if not isinstance(document, dict) or "format" not in document:
        raise NoTranscript("it is no transcript: it has no format field")
    if (version := document["format"]) not in range(1, FORMAT + 1):
        raise NoTranscript(f"it is {shown(version)}, and this program reads up to {FORMAT}", "format")
    return document


def typed(document: dict[str, Any]) -> Transcript:
    try:
        return _validator().validate_python(document)
    except ValidationError as error:
        raise malformed(error) from None


def malformed(error: ValidationError, *within: str) -> Malformed:
    first = error.errors(include_input=False)[0]
    return Malformed(clipped(first["msg"].removeprefix("Value error, ")), place(*within, *first["loc"]))


def place(*path: str | int) -> str:
    """A field's path as jq writes it, less the first dot."""
    return "".join(
        f".{step}" if isinstance(step, str) and step.isidentifier() and len(step) < 40 else f"[{shown(step)}]"
        for step in path
    ).removeprefix(".")


@cache
def _validator() -> TypeAdapter[Transcript]:
    return TypeAdapter(Transcript)


def _check_shape(text: str) -> None:
    """Before parsing: deep nesting could overflow the stack, and very many values fill the memory."""
    marks = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_PUNCTUATION)
    # Dropping two quotes in a row moves nothing into or out of a string, and leaves the pattern little to do.
    # The pattern runs on text because, on bytes, each match costs over a hundred bytes of memory.
    outside = _STRING.sub("", marks.replace(b'""', b"").decode())
    brackets = outside.replace(",", "")
    if max(accumulate(map(_STEP.__getitem__, brackets[: 2 * MAX_CONTAINERS + 1]), initial=0)) > MAX_DEPTH:
        raise NoTranscript("it is no transcript: it is nested too deeply")
    if len(brackets) > 2 * MAX_CONTAINERS:
        raise NoTranscript(f"it is no transcript: it holds over {MAX_CONTAINERS:,} objects and lists")
    if len(outside) - len(brackets) > MAX_VALUES:
        raise NoTranscript(f"it is no transcript: it holds over {MAX_VALUES:,} values")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        name = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise Malformed("it is in one object twice, so two readers can see two games", place(name))
    return found


def _no_number(word: str) -> NoReturn:
    raise ValueError(f"{word} is no number")
