"""What the drawing of tables keeps between ticks: flagged pairs, and what holds a table up."""

import json
from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple


class Holdup(NamedTuple):
    causes: list[str]
    since: float


def holdup(db: Connection, lobby: str) -> Holdup | None:
    row = db.execute("SELECT causes, since FROM holdups WHERE lobby = ?", (lobby,)).fetchone()
    return Holdup(json.loads(row[0]), row[1]) if row else None


def note_holdup(db: Connection, lobby: str, causes: list[str], now: float) -> bool:
    """True if that is a change. Only then is anything written."""
    before = holdup(db, lobby)
    if causes == (before.causes if before else []):
        return False
    if causes:
        since = before.since if before else now
        db.execute("REPLACE INTO holdups VALUES (?, ?, ?)", (lobby, json.dumps(causes), since))
    else:
        db.execute("DELETE FROM holdups WHERE lobby = ?", (lobby,))
    return True


def tables_since(db: Connection, lobby: str, since: float) -> int:
    query = "SELECT count(*) FROM tables WHERE lobby = ? AND started >= ?"
    return int(db.execute(query, (lobby, since)).fetchone()[0])


def flagged_pairs(db: Connection, since: float) -> list[tuple[str, str]]:
    rows = db.execute("SELECT one, other FROM flagged_pairs WHERE since >= ?", (since,))
    return [(one, other) for one, other in rows]


def flag(db: Connection, pairs: Iterable[tuple[str, str]], now: float) -> None:
    for pair in pairs:
        db.execute("REPLACE INTO flagged_pairs VALUES (?, ?, ?)", (*pair, now))


def last_published(db: Connection, now: float) -> float | None:
    latest: float | None = db.execute(
        "SELECT max(public_at) FROM tables WHERE public_at <= ?", (now,)
    ).fetchone()[0]
    return latest


def newest_games(db: Connection, since: float, now: float, most: int, *, staked: bool) -> list[str]:
    """Of the games that were published in that time."""
    query = """SELECT id FROM tables WHERE public_at BETWEEN ? AND ?
               AND CASE WHEN json_valid(setup) THEN (json_extract(setup, '$.pot') IS NOT NULL) = ? END
               ORDER BY public_at DESC LIMIT ?"""
    return [row[0] for row in db.execute(query, (since, now, staked, most))]


def watched_ballots(db: Connection) -> dict[str, str]:
    return dict(db.execute("SELECT game, summary FROM watched_ballots").fetchall())


def keep_ballots(db: Connection, new: dict[str, str], drop: Iterable[str]) -> None:
    for game in drop:
        db.execute("DELETE FROM watched_ballots WHERE game = ?", (game,))
    for game, summary in new.items():
        db.execute("REPLACE INTO watched_ballots VALUES (?, ?)", (game, summary))
