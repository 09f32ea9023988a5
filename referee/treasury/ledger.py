"""What the lobby and the tables want done with money, and the news that comes back.

Nothing here touches the chain. Each function writes inside the caller's transaction, and the treasury
acts on it in a later tick.
"""

import json
import re
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from referee.chain.payment import checksum, read_signature, transaction_hash_in
from referee.money import CENT, DOLLAR, dollars, ether
from referee.protocol.reasons import Reason
from referee.store import meta
from referee.treasury import gas
from referee.treasury import ledger_rows as rows

FRESH_SECONDS = 30
STUCK_SECONDS = 600


@dataclass(frozen=True)
class Deposited:
    """`unlock_at` is on the referee's clock, however far the chain's is from it."""

    ref: str
    unlock_at: float


@dataclass(frozen=True)
class PayRefused:
    ref: str
    cause: Reason


@dataclass(frozen=True)
class Seen:
    """The player is to be told what the referee sees of its payment: it asked, or too little has come."""

    ref: str
    cause: Reason | None = None  # why its PAY block was no use, or its dollar cannot be collected


@dataclass(frozen=True)
class StakeLost:
    """A stake that was announced can no longer be played for. Should it come back, it goes home."""

    ref: str
    game_id: str | None
    why: str = "lost"
    reason: str = "one of its stakes is no longer in the pot"


@dataclass(frozen=True)
class Moved:
    """`tx` is "" if the referee did not send it. What is `extra` came back from the deposit address."""

    ref: str
    game_id: str | None
    amount: int
    tx: str
    delivered: bool
    kind: Literal["won", "returned", "extra"]


News = Deposited | PayRefused | Seen | StakeLost | Moved


@dataclass(frozen=True)
class Payment:
    """`delivered` has every seat's ref. `cancelled` is what the chain says, whatever the transcript does."""

    tx: str
    delivered: dict[str, int]
    cancelled: bool


@dataclass(frozen=True)
class Summary:
    """Token amounts are in its units, ether in wei. `problems` is what needs the operator now."""

    operator: str | None
    held: int
    undelivered: int
    open_stakes: int
    open_transactions: int
    stuck_transactions: int
    ether: int | None
    ether_needed: int
    may_invite: bool
    looked_at: float | None
    last_error: str | None
    last_error_at: float | None
    surplus: int
    ether_spent: int  # in the last 24 hours
    gas_by_day: list[gas.Spending]
    gas_by_game: list[gas.Spending]
    problems: tuple[str, ...]


def _require_hashes(*values: str) -> None:
    """A value that cannot be encoded must fail its own table now, and not the treasury later."""
    for value in values:
        if not re.fullmatch(r"0x[0-9a-f]{64}", value):
            raise ValueError(f"{value!r} is not 0x and 64 lower-case hexadecimal digits")


def expect(db: sqlite3.Connection, ref: str, wallet: str, payer: str, now: float, until: float) -> None:
    """An invitation went out. A deposit that lands after `until` is returned, and never announced."""
    _require_hashes(ref)
    wallet = checksum(wallet)
    db.execute(
        """INSERT INTO pot_stakes (ref, wallet, payer, until, stirred_at, look_at, sponsored)
           VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?6)
           ON CONFLICT DO UPDATE SET until = ?4, stirred_at = ?5, look_at = ?5""",
        (ref, wallet, payer, until, now, gas.deserves_gas(db, payer, wallet, now)),
    )


def nudge(db: sqlite3.Connection, ref: str, now: float) -> None:
    """The player wrote: look at once, and often for a while."""
    db.execute("UPDATE pot_stakes SET stirred_at = ?1, look_at = ?1 WHERE ref = ?2", (now, ref))


def ask(db: sqlite3.Connection, ref: str, now: float, tx: str = "") -> None:
    """The player wants to know where its payment stands. It ends in Deposited or in Seen."""
    db.execute("UPDATE pot_stakes SET asked = ? WHERE ref = ?", (tx, ref))
    nudge(db, ref, now)


def sponsor(db: sqlite3.Connection, ref: str, signature: str, valid_before: int, now: float) -> None:
    """A PAY block, as the player wrote it. It ends in Deposited, PayRefused or Seen."""
    if tx := transaction_hash_in(signature):
        return ask(db, ref, now, tx)
    try:
        signature, refusal = read_signature(signature), None
    except ValueError as error:
        signature, refusal = "", str(error)
    rows.authorize(db, rows.Authorization(ref, signature, int(valid_before)), refusal)
    return None if refusal else nudge(db, ref, now)


def give_back(db: sqlite3.Connection, ref: str, now: float) -> None:
    """Returns the dollar, if there is or ever will be one. A seated stake waits for its game to end."""
    db.execute(
        "UPDATE pot_stakes SET back = 1, until = min(until, ?1), look_at = ?1 WHERE ref = ?2 AND NOT back",
        (now, ref),
    )


def recheck(db: sqlite3.Connection, ref: str, now: float) -> None:
    db.execute("UPDATE pot_stakes SET look_at = ? WHERE ref = ?", (now, ref))


def unpaid(db: sqlite3.Connection, ref: str, now: float) -> bool:
    """Whether a look after the invitation ran out found no deposit coming. Asks for that look if need be."""
    query = "SELECT arriving OR until > ?, looked_at < until AND until <= ?1 FROM pot_stakes WHERE ref = ?"
    arriving, stale = db.execute(query, (now, ref)).fetchone() or (False, False)
    if stale:
        recheck(db, ref, now)
    return not (arriving or stale)


def staked_in(db: sqlite3.Connection, game_id: str) -> list[str]:
    return [row[0] for row in db.execute("SELECT ref FROM pot_stakes WHERE game_id = ?", (game_id,))]


