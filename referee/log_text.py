"""How errors are put into the log: without secrets, and not so often that the operator stops reading."""

import re
import traceback
from pathlib import Path

from referee.errors import UserError


def describe(error: Exception) -> str:
    """Where it was raised. Its message could hold a seed or a player's words, so that is left out."""
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
    return str(error) if isinstance(error, UserError) else f"{type(error).__name__} at {places}"


def without_addresses(text: str) -> str:
    """Mail servers name the recipient in a refusal."""
    return re.sub(r"\S*@\S*", "(address)", text)


def persists(failures: int) -> bool:
    """Whether this failure in a row is worth a warning, and so a mail from cron: the 1st, 2nd, 4th, 8th..."""
    return failures.bit_count() == 1
