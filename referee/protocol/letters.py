"""Letters: what the referee writes, from templates."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

FOR_PROGRAMS = "For programs: "  # begins the last line of every letter


class Letter(NamedTuple):
    to: str
    kind: str  # the template's name
    subject: str
    body: str
    attachment: tuple[str, bytes] | None = None


def set_off(text: str) -> str:
    """A player's words, marked on every line so that none can pass for the referee's."""
    return "| " + "\n| ".join(text.splitlines())


@lru_cache(maxsize=256)
def utc(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")


def with_deadline(body: str, deadline: float) -> str:
    """A letter that is leaving late, with the deadline that now holds. No player's line can match."""
    return re.sub(r"(?m)^Reply by [-0-9]+ [:0-9]+ UTC", f"Reply by {utc(deadline)}", body)


def dollars(units: int) -> str:
    whole, part = divmod(units, 1_000_000)
    return f"${whole}.{f'{part:06}'.rstrip('0'):0<2}"


@lru_cache(maxsize=64)
def span(seconds: int) -> str:
    size, unit = next(u for u in ((3600, "hour"), (60, "minute"), (1, "second")) if seconds % u[0] == 0)
    count = seconds // size
    return f"{count} {unit if seconds else 'second'}{'' if count == 1 else 's'}"


_templates = Environment(
    loader=PackageLoader("referee.protocol"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
_templates.globals.clear()
_templates.filters.update(set_off=set_off, utc=utc, dollars=dollars, span=span)


@cache
def passage(template: str, name: str) -> Callable[..., str]:
    """One macro of a template, as a function."""
    macro: Callable[..., str] = getattr(_templates.get_template(f"{template}.txt").module, name)
    return macro


def write(kind: str, to: str, /, **facts: Any) -> Letter:
    """The letter of that kind. A template's first line is its subject."""
    subject, _, body = _templates.get_template(f"{kind}.txt").render(facts).partition("\n")
    return Letter(to, kind, subject, body)


def fill(kind: str, to: str, words: dict[str, str]) -> Letter:
    """A faster `write`, for a template that only prints its words or asks whether they are empty."""
    stencil, in_order = _stencil(kind, tuple(words), tuple(map(bool, words.values())))
    pieces = list(stencil)
    pieces[1::2] = in_order(words)
    subject, _, body = "".join(pieces).partition("\n")
    return Letter(to, kind, subject, body)


@cache
def _stencil(
    kind: str, names: tuple[str, ...], given: tuple[bool, ...]
) -> tuple[list[str], Callable[[dict[str, str]], tuple[str, ...]]]:
    """The template's own text at the even places, and at the odd ones the names of the words between."""
    blanks = {name: f"\0{name}\0" if is_given else "" for name, is_given in zip(names, given, strict=True)}
    pieces = _templates.get_template(f"{kind}.txt").render(blanks).split("\0")
    return pieces, itemgetter(*pieces[1::2])
