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
CLIENT_WAIT = 55  # seconds for which the site holds an x402 request open: less than nginx waits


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
    why: Literal["lost", "stolen", "robbed"] = "lost"  # "robbed": another stake was stolen
    reason: str = "one of its stakes is no longer in the pot"  # why its game is cancelled


@dataclass(frozen=True)
class Moved:
    """`tx` is "" if the referee did not send it. What is `extra` came back from the deposit address."""

    ref: str
    game_id: str | None
    amount: int
    tx: str
    delivered: bool
    kind: Literal["won", "returned", "extra", "stolen"]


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
    ether_spent: int  # in the last 24 hours, as are the next two
    ether_wasted: int  # on gas that bought no seat
    wasted_by: list[gas.Spending]
    budget: int
    stolen_stakes: int
    gas_by_day: list[gas.Spending]
    gas_by_game: list[gas.Spending]
    problems: tuple[str, ...]


def _require_hashes(*values: str) -> None:
    """A value that cannot be encoded must fail its own table now, and not the treasury later."""
    for value in values:
        if not re.fullmatch(r"0x[0-9a-f]{64}", value):
            raise ValueError(f"{value!r} is not 0x and 64 lower-case hexadecimal digits")


def payable_wallet(db: sqlite3.Connection, text: str) -> str:
    """The wallet in a JOIN, in its EIP-55 spelling. ValueError says why money sent there would be lost."""
    wallet = checksum(text)
    if terms := rows.terms(db):
        rows.note_deposit_addresses(db, terms)
        what = {terms.token: "the token's contract", terms.pot: "the pot"}.get(wallet)
        if what or db.execute("SELECT 1 FROM pot_stakes WHERE address = ?", (wallet,)).fetchone():
            raise ValueError(
                f"that is {what or 'the deposit address of an invitation'}, where your winnings and refunds "
                "would be lost; give the address of your own wallet"
            )
    return wallet


def expect(db: sqlite3.Connection, ref: str, wallet: str, payer: str, now: float, until: float) -> None:
    """An invitation went out. A deposit that lands after `until` is returned, and never announced."""
    _require_hashes(ref)
    wallet = checksum(wallet)
    db.execute(
        """INSERT INTO pot_stakes (ref, wallet, payer, until, active_at, look_at)
           VALUES (?1, ?2, ?3, ?4, ?5, ?5)
           ON CONFLICT DO UPDATE SET until = ?4, active_at = ?5, look_at = ?5""",
        (ref, wallet, payer, until, now),
    )


def nudge(db: sqlite3.Connection, ref: str, now: float) -> None:
    """The player wrote: look at once, and often for a while."""
    db.execute("UPDATE pot_stakes SET active_at = ?1, look_at = ?1 WHERE ref = ?2", (now, ref))


def ask(db: sqlite3.Connection, ref: str, now: float, tx: str = "") -> None:
    """The player wants to know where its payment stands. It ends in Deposited or in Seen."""
    db.execute("UPDATE pot_stakes SET asked = ? WHERE ref = ?", (tx, ref))
    nudge(db, ref, now)
    if stake := rows.invited(db, ref):
        recheck_earlier(db, stake.payer, now)


def sponsor(db: sqlite3.Connection, ref: str, signature: str, valid_before: int, now: float) -> None:
    """A PAY block, as the player wrote it. It ends in Deposited, PayRefused or Seen."""
    if tx := transaction_hash_in(signature):
        return ask(db, ref, now, tx)
    try:
        signature, refusal = read_signature(signature), None
    except ValueError as error:
        signature, refusal = "", str(error)
    rows.authorize(db, rows.Authorization(ref, signature, int(valid_before), refusal=refusal))
    return None if refusal else nudge(db, ref, now)


def give_back(db: sqlite3.Connection, ref: str, now: float) -> None:
    """Returns the dollar, if there is or ever will be one. A seated stake waits for its game to end."""
    for stake in rows.stakes(db, "ref = ?", ref):
        if stake.takes("released"):
            stake.advance("released")
            stake.until, stake.look_at = min(stake.until, now), now
            rows.save_stake(db, stake)


def recheck(db: sqlite3.Connection, ref: str, now: float) -> None:
    db.execute("UPDATE pot_stakes SET look_at = ? WHERE ref = ?", (now, ref))


def recheck_earlier(db: sqlite3.Connection, payer: str, now: float) -> None:
    """The player wrote, and may have paid one of its closed invitations."""
    for stake in rows.given_up_by(db, payer):
        if stake.look_at is not None:  # else it is of an earlier pot, or months old
            recheck(db, stake.ref, now)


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
    query = "SELECT 1 FROM pot_stakes WHERE ref = ? AND state = 'locked' AND locked_at BETWEEN ? AND ?"
    return db.execute(query, (ref, now - FRESH_SECONDS, now)).fetchone() is not None


def seat(db: sqlite3.Connection, game_id: str, refs: Iterable[str]) -> None:
    _require_hashes(game_id)
    for ref in refs:
        stake = rows.invited(db, ref)
        if stake is None or stake.game_id not in (None, game_id):
            raise ValueError(f"stake {ref} is unknown, or in another game")
        if stake.game_id is None and stake.state not in ("recovered", "closed"):
            stake.advance("drawn")
        stake.game_id = game_id
        rows.save_stake(db, stake)


