"""Refusing to run on a database that is out of date."""

from sqlite3 import Connection

from referee.chain.interface import ChainFault
from referee.daemon import staleness
from referee.errors import UserError
from referee.settings.referee import Settings
from referee.treasury import ledger, recovery


def check_database(db: Connection, settings: Settings) -> None:
    """Raises UserError unless a daemon may run. Only a new database makes it ask the chain."""
    if staleness.is_stale(db, settings.data):
        raise UserError(staleness.STALE)
    if settings.chain is None:
        if ledger.holds_stakes(db):
            raise UserError("the pot holds stakes, so the configuration must keep its [chain] section")
    elif staleness.is_new(db):
        try:
            used = recovery.was_used(settings.chain)
        except ChainFault as fault:
            raise UserError(f"a new database starts only once the pot has been checked: {fault}") from None
        if used:
            raise UserError(
                f"the pot has taken stakes that the database in {settings.data} knows nothing of: "
                "correct the setting `data`, or, if the database is lost, run `referee recover`"
            )
