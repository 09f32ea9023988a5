"""What one check found."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    check: str
    state: Literal["ok", "warn", "fail"]
    found: str
    fix: str | None = None


def ok(check: str, found: str) -> Finding:
    return Finding(check, "ok", found)


def warn(check: str, found: object, fix: str) -> Finding:
    """Games can be played all the same."""
    return Finding(check, "warn", str(found), fix)


def fail(check: str, found: object, fix: str) -> Finding:
    return Finding(check, "fail", str(found), fix)
