"""The one lock that keeps two referees off a database."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from referee.durations import ago
from referee.errors import UserError
from referee.settings.referee import Settings
from referee.store import database, meta
from referee.store.meta import STALE_TICK

RETRY_SECONDS = 0.2


class Busy(UserError):
    """Another referee process holds the lock, and is at work."""


@contextmanager
def locked(settings: Settings, wait: float, stop: threading.Event | None = None) -> Iterator[None]:
    """Raises Busy after `wait` seconds; or a plain UserError, if the holder has stopped ticking."""
    settings.data.mkdir(mode=0o750, parents=True, exist_ok=True)
    file = settings.data / "referee.lock"
    # Whoever can open the file can hold the lock, so the site's user must not.
    lock, ends = FileLock(file, mode=0o600), time.monotonic() + wait
    while not lock.is_locked:
        try:
            lock.acquire(timeout=max(0, min(RETRY_SECONDS, ends - time.monotonic())))
        except Timeout:
            if time.monotonic() >= ends or (stop and stop.is_set()):
                raise _refusal(settings.data) from None
    try:
        (settings.data / "referee.started").touch(mode=0o600)
        yield
    finally:
        lock.release()


def _refusal(data: Path) -> UserError:
    now, signs = time.time(), []
    with suppress(FileNotFoundError):
        signs.append((data / "referee.started").stat().st_mtime)
    with suppress(UserError), database.reading(data) as db:
        health = meta.get(db, "mail_health", {})
        signs += [health["ticked_at"] - health["skew"]] if health.get("ticked_at") else []
    if (silence := now - max(signs, default=now)) > STALE_TICK:
        return UserError(f"the referee that holds the lock in {data} last ticked {ago(silence)}: it is stuck")
    return Busy(f"another referee is running on {data}")
