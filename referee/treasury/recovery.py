"""After a lost or restored database: every stake that the pot holds goes home."""

import sqlite3

import structlog

from referee.chain.interface import Chain, ChainFault, Key
from referee.chain.settings import ChainSettings
from referee.settings.referee import Settings
from referee.store import meta
from referee.store.database import transaction
from referee.treasury import ledger_rows as rows
from referee.treasury.treasury import Treasury

log = structlog.get_logger()

PROGRESS = "recovery_progress"  # the cursor in the pot's list, and the open stakes before it
SEARCH = "strays"  # in meta: from where in the pot's list to search for unknown stakes, and until when
SEARCH_SECONDS = 600


def was_used(settings: ChainSettings) -> bool:
    """Whether anyone has staked in the pot."""
    from referee.treasury import chain_history  # an idle tick has no time to import web3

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
        seen = rows.watch(db)
        seen.head, seen.head_at, seen.confirmed, seen.retry_at = head, now, min(seen.confirmed, head), 0
        rows.save_watch(db, seen)
    log.info("stakes_recovered", stakes=len(found), amount=sum(found.values()))
    return found


def watch(db: sqlite3.Connection, settings: Settings, now: float) -> None:
    """For a while after a recovery, finds the stakes that are made on lost invitations, to return them."""
    search = meta.get(db, SEARCH)
    if not search or not settings.chain or abs(now - search["looked_at"]) < SEARCH_SECONDS:
        return
    from referee.treasury.chain_history import return_unknown_stakes

    try:
        found, search["cursor"] = return_unknown_stakes(db, settings.chain, search["cursor"], now)
    except ChainFault as fault:
        log.warning(fault.event, reason=str(fault), during="the search for stray deposits")
    else:
        if found:
            log.warning("strays_found", stakes=found)
        if now > search["until"]:
            search = None
    meta.put(db, SEARCH, search and search | {"looked_at": now})
