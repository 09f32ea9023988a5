"""Telling spent usage from a passing error. Providers share no code for it, so their words decide."""

import re
from collections.abc import Iterable

from seats.brains.brain import BrainError, OutOfUsage

SHOWN = 500

_SPENT = re.compile(
    r"insufficient[ _](?:quota|credits?|balance|funds)|credit balance|(?:available|out of|more) credits"
    r"|(?:usage|spending|spend|key|monthly|weekly|daily|session)[ _]limit|hit your limit"
    r"|out of (?:extra )?usage|billing_hard_limit|per[ -]?day"
    r"|(?:exceeded|exhausted) your (?:current |daily )?(?:quota|capacity)",
    re.IGNORECASE,
)
_SOON = re.compile(r"per[ -]?min", re.IGNORECASE)  # Google calls its rate limits quotas


def brain_error(words: str, secrets: Iterable[str] = (), *, spent: bool | None = None) -> BrainError:
    """`spent` is given where the caller knows better than the words."""
    if spent is None:
        spent = bool(_SPENT.search(words) and not _SOON.search(words))
    return (OutOfUsage if spent else BrainError)(" ".join(hide(words, secrets).split())[:SHOWN])


def hide(words: str, secrets: Iterable[str]) -> str:
    for secret in filter(None, secrets):
        words = words.replace(secret, "(hidden)")
    return words
