"""Letters: what the referee writes, from templates."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from referee.money import dollars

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


@cache
def _template(kind: str) -> Template:
    template = _templates.get_template(f"{kind}.txt")
    template.globals = {}  # there are none, and Jinja's chain of them is slow to copy for each letter
    return template


def write(kind: str, to: str, /, **facts: Any) -> Letter:
    """The letter of that kind. A template's first line is its subject.

    The line for programs comes from the facts `turn`, and `dropped` or `why`, where they are given.
    """
    subject, _, body = _template(kind).render(facts).partition("\n")
    line = f"{FOR_PROGRAMS}kind={kind}"
    if turn := facts.get("turn"):
        line += f" round={turn.round} phase={turn.phase}"
    if dropped := facts.get("dropped"):
        line += f" reasons={','.join(block.reason.code for block in dropped)}"
    elif why := facts.get("why"):
        line += f" reasons={why.replace(' ', '-')}"
    return Letter(to, kind, subject, f"{body}\n{line}\n")
