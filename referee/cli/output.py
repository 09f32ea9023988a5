"""What a command has to tell: as JSON, or in the words of its template."""

import json
import shlex
from dataclasses import asdict
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from jinja2 import Environment, PackageLoader, StrictUndefined

from referee.cli.shell import printable
from referee.durations import ago, roughly
from referee.money import dollars, ether
from referee.protocol.letters import utc

_templates = Environment(
    loader=PackageLoader("referee.cli"),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
    finalize=lambda value: printable(str(value)),  # any value may hold a stranger's text
)
_templates.filters.update(ago=ago, dollars=dollars, ether=ether, quote=shlex.quote, roughly=roughly, utc=utc)
_templates.filters["local"] = lambda at, zone: (
    f"{datetime.fromtimestamp(at, ZoneInfo(zone)):%Y-%m-%d %H:%M} {zone}"
)


def worded(template: str, **facts: Any) -> str:
    return _templates.get_template(f"{template}.txt").render(facts)


def report(template: str, facts: dict[str, Any], as_json: bool = False, **context: Any) -> None:
    """`context` is for the wording alone."""
    if as_json:
        print(json.dumps(facts, default=asdict), flush=True)
    else:
        print(worded(template, **facts, **context), end="", flush=True)
