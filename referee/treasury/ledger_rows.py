"""The ledger's rows, which the treasury loads, changes and saves."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

from referee.chain.interface import Call, Key, Movement, SignedTransfer, Stray
from referee.chain.payment import Terms
from referee.durations import DAY
from referee.money import CENT
from referee.store import meta
from referee.store.rows import load

# Gas limits, not what is used: the pot sets 200,000 aside for each transfer, whatever the token then needs.
CALL_GAS = 150_000
STAKE_GAS = 250_000


@dataclass
class StakeRow:
    ref: str
    wallet: str
    payer: str
    until: float
    stirred_at: float  # when the player last wrote; the chain is read less often as this recedes
    game_id: str | None
    back: bool  # it is to be returned to its wallet, once no game holds it
    counted: bool  # the lobby was told of the deposit, and so must be told if it is lost
    lost: bool
    arriving: bool  # a deposit is on its way, or mined and not yet confirmed
    amount: int
    final: bool  # no reorganisation can undo what was last seen
    missing_since: int | None  # the head when a counted stake was found gone
    history: list[Movement]
    told: list[str]  # the payments that were reported, so that none is reported twice
    failures: int
    retry_at: float
    locked_at: float | None  # the last look, if it found the stake locked
    looked_at: float
    look_at: float | None
    waiting: int  # at its deposit address, at the head of the chain
    tries: int  # to collect or return that, or to try a PAY. Apart from `failures`, so as to delay no game
    try_at: float
    asked: str | None  # the player wants to know what the referee sees: "" in prose, or the hash in its PAY
    sponsored: bool  # its invitation offered the ways to pay for which the operator buys the gas

    @property
    def key(self) -> Key:
        return Key(self.wallet, self.ref)

    @property
    def settled(self) -> bool:
        return bool(self.history) and self.history[0].cause == "settle"

    def tried(self, now: float) -> None:
        """Anyone can send a cent to a deposit address, so each try waits twice as long, up to a day."""
        self.try_at = now + min(15 * (2 ** min(self.tries, 13) - 1), DAY)
        self.tries += 1


@dataclass
class TransactionRow:
    nonce: int
    call: Call
    game_id: str | None
    payer: str | None  # with `wallet`, whose cap a sponsored deposit counts against
    wallet: str | None
    created_at: float
    id: int | None = None
    state: Literal["pending", "mined", "confirmed", "final"] = "pending"
    hashes: list[str] = field(default_factory=list)
    raw: str = ""
    most: int = 0
    tip: int = 0
    signed_at: float = 0
    signed_in: int = 0
    sent_at: float | None = None  # None asks for it to be sent
    tx: str | None = None  # the version that was confirmed
    ok: bool = False
    mined_by: int = 0  # its block, or a later one if that is not known
    cost: int | None = None  # in wei, once it is confirmed
    ref: str | None = None  # of a deposit

    @property
    def on_its_way(self) -> bool:
        return self.state in ("pending", "mined")


@dataclass(frozen=True)
class EndingRow:
    game_id: str
    transcript_hash: str
    url: str
    payouts: dict[str, int] | None


class Authorization(NamedTuple):
    """A player's signature, from a PAY block or, with a `transfer`, from an x402 payment."""

    ref: str
    signature: str
    valid_before: int
    transfer: SignedTransfer | None = None


@dataclass
class Watch:
    """What the last look at the chain left for the next."""

    head: int = -1
    head_at: float = 0  # when the head was last seen to move
    deep: int = -1
    deep_hash: str = ""
    ether: int | None = None  # the operator's, less what pending transactions may cost
    price: int = 0
    looked_at: float | None = None
    look_at: float | None = None
    failures: int = 0  # of the node, in a row
    retry_at: float = 0
    error: str | None = None
    error_at: float = 0
    surplus: int = 0
    over_budget: bool = False

    def resting(self, now: float) -> bool:
        return self.failures > 0 and self.error_at <= now < self.retry_at


def watch(db: sqlite3.Connection) -> Watch:
    return Watch(**meta.get(db, "chain_watch", {}))


def save_watch(db: sqlite3.Connection, seen: Watch) -> None:
    meta.put(db, "chain_watch", asdict(seen))


def terms(db: sqlite3.Connection) -> Terms | None:
    """The pot's terms, once the chain has borne them out."""
    found = meta.get(db, "chain_terms")
    return Terms(**found) if found else None


def save_terms(db: sqlite3.Connection, verified: Terms) -> None:
    if terms(db) != verified:
        meta.put(db, "chain_terms", asdict(verified))


def _save(db: sqlite3.Connection, table: str, row: dict[str, Any]) -> int | None:
    marks = ", ".join("?" * len(row))
    return db.execute(f"REPLACE INTO {table} ({', '.join(row)}) VALUES ({marks})", [*row.values()]).lastrowid


