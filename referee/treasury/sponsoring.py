"""Deposits whose gas the operator pays: from a deposit address, by x402, or by a signature in a mail."""

import sqlite3
from dataclasses import replace

import structlog

from referee.chain import refusals
from referee.chain.interface import Call, SignedTransfer
from referee.chain.settings import ChainSettings
from referee.money import DOLLAR
from referee.protocol.reasons import Reason
from referee.treasury import gas, x402
from referee.treasury import ledger_rows as rows
from referee.treasury.ledger import News, PayRefused, Seen
from referee.treasury.snapshot import deposit_call
from referee.treasury.stake import Stake
from referee.treasury.transactions import Decision

log = structlog.get_logger()

EXPIRY_MARGIN = 30


def _refuse(db: sqlite3.Connection, ref: str, transfer: SignedTransfer | None, cause: Reason) -> PayRefused:
    log.info("pay_refused", ref=ref, cause=cause)
    if transfer:
        x402.save_refusal(db, ref, transfer.nonce, cause)
        cause = Reason(cause.code, f"your x402 payment was not taken: {cause}")
    return PayRefused(ref, cause)


def refuse_unread(db: sqlite3.Connection, now: float) -> list[News]:
    """The refusals that need no node: the block could not be read, or the invitation is closed."""
    is_open = f"""EXISTS (SELECT 1 FROM pot_stakes
                  WHERE ref = pay.ref AND {rows.IS_IN_USE} AND (state != 'invited' OR until >= ?))"""
    news: list[News] = []
    for pay in rows.authorizations(db, f"refusal IS NOT NULL OR NOT {is_open}", now):
        rows.forget_authorization(db, pay.ref)
        cause = Reason("not-a-signature", pay.refusal) if pay.refusal else refusals.CLOSED
        news.append(_refuse(db, pay.ref, pay.transfer, cause))
    return news


def report_failures(decision: Decision, stakes: list[Stake], failed: list[Call]) -> list[News]:
    """A deposit that failed because someone else submitted it first is a deposit all the same."""
    db, snapshot, _, now = decision
    deposits = {call.keys[0]: call for call in failed if call.function == "deposit"}
    news: list[News] = []
    for stake in stakes:
        if (call := deposits.get(stake.key)) is None:
            continue
        if snapshot.head_stakes[stake.key].deposited or (call.transfer and stake.chain.waiting >= DOLLAR):
            log.info("pay_front_run", ref=stake.ref)
        elif call.collects:
            stake.deposit_backoff.fail(now)
        elif stake.state == "invited":
            news.append(_refuse(db, stake.ref, call.transfer, refusals.FAILED_ON_CHAIN))
    return news


def sponsor(decision: Decision, stakes: list[Stake], settings: ChainSettings) -> list[News]:
    db, snapshot, transactions, now = decision
    pays = {pay.ref: pay for pay in rows.due_authorizations(db, now)}
    places = {ref: place for place, ref in enumerate(pays)}
    news: list[News] = []
    for stake in sorted(stakes, key=lambda stake: places.get(stake.ref, -1)):
        head, backoff = snapshot.head_stakes[stake.key], stake.deposit_backoff
        if head.deposited and stake.ref in pays:
            rows.forget_authorization(db, stake.ref)
        call = deposit_call(stake, head, pays.get(stake.ref), settings, now)
        if call is None or transactions.busy(stake.key) or (stake.state == "invited" and now > stake.until):
            continue
        if call in snapshot.untried:  # that is no fault of the payment, which waits
            level = log.warning if backoff.failures == 3 else log.info
            level("pay_untried", ref=stake.ref, reason=snapshot.untried[call])
            backoff.fail(now)
        elif call in snapshot.simulated:
            news += _deposit(decision, call, stake)
    return news


def _deposit(decision: Decision, call: Call, stake: Stake) -> list[News]:
    db, snapshot, transactions, now = decision
    signer = call.transfer.sender if call.transfer else stake.wallet
    favour = gas.Favour(stake.payer, dollar=True) if call.collects else gas.Favour(stake.payer, signer)
    expired = not call.collects and call.valid_before <= snapshot.head.time + EXPIRY_MARGIN
    cause = refusals.EXPIRED if expired else snapshot.simulated[call] or gas.refusal(db, favour, now)
    if not cause and (
        snapshot.head.base_fee > transactions.fees.most or not transactions.leaves_reserve(call)
    ):
        cause = refusals.NO_GAS
    if cause is None and gas.refusal(db, favour, now, at_worst=True):
        return []  # it waits the few seconds until those ahead of it are confirmed
    if not call.collects:
        rows.forget_authorization(db, stake.ref)
    if cause is None:
        stake.chain = replace(stake.chain, arriving=transactions.submit(call))
        return []
    if call.collects or call.transfer:  # mails are capped, and requests to the site are not
        stake.deposit_backoff.fail(now)
    if not call.collects:
        return [_refuse(db, stake.ref, call.transfer, cause)]
    log.info("collection_waits", ref=stake.ref, cause=cause)
    if cause in (refusals.SHARE_SPENT, refusals.BUDGET_SPENT) and "uncollected" not in stake.told:
        stake.told.append("uncollected")
        stake.asked = stake.asked or ""
    return []


def answer(stake: Stake) -> list[News]:
    """For a player who asked about its payment. Once that is confirmed, the PING is the answer."""
    asked, stake.asked = stake.asked, None
    if asked is None or stake.state != "invited":
        return []
    return [Seen(stake.ref, refusals.TRANSACTION_HASH if asked else None)]


def answer_without_node(db: sqlite3.Connection) -> list[News]:
    """While the node is down, those who ask are told so."""
    news: list[News] = []
    for stake in rows.stakes(db, "asked IS NOT NULL"):
        news += answer(stake)
        rows.save_stake(db, stake)
    return news
