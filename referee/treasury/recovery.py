"""After a lost or restored database: every stake that the pot holds goes home."""

import sqlite3

import structlog

from referee.chain.interface import Chain, Key
from referee.chain.settings import ChainSettings
from referee.store import meta
from referee.store.database import transaction
from referee.treasury import ledger_rows as rows
from referee.treasury.treasury import Treasury
from referee.treasury.unknown_stakes import watch as watch

log = structlog.get_logger()

PROGRESS = "recovery_progress"  # the cursor in the pot's list, and the open stakes before it


def was_used(settings: ChainSettings) -> bool:
    from referee.treasury import chain_history

    return chain_history.was_used(settings)


def recover(
    db: sqlite3.Connection, settings: ChainSettings, now: float, pot: Chain | None = None
) -> dict[Key, int]:
    """Finds the open stakes in the pot's list, and gives their amounts. The next ticks return them.

    Every invitation and seat in the database is given up too. Only a game that it shows as decided is
    still settled. Raises UserError if the node fails, and goes on from there when it is run again.
    """
    chain = Treasury(db, settings, pot).chain
    chain.verify()
    start, held = meta.get(db, PROGRESS) or (0, [])
    for keys, cursor in chain.listed(start):
        stakes = zip(keys, chain.stakes(keys), strict=True)
        held += [(*key, stake.amount) for key, stake in stakes if stake.amount or stake.waiting]
        meta.put(db, PROGRESS, (cursor, held))
    found = {Key(wallet, ref): amount for wallet, ref, amount in held if amount}
    head = chain.block("latest").number
    with transaction(db):
        rows.give_up_all(db, [Key(wallet, ref) for wallet, ref, _ in held], now)
        meta.put(db, PROGRESS, None)
        watch = rows.watch(db)
        watch.head, watch.head_at, watch.deep, watch.retry_at = head, now, min(watch.deep, head), 0
        rows.save_watch(db, watch)
    log.info("stakes_recovered", stakes=len(found), amount=sum(found.values()))
    return found
