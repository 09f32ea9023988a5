"""One look at the chain: all that the treasury will decide from, read before any lock is taken."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TYPE_CHECKING

from referee.chain.history import history, recorded_history
from referee.chain.interface import (
    Block,
    Call,
    ChainFault,
    Deployment,
    Key,
    Lagging,
    Movement,
    PotStake,
    Receipt,
    Refused,
)
from referee.chain.settings import ChainSettings
from referee.money import CENT, DOLLAR
from referee.protocol.reasons import Reason
from referee.treasury import ledger_rows as rows
from referee.treasury.ledger_rows import Authorization, TransactionRow, Watch
from referee.treasury.stake import Stake

if TYPE_CHECKING:
    from referee.chain.operated import OperatedPot

# These bound the time that one look takes. What is left over stays due.
STAKES_A_LOOK = 250
TRIALS_A_LOOK = 24

COLLECT_GAS = 350_000
X402_GAS = 100_000  # beyond that of a deposit by mail


@dataclass(frozen=True)
class Snapshot:
    """`confirmed` is the newest block with enough confirmations, and `final` is no newer than that."""

    pot: Deployment
    head: Block
    confirmed: Block
    final: Block
    reorganised: bool
    head_nonce: int
    confirmed_nonce: int
    ether: int
    tip: int
    l1_fee: int
    surplus: int
    head_stakes: dict[Key, PotStake]
    confirmed_stakes: dict[Key, PotStake]
    histories: dict[Key, list[Movement]]
    receipts: dict[int, Receipt | None]  # by nonce; None when another's transaction took it
    simulated: dict[Call, Reason | None]  # why each would fail
    untried: dict[Call, str]  # and what the node said of those that it would not simulate

    def on_our_clock(self, chain_time: int, now: float) -> float:
        return now + chain_time - self.head.time


def refund_call(stake: Stake, confirmed: PotStake, head: PotStake, time: int, now: float) -> Call | None:
    """The pot's `refund`, if it is due: of an unlocked stake, or else of what will never be a stake."""
    gas = rows.CALL_GAS + rows.STAKE_GAS
    if confirmed.amount and head.amount and not confirmed.locked(time):
        return Call("refund", (stake.key,), gas) if stake.payout_backoff.until <= now else None
    unneeded = not stake.in_use or (confirmed.deposited and head.deposited)
    if unneeded and min(confirmed.waiting, head.waiting) >= CENT and stake.deposit_backoff.until <= now:
        return Call("sweep", (stake.key,), gas)
    return None


def deposit_call(
    stake: Stake, head: PotStake, pay: Authorization | None, settings: ChainSettings, now: float
) -> Call | None:
    """A dollar at the deposit address comes before a signature, so that nobody pays twice."""
    if head.deposited or not stake.in_use or stake.deposit_backoff.until > now:
        return None
    if head.waiting >= DOLLAR:
        return Call("deposit", (stake.key,), COLLECT_GAS)
    if pay is None:
        return None
    call = Call("deposit", (stake.key,), settings.sponsor_gas + (X402_GAS if pay.transfer else 0))
    return replace(call, valid_before=pay.valid_before, signature=pay.signature, transfer=pay.transfer)


def is_due(db: sqlite3.Connection, now: float) -> bool:
    watch = rows.watch(db)
    if watch.resting(now):
        return False
    if watch.looked_at is None or watch.failures or rows.terms(db) is None:
        return True
    if watch.look_at is not None and not watch.looked_at <= now < watch.look_at:
        return True
    return bool(rows.due_stakes(db, now, 1) or rows.due_authorizations(db, now, 1) or rows.strays(db))


def _blocks(
    chain: "OperatedPot", watch: Watch, settings: ChainSettings, now: float
) -> tuple[Block, Block, Block]:
    final = chain.block("finalized")  # first, so that whatever is read later is built on it
    for _ in range(3):  # behind a load balancer, the next answer may be another backend's
        if (head := chain.block("latest")).number >= watch.head:
            break
    if head.number < watch.head:
        raise Lagging(f"the node is at block {head.number}, and block {watch.head} was already seen")
    if head.number == watch.head and now - watch.head_at > settings.stall_seconds:
        raise Lagging(f"the node has stayed at block {head.number} for {now - watch.head_at:.0f} s")
    confirmed = head if settings.confirmations == 1 else chain.block(settings.confirmed(head.number))
    return head, confirmed, min(final, confirmed)


def _to_read(db: sqlite3.Connection, due: list[Stake], refs: list[str]) -> dict[Key, Stake]:
    """Those stakes, all that have those refs, and every other seat of their games."""
    found = due + [stake for ref in dict.fromkeys(refs) for stake in rows.stakes(db, "ref = ?", ref)]
    for game_id in dict.fromkeys(stake.game_id for stake in found if stake.game_id):
        found += rows.seats(db, game_id)
    return {stake.key: stake for stake in found}


