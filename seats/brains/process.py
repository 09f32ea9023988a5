"""Running a program on untrusted text: no shell, an empty directory, and nothing left alive afterwards."""

import os
import shutil
import signal
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import CompletedProcess, Popen
from tempfile import TemporaryDirectory, TemporaryFile

from seats.brains.background import too_slow
from seats.brains.brain import BrainError

OUTPUT_LIMIT = 1_000_000  # bytes, on each of the two streams
_LOOK_EVERY = 0.005  # seconds


def run(
    argv: Sequence[str], text: str, environment: Mapping[str, str], files: Mapping[str, Path], seconds: float
) -> CompletedProcess[str]:
    """`files` are all that its directory holds. Its streams are files too, so none can block."""
    with TemporaryDirectory(prefix="brain-", ignore_cleanup_errors=True) as empty, ExitStack() as stack:
        for name, file in files.items():
            Path(empty, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, Path(empty, name))
        feed, out, err = (stack.enter_context(TemporaryFile()) for _ in range(3))
        feed.write(text.encode(errors="replace"))
        feed.seek(0)
        deadline = time.monotonic() + seconds
        try:
            process = Popen(
                argv, stdin=feed, stdout=out, stderr=err, cwd=empty, env=environment, start_new_session=True
            )
        except OSError as error:
            raise BrainError(f"{argv[0]} could not be started: {error.strerror}") from None
        try:
            while process.poll() is None and all(
                os.fstat(s.fileno()).st_size <= OUTPUT_LIMIT for s in (out, err)
            ):
                if time.monotonic() > deadline:
                    raise too_slow(seconds)
                time.sleep(_LOOK_EVERY)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        written = [os.pread(stream.fileno(), OUTPUT_LIMIT + 1, 0) for stream in (out, err)]
    if max(map(len, written)) > OUTPUT_LIMIT:
        raise BrainError(f"it wrote more than {OUTPUT_LIMIT:,} bytes")
    return CompletedProcess(argv, process.returncode, *(data.decode(errors="replace") for data in written))
