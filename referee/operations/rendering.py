"""This package's templates."""

import json
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from referee.protocol.letters import utc

_templates = Environment(
    loader=PackageLoader("referee.operations"),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters.update(utc=utc, toml=lambda text: json.dumps(text, ensure_ascii=False))


def render(template: str, **facts: Any) -> str:
    return _templates.get_template(template).render(facts)
