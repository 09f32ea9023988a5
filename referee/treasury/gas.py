"""What the operator has spent on gas, and the one rule that limits it. Ether is in wei.

A transaction is charged to the mail address of each of its stakes, and to the wallet that signed its payment.
It is waste unless it served a stake that has a seat, or still waits for one. Deposits and sweeps are favours.
An address or signer that has wasted a tenth of the day's budget gets no favours. Once all of it is spent,
favours are only for those who have played, and for the first whole dollar at anyone's deposit address.
"""

import sqlite3
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from referee.chain import refusals
from referee.durations import DAY
from referee.protocol.reasons import Reason
from referee.treasury import ledger_rows as rows

DAYS_SHOWN, GAMES_SHOWN, SPENDERS_SHOWN = 7, 10, 3
SHARES = 10

# A transaction that is on its way may yet fail, so it is listed too, at the most that it can cost.
_WASTE = """
    SELECT stake.payer, json_extract(call, '$.function') = 'sweep' AS sweep, cost IS NULL AS on_its_way,
           ifnull(cost, json_extract(call, '$.gas') * most) / json_array_length(call, '$.keys') AS wei,
           iif(json_extract(call, '$.signature') = '0x', NULL,
               ifnull(json_extract(call, '$.transfer[0]'), stake.wallet)) AS signer
    FROM pot_transactions AS sent INDEXED BY pot_transactions_created, json_each(call, '$.keys') AS named
    CROSS JOIN pot_stakes AS stake
        ON (stake.wallet, stake.ref) = (json_extract(named.value, '$[0]'), json_extract(named.value, '$[1]'))
    WHERE created_at BETWEEN :now - :day AND :now + :day AND sent.game_id IS NULL
        AND (cost IS NOT NULL OR sent.state IN ('pending', 'mined'))
        AND (sweep OR NOT ok OR (stake.game_id IS NULL AND stake.state NOT IN ('invited', 'locked')))"""


class Favour(NamedTuple):
    payer: str
    signer: str | None = None
    dollar: bool = False  # it moves a dollar or more from a deposit address
    sweep: bool = False


@dataclass(frozen=True)
class Spending:
    what: str  # a UTC date, a game's id, or the mail domain or wallet that it is charged to
    ether: int
    transactions: int


def refusal(db: sqlite3.Connection, favour: Favour, now: float, *, at_worst: bool = False) -> Reason | None:
    """Why the operator will not pay for this favour. `at_worst` supposes that all on its way will fail.

    Anyone can send a cent to a player's deposit address, so sweeps and deposits have a share each.
    """
    query = f"""SELECT total(wei), total(wei * (sweep = :sweep AND (payer = :payer OR signer = :signer)))
                FROM ({_WASTE}) WHERE :at_worst OR NOT on_its_way"""
    values = favour._asdict() | {"now": now, "day": DAY, "at_worst": at_worst}
    (everyone, own), budget = db.execute(query, values).fetchone(), rows.watch(db).budget
    if own and own >= budget / SHARES:
        return refusals.SHARE_SPENT
    if everyone and everyone >= budget and not (favour.dollar and not own):
        played = "SELECT 1 FROM pot_stakes WHERE payer = ? AND game_id IS NOT NULL"
        return None if db.execute(played, (favour.payer,)).fetchone() else refusals.BUDGET_SPENT
    return None


def wasted(db: sqlite3.Connection, now: float) -> tuple[int, list[Spending]]:
    """In the last 24 hours: in all, and by the mail domains and signers that wasted most."""
    total, ether, count = 0, Counter[str](), Counter[str]()
    query = f"SELECT payer, signer, wei FROM ({_WASTE}) WHERE NOT on_its_way"
    for payer, signer, wei in db.execute(query, {"now": now, "day": DAY}):
        total += wei
        for spender in filter(None, (payer.rpartition("@")[2], signer)):
            ether[spender] += wei
            count[spender] += 1
    return total, [Spending(who, wei, count[who]) for who, wei in ether.most_common(SPENDERS_SHOWN)]


def spent(db: sqlite3.Connection, now: float) -> int:
    """On everything, in the last 24 hours."""
    query = "SELECT total(cost) FROM pot_transactions WHERE created_at BETWEEN ? AND ?"
    return int(db.execute(query, (now - DAY, now + DAY)).fetchone()[0])


def by_day(db: sqlite3.Connection, now: float) -> list[Spending]:
    query = """SELECT date(created_at, 'unixepoch'), total(cost), count(*) FROM pot_transactions
               WHERE created_at >= ? AND cost IS NOT NULL GROUP BY 1 ORDER BY 1 DESC"""
    found = db.execute(query, ((now // DAY - DAYS_SHOWN + 1) * DAY,))
    return [Spending(day, int(wei), count) for day, wei, count in found]


def by_game(db: sqlite3.Connection) -> list[Spending]:
    """The games that ended last, each with the deposits that the operator sent for it."""
    games = "SELECT DISTINCT game_id FROM pot_transactions WHERE game_id IS NOT NULL AND cost IS NOT NULL"
    query = """SELECT total(cost), count(cost) FROM pot_transactions
               WHERE game_id = ?1
               OR (ref IN (SELECT ref FROM pot_stakes WHERE game_id = ?1) AND NOT returned)"""
    return [
        Spending(game, *map(int, db.execute(query, (game,)).fetchone()))
        for (game,) in db.execute(f"{games} ORDER BY id DESC LIMIT ?", (GAMES_SHOWN,)).fetchall()
    ]
