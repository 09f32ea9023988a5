"""`referee up`: which programs run, what each is given, and the lock and the log that they share."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from logging.handlers import RotatingFileHandler
from pathlib import Path

from filelock import FileLock, Timeout

from referee.errors import UserError
from referee.mail import house
from referee.operations import processes
from referee.operations.supervisor import STOP_SECONDS, Program, run_once, supervised, tend
from referee.settings.files import PREFIX
from referee.settings.referee import Settings

LOG_BYTES = 5 * 2**20  # in the log, and as much again in the one before
_PUBLIC_CHAIN = ("chain_id", "explorer", "lock_days", "pot", "token", "token_name")
_FOR_THE_SITE = (
    *("HOME", "PATH", "PYTHON", "LD_LIBRARY_PATH", "TMPDIR", "TZ", "LANG", "LC_"),
    *(PREFIX + section for section in ("DATA", "SITE", "LOBBIES")),
)


def referee_program(config: Path, *options: str) -> Program:
    return Program("referee", "referee", ["run", f"--config={config}", *options], os.environ)


def house_program(roster: Path, settings: Settings, games: int = 0) -> Program:
    """Its models' keys may have any name, so it gets every variable but the referee's own."""
    given = {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(PREFIX) and name != settings.mail.secret_env
    }
    words = ["host", str(roster.absolute()), f"--data={settings.data}", f"--games={games}", "--quiet"]
    return Program("house", "seats", words, given, may_finish=bool(games))


def site_program(config: Path, settings: Settings) -> Program:
    """It faces strangers, so it gets only the variables that it needs."""
    given = {
        name: value
        for name, value in os.environ.items()
        if name.upper().startswith(_FOR_THE_SITE) and name != settings.mail.secret_env
    }
    given[f"{PREFIX}MAIL__ADDRESS"] = settings.mail.address
    if settings.chain:
        public = settings.chain.model_dump(include=set(_PUBLIC_CHAIN), exclude_none=True)
        given |= {f"{PREFIX}CHAIN__{name.upper()}": str(value) for name, value in public.items()}
    return Program("site", "referee", ["site", f"--config={config}"], given)


def keep_up(data: Path, programs: list[Program], echo: Callable[[str], None], stop: threading.Event) -> None:
    """Until `stop`. It returns at once if another is at it. The first program is the referee."""
    try:
        held = _lock(data).acquire(timeout=0)
    except Timeout:
        return
    with held, processes.noting(data) as note, open_log(data, echo) as hear:
        names = ", ".join(f"the {program.name}" for program in programs)
        hear("up", f"starting {names}, with the log in {data / processes.LOG}")
        if all(program.name != "house" for program in programs):  # or `status` would miss it
            (data / house.FOLDER / house.HEARTBEAT).unlink(missing_ok=True)
        # One tick makes or migrates the database for the others, and raises what no restart would cure.
        run_once(replace(programs[0], words=[*programs[0].words, "--for=0s"]), hear, stop)
        with supervised(programs, hear) as children:
            while tend(children, stop):
                note(processes.Process(c.program.name, c.pid, c.stops, c.last_words) for c in children)
        hear("up", "stopped")


def stop_up(data: Path) -> bool:
    """Returns once all its processes have ended. False if it was not running."""
    lock = _lock(data)
    try:
        with lock.acquire(timeout=0):
            return False
    except Timeout:
        os.kill(processes.supervisor(data), signal.SIGTERM)
    try:
        with lock.acquire(timeout=STOP_SECONDS + 10):
            return True
    except Timeout:
        raise UserError(f"`referee up` has not stopped: see {data / processes.LOG}") from None


def _lock(data: Path) -> FileLock:
    data.mkdir(mode=0o750, parents=True, exist_ok=True)
    return FileLock(data / "up.lock", mode=0o600)


@contextmanager
def open_log(data: Path, echo: Callable[[str], None]) -> Iterator[Callable[[str, str], None]]:
    logging.raiseExceptions = False  # with a full disk, the log is the first thing to do without
    file = RotatingFileHandler(data / processes.LOG, maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8")

    def hear(name: str, words: str) -> None:
        line = f"{time.strftime('%Y-%m-%d %H:%M:%S', time.gmtime())} {name}: {words}"
        file.handle(logging.makeLogRecord({"msg": line}))
        echo(line)

    with closing(file):
        yield hear
