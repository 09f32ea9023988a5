"""Running a program on untrusted text: no shell, an empty directory, and nothing left alive afterwards."""

import os
import selectors
import shutil
import signal
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

from seats.brains.background import too_slow
from seats.brains.brain import BrainError

OUTPUT_LIMIT = 1_000_000  # bytes, on each of the two streams
_LOOK_EVERY = 0.05  # seconds, for a program that has ended while a child of its own holds the pipes


class Finished(NamedTuple):
    status: int
    output: str
    errors: str


def run(
    argv: Sequence[str], text: str, environment: Mapping[str, str], files: Mapping[str, Path], seconds: float
) -> Finished:
    """`files` are all that its directory holds."""
    with TemporaryDirectory(prefix="brain-", ignore_cleanup_errors=True) as empty, TemporaryFile() as feed:
        for name, file in files.items():
            Path(empty, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, Path(empty, name))
        feed.write(text.encode(errors="replace"))
        feed.seek(0)
        try:
            process = Popen(
                argv, stdin=feed, stdout=PIPE, stderr=PIPE, cwd=empty, env=environment, start_new_session=True
            )
        except OSError as error:
            raise BrainError(f"{argv[0]} could not be started: {error.strerror}") from None
        with process:
            try:
                return _finish(process, seconds)
            except TimeoutExpired:
                raise too_slow(seconds) from None
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)


def _finish(process: Popen[bytes], seconds: float) -> Finished:
    assert process.stdout and process.stderr
    deadline = time.monotonic() + seconds
    output, errors = bytearray(), bytearray()
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdout, selectors.EVENT_READ, output)
        pipes.register(process.stderr, selectors.EVENT_READ, errors)
        while pipes.get_map():
            if time.monotonic() > deadline:
                raise too_slow(seconds)
            ended = process.poll() is not None
            ready = pipes.select(_LOOK_EVERY)
            if ended and not ready:
                break
            for pipe, _ in ready:
                if chunk := os.read(pipe.fd, 65_536):
                    pipe.data.extend(chunk)
                else:
                    pipes.unregister(pipe.fileobj)
                if len(pipe.data) > OUTPUT_LIMIT:
                    raise BrainError(f"it wrote more than {OUTPUT_LIMIT:,} bytes")
    status = process.wait(deadline - time.monotonic())
    return Finished(status, output.decode(errors="replace"), errors.decode(errors="replace"))
