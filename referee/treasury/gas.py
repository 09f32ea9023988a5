"""What the operator has spent on gas, and for whom. Ether is in wei."""

import sqlite3
from dataclasses import dataclass

from referee.durations import DAY, HOUR

DAYS_SHOWN, GAMES_SHOWN = 7, 10
SOON = HOUR  # to leave within this of a sponsored deposit counts as much as two other walkaways
_COST = "ifnull(cost, json_extract(call, '$.gas') * most * (state IN ('pending', 'mined')))"


@dataclass(frozen=True)
class Spending:
    what: str  # a UTC date, or a game's id
    ether: int
    transactions: int


def spent(db: sqlite3.Connection, now: float) -> int:
    """In the last 24 hours. A transaction that is on its way counts as the most that it can cost."""
    query = f"SELECT total({_COST}) FROM pot_transactions WHERE created_at BETWEEN ? AND ?"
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
               WHERE game_id = ?1 OR ref IN (SELECT ref FROM pot_stakes WHERE game_id = ?1)"""
    return [
        Spending(game, *map(int, db.execute(query, (game,)).fetchone()))
        for (game,) in db.execute(f"{games} ORDER BY id DESC LIMIT ?", (GAMES_SHOWN,)).fetchall()
    ]


def sponsored(db: sqlite3.Connection, payer: str, wallet: str, now: float) -> tuple[int, int, int]:
    """The last day's sponsored deposits: everyone's, this mail address's or wallet's, and its failed ones."""
    query = """SELECT count(*), max(total(payer = ?1), total(wallet = ?2)),
                      total((payer = ?1 OR wallet = ?2) AND tx IS NOT NULL AND NOT ok)
               FROM pot_transactions WHERE payer IS NOT NULL AND created_at BETWEEN ?3 AND ?4"""
    return tuple(db.execute(query, (payer, wallet, now - DAY, now + DAY)).fetchone())


def walked_away(db: sqlite3.Connection, ref: str, now: float, *, left: bool) -> None:
    """The player gave up its stake, by LEAVE or by silence. It counts only if the operator paid its gas."""
    db.execute("DELETE FROM pot_walkaways WHERE at <= ?", (now - DAY,))
    db.execute(
        """INSERT OR IGNORE INTO pot_walkaways
           SELECT ref, payer, wallet, 1 + (?2 AND created_at > ?3 - ?4), ?3
           FROM pot_transactions WHERE ref = ?1""",
        (ref, left, now, SOON),
    )


def deserves_gas(db: sqlite3.Connection, payer: str, wallet: str, now: float) -> bool:
    query = "SELECT total(weight) FROM pot_walkaways WHERE (payer = ? OR wallet = ?) AND at > ?"
    return bool(db.execute(query, (payer, wallet, now - DAY)).fetchone()[0] < 2)
