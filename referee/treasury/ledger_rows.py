"""The ledger's rows, which the treasury loads, changes and saves."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal, NamedTuple

from referee.chain.interface import Call, Key, Movement, SignedTransfer, Stray
from referee.chain.payment import Terms
from referee.money import CENT
from referee.store import meta
from referee.store.rows import load
from referee.treasury.stake import IN_USE, Backoff, OnChain, Stake

# Gas limits, not what is used: the pot sets 200,000 aside for each transfer, whatever the token then needs.
CALL_GAS = 150_000
STAKE_GAS = 250_000

_ON_CHAIN = [field.name for field in fields(OnChain)]
IS_IN_USE = f"state IN {IN_USE}"


@dataclass
class TransactionRow:
    nonce: int
    call: Call
    game_id: str | None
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
    ref: str | None = None  # of a deposit or a sweep
    returned: int = 0  # what a sweep sent back

    @property
    def on_its_way(self) -> bool:
        return self.state in ("pending", "mined")


class Ending(NamedTuple):
    game_id: str
    transcript_hash: str
    url: str
    payouts: str | None  # JSON, by ref; None cancels the game


class Authorization(NamedTuple):
    """A player's signature, from a PAY block or, with a `transfer`, from an x402 payment."""

    ref: str
    signature: str
    valid_before: int
    transfer: SignedTransfer | None = None
    refusal: str | None = None  # why the block could not be read


@dataclass
class Watch:
    """What the last look at the chain left for the next."""

    head: int = -1
    head_at: float = 0  # when the head was last seen to move
    confirmed: int = -1
    confirmed_hash: str = ""
    ether: int | None = None  # the operator's, less what pending transactions may cost
    price: int = 0
    l1_fee: int = 0  # the most that a rollup adds to one transaction
    budget: int = 0  # for a day's gas that buys no seat
    looked_at: float | None = None
    look_at: float | None = None
    failures: int = 0  # of the node, in a row
    retry_at: float = 0
    error: str | None = None
    error_at: float = 0
    surplus: int = 0
    warned_at: float = 0  # of a lack of ether or a stuck transaction
    stolen: int = 0  # stakes; only a move to another pot sets it back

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


def stakes(db: sqlite3.Connection, where: str, *values: Any) -> list[Stake]:
    found = []
    for row in map(dict, db.execute(f"SELECT * FROM pot_stakes WHERE {where}", values)):
        row["history"] = list(map(Movement._make, json.loads(row["history"])))
        row["chain"] = OnChain(**{name: row.pop(name) for name in _ON_CHAIN})
        row["payout_backoff"] = Backoff(row.pop("failures"), row.pop("retry_at"))
        row["deposit_backoff"] = Backoff(row.pop("tries"), row.pop("try_at"))
        row["told"] = json.loads(row["told"])
        del row["address"]
        found.append(Stake(**row))
    return found


def save_stake(db: sqlite3.Connection, stake: Stake) -> None:
    row = vars(stake) | vars(stake.chain)
    row["history"], row["told"] = json.dumps(row.pop("chain").history), json.dumps(stake.told)
    row["failures"], row["retry_at"] = vars(row.pop("payout_backoff")).values()
    row["tries"], row["try_at"] = vars(row.pop("deposit_backoff")).values()
    changes = ", ".join(f"{name} = :{name}" for name in row if name not in ("ref", "wallet"))
    db.execute(f"UPDATE pot_stakes SET {changes} WHERE ref = :ref AND wallet = :wallet", row)


def stake(db: sqlite3.Connection, key: Key) -> Stake:
    return stakes(db, "wallet = ? AND ref = ?", *key)[0]


def invited(db: sqlite3.Connection, ref: str) -> Stake | None:
    return next(iter(stakes(db, "ref = ? AND payer != ''", ref)), None)


def seats(db: sqlite3.Connection, game_id: str) -> list[Stake]:
    return stakes(db, "game_id = ? ORDER BY ref", game_id)


