"""Starting again after a lost or restored database: no game resumes, and every open stake goes home.

The database stays marked as stale until the last step commits, and every step can be repeated.
"""

import secrets
import sqlite3
import threading
import time
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from sqlite3 import Connection

from referee.chain.interface import Chain, Key
from referee.daemon import mail_health, marks, running
from referee.daemon.context import Context
from referee.daemon.lock import Busy, locked
from referee.daemon.tables import Tables
from referee.daemon.treasury import recovery
from referee.daemon.treasury.treasury import Treasury
from referee.durations import DAY
from referee.errors import UserError
from referee.operations.backup import restore, set_aside
from referee.protocol.letters import write
from referee.settings.referee import Settings
from referee.store import database, ledger_rows, meta, outbox, tables, tickets

REASON = "the referee lost its records, and this is the game as far as its last backup shows it"
LOCK_WAIT = 5


@dataclass
class Recovered:
    replaced: str | None = None  # where the files of the database that a backup replaced now are
    games_cancelled: int = 0
    games_forgotten: int = 0  # they ended after the backup was made
    players_told: int = 0
    stakes: int = 0
    amount: int = 0
    still_held: int = 0


def recover(
    settings: Settings, backup: Path | None, *, sure: bool, wait: float, stop: threading.Event
) -> Recovered:
    file, done = settings.data / database.FILE_NAME, Recovered()
    try:
        with locked(settings, LOCK_WAIT):
            if not sure:
                _refuse_if_sound(file, replacing=backup is not None)
            if backup:
                replaced = restore(backup, settings.data, time.time())
            else:
                replaced = None if _is_sound(file) else set_aside(settings.data, time.time())
            done.replaced = str(replaced) if replaced else None
            with closing(database.connect(file)) as db:
                found = start_again(db, settings, time.time(), done)
                done.still_held = _send_home(db, settings, found, wait, stop)
    except Busy as busy:
        raise UserError(f"{busy}: stop it first") from None
    return done


def start_again(db: Connection, settings: Settings, now: float, done: Recovered) -> dict[Key, int]:
    """Gives the open stakes. The ticks that follow send the letters, and return the stakes."""
    health = mail_health.load(db)
    now += health.skew
    if not marks.is_marked(db):
        meta.put(db, marks.STALE_SINCE, health.ticked_at or now)
    (settings.data / marks.LETTERS_FILE).unlink(missing_ok=True)
    if settings.chain is None and meta.get(db, "chain_identity"):
        raise UserError("this database has used a pot, so the configuration must keep its [chain] section")
    chain = Treasury(db, settings.chain).chain if settings.chain else None
    if chain:
        chain.verify()
    final = chain.block("finalized").number if chain else 0
    undecided = [row[0] for row in db.execute("SELECT id FROM tables WHERE open AND ended IS NULL")]
    ended_since = [game for game in undecided if chain and _has_ended(db, chain, game)]

    context = Context(db, settings, lambda: "0x" + secrets.token_hex(32))
    with context.deciding(now):
        # Only these are still true, whatever has happened since.
        db.execute("DELETE FROM outbox WHERE kind NOT IN ('result', 'paid', 'recovered')")
        db.execute("DELETE FROM inbox")
        db.execute("DELETE FROM aside")
        meta.put(db, "mail_floor", now)
        for game in ended_since:
            # Its true transcript went out with the results, and no other may be published under its id.
            db.execute("DELETE FROM turns WHERE game = ?", (game,))
            db.execute("DELETE FROM tables WHERE id = ?", (game,))
        playing = Tables(context, lambda game, turn: {})
        cancelled = [game for game in undecided if tables.request_cancel(db, game, REASON)]
        for game in cancelled:  # now, so that the stakes go home under the game's id and transcript
            context.quarantine.attempt("table", game, partial(playing.cancel, game, REASON))
        done.games_cancelled, done.games_forgotten = len(cancelled), len(ended_since)
        _dismiss_everyone(context)
        told = "SELECT count(DISTINCT recipient) FROM outbox WHERE kind IN ('result', 'recovered')"
        done.players_told = db.execute(told).fetchone()[0]

    found = recovery.recover(db, settings.chain, now, chain) if settings.chain else {}
    done.stakes, done.amount = len(found), sum(found.values())
    with database.transaction(db):
        if chain:
            until = now + DAY + max((lobby.pay_seconds for lobby in settings.lobbies.values()), default=DAY)
            meta.put(db, marks.STRAYS, {"block": final, "looked_at": now, "until": until})
        meta.put(db, marks.STALE_SINCE, None)
    return found


def _has_ended(db: Connection, chain: Chain, game: str) -> bool:
    keys = [stake.key for stake in ledger_rows.stakes(db, "game_id = ?", game)]
    head = chain.block("latest")
    return bool(keys) and not any(stake.locked(head.time) for stake in chain.stakes(keys, head.number))


def _dismiss_everyone(context: Context) -> None:
    db, since = context.db, meta.get(context.db, marks.STALE_SINCE)
    for ref in tickets.refs_open(db):
        ticket = tickets.by_ref(db, ref)
        if ticket and not (ticket.game and tables.transcript(db, ticket.game)):  # an afterword ends by itself
            context.quota.post(write("recovered", ticket.address, ticket=ticket, since=since), outbox.LOBBY)
            ticket.advance("closed")
            tickets.save(db, ticket)


def _send_home(
    db: Connection, settings: Settings, found: dict[Key, int], wait: float, stop: threading.Event
) -> int:
    """Ticks until each stake's end is confirmed, or time is up. Gives what the pot still holds of them."""
    ends = time.monotonic() + wait
    with running.daemon_on(db, settings) as daemon:
        while True:
            running.catch_up(daemon, stop)
            rows = [ledger_rows.stakes(db, "wallet = ? AND ref = ?", *key)[0] for key in found]
            if (
                all(row.history for row in rows)
                or time.monotonic() >= ends
                or stop.wait(settings.poll_seconds)
            ):
                return sum(row.amount if row.history else found[row.key] for row in rows)


def _is_sound(file: Path) -> bool:
    """An empty file is not: it may have lost its contents and kept its log."""
    if not file.exists() or not file.stat().st_size:
        return False
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as db:
            return bool(db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    except sqlite3.OperationalError:  # the machine's fault, such as a file that this user may not read
        raise
    except sqlite3.DatabaseError:
        return False


def _refuse_if_sound(file: Path, *, replacing: bool) -> None:
    if not _is_sound(file):
        return
    with closing(database.connect(file)) as db:
        if marks.is_stale(db, file.parent) or marks.is_new(db):
            return
        players = db.execute("SELECT count(*) FROM tickets WHERE stage != 'gone'").fetchone()[0]
    if players or replacing:
        loss = "replace it with the backup" if replacing else f"send its {players} players home"
        raise UserError(f"{file} looks sound, and this would {loss}: add --yes if you mean that")
