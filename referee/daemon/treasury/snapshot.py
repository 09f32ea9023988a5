"""One look at the chain: all that the treasury will decide from, read before any lock is taken."""

import sqlite3
from dataclasses import dataclass
from functools import cache

from referee.chain.history import history
from referee.chain.interface import Block, Call, Chain, ChainFault, Key, Lagging, Movement, Receipt, Stake
from referee.chain.settings import ChainSettings
from referee.store import ledger_rows as rows
from referee.store.ledger_rows import Authorization, StakeRow, TransactionRow, Watch

# These bound the time that one look takes. What is left over stays due.
STAKES_A_LOOK = 250
PAYS_A_LOOK = 24


@dataclass(frozen=True)
class Snapshot:
    """`deep` is the newest block with enough confirmations, and `final` is no newer than that."""

    lock_period: int
    head: Block
    deep: Block
    final: Block
    reorganised: bool
    head_nonce: int
    deep_nonce: int
    ether: int
    tip: int
    head_stakes: dict[Key, Stake]
    deep_stakes: dict[Key, Stake]
    histories: dict[Key, list[Movement]]
    receipts: dict[int, Receipt | None]  # by nonce; None when another's transaction took it
    simulated: dict[Call, str | None]

    def on_our_clock(self, chain_time: int, now: float) -> float:
        return now + chain_time - self.head.time


def refund_call(key: Key) -> Call:
    return Call("refund", (key,), rows.CALL_GAS + rows.STAKE_GAS)


def deposit_call(key: Key, pay: Authorization, settings: ChainSettings) -> Call:
    return Call(
        "deposit", (key,), settings.sponsor_gas, valid_before=pay.valid_before, signature=pay.signature
    )


def is_due(db: sqlite3.Connection, now: float) -> bool:
    watch = rows.watch(db)
    if watch.resting(now):
        return False
    if watch.looked_at is None or watch.failures:
        return True
    if watch.look_at is not None and not watch.looked_at <= now < watch.look_at:
        return True
    return bool(rows.due_stakes(db, now, 1) or rows.authorizations(db, 1))


def _blocks(chain: Chain, watch: Watch, settings: ChainSettings, now: float) -> tuple[Block, Block, Block]:
    final = chain.block("finalized")  # first, so that whatever is read later is built on it
    head = chain.block("latest")
    if head.number < watch.head:
        raise Lagging(f"the node is at block {head.number}, and block {watch.head} was already seen")
    if head.number == watch.head and now - watch.head_at > settings.stall_seconds:
        raise Lagging(f"the node has stayed at block {head.number} for {now - watch.head_at:.0f} s")
    deep = (
        head if settings.confirmations == 1 else chain.block(max(head.number - settings.confirmations + 1, 0))
    )
    return head, deep, min(final, deep)


def _to_read(
    db: sqlite3.Connection,
    sent: list[TransactionRow],
    pays: list[Authorization],
    reorganised: bool,
    now: float,
) -> dict[Key, StakeRow]:
    found = rows.due_stakes(db, now, STAKES_A_LOOK)
    if reorganised:
        found += rows.unfinal_stakes(db)
    touched = [key.ref for one in sent if one.on_its_way or reorganised for key in one.call.keys]
    for ref in dict.fromkeys(touched + [pay.ref for pay in pays]):
        found += rows.stakes_with_ref(db, ref)
    for game_id in dict.fromkeys(stake.game_id for stake in found if stake.game_id):
        found += rows.seats(db, game_id)
    return {stake.key: stake for stake in found}


def look(db: sqlite3.Connection, chain: Chain, settings: ChainSettings, now: float) -> Snapshot:
    watch, sent, pays = rows.watch(db), rows.open_transactions(db), rows.authorizations(db, PAYS_A_LOOK)
    lock_period = chain.verify()
    head, deep, final = _blocks(chain, watch, settings, now)
    hashes = {block.number: block.hash for block in (head, deep, final)}
    reorganised = watch.deep >= 0 and watch.deep_hash != (
        hashes.get(watch.deep) or chain.block(watch.deep).hash
    )

    known = _to_read(db, sent, pays, reorganised, now)
    stakes = cache(lambda block: dict(zip(known, chain.stakes(list(known), block), strict=True)))
    nonce, movements = cache(chain.nonce), cache(chain.movements)
    head_stakes, deep_stakes = stakes(head.number), stakes(deep.number)
    deep_nonce = nonce(deep.number)

    histories = {
        key: [] if stake.locked(deep.time) else history(key, stake, movements)
        for key, stake in deep_stakes.items()
    }
    receipts = {
        one.nonce: next(filter(None, map(chain.receipt, reversed(one.hashes))), None)
        for one in sent
        if one.nonce < deep_nonce and (one.tx is None or reorganised)
    }
    calls = [
        refund_call(key)
        for key, stake in deep_stakes.items()
        if stake.amount
        and not stake.locked(deep.time)
        and head_stakes[key].amount
        and known[key].retry_at <= now
    ]
    unpaid = {key.ref: key for key, stake in head_stakes.items() if not stake.deposited}
    calls += [deposit_call(unpaid[pay.ref], pay, settings) for pay in pays if pay.ref in unpaid]

    snapshot = Snapshot(
        lock_period=lock_period,
        head=head,
        deep=deep,
        final=final,
        reorganised=reorganised,
        head_nonce=nonce(head.number),
        deep_nonce=deep_nonce,
        ether=chain.ether(head.number),
        tip=chain.tip(),
        head_stakes=head_stakes,
        deep_stakes=deep_stakes,
        histories=histories,
        receipts=receipts,
        simulated={call: chain.simulate(call) for call in calls},
    )
    if chain.block(head.number).hash != head.hash:
        raise ChainFault("the chain was reorganised while it was being read")
    return snapshot
