"""Sending back money that the treasury cannot tell the owner of. Each request is a row for the next tick."""

import time
from pathlib import Path
from sqlite3 import Connection

from referee.chain.interface import Key, Stray
from referee.chain.node import node_of
from referee.chain.payment import checksum, read_hash
from referee.chain.pot import Pot
from referee.chain.settings import ChainSettings
from referee.errors import UserError
from referee.money import CENT, dollars, read_dollars
from referee.operations.requests import requests
from referee.settings.referee import load_settings
from referee.treasury import ledger, ledger_rows


def refund(config: Path, wallet: str | None, tx: str | None, amount: str | None, ref: str | None) -> Stray:
    """Takes the command's options as they were typed. Gives what will be sent, and to whom."""
    if [tx, amount, ref].count(None) != 2 or (wallet is None) == (tx is None):
        raise UserError("give --tx HASH, or WALLET --dollars AMOUNT, or WALLET --ref REF")
    try:
        wallet = "" if wallet is None else checksum(wallet.strip())
        units = 0 if amount is None else read_dollars(amount)
    except ValueError as error:
        raise UserError(str(error)) from None
    tx = None if tx is None else read_hash(tx, "--tx")
    ref = None if ref is None else read_hash(ref, "--ref")
    settings = load_settings(config)
    if (chain := settings.chain) is None:
        raise UserError(f"{config} has no [chain] section, so there is no pot")
    with requests(settings) as db:
        pot = Pot(node_of(chain.rpc, chain.chain_id, timeout=30), chain.terms.pot)
        if pot.deployment.version == 1:
            raise UserError("this pot is of the first release, which can send back nothing but stakes")
        if ref:
            return Stray(wallet, _return_waiting(db, pot, Key(wallet, ref), time.time()))
        stray = _stray_in(pot, tx) if tx else Stray(wallet, units)
        _return_surplus(db, chain, pot, stray, tx)
        return stray


def _stray_in(pot: Pot, tx: str) -> Stray:
    sent = pot.plain_transfers(tx)
    if len(senders := {transfer.sender for transfer in sent}) != 1:
        found = "several senders' transfers" if senders else "no plain transfer of the token"
        raise UserError(f"that transaction holds {found} to the pot: name a wallet and --dollars")
    return Stray(senders.pop(), sum(transfer.amount for transfer in sent))


def _return_surplus(db: Connection, chain: ChainSettings, pot: Pot, stray: Stray, source: str | None) -> None:
    confirmed = chain.confirmed(pot.node.block("latest").number)
    asked = sum(other.amount for other in ledger_rows.strays(db).values())
    free = max(pot.total("surplus", confirmed) - asked - ledger_rows.surplus_leaving(db), 0)
    if stray.amount > free:
        raise UserError(
            f"beyond its stakes the pot has {dollars(free)} to send back, not {dollars(stray.amount)}"
        )
    if not ledger_rows.request_stray(db, stray, source):
        raise UserError(
            "the return of that transfer was asked for before: if it failed, name a wallet and --dollars"
        )


def _return_waiting(db: Connection, pot: Pot, key: Key, now: float) -> int:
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