def locked_keys(db: sqlite3.Connection) -> list[Key]:
    """The stakes that the operator's key could take."""
    query = "SELECT wallet, ref FROM pot_stakes WHERE amount > 0 AND history = '[]'"
    return list(map(Key._make, db.execute(query)))


def given_up_by(db: sqlite3.Connection, payer: str) -> list[Stake]:
    """A player's latest invitations that it no longer waits or plays on."""
    return stakes(db, f"payer = ? AND NOT {IS_IN_USE} ORDER BY until DESC LIMIT 10", payer)


def note_deposit_addresses(db: sqlite3.Connection, pot: Terms) -> None:
    for key in db.execute("SELECT wallet, ref FROM pot_stakes WHERE address IS NULL").fetchall():
        address = pot.deposit_address(*key) or ""
        db.execute("UPDATE pot_stakes SET address = ? WHERE wallet = ? AND ref = ?", (address, *key))


def unfinal_stakes(db: sqlite3.Connection) -> list[Stake]:
    return stakes(db, "final = 0")


def due_stakes(db: sqlite3.Connection, now: float, most: int) -> list[Stake]:
    """Closed stakes and invitations come last: they are watched for months, and fall due by the thousand."""
    closed = f"NOT ({IS_IN_USE} OR amount OR arriving)"
    due = stakes(db, f"look_at <= ? ORDER BY {closed}, look_at LIMIT ?", now, most)
    # A stake last looked at in the future means that the clock was set back, so its schedule is wrong.
    return due + stakes(db, "look_at IS NOT NULL AND looked_at > ? LIMIT ?", now, most)


def add_unknown_stakes(db: sqlite3.Connection, keys: Iterable[Key], now: float) -> int:
    """Marks for return those of these stakes that the ledger does not know. Gives their number."""
    query = """INSERT OR IGNORE INTO pot_stakes (wallet, ref, active_at, look_at, state)
               VALUES (?1, ?2, ?3, ?3, 'recovered')"""
    return max(db.executemany(query, [(*key, now) for key in keys]).rowcount, 0)


def give_up_all(db: sqlite3.Connection, held: list[Key], now: float) -> None:
    """Marks every watched stake, and those `held`, for return. Only a decided game keeps its seats."""
    add_unknown_stakes(db, held, now)
    first = set(held)
    for one in stakes(db, "look_at IS NOT NULL") + [stake(db, key) for key in held]:
        if one.takes("restored"):
            one.advance("restored")
        one.look_at, one.payout_backoff.until = 0 if one.key in first else now, 0
        save_stake(db, one)
    db.execute("UPDATE pot_stakes SET game_id = NULL WHERE game_id NOT IN (SELECT game_id FROM pot_endings)")
    db.execute("DELETE FROM pot_authorizations")
    db.execute("UPDATE pot_strays SET done = 1")  # a backup cannot know whether one has been paid


def retire_all(db: sqlite3.Connection) -> None:
    """For a move to another pot: the rows stay, for the archive, and none is read from a chain again."""
    if old := terms(db):
        note_deposit_addresses(db, old)
    db.execute("UPDATE pot_stakes SET amount = 0, waiting = 0, final = 1, asked = NULL, look_at = NULL")
    db.execute("DELETE FROM pot_authorizations")
    db.execute("UPDATE pot_strays SET done = 1")
    for name in ("chain_identity", "chain_watch", "chain_terms"):
        meta.put(db, name, {})


def unfinished(db: sqlite3.Connection) -> int:
    """The stakes and invitations that still need the operator. An undelivered payment does not."""
    query = f"""SELECT count(*) FROM pot_stakes WHERE look_at IS NOT NULL AND
               ({IS_IN_USE} OR arriving OR (amount > 0 AND history = '[]') OR (waiting >= ? AND tries < 3))"""
    return int(db.execute(query, (CENT,)).fetchone()[0])


