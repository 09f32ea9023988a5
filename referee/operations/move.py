"""Moving a drained referee to a new pot or key, with its archive, ratings and notes."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from sqlite3 import Connection

from referee.chain.key import operator_account
from referee.chain.settings import ChainSettings
from referee.daemon import staleness
from referee.errors import UserError
from referee.money import CENT, dollars
from referee.settings.referee import Settings
from referee.store import database, meta
from referee.treasury import ledger_rows, recovery
from referee.treasury.chain_history import was_used
from referee.treasury.identity import check_identity

KEEP_RUNNING = "with the old key and pot in the settings, run `referee drain` and keep the referee running"


@contextmanager
def drained(settings: Settings, chain: ChainSettings) -> Iterator[tuple[Connection, str]]:
    """For the lock's holder: the database and its pot, if nothing in that pot needs the operator."""
    file = settings.data / database.FILE_NAME
    if not file.exists():
        raise UserError(f"there is no database at {file} to move: correct `data`, or run `referee deploy`")
    with closing(database.connect(file)) as db:
        known = meta.get(db, "chain_identity", {})
        if staleness.is_stale(db, settings.data):
            raise UserError(staleness.STALE)
        if not known:
            raise UserError("this referee has had no pot yet: run `referee deploy`")
        if known["chain"] != chain.chain_id:
            raise UserError(
                f"its games are on chain {known['chain']}: another chain needs a new data directory"
            )
        if ledger_rows.watch(db).stolen and operator_account(chain).address == known["operator"]:
            raise UserError("someone else has this key, and could empty a new pot too: set a new key first")
        if left := ledger_rows.unfinished(db):
            raise UserError(f"stakes or invitations that are still open: {left}; {KEEP_RUNNING}")
        if (surplus := ledger_rows.watch(db).surplus) >= CENT:
            raise UserError(
                f"{dollars(surplus)} was sent straight to the pot, and only its own key can send that back: "
                "with the old key and pot in the settings, run `referee refund` and then the referee"
            )
        if ledger_rows.open_transactions(db) or ledger_rows.unfinal_stakes(db):
            raise UserError(f"the last transactions are not final yet; {KEEP_RUNNING} for some minutes more")
        yield db, known["pot"]


def adopt(db: Connection, chain: ChainSettings) -> bool:
    """Ties the database to the pot in `chain`. True if that has stakes already, so a recovery must follow."""
    used = was_used(chain)
    with database.transaction(db):
        ledger_rows.retire_all(db)
        check_identity(db, chain, None)
        meta.put(db, recovery.SEARCH, None)
        if used:  # as when a backup from before the move was restored
            meta.put(db, staleness.STALE_SINCE, time.time())
    return used