def fresh(db: sqlite3.Connection, ref: str, now: float) -> bool:
    """Whether the stake was seen locked just now, both at confirmation depth and at the head."""
    query = "SELECT 1 FROM pot_stakes WHERE ref = ? AND NOT back AND locked_at BETWEEN ? AND ?"
    return db.execute(query, (ref, now - FRESH_SECONDS, now)).fetchone() is not None


def seat(db: sqlite3.Connection, game_id: str, refs: Iterable[str]) -> None:
    _require_hashes(game_id)
    for ref in refs:
        query = (
            "UPDATE pot_stakes SET game_id = ?1 WHERE ref = ?2 AND payer != '' AND ifnull(game_id, ?1) = ?1"
        )
        if db.execute(query, (game_id, ref)).rowcount != 1:
            raise ValueError(f"stake {ref} is unknown, or in another game")


def settle(
    db: sqlite3.Connection, game_id: str, transcript_hash: str, url: str, payouts: dict[str, int], now: float
) -> None:
    """`payouts` has every seat's ref. If a stake is lost or unlocks first, all stakes go home instead."""
    if min(payouts.values()) < 0 or sum(payouts.values()) != DOLLAR * len(payouts):
        raise ValueError("the payouts do not add up to the stakes")
    if any(stake.ref not in payouts for stake in rows.seats(db, game_id)):
        raise ValueError("the payouts leave out a seat")
    _end(db, game_id, transcript_hash, url, payouts, json.dumps(payouts), now)


def void(
    db: sqlite3.Connection, game_id: str, transcript_hash: str, url: str, refs: Iterable[str], now: float
) -> None:
    _end(db, game_id, transcript_hash, url, refs, None, now)


def _end(
    db: sqlite3.Connection,
    game_id: str,
    digest: str,
    url: str,
    refs: Iterable[str],
    payouts: str | None,
    now: float,
) -> None:
    """A game's first ending stands."""
    _require_hashes(digest)
    seat(db, game_id, refs)
    db.execute("INSERT OR IGNORE INTO pot_endings VALUES (?, ?, ?, ?)", (game_id, digest, url, payouts))
    db.execute("UPDATE pot_stakes SET back = 1, look_at = ? WHERE game_id = ?", (now, game_id))


def payable_wallet(db: sqlite3.Connection, text: str) -> str:
    return checksum(text)


def recheck_earlier(db: sqlite3.Connection, payer: str, now: float) -> None:
    db.execute("UPDATE pot_stakes SET look_at = ? WHERE payer = ?", (now, payer))


def client_waits(db: sqlite3.Connection, now: float) -> bool:
    return any(
        sent.on_its_way and sent.call.transfer and now - sent.created_at < 55
        for sent in rows.open_transactions(db)
    )


def holds_stakes(db: sqlite3.Connection) -> bool:
    return bool(rows.open_stakes(db))


def has_played(db: sqlite3.Connection, payer: str) -> bool:
    query = "SELECT 1 FROM pot_stakes WHERE payer = ? AND game_id IS NOT NULL"
    return db.execute(query, (payer,)).fetchone() is not None


def may_invite(db: sqlite3.Connection) -> bool:
    """False until the pot has been reached, and while ether is short or the day's budget is spent."""
    watch = rows.watch(db)
    return rows.terms(db) is not None and not watch.over_budget and not _low_on_ether(db, watch)


def _low_on_ether(db: sqlite3.Connection, watch: rows.Watch) -> bool:
    """What is left would not close every open stake and one more."""
    return watch.ether is not None and watch.ether < rows.ether_needed(db, watch.price)


def payment(db: sqlite3.Connection, game_id: str) -> Payment | None:
    """What has reached each wallet, once the game's end is confirmed."""
    seats = rows.seats(db, game_id)
    if (tx := rows.ended_by(db, game_id, seats)) is None:
        return None
    delivered = {s.ref: sum(move.amount for move in s.history if move.delivered) for s in seats}
    return Payment(tx, delivered, cancelled=not any(s.settled for s in seats))


def summary(db: sqlite3.Connection, now: float) -> Summary:
    watch, held = rows.watch(db), rows.open_stakes(db)
    on_their_way = [sent for sent in rows.open_transactions(db) if sent.on_its_way]
    stuck = sum(now - sent.created_at > STUCK_SECONDS for sent in on_their_way)
    spent = gas.spent(db, now)
    problems = {
        f"the chain cannot be used: {watch.error}": watch.failures > 0,
        f"transactions that are stuck: {stuck}": stuck > 0,
        "the operator is low on ether, so invitations have stopped": _low_on_ether(db, watch),
        f"gas has cost {ether(spent)} in 24 hours, so invitations have stopped until that is under "
        "chain.daily_ether": watch.over_budget,
        f"{dollars(watch.surplus)} was sent straight to the pot: "
        "send it back with `referee refund`": watch.surplus >= CENT,
    }
    return Summary(
        operator=meta.get(db, "chain_identity", {}).get("operator"),
        held=sum(stake.amount for stake in held),
        undelivered=sum(stake.amount for stake in held if stake.history),
        open_stakes=len(held),
        open_transactions=len(on_their_way),
        stuck_transactions=stuck,
        ether=watch.ether,
        ether_needed=rows.ether_needed(db, watch.price),
        may_invite=may_invite(db),
        looked_at=watch.looked_at,
        last_error=watch.error,
        last_error_at=watch.error_at if watch.error else None,
        surplus=watch.surplus,
        ether_spent=spent,
        gas_by_day=gas.by_day(db, now),
        gas_by_game=gas.by_game(db),
        problems=tuple(problem for problem, present in problems.items() if present),
    )