def _stakes(db: sqlite3.Connection, where: str, *values: Any) -> list[StakeRow]:
    found = []
    for row in map(dict, db.execute(f"SELECT * FROM pot_stakes WHERE {where}", values)):
        row["history"] = list(map(Movement._make, json.loads(row["history"])))
        row["told"] = json.loads(row["told"])
        found.append(StakeRow(**row))
    return found


def stake(db: sqlite3.Connection, key: Key) -> StakeRow:
    return _stakes(db, "wallet = ? AND ref = ?", *key)[0]


def stakes_with_ref(db: sqlite3.Connection, ref: str) -> list[StakeRow]:
    return _stakes(db, "ref = ?", ref)


def invited(db: sqlite3.Connection, ref: str) -> StakeRow | None:
    return next(iter(_stakes(db, "ref = ? AND payer != ''", ref)), None)


def seats(db: sqlite3.Connection, game_id: str) -> list[StakeRow]:
    return _stakes(db, "game_id = ? ORDER BY ref", game_id)


def open_stakes(db: sqlite3.Connection) -> list[StakeRow]:
    return _stakes(db, "amount > 0")


def unfinal_stakes(db: sqlite3.Connection) -> list[StakeRow]:
    return _stakes(db, "final = 0")


def asked_about(db: sqlite3.Connection) -> list[StakeRow]:
    return _stakes(db, "asked IS NOT NULL")


def due_stakes(db: sqlite3.Connection, now: float, most: int) -> list[StakeRow]:
    """Closed stakes and invitations come last: they are watched for months, and fall due by the thousand."""
    closed = "back AND NOT (amount OR arriving)"
    due = _stakes(db, f"look_at <= ? ORDER BY {closed}, look_at LIMIT ?", now, most)
    # A stake last looked at in the future means that the clock was set back, so its schedule is wrong.
    return due + _stakes(db, "look_at IS NOT NULL AND looked_at > ? LIMIT ?", now, most)


