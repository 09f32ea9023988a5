"""A database belongs to one chain, one pot and one operator."""

import sqlite3

from referee.chain import key
from referee.chain.settings import ChainSettings
from referee.errors import UserError
from referee.store import meta
from referee.treasury import ledger_rows as rows


def check_identity(db: sqlite3.Connection, settings: ChainSettings, operator: str | None) -> None:
    """Records them, or refuses others. It needs no network, and opens the key only when that has changed."""
    known = meta.get(db, "chain_identity", {})
    fingerprint = None if operator else key.fingerprint(settings)
    if operator is None:
        same_key = fingerprint == known.get("fingerprint")
        operator = known["operator"] if same_key else key.operator_account(settings).address
    given = {"chain": settings.chain_id, "pot": settings.terms.pot, "operator": operator}
    if known == given | {"fingerprint": fingerprint}:
        return
    # Until the pot has answered or a player was told of it, a slip in the settings can still be put right.
    in_use = rows.watch(db).looked_at is not None or rows.has_stakes(db)
    for name, value in given.items():
        if in_use and known.get(name, value) != value:
            raise UserError(
                f"this database belongs to {name} {known[name]}, not {value}: "
                "put the settings back, or move to a new pot with `referee deploy --move`"
            )
    meta.put(db, "chain_identity", given | {"fingerprint": fingerprint})
