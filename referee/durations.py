"""Lengths of time in seconds, and in words for the operator."""

MINUTE, HOUR, DAY = 60, 3600, 86400


def roughly(seconds: float) -> str:
    for size, unit in ((DAY, "days"), (HOUR, "h"), (MINUTE, "min")):
        if seconds >= 2 * size:
            return f"{seconds // size:.0f} {unit}"
    return f"{max(seconds, 0):.0f} s"


def ago(seconds: float) -> str:
    return f"{roughly(seconds)} ago"


def backoff(tries: int, first: float, longest: float) -> float:
    """The pause after so many failed tries: `first` after one, and twice as long after each further one."""
    return min(first * 2.0 ** min(max(tries - 1, 0), 40), longest)
