"""Personas: text files that tell a model who to be."""

from pathlib import Path

from referee.errors import UserError

PERSONAS = Path(__file__).parent.parent / "personas"
PERSONA_LIMIT = 20_000


def shipped_persona(name: str) -> Path:
    files = {file.stem: file for file in sorted(PERSONAS.glob("*.txt"))}
    if name not in files:
        raise ValueError(f"the personas are {', '.join(files)}; name a file of your own with persona_file")
    return files[name]


def read_persona(file: Path) -> str:
    try:
        text = file.read_text(encoding="utf-8-sig").strip()
    except FileNotFoundError:
        raise UserError(f"there is no persona file {file}") from None
    except UnicodeDecodeError:
        raise UserError(f"{file} is not UTF-8 text; save it as UTF-8") from None
    if len(text) > PERSONA_LIMIT:
        raise UserError(f"{file} is too long for a persona; the limit is {PERSONA_LIMIT} characters")
    return text
