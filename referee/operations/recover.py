"""Starting again after a lost or restored database: no game resumes, and every open stake goes home.

The database stays marked as stale until the last step commits, and every step can be repeated.
"""

import sqlite3
import threading
import time
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from sqlite3 import Connection

from referee.chain.interface import ChainFault, Key
from referee.chain.operated import OperatedPot
from referee.daemon import running, staleness
from referee.daemon.context import Context, fresh_entropy
from referee.daemon.lock import Busy, locked
from referee.daemon.tables import Tables
from referee.durations import DAY
from referee.errors import UserError
from referee.operations.backup import move_away, restore
from referee.post import mail_health, outbox
from referee.post.office import Rank
from referee.protocol.letters import write
from referee.settings.referee import Settings
from referee.store import database, meta, tables, tickets
from referee.treasury import ledger_rows, recovery
from referee.treasury.treasury import check_identity

REASON = "the referee lost its records, and this is the game as far as its last backup shows it"
LOCK_WAIT = 5
PATIENCE = 600  # seconds for which one call waits out a node's rate limit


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
                replaced = None if _is_sound(file) else move_away(settings.data, time.time())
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
    if not staleness.is_marked(db):
        meta.put(db, staleness.STALE_SINCE, health.ticked_at or now)
    (settings.data / staleness.LETTERS_FILE).unlink(missing_ok=True)
    if settings.chain is None and meta.get(db, "chain_identity"):
        raise UserError("this database has used a pot, so the configuration must keep its [chain] section")
    chain = OperatedPot(settings.chain, PATIENCE) if settings.chain else None
    if chain and settings.chain:
        check_identity(db, settings.chain, chain.operator)
        chain.verify()
    bookmark = chain.bookmark() if chain else 0
    undecided = [table.id for table in tables.states(db) if not table.over]
    ended_since = [game for game in undecided if chain and _has_ended(db, chain, game)]

    context = Context(db, settings, fresh_entropy)
    with context.deciding(now):
        context.post.start_again()
        context.quarantine.release_all()
        for game in ended_since:
            # Its true transcript went out with the results, and no other may be published under its id.
            tables.delete(db, game)
        games = Tables(context)
        cancelled = [game for game in undecided if tables.request_cancel(db, game, REASON)]
        for game in cancelled:  # now, so that the stakes go home under the game's id and transcript
            context.quarantine.attempt("table", game, partial(games.cancel, game, REASON))
        done.games_cancelled, done.games_forgotten = len(cancelled), len(ended_since)
        _dismiss_everyone(context)
        done.players_told = len(outbox.recipients(db, "result") | outbox.recipients(db, "recovered"))

    try:
        found = recovery.recover(db, settings.chain, now, chain) if settings.chain else {}
    except ChainFault as fault:
        raise UserError(
            f"{fault}. What was read is kept: run `referee recover` again, without --from"
        ) from None
    done.stakes, done.amount = len(found), sum(found.values())
    with database.transaction(db):
        if chain:
            until = now + DAY + max((lobby.pay_seconds for lobby in settings.lobbies.values()), default=DAY)
            meta.put(db, recovery.SEARCH, {"cursor": bookmark, "looked_at": now, "until": until})
        meta.put(db, staleness.STALE_SINCE, None)
    return found


def _has_ended(db: Connection, chain: OperatedPot, game: str) -> bool:
    keys = [stake.key for stake in ledger_rows.seats(db, game)]
    head = chain.block("latest")
    return bool(keys) and not any(stake.locked(head.time) for stake in chain.stakes(keys))


def _dismiss_everyone(context: Context) -> None:
    db, since = context.db, meta.get(context.db, staleness.STALE_SINCE)
    for ref in tickets.refs_open(db):
        ticket = tickets.by_ref(db, ref)
        if ticket and not (ticket.game and tables.transcript(db, ticket.game)):  # an afterword ends by itself
            context.post.end(ref)
            context.post.send(
                write("recovered", ticket.address, ticket=ticket, since=since), rank=Rank.STAKED
            )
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
            shown = {key: ledger_rows.stake(db, key).chain for key in found}
            if (
                all(one.history for one in shown.values())
                or time.monotonic() >= ends
                or stop.wait(settings.poll_seconds)
            ):
                return sum(one.amount if one.history else found[key] for key, one in shown.items())


def _is_sound(file: Path) -> bool:
    """An empty file counts as damaged: it may have lost its contents and kept its write-ahead log."""
    if not file.exists() or not file.stat().st_size:
        return False
    try:
        with closing(database.open_any(file)) as db:
            database.check(db)
            return True
    except sqlite3.OperationalError:  # the machine's fault, such as a file that this user may not read
        raise
    except sqlite3.DatabaseError:
        return False


def _refuse_if_sound(file: Path, *, replacing: bool) -> None:
    if not _is_sound(file):
        return
    with closing(database.connect(file)) as db:
        if staleness.is_stale(db, file.parent) or staleness.is_new(db):
            return
        players = len(tickets.refs_open(db))
    if players or replacing:
        loss = "replace it with the backup" if replacing else f"send its {players} players home"
        raise UserError(f"{file} looks sound, and this would {loss}: add --yes if you mean that")