def authorize(db: sqlite3.Connection, pay: Authorization) -> None:
    transfer = pay.transfer and json.dumps(pay.transfer)
    db.execute("REPLACE INTO pot_authorizations VALUES (?, ?, ?, ?, ?)", (*pay[:3], pay.refusal, transfer))
    db.execute("UPDATE pot_stakes SET try_at = 0 WHERE ref = ?", (pay.ref,))
    db.execute("DELETE FROM pot_x402_refusals WHERE ref = ?", (pay.ref,))


def authorizations(db: sqlite3.Connection, where: str, *values: Any) -> list[Authorization]:
    found = []
    for row in map(dict, db.execute(f"SELECT * FROM pot_authorizations AS pay WHERE {where}", values)):
        row["transfer"] = row["transfer"] and SignedTransfer._make(json.loads(row["transfer"]))
        found.append(Authorization(**row))
    return found


def due_authorizations(db: sqlite3.Connection, now: float, most: int = -1) -> list[Authorization]:
    """Oldest first."""
    paused = "EXISTS (SELECT 1 FROM pot_stakes WHERE ref = pay.ref AND try_at > ?)"
    return authorizations(db, f"refusal IS NULL AND NOT {paused} ORDER BY rowid LIMIT ?", now, most)


def forget_authorization(db: sqlite3.Connection, ref: str) -> None:
    db.execute("DELETE FROM pot_authorizations WHERE ref = ?", (ref,))


def strays(db: sqlite3.Connection) -> dict[int, Stray]:
    """What the operator has asked to send back, and is not yet signed, by the request's id."""
    query = "SELECT id, sender, amount FROM pot_strays WHERE NOT done"
    return {id: Stray(sender, amount) for id, sender, amount in db.execute(query)}


def surplus_leaving(db: sqlite3.Connection) -> int:
    """What has been signed away, and is not yet confirmed."""
    return sum(one.call.stray.amount for one in open_transactions(db) if one.on_its_way and one.call.stray)


def request_stray(db: sqlite3.Connection, stray: Stray, source: str | None) -> bool:
    """False if that transfer's return was asked for before."""
    query = "INSERT OR IGNORE INTO pot_strays (sender, amount, source) VALUES (?, ?, ?)"
    return db.execute(query, (*stray, source)).rowcount == 1


def transactions(db: sqlite3.Connection, where: str, *values: Any) -> list[TransactionRow]:
    found = []
    for row in map(dict, db.execute(f"SELECT * FROM pot_transactions WHERE {where}", values)):
        row["call"], row["hashes"] = load(Call, row["call"]), json.loads(row["hashes"])
        found.append(TransactionRow(**row))
    return found


def open_transactions(db: sqlite3.Connection) -> list[TransactionRow]:
    """Those that are not yet final, in nonce order."""
    return transactions(db, "state != 'final' ORDER BY nonce")


def transactions_for(db: sqlite3.Connection, ref: str) -> list[TransactionRow]:
    """Its deposits and sweeps."""
    return transactions(db, "ref = ?", ref)


def save_transaction(db: sqlite3.Connection, sent: TransactionRow) -> None:
    row = vars(sent) | {"call": json.dumps(vars(sent.call)), "hashes": json.dumps(sent.hashes)}
    query = f"REPLACE INTO pot_transactions ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    sent.id = db.execute(query, [*row.values()]).lastrowid


def ended_by(db: sqlite3.Connection, game_id: str, seats: list[Stake]) -> str | None:
    """The confirmed transaction that ended the game. A restored database may know it only from the stakes,
    and then gives "" for its hash."""
    for seat in seats:
        if seat.settled:
            return seat.chain.history[0].tx
    row = db.execute(
        "SELECT tx FROM pot_transactions WHERE game_id = ? AND ok ORDER BY id", (game_id,)
    ).fetchone()
    return row[0] if row else None


def ether_needed(db: sqlite3.Connection, price: int, l1_fee: int, more: int = 1) -> int:
    """The reserve: enough to close, one at a time, every open stake and `more` others."""
    count: int = db.execute("SELECT count(*) FROM pot_stakes WHERE amount > 0").fetchone()[0]
    return (count + more) * ((CALL_GAS + STAKE_GAS) * price + l1_fee)
