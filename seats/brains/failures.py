"""Why a brain gave no move, and so how soon to ask it again. Nothing else hangs on an error's words."""

import re
from collections.abc import Iterable

from referee.games.rules import PRIVATE_BLOCKS
from referee.table.moves import Moves, read_answer
from referee.table.view import View
from seats.brains.brain import BrainError, OutOfUsage

SHOWN = 500

# Providers share no code for spent usage. A wording that this misses only has its brain tried again sooner.
_SPENT = re.compile(
    r"(?:insufficient|out of|available|more|requires)[ _](?:\w+ )?(?:quota|credits?|balance|funds|usage)"
    r"|(?:hit|reached|exceeded|exhausted) your [^.]{0,40}(?:limit|cap|quota|budget)"
    r"|(?:usage|spending|spend|key|monthly|weekly|daily|session|hard)[ _]limit|quota (?:reached|exceeded)"
    r"|credit balance|per[ -]?day|include (?:extra )?usage|usage (?:allocation|is paused)",
    re.IGNORECASE,
)
_PASSING = re.compile(r"per[ -]?min|rate[ _]limit(?!.*per[ -]?day)|not your usage limit", re.IGNORECASE)
_GOOGLES_DELAY = re.compile(r"""retryDelay["']: ?["']([0-9]{1,9})""")


def brain_error(
    words: str, secrets: Iterable[str] = (), *, spent: bool | None = None, kind: type[BrainError] = BrainError
) -> BrainError:
    """`spent` is given where the caller knows better than the words. Any other error is of that `kind`."""
    if spent is None:
        spent = bool(_SPENT.search(words) and not _PASSING.search(words))
    error = (OutOfUsage if spent else kind)(" ".join(hide(words, secrets).split())[:SHOWN])
    if not spent and (delay := _GOOGLES_DELAY.search(words)):
        error.retry_after = int(delay[1]) + 1
    return error


def hide(words: str, secrets: Iterable[str]) -> str:
    for secret in filter(None, secrets):
        words = words.replace(secret, "(hidden)")
    return words


def holds_move(view: View, answer: Moves | str) -> bool:
    """Notes or a thought alone are a choice to pass, unless the move beside them is dropped."""
    blocks, dropped = read_answer(view, answer)
    return any(block.name not in PRIVATE_BLOCKS or not dropped for block in blocks if block.name != "MODEL")