def has_stakes(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM pot_stakes").fetchone() is not None


def add_unknown_stakes(db: sqlite3.Connection, keys: Iterable[Key], now: float) -> int:
    """Marks for return those of these stakes that the ledger does not know. Gives their number."""
    query = (
        "INSERT OR IGNORE INTO pot_stakes (wallet, ref, stirred_at, look_at, back) VALUES (?1, ?2, ?3, ?3, 1)"
    )
    return max(db.executemany(query, [(*key, now) for key in keys]).rowcount, 0)


def give_up_all(db: sqlite3.Connection, held: list[Key], now: float) -> None:
    """Marks every watched stake, and those `held`, for return. Only a decided game keeps its seats."""
    add_unknown_stakes(db, held, now)
    give_up = "UPDATE pot_stakes SET back = 1, retry_at = 0"
    db.execute(f"{give_up}, look_at = ? WHERE look_at IS NOT NULL", (now,))
    db.executemany(f"{give_up}, look_at = 0 WHERE wallet = ? AND ref = ?", held)
    db.execute("UPDATE pot_stakes SET game_id = NULL WHERE game_id NOT IN (SELECT game_id FROM pot_endings)")
    db.execute("DELETE FROM pot_authorizations")
    db.execute("UPDATE pot_strays SET done = 1")  # a backup cannot know whether one has been paid


def retire_all(db: sqlite3.Connection) -> None:
    """For a move to another pot: the rows stay, for the archive, and none is read from a chain again."""
    db.execute(
        "UPDATE pot_stakes SET back = 1, amount = 0, waiting = 0, final = 1, asked = NULL, look_at = NULL"
    )
    db.execute("DELETE FROM pot_authorizations")
    db.execute("UPDATE pot_strays SET done = 1")
    for name in ("chain_identity", "chain_watch", "chain_terms"):
        meta.put(db, name, {})


def unfinished(db: sqlite3.Connection) -> int:
    """The stakes and invitations that still need the operator. An undelivered payment does not."""
    query = """SELECT count(*) FROM pot_stakes WHERE look_at IS NOT NULL AND
               (NOT back OR arriving OR (amount > 0 AND history = '[]') OR (waiting >= ? AND tries < 3))"""
    return int(db.execute(query, (CENT,)).fetchone()[0])


def authorize(db: sqlite3.Connection, pay: Authorization, refusal: str | None = None) -> None:
    transfer = pay.transfer and json.dumps(pay.transfer)
    db.execute("REPLACE INTO pot_authorizations VALUES (?, ?, ?, ?, ?)", (*pay[:3], refusal, transfer))
    db.execute("UPDATE pot_stakes SET try_at = 0 WHERE ref = ?", (pay.ref,))
    db.execute("DELETE FROM pot_x402_refusals WHERE ref = ?", (pay.ref,))


def _authorization(row: sqlite3.Row) -> Authorization:
    transfer = row["transfer"] and SignedTransfer._make(json.loads(row["transfer"]))
    return Authorization(row["ref"], row["signature"], row["valid_before"], transfer)


def authorizations(db: sqlite3.Connection, now: float, most: int = -1) -> list[Authorization]:
    """Those that are due to be tried, oldest first."""
    query = """SELECT * FROM pot_authorizations AS pay WHERE refusal IS NULL
               AND NOT EXISTS (SELECT 1 FROM pot_stakes WHERE ref = pay.ref AND try_at > ?)
               ORDER BY rowid LIMIT ?"""
    return list(map(_authorization, db.execute(query, (now, most))))


def unusable_authorizations(db: sqlite3.Connection, now: float) -> list[tuple[Authorization, str | None]]:
    """Each, with why it could not be read; or with None, if its invitation is closed."""
    query = """SELECT * FROM pot_authorizations AS pay
               WHERE refusal IS NOT NULL OR NOT EXISTS (
                   SELECT 1 FROM pot_stakes WHERE ref = pay.ref AND NOT back AND (counted OR until >= ?))"""
    return [(_authorization(row), row["refusal"]) for row in db.execute(query, (now,))]


def forget_authorization(db: sqlite3.Connection, ref: str) -> None:
    db.execute("DELETE FROM pot_authorizations WHERE ref = ?", (ref,))


def strays(db: sqlite3.Connection) -> dict[int, Stray]:
    """What the operator has asked to send back, and is not yet signed, by the request's id."""
    query = "SELECT id, sender, amount FROM pot_strays WHERE NOT done"
    return {id: Stray(sender, amount) for id, sender, amount in db.execute(query)}


def request_stray(db: sqlite3.Connection, stray: Stray, source: str | None) -> bool:
    """False if that transfer's return was asked for before."""
    query = "INSERT OR IGNORE INTO pot_strays (sender, amount, source) VALUES (?, ?, ?)"
    return db.execute(query, (*stray, source)).rowcount == 1


def stray_done(db: sqlite3.Connection, id: int) -> None:
    db.execute("UPDATE pot_strays SET done = 1 WHERE id = ?", (id,))


def save_stake(db: sqlite3.Connection, stake: StakeRow) -> None:
    _save(
        db, "pot_stakes", vars(stake) | {"history": json.dumps(stake.history), "told": json.dumps(stake.told)}
    )


def _transactions(db: sqlite3.Connection, where: str, *values: Any) -> list[TransactionRow]:
    found = []
    for row in map(dict, db.execute(f"SELECT * FROM pot_transactions WHERE {where}", values)):
        row["call"], row["hashes"] = load(Call, row["call"]), json.loads(row["hashes"])
        found.append(TransactionRow(**row))
    return found


def open_transactions(db: sqlite3.Connection) -> list[TransactionRow]:
    """Those that are not yet final, in nonce order."""
    return _transactions(db, "state != 'final' ORDER BY nonce")


def unsent_transactions(db: sqlite3.Connection) -> list[TransactionRow]:
    """The first condition only lets SQLite use the index of open transactions."""
    return _transactions(db, "state != 'final' AND state = 'pending' AND sent_at IS NULL ORDER BY nonce")


def final_in(db: sqlite3.Connection, block: int) -> list[TransactionRow]:
    return _transactions(db, "mined_by = ? AND state = 'final' AND ok", block)


def deposits_for(db: sqlite3.Connection, ref: str) -> list[TransactionRow]:
    return _transactions(db, "ref = ?", ref)


def save_transaction(db: sqlite3.Connection, sent: TransactionRow) -> None:
    texts = {"call": json.dumps(vars(sent.call)), "hashes": json.dumps(sent.hashes)}
    sent.id = _save(db, "pot_transactions", vars(sent) | texts)


def ending(db: sqlite3.Connection, game_id: str) -> EndingRow | None:
    row = db.execute("SELECT * FROM pot_endings WHERE game_id = ?", (game_id,)).fetchone()
    if row is None:
        return None
    return EndingRow(game_id, row["transcript_hash"], row["url"], json.loads(row["payouts"] or "null"))


def ended_by(db: sqlite3.Connection, game_id: str, seats: list[StakeRow]) -> str | None:
    """The confirmed transaction that ended the game. A restored database may know it only from the stakes,
    and then gives "" for its hash."""
    for seat in seats:
        if seat.settled:
            return seat.history[0].tx
    row = db.execute(
        "SELECT tx FROM pot_transactions WHERE game_id = ? AND ok ORDER BY id", (game_id,)
    ).fetchone()
    return row[0] if row else None


def ether_needed(db: sqlite3.Connection, price: int, more: int = 1) -> int:
    """Enough to close, one at a time, every open stake and `more` others."""
    count: int = db.execute("SELECT count(*) FROM pot_stakes WHERE amount > 0").fetchone()[0]
    return (count + more) * (CALL_GAS + STAKE_GAS) * price
