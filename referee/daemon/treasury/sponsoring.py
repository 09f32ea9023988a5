"""Deposits that a player authorises by mail and the operator pays the gas for."""

import sqlite3

import structlog

from referee.chain.interface import Call
from referee.chain.settings import ChainSettings
from referee.daemon.treasury.snapshot import Snapshot, deposit_call
from referee.daemon.treasury.transactions import Transactions
from referee.store import ledger_rows as rows
from referee.store.ledger import News, PayRefused
from referee.store.ledger_rows import StakeRow

log = structlog.get_logger()

EXPIRY_MARGIN = 30
OTHER_WAY = "pay with your own gas, or send it again later"


def _refuse(ref: str, cause: str) -> PayRefused:
    log.info("pay_refused", ref=ref, cause=cause)
    return PayRefused(ref, cause)


def refuse_unread(db: sqlite3.Connection, now: float) -> list[News]:
    """The refusals that need no node."""
    news: list[News] = []
    for ref, cause in rows.unusable_authorizations(db, now):
        rows.forget_authorization(db, ref)
        news.append(_refuse(ref, cause or "the invitation is no longer open; join again for a new one"))
    return news


def report_failures(failed: list[Call], stakes: list[StakeRow], snapshot: Snapshot) -> list[News]:
    """A deposit that failed because someone else submitted it first is a deposit all the same."""
    keys = {call.keys[0] for call in failed if call.function == "deposit"}
    news: list[News] = []
    for stake in stakes:
        if stake.key in keys and snapshot.head_stakes[stake.key].deposited:
            log.info("pay_front_run", ref=stake.ref)
        elif stake.key in keys and not stake.back and not stake.counted:
            cause = "the deposit failed on chain; check that the wallet holds a dollar, and send it again"
            news.append(_refuse(stake.ref, cause))
    return news


def sponsor(
    db: sqlite3.Connection,
    stakes: list[StakeRow],
    snapshot: Snapshot,
    transactions: Transactions,
    settings: ChainSettings,
    now: float,
) -> list[News]:
    read = {stake.ref: stake for stake in stakes}
    news: list[News] = []
    for pay in rows.authorizations(db):
        if (stake := read.get(pay.ref)) is None:
            continue
        call = deposit_call(stake.key, pay, settings)
        if snapshot.head_stakes[stake.key].deposited:
            rows.forget_authorization(db, stake.ref)
        elif call in snapshot.simulated and not transactions.busy(stake.key):
            rows.forget_authorization(db, stake.ref)
            cause = (
                _fault(call, snapshot)
                or _over_cap(db, stake, settings, now)
                or _too_dear(db, call, snapshot, transactions)
            )
            if cause:
                news.append(_refuse(stake.ref, cause))
            else:
                transactions.submit(call, stake.payer)
    return news


def _fault(call: Call, snapshot: Snapshot) -> str | None:
    if call.valid_before <= snapshot.head.time + EXPIRY_MARGIN:
        return "the authorization has expired"
    return snapshot.simulated[call]


def _over_cap(db: sqlite3.Connection, stake: StakeRow, settings: ChainSettings, now: float) -> str | None:
    everyone, own = rows.sponsored(db, stake, now)
    if own >= settings.sponsored_per_address:
        return f"one player gets gas for {settings.sponsored_per_address} deposits a day; {OTHER_WAY}"
    if everyone >= settings.sponsored_per_day:
        return f"the referee has paid for all the deposits that it will today; {OTHER_WAY}"
    return None


def _too_dear(
    db: sqlite3.Connection, call: Call, snapshot: Snapshot, transactions: Transactions
) -> str | None:
    """The ether that will send every stake home is never spent on a new one."""
    reserve = rows.ether_needed(db, transactions.fees.most, more=len(transactions.deposits()) + 1)
    if (
        snapshot.head.base_fee > transactions.fees.most
        or transactions.ether - call.gas * transactions.fees.most < reserve
    ):
        return f"the referee cannot pay for gas at present; {OTHER_WAY}"
    return None
