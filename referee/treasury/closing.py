"""Getting money out of the pot: ending games, returning stakes, refunding what is unlocked,
and sending back what was never a stake."""

import sqlite3

import structlog

from referee.chain.interface import Call
from referee.treasury import ledger_rows as rows
from referee.treasury.ledger_rows import EndingRow, StakeRow
from referee.treasury.snapshot import Snapshot, refund_call
from referee.treasury.transactions import Transactions

log = structlog.get_logger()

BATCH = 20
SETTLE_MARGIN = 60  # a settlement this near an unlock might be mined after it
LONGEST_PAUSE = 3600


def close(
    db: sqlite3.Connection,
    stakes: list[StakeRow],
    failed: list[Call],
    snapshot: Snapshot,
    transactions: Transactions,
    now: float,
) -> set[str]:
    """Signs what is due. Gives the games that are decided and have not yet ended on chain."""
    reverted = {key for call in failed if call.function not in ("deposit", "sweep") for key in call.keys}
    for stake in stakes:
        if stake.key in reverted:
            _put_off(stake, now)

    read = {stake.key: stake for stake in stakes}
    playing, ending_now = set(), set()
    for game_id in dict.fromkeys(stake.game_id for stake in stakes if stake.game_id):
        seats = [read.get(seat.key, seat) for seat in rows.seats(db, game_id)]
        if (ending := rows.ending(db, game_id)) is None:
            playing.add(game_id)
        elif rows.ended_by(db, game_id, seats) is None:
            ending_now.add(game_id)
            ready = all(s.key in read and s.retry_at <= now and not transactions.busy(s.key) for s in seats)
            if ready and (call := _ending_call(ending, seats, snapshot)):
                transactions.submit(call)

    returning = []
    for stake in stakes:
        if stake.game_id in ending_now or transactions.busy(stake.key):
            continue
        deep, head = snapshot.deep_stakes[stake.key], snapshot.head_stakes[stake.key]
        unwanted = stake.back and stake.game_id not in playing and stake.retry_at <= now
        if unwanted and head.amount and deep.locked(snapshot.deep.time):
            returning.append(stake.key)
        elif call := refund_call(stake, deep, head, snapshot.deep.time, now):
            _refund(call, stake, snapshot, transactions, now)
    for start in range(0, len(returning), BATCH):
        keys = tuple(returning[start : start + BATCH])
        transactions.submit(Call("cancel", keys, _gas(len(keys))))
    _return_strays(db, snapshot, transactions)
    return ending_now


def _return_strays(db: sqlite3.Connection, snapshot: Snapshot, transactions: Transactions) -> None:
    """The pot would pay this one again, so each request is signed once, whatever becomes of that."""
    for id, stray in rows.strays(db).items():
        if stray.amount > snapshot.surplus - transactions.strays():
            log.warning("stray_not_returned", to=stray.sender, amount=stray.amount, cause="no such surplus")
        elif not transactions.submit(Call("cancel", (), _gas(1), stray=stray)):
            log.warning("stray_not_returned", to=stray.sender, amount=stray.amount, cause="no ether")
        rows.stray_done(db, id)


def _gas(stakes: int, url: str = "") -> int:
    return rows.CALL_GAS + stakes * rows.STAKE_GAS + 50 * len(url.encode())


def _put_off(stake: StakeRow, now: float) -> None:
    """A call that keeps failing must not burn the operator's ether."""
    stake.retry_at = now + min(15 * (2 ** min(stake.failures, 10) - 1), LONGEST_PAUSE)
    stake.failures += 1


def _ending_call(ending: EndingRow, seats: list[StakeRow], snapshot: Snapshot) -> Call | None:
    """None while a dropped deposit may still come back."""
    keys = tuple(seat.key for seat in seats)
    gas, game = _gas(len(keys), ending.url), (ending.game_id, ending.transcript_hash, ending.url)
    if ending.payouts is None:
        return Call("cancel", keys, gas, (), *game)
    deadline = snapshot.head.time + SETTLE_MARGIN
    unlocked = [
        s for s in seats if not (s.locked_at is not None and snapshot.head_stakes[s.key].locked(deadline))
    ]
    if not unlocked:
        return Call("settle", keys, gas, tuple(ending.payouts[key.ref] for key in keys), *game)
    if any(_cannot_be_settled(seat, snapshot, deadline) for seat in unlocked):
        log.error("settlement_impossible", game=ending.game_id, refs=[seat.ref for seat in unlocked])
        return Call("cancel", keys, gas, (), *game)
    return None


def _cannot_be_settled(seat: StakeRow, snapshot: Snapshot, deadline: int) -> bool:
    stake = snapshot.deep_stakes[seat.key]
    if stake.deposited:
        return not stake.locked(deadline)
    return seat.missing_since is not None and seat.missing_since <= snapshot.final.number


def _refund(call: Call, stake: StakeRow, snapshot: Snapshot, transactions: Transactions, now: float) -> None:
    cause = snapshot.simulated.get(call) or snapshot.untried.get(call)
    if cause:
        # A wallet can stay blacklisted for ever, and cron need hear of it only once.
        (log.info if stake.failures or stake.tries else log.warning)(
            "refund_blocked", ref=stake.ref, cause=cause
        )
    elif call.function == "sweep" and not transactions.leaves_reserve(call):
        return  # anyone can cause a sweep, and must not be able to leave a game unpaid
    elif call not in snapshot.simulated or not transactions.submit(call):
        return
    if call.function == "sweep":
        stake.tried(now)
    elif cause:
        _put_off(stake, now)
