"""Addresses, domains and wallets that the operator has banned."""

from dataclasses import dataclass
from sqlite3 import Connection

from referee.protocol.addresses import canonical


@dataclass(frozen=True)
class Ban:
    who: str
    kind: str
    reason: str
    since: float


def add(db: Connection, ban: Ban) -> None:
    db.execute("REPLACE INTO bans VALUES (?, ?, ?, ?, 0)", (ban.who, ban.kind, ban.reason, ban.since))


def remove(db: Connection, who: str) -> bool:
    return db.execute("DELETE FROM bans WHERE who = ?", (who,)).rowcount == 1


def everything(db: Connection) -> list[Ban]:
    return [Ban(*row) for row in db.execute("SELECT who, kind, reason, since FROM bans ORDER BY since")]


def covering(db: Connection, address: str, wallet: str | None = None) -> Ban | None:
    """A ban on an address covers all its spellings, and one on a domain its subdomains. Gives the newest."""
    person = canonical(address)
    query = """SELECT who, kind, reason, since FROM bans WHERE who IN (?1, ?2)
               OR kind = 'domain' AND substr(?1, -length(who) - 1) IN ('@' || who, '.' || who)
               ORDER BY since DESC"""
    row = db.execute(query, (person, wallet and wallet.lower())).fetchone()
    return Ban(*row) if row else None


def covering_name(db: Connection, who: str) -> Ban | None:
    """For a name that may be an address or a domain."""
    return covering(db, who if "@" in who else f"@{who}")
