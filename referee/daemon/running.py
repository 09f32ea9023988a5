"""Running the daemon as a process: opening it, the loop, and stopping cleanly."""

import faulthandler
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

import structlog

from referee.chain.interface import ChainFault
from referee.daemon import staleness
from referee.daemon.lock import locked
from referee.daemon.tick import Daemon
from referee.errors import UserError
from referee.mail.connect import open_mailbox
from referee.mail.house import WithHouse
from referee.settings.referee import Settings
from referee.store import database, votes
from referee.treasury import ledger, recovery
from referee.treasury.treasury import Treasury

log = structlog.get_logger()

LONGEST_TICK = 50  # seconds; what is left then waits for cron's next minute
HUNG = 900  # seconds in one tick, after which the process makes way for a new one
STANDARD_ERROR = 2


@contextmanager
def open_daemon(settings: Settings, wait: float = 0, stop: threading.Event | None = None) -> Iterator[Daemon]:
    with (
        locked(settings, wait, stop),
        closing(database.connect(settings.data / database.FILE_NAME)) as db,
        daemon_on(db, settings) as daemon,
    ):
        yield daemon


@contextmanager
def daemon_on(db: sqlite3.Connection, settings: Settings) -> Iterator[Daemon]:
    """For a caller that holds the lock."""
    treasury = Treasury(db, settings.chain) if settings.chain else None
    _check_database(db, settings)
    with closing(WithHouse(open_mailbox(settings.mail), settings.data)) as mailbox:
        yield Daemon(settings, db, mailbox, treasury, tally=partial(votes.close_poll, settings.data))


def _check_database(db: sqlite3.Connection, settings: Settings) -> None:
    """Raises UserError unless a daemon may run. Only a new database makes it ask the chain."""
    if staleness.is_stale(db, settings.data):
        raise UserError(staleness.STALE)
    if settings.chain is None:
        if ledger.holds_stakes(db):
            raise UserError("the pot holds stakes, so the configuration must keep its [chain] section")
    elif staleness.is_new(db):
        try:
            used = recovery.was_used(settings.chain)
        except ChainFault as fault:
            raise UserError(f"a new database starts only once the pot has been checked: {fault}") from None
        if used:
            raise UserError(
                f"the pot has taken stakes that the database in {settings.data} knows nothing of: "
                "correct the setting `data`, or, if the database is lost, run `referee recover`"
            )


def catch_up(daemon: Daemon, stop: threading.Event) -> None:
    """Ticks until there is nothing more to do at once. It waits for a probe, DNS or an x402 payment."""
    ends = time.monotonic() + LONGEST_TICK
    try:
        while ((busy := _tick(daemon)) or _awaited(daemon)) and time.monotonic() < ends:
            if stop.wait(0 if busy else daemon.settings.poll_seconds):
                break
    except sqlite3.OperationalError as error:
        raise UserError(f"the database cannot be written ({error}); nothing is lost") from None


def _awaited(daemon: Daemon) -> bool:
    return daemon.expects_mail or ledger.client_waits(daemon.db, time.time())


def run(daemon: Daemon, stop: threading.Event, until: float | None = None) -> None:
    """Ticks until told to stop, or until that time on the monotonic clock; however late, it ticks once."""
    while not stop.is_set():
        try:
            pause = 0 if _tick(daemon) else daemon.pause()
        except sqlite3.OperationalError as error:
            log.error("database_unwritable", reason=str(error))
            pause = 5
        stop.wait(pause if until is None else min(pause, until - time.monotonic()))
        if until is not None and time.monotonic() >= until:
            return


def _tick(daemon: Daemon) -> bool:
    """A tick that hangs would hold the lock for ever, so it kills the process. That is safe at any moment."""
    faulthandler.dump_traceback_later(HUNG, exit=True, file=STANDARD_ERROR)
    try:
        recovery.watch(daemon.db, daemon.settings, time.time())
        daemon.watcher(time.time())
        if busy := daemon.tick():
            staleness.note_progress(daemon.db, daemon.settings.data)
        return busy
    finally:
        faulthandler.cancel_dump_traceback_later()
