"""Noticing that someone else holds the operator's key, and giving up every stake that it could still take."""

import sqlite3

import structlog

from referee.chain.interface import Call
from referee.treasury import ledger_rows as rows
from referee.treasury.ledger import News, StakeLost
from referee.treasury.snapshot import Snapshot
from referee.treasury.stake import Stake

log = structlog.get_logger()

REASON = "the operator's key was used to take stakes out of the pot, and not by this referee"


def check(db: sqlite3.Connection, stake: Stake, snapshot: Snapshot) -> list[News]:
    """Only the operator can settle or cancel, and each such call of ours is stored before it is sent."""
    if not stake.takes("taken") or not stake.chain.history:
        return []
    move = stake.chain.history[0]
    if move.cause == "refund":
        return []
    signed = (one.call for one in rows.transactions(db, "instr(call, ?)", stake.ref))
    if any(
        call.function == move.cause and stake.key in call.keys and _fits(call, snapshot) for call in signed
    ):
        return []
    stake.advance("taken")
    log.error("stake_stolen", ref=stake.ref, game=stake.game_id, call=move.cause, paid=move.amount)
    return [StakeLost(stake.ref, stake.game_id, "stolen", REASON)]


def _fits(call: Call, snapshot: Snapshot) -> bool:
    """Every seat of a settlement must fit, since a thief's own gives a loser the same nothing."""
    for key, amount in zip(call.keys, call.amounts, strict=False):  # a cancellation has no amounts
        paid = [move.amount for move in snapshot.histories[key][:1] if move.cause != "refund"]
        if snapshot.confirmed_stakes[key].locked(snapshot.confirmed.time) or paid not in ([], [amount]):
            return False
    return True


def give_up_the_rest(db: sqlite3.Connection, now: float) -> list[News]:
    """Closes each invitation, and has each waiting player dismissed and each game in play cancelled."""
    news: list[News] = []
    for stake in rows.stakes(db, rows.IS_IN_USE):
        stake.advance("released" if stake.takes("released") else "vanished")
        stake.look_at = now
        rows.save_stake(db, stake)
        news.append(StakeLost(stake.ref, stake.game_id, "robbed", REASON))
    return news
