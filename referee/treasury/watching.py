"""What a look says about one stake, and when to look at it again."""

import math
from typing import Literal

import structlog

from referee.chain.interface import Receipt
from referee.durations import DAY, HOUR, MINUTE
from referee.money import CENT, DOLLAR
from referee.treasury.ledger import Deposited, Moved, News, StakeLost
from referee.treasury.ledger_rows import StakeRow
from referee.treasury.snapshot import Snapshot

log = structlog.get_logger()

LATE_DEPOSITS_WATCHED = 90 * DAY
TIME_TO_COLLECT = 10 * MINUTE


def observe(row: StakeRow, snapshot: Snapshot, depositing: bool, now: float) -> list[News]:
    """Updates the row. `depositing` says that a deposit of ours for it is on its way."""
    stake, at_head = snapshot.deep_stakes[row.key], snapshot.head_stakes[row.key]
    locked = stake.locked(snapshot.deep.time)
    if now < row.looked_at:
        row.retry_at = row.try_at = 0
    if row.waiting < DOLLAR <= at_head.waiting and row.looked_at < row.until and not row.back:
        row.until = max(row.until, now + TIME_TO_COLLECT)  # it came in time, as far as any look can tell
        row.try_at = 0  # the pause was for signed payments that failed
    if row.waiting != at_head.waiting and at_head.waiting and not at_head.deposited and not row.back:
        row.stirred_at = now
        if row.asked is None and (at_head.waiting < DOLLAR or not row.sponsored):
            row.asked = ""  # it is told what is missing as if it had asked
    row.waiting = at_head.waiting
    row.amount, row.history, row.looked_at = stake.amount, snapshot.histories[row.key], now
    row.arriving = not stake.deposited and (at_head.deposited or depositing)
    row.final = stake.changed_in <= snapshot.final.number
    row.locked_at = now if locked and at_head.locked(snapshot.head.time) else None

    news: list[News] = []
    if stake.deposited and not row.counted and not row.back:
        landed = snapshot.on_our_clock(stake.unlock_at - snapshot.lock_period, now)
        if locked and landed <= row.until:
            row.counted = True
            log.info("deposit_confirmed", ref=row.ref, wallet=row.wallet)
            news.append(Deposited(row.ref, snapshot.on_our_clock(stake.unlock_at, now)))
        else:
            row.back = True
            log.info("deposit_late", ref=row.ref, wallet=row.wallet)

    if stake.deposited or at_head.deposited or depositing:
        row.missing_since = None
    elif row.counted and row.missing_since is None:
        row.missing_since = snapshot.head.number
        log.warning("deposit_dropped", ref=row.ref, game=row.game_id)

    if row.counted and not row.lost and _is_lost(row, snapshot):
        row.lost = row.back = True
        log.warning("stake_lost", ref=row.ref, game=row.game_id)
        news.append(StakeLost(row.ref, row.game_id))
    return news + _new_payments(row)


def _is_lost(row: StakeRow, snapshot: Snapshot) -> bool:
    """A game is given up only for what is final, since a dropped deposit is usually mined again."""
    if row.missing_since is not None:
        return row.missing_since <= snapshot.final.number if row.game_id else not row.back
    stake = snapshot.deep_stakes[row.key]
    unlocked = stake.deposited and not stake.locked(snapshot.deep.time) and not row.back
    return unlocked and (row.final or not row.game_id)


def _new_payments(row: StakeRow) -> list[News]:
    """The same outcome under another hash, after a reorganisation, is not told again."""
    kind: Literal["won", "returned"] = "won" if row.settled else "returned"
    news: list[News] = []
    for move in row.history:
        outcome = f"{kind} {move.amount} {'delivered' if move.delivered else 'held'}"
        if move.amount and outcome not in row.told:
            row.told.append(outcome)
            about = {"ref": row.ref, "wallet": row.wallet, "amount": move.amount, "kind": kind, "tx": move.tx}
            if move.delivered:
                log.info("payment_delivered", **about)
            else:
                log.warning("payment_undelivered", **about)
            news.append(Moved(row.ref, row.game_id, move.amount, move.tx, move.delivered, kind))
    return news


def swept(row: StakeRow, nonce: int, receipt: Receipt) -> list[News]:
    if (outcome := f"extra {nonce}") in row.told:
        return []
    row.told.append(outcome)
    log.info("extra_returned", ref=row.ref, wallet=row.wallet, amount=receipt.returned, tx=receipt.tx)
    return [Moved(row.ref, None, receipt.returned, receipt.tx, True, "extra")]


def next_look(row: StakeRow, snapshot: Snapshot, ending: bool, poll: float, now: float) -> float | None:
    """None when nothing more can happen to the stake. `ending` says that its game is yet to end on chain."""
    times = [_next_for_stake(row, snapshot, ending, poll, now)]
    deposited = snapshot.head_stakes[row.key].deposited
    if row.waiting >= CENT and (deposited or row.back or (row.waiting >= DOLLAR and row.sponsored)):
        times.append(max(row.try_at, now + MINUTE / 4))
    elif deposited and snapshot.pot_version > 1:  # its deposit address may be paid again
        times.append(_rarely(row, 5 * MINUTE, now))
    return min((time for time in times if time is not None), default=None)


def _next_for_stake(row: StakeRow, snapshot: Snapshot, ending: bool, poll: float, now: float) -> float | None:
    stake = snapshot.deep_stakes[row.key]
    if stake != snapshot.head_stakes[row.key]:
        return now + poll
    if ending or (stake.amount and (row.back or not stake.locked(snapshot.deep.time))):
        return max(row.retry_at, now + MINUTE / 4)
    if not stake.deposited:
        return _next_for_absent(row, poll, now)
    if not row.final:
        return now + MINUTE
    if stake.amount:
        return min(max(snapshot.on_our_clock(stake.unlock_at, now), now + MINUTE), now + HOUR)
    return None


def _next_for_absent(row: StakeRow, poll: float, now: float) -> float | None:
    if row.counted and not row.lost and (row.game_id or not row.back):
        return now + MINUTE / 4
    quiet = abs(now - row.stirred_at)
    if now < row.until and not row.back:
        return min(now + min(max(quiet / 8, poll), 10 * MINUTE), row.until)
    return _rarely(row, MINUTE, now)


def _rarely(row: StakeRow, shortest: float, now: float) -> float | None:
    """On a multiple of a power of two, so that one look serves all the stakes that are about as old."""
    if now > max(row.until, row.stirred_at) + LATE_DEPOSITS_WATCHED:
        return None
    step: float = 2 ** int(math.log2(min(max(abs(now - row.stirred_at) / 4, shortest), DAY)))
    return (now // step + 1) * step
