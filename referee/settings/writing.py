"""Writing settings files and secrets."""

import os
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


def create(file: Path, text: str, mode: int) -> None:
    """A new file that never has a wider mode. Raises FileExistsError."""
    with open(file, "x", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, mode)) as new:
        file.chmod(mode)  # whatever the umask
        new.write(text)
        new.flush()
        os.fsync(new.fileno())
