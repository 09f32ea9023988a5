"""Getting money out of the pot: ending games, returning stakes, refunding what is unlocked,
and sending back what was never a stake."""

import json
import sqlite3

import structlog

from referee.chain.interface import Call
from referee.money import DOLLAR
from referee.treasury import gas
from referee.treasury import ledger_rows as rows
from referee.treasury.snapshot import Snapshot, refund_call
from referee.treasury.stake import Backoff, Stake
from referee.treasury.transactions import Decision, Transactions

log = structlog.get_logger()

BATCH = 20
SETTLE_MARGIN = 60  # a settlement this near an unlock might be mined after it


def close(decision: Decision, stakes: list[Stake], failed: list[Call]) -> set[str]:
    """Signs what is due. Gives the games that are decided and have not yet ended on chain."""
    db, snapshot, transactions, now = decision
    reverted = {key for call in failed if call.function not in ("deposit", "sweep") for key in call.keys}
    for stake in stakes:
        if stake.key in reverted:
            stake.payout_backoff.fail(now)  # a call that keeps failing must not burn the operator's ether

    read = {stake.key: stake for stake in stakes}
    playing, ending_now = set(), set()
    for game_id in dict.fromkeys(stake.game_id for stake in stakes if stake.game_id):
        seats = [read.get(seat.key, seat) for seat in rows.seats(db, game_id)]
        ending = db.execute("SELECT * FROM pot_endings WHERE game_id = ?", (game_id,)).fetchone()
        if ending is None:
            playing.add(game_id)
        elif rows.ended_by(db, game_id, seats) is None:
            ending_now.add(game_id)
            ready = all(
                s.key in read and s.payout_backoff.until <= now and not transactions.busy(s.key)
                for s in seats
            )
            if ready and (call := _ending_call(rows.Ending(*ending), seats, snapshot)):
                transactions.submit(call)

    returning = []
    for stake in stakes:
        if stake.game_id in ending_now or transactions.busy(stake.key):
            continue
        confirmed, head = snapshot.confirmed_stakes[stake.key], snapshot.head_stakes[stake.key]
        unwanted = not stake.in_use and stake.game_id not in playing and stake.payout_backoff.until <= now
        if unwanted and head.amount and confirmed.locked(snapshot.confirmed.time):
            returning.append(stake.key)
        elif call := refund_call(stake, confirmed, head, snapshot.confirmed.time, now):
            _refund(decision, call, stake)
    for start in range(0, len(returning), BATCH):
        keys = tuple(returning[start : start + BATCH])
        transactions.submit(Call("cancel", keys, _gas(len(keys))))
    _return_strays(db, snapshot, transactions)
    return ending_now


def _return_strays(db: sqlite3.Connection, snapshot: Snapshot, transactions: Transactions) -> None:
    """The pot would pay this one again, so each request is signed once, whatever becomes of that."""
    for id, stray in rows.strays(db).items():
        if stray.amount > snapshot.surplus - rows.surplus_leaving(db):
            log.warning("stray_not_returned", to=stray.sender, amount=stray.amount, cause="no such surplus")
        elif not transactions.submit(Call("cancel", (), _gas(1), stray=stray)):
            log.warning("stray_not_returned", to=stray.sender, amount=stray.amount, cause="no ether")
        db.execute("UPDATE pot_strays SET done = 1 WHERE id = ?", (id,))


def _gas(stakes: int, url: str = "") -> int:
    return rows.CALL_GAS + stakes * rows.STAKE_GAS + 50 * len(url.encode())


def _ending_call(ending: rows.Ending, seats: list[Stake], snapshot: Snapshot) -> Call | None:
    """None while a dropped deposit may still come back."""
    keys = tuple(seat.key for seat in seats)
    limit, game = _gas(len(keys), ending.url), ending[:3]
    if ending.payouts is None:
        return Call("cancel", keys, limit, (), *game)
    deadline = snapshot.head.time + SETTLE_MARGIN
    unlocked = [
        s for s in seats if s.chain.locked_at is None or not snapshot.head_stakes[s.key].locked(deadline)
    ]
    if not unlocked:
        payouts = json.loads(ending.payouts)
        return Call("settle", keys, limit, tuple(payouts[key.ref] for key in keys), *game)
    if any(_cannot_be_settled(seat, snapshot, deadline) for seat in unlocked):
        log.error("settlement_impossible", game=ending.game_id, refs=[seat.ref for seat in unlocked])
        return Call("cancel", keys, limit, (), *game)
    return None


def _cannot_be_settled(seat: Stake, snapshot: Snapshot, deadline: int) -> bool:
    stake = snapshot.confirmed_stakes[seat.key]
    if stake.deposited:
        return not stake.locked(deadline)
    return seat.chain.missing_since is not None and seat.chain.missing_since <= snapshot.final.number


def _refund(decision: Decision, call: Call, stake: Stake) -> None:
    db, snapshot, transactions, now = decision
    backoff = stake.deposit_backoff if call.function == "sweep" else stake.payout_backoff
    favour = gas.Favour(stake.payer, dollar=stake.chain.waiting >= DOLLAR, sweep=True)
    if cause := snapshot.simulated.get(call) or snapshot.untried.get(call):
        # A wallet can stay blacklisted for ever, and cron need hear of it only once.
        (log.info if backoff.failures else log.warning)("refund_blocked", ref=stake.ref, cause=cause)
        backoff.fail(now)
    elif call not in snapshot.simulated:
        return
    elif call.function == "refund":
        transactions.submit(call)
    elif gas.refusal(db, favour, now):
        backoff.fail(now)
    elif not gas.refusal(db, favour, now, at_worst=True) and transactions.leaves_reserve(call):
        transactions.submit(call)
        stake.deposit_backoff = Backoff()
