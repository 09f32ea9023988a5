"""Whom the operator means by an address, a wallet, a player id, a published name or a domain.

The search reads every ticket, so it is not for a tick.
"""

import re
import shlex
from email.utils import parseaddr
from sqlite3 import Connection
from typing import NamedTuple

from referee.errors import UserError
from referee.protocol.addresses import canonical
from referee.store.tickets import json_field

_WALLET = re.compile(r"0x[0-9a-f]{40}")
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_DOMAIN = re.compile(r"@?((?:[a-z0-9_-]+\.)+[a-z][a-z0-9-]+)\.?")
SHORTEST_ID = 6
_EVERYONE = "SELECT person FROM tickets UNION SELECT person FROM journal UNION SELECT person FROM inbox"
_NAMES = f"SELECT DISTINCT person, {json_field('name')} AS name FROM tickets WHERE name NOT NULL"
_BY_WALLET = f"""SELECT person FROM tickets WHERE lower({json_field("wallet")}) = ?1
                 UNION SELECT person FROM journal WHERE lower(wallet) = ?1"""  # which has refused JOINs too


class Seat(NamedTuple):
    """How a player was shown in a game."""

    person: str
    id: str
    name: str


def all_seats(db: Connection) -> list[Seat]:
    query = """SELECT DISTINCT person, json_extract(value, '$.id'), json_extract(value, '$.name')
               FROM tables, json_each(CASE WHEN json_valid(setup) THEN setup ELSE '{}' END, '$.seats')
               JOIN tickets ON ref = json_extract(value, '$.ref') ORDER BY tables.rowid"""
    return [Seat(*row) for row in db.execute(query)]


def why_command(who: str) -> str:
    """A sender chooses its address, so that is quoted for the shell, and never read as an option."""
    return f"referee why {'-- ' * who.startswith('-')}{shlex.quote(who)}"


def as_shape(who: str) -> tuple[str, str] | None:
    """The kind, and the usual spelling, of what is plainly an address, a wallet or a domain."""
    text = who.strip().lower()
    if _WALLET.fullmatch(text):
        return "wallet", text
    if _ADDRESS.fullmatch(address := parseaddr(text.removeprefix("mailto:"))[1]):
        return "address", canonical(address)
    if domain := _DOMAIN.fullmatch(text):
        return "domain", canonical(f"x@{domain[1]}").partition("@")[2]
    return None


def find(db: Connection, who: str) -> list[str]:
    """The addresses that fit. Several players may share a name, a wallet or a domain."""
    kind, text = as_shape(who) or ("name", "")
    if kind == "address":  # no name holds an address, and a name must not pass for another's wallet either
        found = [person for (person,) in db.execute(_EVERYONE) if canonical(person) == text]
    elif kind == "wallet":
        found = [person for (person,) in db.execute(_BY_WALLET, (text,))]
    else:
        found = [p for (p,) in db.execute(_EVERYONE) if text and p.endswith((f"@{text}", f".{text}"))]
        found = found or _by_id_or_name(db, " ".join(who.split()).casefold())
    if not found:
        raise UserError(
            f"the referee knows no address, wallet, domain, name or player id like {who.strip()!r}"
        )
    return sorted(set(found))


def _by_id_or_name(db: Connection, text: str) -> list[str]:
    """A whole id comes first, since a player may choose another's id for its name."""
    seats = all_seats(db)
    if exact := [seat.person for seat in seats if seat.id == text]:
        return exact
    names = [*db.execute(_NAMES), *((seat.person, seat.name) for seat in seats)]
    found = [person for person, name in names if name.casefold() == text]
    return found + [seat.person for seat in seats if len(text) >= SHORTEST_ID and seat.id.startswith(text)]
