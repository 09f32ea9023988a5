"""What `referee up` tells `referee status` about its processes, through a file in the data directory."""

import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from referee.durations import MINUTE

FILE, LOG = "up.json", "up.log"
FAILING = 3  # quick stops in a row


@dataclass(frozen=True)
class Process:
    name: str
    pid: int | None  # None while it waits to be started again
    stops: int
    last_words: str

    @property
    def keeps_stopping(self) -> bool:
        return self.stops >= FAILING


@contextmanager
def noting(data: Path) -> Iterator[Callable[[Iterable[Process]], None]]:
    """The file is written when anything in it changes, and often enough to show that it is current."""
    file, draft, written = data / FILE, data / f"{FILE}.new", ("", 0.0)

    def note(processes: Iterable[Process]) -> None:
        nonlocal written
        text = json.dumps({"pid": os.getpid(), "processes": list(map(asdict, processes))})
        if text != written[0] or time.monotonic() > written[1] + MINUTE:
            with suppress(OSError):
                draft.write_text(text)
                draft.replace(file)
            written = text, time.monotonic()

    note(())
    try:
        yield note
    finally:
        file.unlink(missing_ok=True)


def supervisor(data: Path) -> int:
    return int(json.loads((data / FILE).read_bytes())["pid"])


def running(data: Path, now: float) -> list[Process]:
    """None, if the file is of a `referee up` that was killed."""
    with suppress(OSError, ValueError):
        if now - (data / FILE).stat().st_mtime < 2 * MINUTE:
            return [Process(**one) for one in json.loads((data / FILE).read_bytes())["processes"]]
    return []
