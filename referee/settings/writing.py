"""Writing a settings file from models and plain values."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import TypeAdapter


def write_toml(file: Path, settings: Mapping[str, Any], comment: str = "") -> Path:
    """A model is written without its defaults. A setting that is None is left out, as TOML has no null."""
    given = {name: value for name, value in settings.items() if value is not None}
    plain = TypeAdapter(dict[str, Any]).dump_python(given, mode="json", exclude_defaults=True)
    file.write_text((f"# {comment}\n" if comment else "") + tomli_w.dumps(plain), encoding="utf-8")
    return file
