"""Names that are safe in a URL and as a file, whatever a transcript holds."""

import re
from hashlib import sha256

from referee.record.analysis.attendance import model_key

_SAFE = re.compile(r"(?!page$)[A-Za-z0-9][A-Za-z0-9_-]{0,79}")


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:12]


def slug(text: str) -> str:
    return text if _SAFE.fullmatch(text) else digest(text)


def model_slug(name: str) -> str:
    """Never the name itself: a player wrote that, and the operator may have to hide it."""
    return digest(model_key(name))


def anchor(turn: int, seat: str, block: str, to: str | None = None) -> str:
    """A move's place on a page, such as `t3-A-to-B`. It is the same while the game is live and after it."""
    return f"t{turn}-{slug(seat)}-{slug(block.lower())}" + (f"-{slug(to)}" if to else "")
