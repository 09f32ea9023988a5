"""Deposits whose gas the operator pays: from a deposit address, by x402, or by a signature in a mail."""

import sqlite3

import structlog

from referee.chain import refusals
from referee.chain.interface import Call, SignedTransfer
from referee.chain.settings import ChainSettings
from referee.money import DOLLAR
from referee.protocol.reasons import Reason
from referee.treasury import gas, x402
from referee.treasury import ledger_rows as rows
from referee.treasury.ledger import News, PayRefused, Seen
from referee.treasury.ledger_rows import StakeRow
from referee.treasury.snapshot import Snapshot, deposit_call
from referee.treasury.transactions import Transactions

log = structlog.get_logger()

EXPIRY_MARGIN = 30
FAILURES_A_DAY = 3  # a wallet can pass the simulation and fail on chain, at no cost to itself


def _refuse(db: sqlite3.Connection, ref: str, transfer: SignedTransfer | None, cause: Reason) -> PayRefused:
    log.info("pay_refused", ref=ref, cause=cause)
    if transfer:
        x402.save_refusal(db, ref, transfer.nonce, cause)
        cause = Reason(cause.code, f"your x402 payment was not taken: {cause}")
    return PayRefused(ref, cause)


def refuse_unread(db: sqlite3.Connection, now: float) -> list[News]:
    """The refusals that need no node."""
    news: list[News] = []
    for pay, words in rows.unusable_authorizations(db, now):
        rows.forget_authorization(db, pay.ref)
        news.append(
            _refuse(db, pay.ref, pay.transfer, refusals.unreadable(words) if words else refusals.CLOSED)
        )
    return news


def report_failures(
    db: sqlite3.Connection, failed: list[Call], stakes: list[StakeRow], snapshot: Snapshot, now: float
) -> list[News]:
    """A deposit that failed because someone else submitted it first is a deposit all the same."""
    deposits = {call.keys[0]: call for call in failed if call.function == "deposit"}
    news: list[News] = []
    for stake in stakes:
        if (call := deposits.get(stake.key)) is None:
            continue
        if snapshot.head_stakes[stake.key].deposited or (call.transfer and stake.waiting >= DOLLAR):
            log.info("pay_front_run", ref=stake.ref)
        elif _collects(call):
            stake.tried(now)
        elif not stake.back and not stake.counted:
            news.append(_refuse(db, stake.ref, call.transfer, refusals.FAILED_ON_CHAIN))
    return news


def sponsor(
    db: sqlite3.Connection,
    stakes: list[StakeRow],
    snapshot: Snapshot,
    transactions: Transactions,
    settings: ChainSettings,
    now: float,
) -> list[News]:
    pays = {pay.ref: pay for pay in rows.authorizations(db, now)}
    places = {ref: place for place, ref in enumerate(pays)}
    news: list[News] = []
    for stake in sorted(stakes, key=lambda stake: places.get(stake.ref, -1)):
        head = snapshot.head_stakes[stake.key]
        if head.deposited and stake.ref in pays:
            rows.forget_authorization(db, stake.ref)
        call = deposit_call(stake, head, pays.get(stake.ref), settings, now)
        if call is None or transactions.busy(stake.key) or (now > stake.until and not stake.counted):
            continue
        if call in snapshot.untried:  # that is no fault of the payment, which waits
            (log.info if stake.tries != 3 else log.warning)(
                "pay_untried", ref=stake.ref, reason=snapshot.untried[call]
            )
            stake.tried(now)
        elif call in snapshot.simulated:
            cause = _fault(call, snapshot) or _over_cap(db, call, stake, settings, now)
            cause = cause or _too_dear(call, snapshot, transactions)
            if not _collects(call):
                rows.forget_authorization(db, stake.ref)
            if cause is None:
                stake.arriving = transactions.submit(call, stake.payer)
            elif _collects(call):
                log.info("collection_waits", ref=stake.ref, cause=cause)
                stake.tried(now)
            else:
                news.append(_refuse(db, stake.ref, call.transfer, cause))
                if call.transfer:  # mails are capped, and requests to the site are not
                    stake.tried(now)
    return news


def answer(stake: StakeRow) -> list[News]:
    """For a player who asked about its payment. Once that is confirmed, the PING is the answer."""
    asked, stake.asked = stake.asked, None
    if asked is None or stake.counted or stake.back:
        return []
    return [Seen(stake.ref, refusals.TRANSACTION_HASH if asked else None)]


def answer_without_node(db: sqlite3.Connection) -> list[News]:
    """While the node is down, those who ask are told so."""
    news: list[News] = []
    for stake in rows.asked_about(db):
        news += answer(stake)
        rows.save_stake(db, stake)
    return news


def _collects(call: Call) -> bool:
    return call.signature == "0x"


def _fault(call: Call, snapshot: Snapshot) -> Reason | None:
    if not _collects(call) and call.valid_before <= snapshot.head.time + EXPIRY_MARGIN:
        return refusals.EXPIRED
    return snapshot.simulated[call]


def _over_cap(
    db: sqlite3.Connection, call: Call, stake: StakeRow, settings: ChainSettings, now: float
) -> Reason | None:
    if _collects(call):  # to send that dollar back would cost about as much
        return None
    if not stake.sponsored:
        return refusals.WALKED_AWAY
    everyone, own, failed = gas.sponsored(db, stake.payer, stake.wallet, now)
    if failed >= FAILURES_A_DAY:
        return refusals.KEEPS_FAILING
    if own >= settings.sponsored_per_address:
        return refusals.over_cap(settings.sponsored_per_address)
    return refusals.DAY_FULL if everyone >= settings.sponsored_per_day else None


def _too_dear(call: Call, snapshot: Snapshot, transactions: Transactions) -> Reason | None:
    affordable = snapshot.head.base_fee <= transactions.fees.most and transactions.leaves_reserve(call)
    return None if affordable else refusals.NO_GAS
