"""Reading a TOML file that a person wrote, with the true cause of each common slip."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from referee.errors import UserError

DEEPEST = 20
BACKSLASH = (
    "a backslash between double quotes begins an escape. Write a Windows path between single quotes, "
    "or with forward slashes"
)


def read_toml(file: Path) -> dict[str, Any]:
    too_deep = UserError(f"{file} is nested more than {DEEPEST} deep")
    try:
        text = file.read_text(encoding="utf-8-sig")
        document = tomllib.loads(text)
    except FileNotFoundError:
        raise UserError(f"there is no file {file}") from None
    except UnicodeDecodeError:
        raise UserError(f"{file} is not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{file} is not valid TOML: {error}{_slip(text, error)}") from None
    except RecursionError:
        raise too_deep from None
    if _is_deeper(document, DEEPEST):
        raise too_deep
    return document


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    parts = value.values() if isinstance(value, dict) else value
    return not levels or any(_is_deeper(part, levels - 1) for part in parts)


def _slip(text: str, error: tomllib.TOMLDecodeError) -> str:
    """What looks right to whoever reads the line: a curly quote, a no-break space, a Windows path."""
    if re.match(r"Unescaped '\\'|Invalid hex value|Escaped character", str(error)):
        return f": {BACKSLASH}"
    if place := re.search(r"line (\d+), column (\d+)", str(error)):
        character = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
        if not character.isascii():
            return f", which is a {unicodedata.name(character, 'special character').lower()}"
    return ""
