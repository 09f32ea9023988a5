"""Running the collusion watch over recent games, so that flagged pairs are not seated together for stakes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from sqlite3 import Connection

import structlog

from referee.durations import DAY
from referee.errors import UserError
from referee.store import meta, tables

log = structlog.get_logger()

# A pair that is kept apart gives no new evidence, so a flag is stored. It lapses, as the watch can be wrong.
FLAG_SECONDS = 90 * DAY
GAMES_WATCHED = 200  # staked ones, and as many free ones: free games cannot push the others out of sight
WATCHED_UNTIL = "watched_until"


def update_flags(db: Connection, now: float) -> bool:
    """Runs the watch if a game has been published since it last ran. True if it flagged a new pair."""
    (latest,) = db.execute("SELECT max(public_at) FROM tables WHERE public_at <= ?", (now,)).fetchone()
    if latest == meta.get(db, WATCHED_UNTIL):
        return False
    newest = f"""SELECT id FROM tables WHERE public_at BETWEEN ?1 - {FLAG_SECONDS} AND ?1
                 AND CASE WHEN json_valid(setup) THEN (json_extract(setup, '$.pot') IS NOT NULL) = ?2 END
                 ORDER BY public_at DESC LIMIT {GAMES_WATCHED}"""
    games = [game for staked in (True, False) for (game,) in db.execute(newest, (now, staked))]
    new = set(_watch(db, games)) - _flagged(db, now)
    for pair in new:
        log.warning("pair_flagged", players=pair)
        db.execute("REPLACE INTO flagged_pairs VALUES (?, ?, ?)", (*pair, now))
    meta.put(db, WATCHED_UNTIL, latest)
    return bool(new)


def kept_apart(db: Connection, refs: dict[str, str], now: float) -> dict[str, set[str]]:
    """`refs` has the ticket of each waiting player id. Gives, by ticket, the tickets it may not sit with."""
    apart = defaultdict(set)
    for one, other in _flagged(db, now):
        if one in refs and other in refs:
            apart[refs[one]].add(refs[other])
            apart[refs[other]].add(refs[one])
    return apart


def _flagged(db: Connection, now: float) -> set[tuple[str, str]]:
    query = "SELECT one, other FROM flagged_pairs WHERE since >= ?"
    return {(one, other) for one, other in db.execute(query, (now - FLAG_SECONDS,))}


def _watch(db: Connection, games: Iterable[str]) -> Iterator[tuple[str, str]]:
    from referee.record.analysis.collusion import watch  # numpy takes longer to load than a tick takes
    from referee.record.analysis.summary import Summary, ballots_only
    from referee.record.analysis.transcript import parse_sealed

    stored, summaries = dict(db.execute("SELECT game, summary FROM watched_ballots").fetchall()), []
    for game in games:
        try:
            summaries.append(Summary.from_json(stored.pop(game, "")))
        except ValueError:  # not stored, or stored by a release that wrote it otherwise
            with suppress(UserError):  # one damaged transcript must not stop every staked table
                summaries.append(ballots_only(parse_sealed(tables.transcript(db, game) or b"")))
                db.execute("REPLACE INTO watched_ballots VALUES (?, ?)", (game, summaries[-1].to_json()))
    db.executemany("DELETE FROM watched_ballots WHERE game = ?", [(game,) for game in stored])
    return (flag.players for flag in watch(summaries).flags)
