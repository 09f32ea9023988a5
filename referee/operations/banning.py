"""Banning a player, and lifting a ban. The daemon obeys from its next tick."""

from sqlite3 import Connection

from referee.errors import UserError
from referee.mail.addresses import public_suffixes
from referee.operations.requests import LONGEST_REASON
from referee.operations.who import as_shape, find
from referee.protocol.addresses import canonical
from referee.store import bans, database
from referee.store.tickets import json_field


def ban(db: Connection, who: str, reason: str, now: float) -> tuple[bans.Ban, int, int]:
    """Also gives how many of the players that it covers are waiting, and how many are in a game."""
    kind, name = _target(db, who)
    if len(reason) > LONGEST_REASON or not reason.isprintable():
        raise UserError(f"a reason is one line of up to {LONGEST_REASON} characters")
    if kind == "domain" and public_suffixes(with_hosts=False).privatesuffix(name) is None:
        raise UserError(f"{name} is a public suffix, under which anyone may register: name one domain in it")
    with database.transaction(db):  # so that no tick lets them go before they are counted
        bans.add(db, made := bans.Ban(name, kind, reason.strip(), now))
        present = f"SELECT stage, person, {json_field('wallet')} FROM tickets WHERE stage != 'gone'"
        stages = [stage for stage, *holder in db.execute(present) if bans.covering(db, *holder) == made]
    return made, len(stages) - stages.count("seated"), stages.count("seated")


def lift(db: Connection, who: str) -> str:
    _, name = _target(db, who)
    if not bans.remove(db, name):
        wider = bans.covering_name(db, name)
        raise UserError(f"there is no ban on {name}" + (f" itself, but one on {wider.who}" if wider else ""))
    return name


def _target(db: Connection, who: str) -> tuple[str, str]:
    """A name or a player id stands for its address."""
    if shape := as_shape(who):
        return shape
    found = sorted({canonical(person) for person in find(db, who)})
    if len(found) > 1:
        raise UserError(f"{len(found)} addresses fit {who!r}: see `referee why`, and name one of them")
    return "address", found[0]
