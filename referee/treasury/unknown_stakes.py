"""For a while after a recovery, a player may still pay on an invitation that was lost with the database.

This finds such stakes in the pot's list, and has them returned.
"""

from sqlite3 import Connection

import structlog

from referee.chain.interface import ChainFault
from referee.settings.referee import Settings
from referee.store import meta

log = structlog.get_logger()

SEARCH = "strays"  # in meta: from where in the pot's list to search, and until when
POLL_SECONDS = 600


def watch(db: Connection, settings: Settings, now: float) -> None:
    search = meta.get(db, SEARCH)
    if not search or not settings.chain or abs(now - search["looked_at"]) < POLL_SECONDS:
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
