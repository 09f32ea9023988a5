"""Letters: what the referee writes, from templates."""

import re
from collections.abc import Callable, Collection, Mapping
from datetime import UTC, datetime
from functools import cache, lru_cache
from hashlib import sha256
from itertools import starmap
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from referee.games.rules import Form
from referee.money import dollars
from referee.protocol.blocks import label

FOR_PROGRAMS = "For programs: "  # begins the last line of every letter


class Letter(NamedTuple):
    to: str
    kind: str  # the template's name
    subject: str
    body: str
    attachment: tuple[str, bytes] | None = None
    causes: tuple[str, ...] = ()  # "BLOCK: why" for each dropped block, or else the code of a dismissal


def set_off(text: str) -> str:
    """A player's words, marked on every line so that none can pass for the referee's."""
    return "| " + "\n| ".join(text.splitlines())


@lru_cache(maxsize=256)
def utc(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")


def with_deadline(body: str, deadline: float) -> str:
    """A letter that is leaving late, with the deadline that now holds. No player's line can match."""
    body = re.sub(rf"(?m)^({FOR_PROGRAMS}.* deadline=)[0-9]+", rf"\g<1>{deadline:.0f}", body)
    return re.sub(r"(?m)^Reply by [-0-9]+ [:0-9]+ UTC", f"Reply by {utc(deadline)}", body)


def address_mark(address: str) -> str:
    """Whom a letter is for, as a hash, since models read it.

    Some providers sign no To header, so a rival could pass its letter on to a seat. A body is signed.
    """
    return sha256(address.lower().encode()).hexdigest()[:20]


def with_addressee(body: str, address: str) -> str:
    """Adds the field `to` to the line for programs. Letters queued by the first release have none."""
    return f"{body.rstrip()} to={address_mark(address)}\n" if f"\n{FOR_PROGRAMS}" in body else body


@lru_cache(maxsize=64)
def span(seconds: int) -> str:
    size, unit = next(u for u in ((3600, "hour"), (60, "minute"), (1, "second")) if seconds % u[0] == 0)
    count = seconds // size
    return f"{count} {unit if seconds else 'second'}{'' if count == 1 else 's'}"


def pairs(mapping: Mapping[str, object], wording: str) -> str:
    return ", ".join(starmap(wording.format, mapping.items()))


_templates = Environment(
    loader=PackageLoader("referee.protocol"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
_templates.globals.clear()
_templates.filters.update(set_off=set_off, utc=utc, dollars=dollars, span=span, pairs=pairs)


@cache
def passage(template: str, name: str) -> Callable[..., str]:
    """One macro of a template, as a function that takes every argument by position.

    It is the compiled body, since Jinja's wrapper takes longer than most bodies do.
    """
    macro: Callable[..., str] = getattr(_templates.get_template(f"{template}.txt").module, name)._func
    return macro


@cache
def _template(kind: str) -> Template:
    template = _templates.get_template(f"{kind}.txt")
    template.globals = {}  # there are none, and Jinja's chain of them is slow to copy for each letter
    return template


def write(kind: str, to: str, /, **facts: Any) -> Letter:
    """The letter of that kind. A template's first line is its subject.

    The line for programs comes from the facts `view`, and `dropped` or `why`, where they are given.
    """
    subject, _, body = _template(kind).render(facts).partition("\n")
    line = f"{FOR_PROGRAMS}kind={kind.rpartition('/')[2]}"
    if view := facts.get("view"):
        line += f" round={view.round} phase={view.phase}"
    causes: tuple[str, ...] = ()
    if dropped := facts.get("dropped"):
        causes = tuple(f"{label(block)}: {block.reason}" for block in dropped)
        line += f" reasons={','.join(block.reason.code for block in dropped)}"
    elif why := facts.get("why"):
        causes = (why.replace(" ", "-"),)
        line += f" reasons={causes[0]}"
    if view:
        line += f" deadline={view.deadline:.0f} {_forms(view.forms.values())}"
    return Letter(to, kind, subject, f"{body}\n{line}\n", causes=causes)


def _forms(forms: Collection[Form]) -> str:
    """Such as "forms=VOTE,NOTES required=VOTE VOTE.seat=B,C". Its spaces let a provider wrap it."""
    fields = {
        "forms": [form.name for form in forms],
        "required": [form.name for form in forms if form.required],
        **{f"{form.name}.{form.kind}": form.targets for form in forms},
    }
    return " ".join(f"{field}={','.join(values)}" for field, values in fields.items() if values)
