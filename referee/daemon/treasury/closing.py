"""Getting money out of the pot: ending games, returning stakes, and refunding what is unlocked."""

import sqlite3

import structlog

from referee.chain.interface import Call
from referee.daemon.treasury.snapshot import Snapshot, refund_call
from referee.daemon.treasury.transactions import Transactions
from referee.store import ledger_rows as rows
from referee.store.ledger_rows import EndingRow, StakeRow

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
    reverted = {key for call in failed if call.function != "deposit" for key in call.keys}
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
        waits = stake.game_id in ending_now or stake.retry_at > now or transactions.busy(stake.key)
        if waits or not stake.amount or not snapshot.head_stakes[stake.key].amount:
            continue
        if not snapshot.deep_stakes[stake.key].locked(snapshot.deep.time):
            _refund(stake, snapshot, transactions, now)
        elif stake.back and stake.game_id not in playing:
            returning.append(stake.key)
    for start in range(0, len(returning), BATCH):
        keys = tuple(returning[start : start + BATCH])
        transactions.submit(Call("cancel", keys, _gas(len(keys))))
    return ending_now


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


def _refund(stake: StakeRow, snapshot: Snapshot, transactions: Transactions, now: float) -> None:
    call = refund_call(stake.key)
    if call not in snapshot.simulated:
        return
    if cause := snapshot.simulated[call]:
        # A wallet can stay blacklisted for ever, and cron need hear of it only once.
        (log.info if stake.failures else log.warning)("refund_blocked", ref=stake.ref, cause=cause)
        _put_off(stake, now)
    else:
        transactions.submit(call)
