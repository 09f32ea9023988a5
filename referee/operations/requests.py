"""What the operator asks of the daemon. A request is a row, which the next tick acts on."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from sqlite3 import Connection

from referee.daemon import running, staleness
from referee.daemon.lock import Busy
from referee.errors import UserError
from referee.settings.referee import Settings
from referee.signals import stop_on_signals
from referee.store import database, tables

LONGEST_REASON = 200
DAEMON_WAIT = 15


@contextmanager
def requests(settings: Settings) -> Iterator[Connection]:
    """The database, beside any daemon that runs on it."""
    file = settings.data / database.FILE_NAME
    database.connect(file, read_only=True).close()  # only the lock's holder may create or migrate it
    with closing(database.connect(file)) as db:
        if staleness.is_stale(db, settings.data):
            raise UserError(staleness.STALE)
        yield db


def public_reason(reason: str) -> str:
    reason = reason.strip().removesuffix(".")
    if not 0 < len(reason) <= LONGEST_REASON or not reason.isprintable() or re.search(r"[][]", reason):
        raise UserError(f"a reason is one line of up to {LONGEST_REASON} characters, with no square brackets")
    return reason


def cancel(db: Connection, settings: Settings, game: str, reason: str) -> tuple[str, bool]:
    """Gives the game's whole id, and whether it has been cancelled yet."""
    reason, game = public_reason(reason), whole_id(db, game)
    if not tables.request_cancel(db, game, reason):
        raise UserError(f"game {game} has already ended")
    try:
        with running.open_daemon(settings) as daemon:
            running.catch_up(daemon, stop_on_signals())
    except Busy:
        ends = time.monotonic() + DAEMON_WAIT
        while not tables.has_ended(db, game) and time.monotonic() < ends:
            time.sleep(0.1)
    except UserError as fault:
        raise UserError(f"the next tick will cancel the game, but none can run now: {fault}") from None
    if (sealed := tables.transcript(db, game)) and not json.loads(sealed).get("cancelled"):
        raise UserError(f"game {game} was decided before it could be cancelled")
    return game, tables.has_ended(db, game)


def whole_id(db: Connection, start: str) -> str:
    digits = start.strip().lower().removeprefix("0x")
    if not re.fullmatch(r"[0-9a-f]{6,64}", digits):
        raise UserError(
            "name the game by its id, or by six or more of its first digits; `referee status` shows them"
        )
    found = tables.ids_beginning(db, f"0x{digits}")
    if len(found) != 1:
        raise UserError(f"{'more than one' if found else 'no'} game has an id that begins with 0x{digits}")
    return found[0]