def _sent_in(
    db: sqlite3.Connection, sent: list[TransactionRow], receipts: dict[int, Receipt | None], block: int
) -> list[tuple[Call, str]]:
    """Our own transactions that succeeded in a block. A receipt that was just read overrules the ledger."""
    final = rows.transactions(db, "mined_by = ? AND state = 'final' AND ok", block)
    found = [(one.call, one.tx or "") for one in final]
    for one in sent:
        stored = Receipt(one.tx, one.mined_by, one.ok, 0) if one.tx else None
        if (receipt := receipts.get(one.nonce, stored)) and receipt.ok and receipt.block == block:
            found.append((one.call, receipt.tx))
    return found


def _history(
    chain: "OperatedPot",
    version: int,
    key: Key,
    stake: PotStake,
    sent_in: Callable[[int], list[tuple[Call, str]]],
) -> list[Movement]:
    def ours(block: int) -> list[str]:
        closing = ("settle", "cancel", "refund")
        return [tx for call, tx in sent_in(block) if call.function in closing and key in call.keys]

    def events(block: int) -> list[Movement]:
        """A pot of version 1 does not record how a stake left. Our receipts do, unless another closed it."""
        found = [move for tx in ours(block) if (got := chain.receipt(tx)) for move in got.movements]
        if stake.amount or block != stake.changed_in or any((move.wallet, move.ref) == key for move in found):
            return found
        try:
            return chain.movements(block)
        except Refused:  # it is gone all the same, and one stake must not stop the treasury
            return [Movement(*key, 0, True, "refund", block, "")]

    if version == 1:
        return history(key, stake, events)
    return recorded_history(key, stake, lambda block: next(iter(ours(block)), ""))


def look(db: sqlite3.Connection, chain: "OperatedPot", settings: ChainSettings, now: float) -> Snapshot:
    watch, sent = rows.watch(db), rows.open_transactions(db)
    pays = rows.due_authorizations(db, now, TRIALS_A_LOOK)
    pot = chain.verify()
    head, confirmed, final = _blocks(chain, watch, settings, now)
    hashes = {block.number: block.hash for block in (head, confirmed, final)}
    reorganised = watch.confirmed >= 0 and watch.confirmed_hash != (
        hashes.get(watch.confirmed) or chain.block(watch.confirmed).hash
    )

    # Every look would show a theft, so that nothing is collected after one.
    held = rows.locked_keys(db)
    found = zip(held, chain.stakes(held, confirmed.number), strict=True)
    due = rows.due_stakes(db, now, STAKES_A_LOOK)
    due += [rows.stake(db, key) for key, stake in found if not stake.locked(confirmed.time)]
    if reorganised:
        due += rows.unfinal_stakes(db)
    touched = [key.ref for one in sent if one.on_its_way or reorganised for key in one.call.keys]
    known = _to_read(db, due, touched + [pay.ref for pay in pays])
    stakes = cache(lambda block: dict(zip(known, chain.stakes(list(known), block), strict=True)))
    nonce = cache(chain.nonce)
    # The older state first: many nodes keep it for only 128 blocks.
    confirmed_stakes, confirmed_nonce = stakes(confirmed.number), nonce(confirmed.number)
    surplus = chain.surplus(confirmed.number)
    head_stakes, head_nonce, ether = stakes(head.number), nonce(head.number), chain.ether(head.number)

    signed = {pay.ref: pay for pay in pays}
    calls = [
        deposit_call(stake, head_stakes[key], signed.get(key.ref), settings, now)
        or refund_call(stake, confirmed_stakes[key], head_stakes[key], confirmed.time, now)
        for key, stake in known.items()
        if not any(one.on_its_way and one.nonce >= confirmed_nonce and key in one.call.keys for one in sent)
    ]
    simulated, untried = {}, {}
    for call in sorted(filter(None, calls), key=lambda call: call.function == "sweep")[: 2 * TRIALS_A_LOOK]:
        try:
            simulated[call] = chain.simulate(call, head.number)
        except Refused as refusal:  # nodes word a failed call in many ways, and no player's may stop the rest
            untried[call] = str(refusal)

    receipts = {
        one.nonce: next(filter(None, map(chain.receipt, reversed(one.hashes))), None)
        for one in sent
        if one.nonce < confirmed_nonce and (one.tx is None or reorganised)
    }
    sent_in = cache(partial(_sent_in, db, sent, receipts))
    histories = {
        key: [] if stake.locked(confirmed.time) else _history(chain, pot.version, key, stake, sent_in)
        for key, stake in confirmed_stakes.items()
    }
    snapshot = Snapshot(
        pot=pot,
        head=head,
        confirmed=confirmed,
        final=final,
        reorganised=reorganised,
        head_nonce=head_nonce,
        confirmed_nonce=confirmed_nonce,
        ether=ether,
        surplus=surplus,
        tip=chain.tip(),
        l1_fee=chain.l1_fee(head.number),
        head_stakes=head_stakes,
        confirmed_stakes=confirmed_stakes,
        histories=histories,
        receipts=receipts,
        simulated=simulated,
        untried=untried,
    )
    if chain.block(head.number).hash != head.hash:
        raise ChainFault("the chain was reorganised while it was being read")
    return snapshot
