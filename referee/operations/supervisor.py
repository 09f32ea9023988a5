"""Keeping programs running, each in a process of its own. `referee up` and `seats show` are built on this."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen, TimeoutExpired
from typing import IO

from referee.durations import backoff
from referee.errors import UserError

LOOK_SECONDS = 0.2
STEADY = 60  # seconds of life, after which a process's earlier stops are forgotten
LONGEST_PAUSE = 60  # before a restart
STOP_SECONDS = 60  # for the tick in hand to end
LONGEST_LINE = 20_000  # bytes; the rest counts as further lines


@dataclass(frozen=True)
class Program:
    name: str
    package: str  # referee or seats
    words: Sequence[str | Path]
    environment: Mapping[str, str]
    may_finish: bool = False  # then it is not started again after a success


class Child:
    """One program, through all its restarts. `hear` gets its name and each line that it prints."""

    def __init__(self, program: Program, hear: Callable[[str, str], None]) -> None:
        self.program, self._hear = program, hear
        self.stops = 0  # in a row, each soon after its start
        self.last_words = ""  # before its latest stop
        self.failed = False  # whether that was an error of its own, and no signal
        self.process: Popen[bytes] | None = None
        self._line, self._started, self._due = "", 0.0, 0.0

    @property
    def pid(self) -> int | None:
        return self.process.pid if self.process else None

    def tend(self, now: float) -> None:
        if self.process is None:
            if now >= self._due:
                self.start(now)
        elif self.process.poll() is None:
            if now - self._started > STEADY:
                self.stops = 0
        elif self._clear_away() == 0 and self.program.may_finish:
            self._due = float("inf")
        else:
            pause = backoff(self.stops + 1, 1, LONGEST_PAUSE)
            self.stops, self._due = self.stops + 1, now + pause
            self._hear("up", f"the {self.program.name} stopped, and starts again in {pause:.0f} s")

    def end(self, deadline: float) -> None:
        if self.process:
            with suppress(TimeoutExpired):
                self.process.wait(max(deadline - time.monotonic(), 0))
            self._clear_away()

    def start(self, now: float) -> Popen[bytes]:
        program = self.program
        # Tied, it stops when its input closes, and so does not outlive a supervisor that is killed.
        command = [sys.executable, "-P", "-u", "-m", program.package, "--tied", *program.words]
        self.process = Popen(
            command, stdin=PIPE, stdout=PIPE, stderr=STDOUT, env=program.environment, start_new_session=True
        )
        self._line, self._started = "", now
        self._reader = threading.Thread(target=self._read, args=(self.process.stdout,), daemon=True)
        self._reader.start()
        return self.process

    def _read(self, output: IO[bytes]) -> None:
        with output:
            for line in iter(partial(output.readline, LONGEST_LINE), b""):
                self._line = line.decode(errors="replace").rstrip()
                with suppress(OSError):  # a closed terminal must not fill the pipe, and so stall the child
                    self._hear(self.program.name, self._line)

    def _clear_away(self) -> int:
        """Ends what the process has left behind, and gives its exit status."""
        process, self.process = self.process, None
        assert process and process.stdin
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        status = process.wait()
        process.stdin.close()
        self._reader.join(1)
        ended = f"it ended on signal {-status}" if status < 0 else f"it exited with status {status}"
        self.failed = status > 0
        self.last_words = (self.failed and self._line.removeprefix(f"{self.program.package}: ")) or ended
        return status


@contextmanager
def supervised(programs: Iterable[Program], hear: Callable[[str, str], None]) -> Iterator[list[Child]]:
    """They run for as long as the caller keeps calling `tend`, and all are stopped on the way out."""
    children = [Child(program, hear) for program in programs]
    try:
        yield children
    finally:
        for child in children:
            if child.process:
                child.process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for child in children:
            child.end(deadline)


def tend(children: Iterable[Child], stop: threading.Event) -> bool:
    """Starts each that is due, and waits a moment. False once `stop` is set."""
    if not stop.is_set():
        for child in children:
            child.tend(time.monotonic())
    return not stop.wait(LOOK_SECONDS)


def run_once(program: Program, hear: Callable[[str, str], None], stop: threading.Event) -> None:
    """Raises the program's last words if it fails."""
    with supervised([program], hear) as [child]:
        process = child.start(time.monotonic())
        while process.poll() is None and not stop.wait(LOOK_SECONDS):
            pass
    if child.failed and not stop.is_set():
        raise UserError(child.last_words)