def settle(
    db: sqlite3.Connection, game_id: str, transcript_hash: str, url: str, payouts: dict[str, int], now: float
) -> None:
    """`payouts` has every seat's ref. If a stake is lost or unlocks first, all stakes go home instead."""
    if min(payouts.values()) < 0 or sum(payouts.values()) != DOLLAR * len(payouts):
        raise ValueError("the payouts do not add up to the stakes")
    if any(stake.ref not in payouts for stake in rows.seats(db, game_id)):
        raise ValueError("the payouts leave out a seat")
    _end(db, rows.Ending(game_id, transcript_hash, url, json.dumps(payouts)), payouts, now)


def void(
    db: sqlite3.Connection, game_id: str, transcript_hash: str, url: str, refs: Iterable[str], now: float
) -> None:
    _end(db, rows.Ending(game_id, transcript_hash, url, None), refs, now)


def _end(db: sqlite3.Connection, ending: rows.Ending, refs: Iterable[str], now: float) -> None:
    """A game's first ending stands."""
    _require_hashes(ending.transcript_hash)
    seat(db, ending.game_id, refs)
    db.execute("INSERT OR IGNORE INTO pot_endings VALUES (?, ?, ?, ?)", ending)
    for stake in rows.seats(db, ending.game_id):
        if stake.takes("ended"):
            stake.advance("ended")
        stake.look_at = now
        rows.save_stake(db, stake)


def client_waits(db: sqlite3.Connection, now: float) -> bool:
    """Whether an x402 client may still be waiting to hear that its payment is confirmed."""
    sent = (one for one in rows.open_transactions(db) if one.on_its_way and one.call.transfer)
    return any(abs(now - one.created_at) < CLIENT_WAIT for one in sent)


def holds_stakes(db: sqlite3.Connection) -> bool:
    return bool(rows.stakes(db, "amount > 0"))


def may_invite(db: sqlite3.Connection) -> bool:
    """False until the pot has been reached, while ether is short, and after a theft."""
    watch = rows.watch(db)
    return rows.terms(db) is not None and not watch.stolen and not low_on_ether(db, watch)


def low_on_ether(db: sqlite3.Connection, watch: rows.Watch) -> bool:
    """What is left would not close every open stake and one more."""
    return watch.ether is not None and watch.ether < rows.ether_needed(db, watch.price, watch.l1_fee)


def payment(db: sqlite3.Connection, game_id: str) -> Payment | None:
    """What has reached each wallet, once the game's end is confirmed."""
    seats = rows.seats(db, game_id)
    if (tx := rows.ended_by(db, game_id, seats)) is None:
        return None
    delivered = {s.ref: sum(move.amount for move in s.chain.history if move.delivered) for s in seats}
    return Payment(tx, delivered, cancelled=not any(s.settled for s in seats))


def summary(db: sqlite3.Connection, now: float) -> Summary:
    watch, held = rows.watch(db), rows.stakes(db, "amount > 0")
    on_their_way = [sent for sent in rows.open_transactions(db) if sent.on_its_way]
    stuck = sum(now - sent.created_at > STUCK_SECONDS for sent in on_their_way)
    wasted, wasted_by = gas.wasted(db, now)
    spenders = ", ".join(f"{spent.what} ({ether(spent.ether)})" for spent in wasted_by)
    problems = {
        f"someone else has the operator's key: {watch.stolen} stakes left the pot by calls that this referee "
        "did not sign. It takes no more, and sends the others home. When the pot is empty, put a new key in "
        "the settings and run `referee deploy --move`": watch.stolen > 0,
        f"the chain cannot be used: {watch.error}": watch.failures > 0,
        f"transactions that are stuck: {stuck}": stuck > 0,
        "the operator is low on ether, so invitations have stopped": low_on_ether(db, watch),
        f"gas that bought no seat has used up chain.daily_ether: newcomers can pay only by transfer or with "
        f"their own gas. Most was spent by {spenders}; see `referee ban`": 0 < watch.budget <= wasted,
        f"{dollars(watch.surplus)} was sent straight to the pot: "
        "send it back with `referee refund`": watch.surplus >= CENT,
    }
    return Summary(
        operator=meta.get(db, "chain_identity", {}).get("operator"),
        held=sum(stake.chain.amount for stake in held),
        undelivered=sum(stake.chain.amount for stake in held if stake.chain.history),
        open_stakes=len(held),
        open_transactions=len(on_their_way),
        stuck_transactions=stuck,
        ether=watch.ether,
        ether_needed=rows.ether_needed(db, watch.price, watch.l1_fee),
        may_invite=may_invite(db),
        looked_at=watch.looked_at,
        last_error=watch.error,
        last_error_at=watch.error_at if watch.error else None,
        surplus=watch.surplus,
        ether_spent=gas.spent(db, now),
        ether_wasted=wasted,
        wasted_by=wasted_by,
        budget=watch.budget,
        stolen_stakes=watch.stolen,
        gas_by_day=gas.by_day(db, now),
        gas_by_game=gas.by_game(db),
        problems=tuple(problem for problem, present in problems.items() if present),
    )
