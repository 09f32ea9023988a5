"""Sending back money that the treasury cannot tell the owner of. Each request is a row for the next tick."""

import re
from sqlite3 import Connection

from referee.chain.interface import Key, Stray
from referee.chain.node import node_of
from referee.chain.pot import Pot
from referee.chain.settings import ChainSettings
from referee.errors import UserError
from referee.money import CENT, dollars
from referee.treasury import ledger, ledger_rows


def hash_of(text: str, option: str) -> str:
    if not re.fullmatch("0x[0-9a-f]{64}", text := text.strip().lower()):
        raise UserError(f"{option} takes 0x and 64 hexadecimal digits")
    return text


def open_pot(chain: ChainSettings) -> Pot:
    pot = Pot(node_of(chain.rpc, chain.chain_id, timeout=30), chain.terms.pot)
    if pot.deployment.version == 1:
        raise UserError("this pot is of the first release, which can send back nothing but stakes")
    return pot


def stray_in(pot: Pot, tx: str) -> Stray:
    sent = pot.plain_transfers(tx)
    if len(senders := {transfer.sender for transfer in sent}) != 1:
        found = "several senders' transfers" if senders else "no plain transfer of the token"
        raise UserError(f"that transaction holds {found} to the pot: name a wallet and --dollars")
    return Stray(senders.pop(), sum(transfer.amount for transfer in sent))


def return_surplus(db: Connection, chain: ChainSettings, pot: Pot, stray: Stray, source: str | None) -> None:
    confirmed = chain.confirmed(pot.node.block("latest").number)
    promised = [*ledger_rows.strays(db).values()]
    promised += (
        one.call.stray for one in ledger_rows.open_transactions(db) if one.on_its_way and one.call.stray
    )
    free = max(pot.total("surplus", confirmed) - sum(other.amount for other in promised), 0)
    if stray.amount > free:
        raise UserError(
            f"beyond its stakes the pot has {dollars(free)} to send back, not {dollars(stray.amount)}"
        )
    if not ledger_rows.request_stray(db, stray, source):
        raise UserError(
            "the return of that transfer was asked for before: if it failed, name a wallet and --dollars"
        )


def return_waiting(db: Connection, pot: Pot, key: Key, now: float) -> int:
    """For a deposit address whose invitation was lost with a database. Gives what is there."""
    if (waiting := pot.stakes([key])[0].waiting) < CENT:
        raise UserError("there is not a cent at the deposit address of that wallet and ref")
    if not ledger_rows.add_unknown_stakes(db, [key], now):
        if ledger_rows.stake(db, key).state == "invited":
            raise UserError(
                "that invitation is still open: what does not become its stake goes back by itself"
            )
        ledger.recheck(db, key.ref, now)
    return waiting
