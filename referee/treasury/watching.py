"""What a look says about one stake, and when to look at it again."""

import math
from typing import Literal

import structlog

from referee.durations import DAY, HOUR, MINUTE
from referee.money import CENT, DOLLAR
from referee.treasury.ledger import Deposited, Moved, News, StakeLost
from referee.treasury.ledger_rows import TransactionRow
from referee.treasury.snapshot import Snapshot
from referee.treasury.stake import OnChain, Stake

log = structlog.get_logger()

LATE_DEPOSITS_WATCHED = 90 * DAY
TIME_TO_COLLECT = 10 * MINUTE


def record(stake: Stake, snapshot: Snapshot, depositing: bool, now: float) -> None:
    """Notes what the chain shows. `depositing` says that a deposit of ours for it is on its way."""
    confirmed, head = snapshot.confirmed_stakes[stake.key], snapshot.head_stakes[stake.key]
    before = stake.chain
    if now < before.looked_at:
        stake.payout_backoff.until = stake.deposit_backoff.until = 0
    if stake.state == "invited" and head.waiting not in (0, before.waiting) and not head.deposited:
        stake.active_at = now
        if head.waiting < DOLLAR:
            stake.asked = stake.asked or ""  # it is told what is missing as if it had asked
        elif before.waiting < DOLLAR and before.looked_at < stake.until:
            stake.until = max(stake.until, now + TIME_TO_COLLECT)  # as far as we can tell, it was in time
            stake.deposit_backoff.until = 0  # the pause was for signed payments that failed

    missing_since = before.missing_since
    if confirmed.deposited or head.deposited or depositing:
        missing_since = None
    elif missing_since is None and (stake.state == "locked" or stake.game_id):
        missing_since = snapshot.head.number
        log.warning("deposit_dropped", ref=stake.ref, game=stake.game_id)
    locked = confirmed.locked(snapshot.confirmed.time) and head.locked(snapshot.head.time)
    stake.chain = OnChain(
        looked_at=now,
        amount=confirmed.amount,
        history=snapshot.histories[stake.key],
        waiting=head.waiting,
        arriving=not confirmed.deposited and (head.deposited or depositing),
        final=confirmed.changed_in <= snapshot.final.number,
        locked_at=now if locked else None,
        missing_since=missing_since,
    )


def advance(stake: Stake, snapshot: Snapshot, now: float) -> list[News]:
    """Moves the stake to the state that its record calls for."""
    confirmed, news = snapshot.confirmed_stakes[stake.key], list[News]()
    if stake.state == "invited" and confirmed.deposited:
        landed = snapshot.on_our_clock(confirmed.unlock_at - snapshot.pot.lock_period, now)
        if confirmed.locked(snapshot.confirmed.time) and landed <= stake.until:
            stake.advance("deposited")
            log.info("deposit_confirmed", ref=stake.ref, wallet=stake.wallet)
            news.append(Deposited(stake.ref, snapshot.on_our_clock(confirmed.unlock_at, now)))
        else:
            stake.advance("released")
            log.info("deposit_late", ref=stake.ref, wallet=stake.wallet)
    if stake.takes("vanished") and _has_vanished(stake, snapshot):
        stake.advance("vanished")
        log.warning("stake_lost", ref=stake.ref, game=stake.game_id)
        news.append(StakeLost(stake.ref, stake.game_id))
    if stake.takes("paid out") and stake.chain.history and stake.chain.final:
        stake.advance("paid out")
    return news + _new_payments(stake)


def _has_vanished(stake: Stake, snapshot: Snapshot) -> bool:
    """A game is given up only for what is final, since a dropped deposit is usually mined again."""
    if stake.chain.missing_since is not None:
        return stake.state == "locked" or stake.chain.missing_since <= snapshot.final.number
    confirmed = snapshot.confirmed_stakes[stake.key]
    unlocked = confirmed.deposited and not confirmed.locked(snapshot.confirmed.time)
    return unlocked and (stake.state == "locked" or (stake.state == "seated" and stake.chain.final))


def _new_payments(stake: Stake) -> list[News]:
    """The same outcome under another hash, after a reorganisation, is not told again."""
    kind: Literal["won", "returned", "stolen"] = "won" if stake.settled else "returned"
    if stake.state == "stolen":
        kind = "stolen"
    news: list[News] = []
    for move in stake.chain.history:
        outcome = f"{kind} {move.amount} {'delivered' if move.delivered else 'held'}"
        if (move.amount or kind == "stolen") and outcome not in stake.told:
            stake.told.append(outcome)
            about = {"ref": stake.ref, "wallet": stake.wallet, "amount": move.amount, "kind": kind}
            if move.delivered:
                log.info("payment_delivered", tx=move.tx, **about)
            else:
                log.warning("payment_undelivered", tx=move.tx, **about)
            tx = "" if kind == "stolen" else move.tx
            news.append(Moved(stake.ref, stake.game_id, move.amount, tx, move.delivered, kind))
    return news


def swept(stake: Stake, sweep: TransactionRow) -> list[News]:
    if (outcome := f"extra {sweep.nonce}") in stake.told:
        return []
    stake.told.append(outcome)
    log.info("extra_returned", ref=stake.ref, wallet=stake.wallet, amount=sweep.returned, tx=sweep.tx)
    return [Moved(stake.ref, None, sweep.returned, sweep.tx or "", True, "extra")]


def next_look(stake: Stake, snapshot: Snapshot, ending: bool, poll: float, now: float) -> float | None:
    """None when nothing more can happen to the stake. `ending` says that its game is yet to end on chain."""
    times = [_next_for_stake(stake, snapshot, ending, poll, now)]
    deposited = snapshot.head_stakes[stake.key].deposited
    if stake.chain.waiting >= (DOLLAR if stake.in_use and not deposited else CENT):
        times.append(max(stake.deposit_backoff.until, now + MINUTE / 4))
    elif deposited and snapshot.pot.version > 1:  # its deposit address may be paid again
        times.append(_rarely(stake, 5 * MINUTE, now))
    return min((time for time in times if time is not None), default=None)


def _next_for_stake(stake: Stake, snapshot: Snapshot, ending: bool, poll: float, now: float) -> float | None:
    confirmed = snapshot.confirmed_stakes[stake.key]
    if confirmed != snapshot.head_stakes[stake.key]:
        return now + poll
    if ending or (confirmed.amount and not (stake.in_use and confirmed.locked(snapshot.confirmed.time))):
        return max(stake.payout_backoff.until, now + MINUTE / 4)
    if not confirmed.deposited:
        return _next_for_absent(stake, poll, now)
    if not stake.chain.final:
        return now + MINUTE
    if confirmed.amount:
        return min(max(snapshot.on_our_clock(confirmed.unlock_at, now), now + MINUTE), now + HOUR)
    return None


def _next_for_absent(stake: Stake, poll: float, now: float) -> float | None:
    if stake.takes("vanished"):
        return now + MINUTE / 4
    if stake.state == "invited" and now < stake.until:
        return min(now + min(max(abs(now - stake.active_at) / 8, poll), 10 * MINUTE), stake.until)
    return _rarely(stake, MINUTE, now)


def _rarely(stake: Stake, shortest: float, now: float) -> float | None:
    """On a multiple of a power of two, so that one look serves all the stakes that are about as old."""
    if now > max(stake.until, stake.active_at) + LATE_DEPOSITS_WATCHED:
        return None
    step: float = 2 ** int(math.log2(min(max(abs(now - stake.active_at) / 4, shortest), DAY)))
    return (now // step + 1) * step
