"""After a lost or restored database: every stake that the pot holds goes home."""

import sqlite3

import structlog

from referee.chain.interface import Chain, Key
from referee.chain.settings import ChainSettings
from referee.daemon.treasury.treasury import Treasury
from referee.store import ledger_rows as rows
from referee.store.database import transaction

log = structlog.get_logger()


def recover(
    db: sqlite3.Connection, settings: ChainSettings, now: float, pot: Chain | None = None
) -> dict[Key, int]:
    """Finds the open stakes in the logs, and gives their amounts. The next ticks return them.

    Every invitation and seat in the database is given up too. Only a game that it shows as decided is
    still settled. Raises UserError if the node fails.
    """
    chain = Treasury(db, settings, pot).chain
    chain.verify()
    head = chain.block("latest").number
    keys = chain.depositors(head)
    found = {
        key: stake.amount for key, stake in zip(keys, chain.stakes(keys, head), strict=True) if stake.amount
    }
    with transaction(db):
        rows.give_up_all(db, list(found), now)
        watch = rows.watch(db)
        watch.head, watch.head_at, watch.deep, watch.retry_at = head, now, min(watch.deep, head), 0
        rows.save_watch(db, watch)
    log.info("stakes_recovered", stakes=len(found), amount=sum(found.values()))
    return found
