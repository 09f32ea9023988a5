"""After a lost or restored database: every stake that the pot holds goes home."""

import sqlite3
from typing import TYPE_CHECKING

import structlog

from referee.chain.interface import ChainFault, Key
from referee.chain.settings import ChainSettings
from referee.settings.referee import Settings
from referee.store import meta
from referee.store.database import transaction
from referee.treasury import ledger_rows as rows
from referee.treasury.treasury import Treasury

if TYPE_CHECKING:
    from referee.chain.operated import OperatedPot
    from referee.chain.pot import Pot

log = structlog.get_logger()

PROGRESS = "recovery_progress"  # the cursor in the pot's list, and the open stakes before it
SEARCH = "strays"  # in meta: from where in the pot's list to search for unknown stakes, and until when
SEARCH_SECONDS = 600


def _pot(settings: ChainSettings) -> "Pot":
    from referee.chain.node import node_of  # an idle tick has no time to import web3
    from referee.chain.pot import Pot

    return Pot(node_of(settings.rpc, settings.chain_id), settings.terms.pot)


def was_used(settings: ChainSettings) -> bool:
    """Whether anyone has staked in the pot."""
    return any(keys for keys, _ in _pot(settings).listed())


def recover(
    db: sqlite3.Connection, settings: ChainSettings, now: float, pot: "OperatedPot | None" = None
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
    try:
        pot = _pot(settings.chain)
        bookmark, keys = pot.bookmark(), [key for page, _ in pot.listed(search["cursor"]) for key in page]
        held = [key for key, stake in zip(keys, pot.stakes(keys), strict=True) if stake.amount]
    except ChainFault as fault:
        log.warning(fault.event, reason=str(fault), during="the search for stray deposits")
    else:
        search["cursor"] = max(search["cursor"], bookmark)
        if found := rows.add_unknown_stakes(db, held, now):
            log.warning("strays_found", stakes=found)
        if now > search["until"]:
            search = None
    meta.put(db, SEARCH, search and search | {"looked_at": now})
