"""The site's index of finished games, and the ratings, so that no page reads many transcripts.

It holds only what was public when it was written. The file can be deleted: the next start makes it again.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from referee.errors import UserError
from referee.record.analysis.collusion import Pair, Watch
from referee.record.analysis.findings import Findings
from referee.record.analysis.records import Record
from referee.record.analysis.summary import Summary
from referee.record.analysis.trends import Trends
from referee.store import meta, rows
from referee.store.database import transaction
from referee.store.votes import site_folder

Ranking = Literal["models", "players"]

SCHEMA = """
CREATE TABLE IF NOT EXISTS meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS games (id TEXT PRIMARY KEY, public_at REAL NOT NULL, summary TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS games_by_time ON games (public_at, id);
CREATE TABLE IF NOT EXISTS sources (game TEXT, source TEXT, PRIMARY KEY (game, source)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS findings (game TEXT PRIMARY KEY, findings TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS listed (
    ranking TEXT, key TEXT, name TEXT, public_at REAL, game TEXT,
    PRIMARY KEY (ranking, key, name, public_at, game)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS counts (
    ranking TEXT, key TEXT, name TEXT, games INTEGER, seats INTEGER, PRIMARY KEY (ranking, key, name)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS records (
    ranking TEXT, place INTEGER, key TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (ranking, place)
);
CREATE INDEX IF NOT EXISTS records_by_key ON records (ranking, key);
"""
_ON_LIST = "ranking = ? AND key = ? AND name = ?"


class Entry(NamedTuple):
    public_at: float
    summary: Summary


class Listing(NamedTuple):
    """One list of a player's or a model's games, such as "wins"."""

    ranking: Ranking
    key: str
    name: str


class Count(NamedTuple):
    """They differ for a model that has held several seats at one table. Of betrayals, `seats` counts each."""

    games: int = 0
    seats: int = 0


@dataclass(frozen=True, slots=True)
class Archive:
    db: sqlite3.Connection

    def games(self, skip: int, most: int) -> tuple[list[Entry], int]:
        """Newest first, and how many there are in all."""
        query = "SELECT public_at, summary FROM games ORDER BY public_at DESC, id DESC LIMIT ? OFFSET ?"
        return self._entries(query, most, skip), self._count("games")

    def listed(self, listing: Listing, skip: int, most: int) -> list[Entry]:
        """Newest first."""
        query = f"""SELECT games.public_at, summary FROM (
                        SELECT game FROM listed WHERE {_ON_LIST}
                        ORDER BY public_at DESC, game DESC LIMIT ? OFFSET ?
                    ) JOIN games ON id = game ORDER BY games.public_at DESC, id DESC"""
        return self._entries(query, *listing, most, skip)

    def on_both(self, one: Listing, other: Listing) -> list[Entry]:
        """In the order of `summaries`."""
        games = f"SELECT game FROM listed WHERE {_ON_LIST}"
        query = f"SELECT public_at, summary FROM games WHERE id IN ({games} INTERSECT {games}) ORDER BY rowid"
        return self._entries(query, *one, *other)

    def counts(self, ranking: Ranking, key: str) -> dict[str, Count]:
        """By the name of each list that is not empty."""
        query = "SELECT name, games, seats FROM counts WHERE ranking = ? AND key = ?"
        return {name: Count(games, seats) for name, games, seats in self.db.execute(query, (ranking, key))}

    def sources(self) -> list[tuple[str, str]]:
        """Each kind of game in the index, with each way in which one was recorded."""
        return self.db.execute("SELECT game, source FROM sources").fetchall()

    def findings(self, game: str) -> Findings | None:
        row = self.db.execute("SELECT findings FROM findings WHERE game = ?", (game,)).fetchone()
        return rows.load(Findings, row[0]) if row else None

    def records(self, ranking: Ranking, skip: int, most: int) -> tuple[list[tuple[str, Record]], int]:
        """Best first, each with its key, and how many there are in all. A `most` of -1 is no limit."""
        query = "SELECT key, record FROM records WHERE ranking = ? AND place >= ? ORDER BY place LIMIT ?"
        found = [
            (key, rows.load(Record, text)) for key, text in self.db.execute(query, (ranking, skip, most))
        ]
        return found, self._count("records WHERE ranking = ?", ranking)

    def record_of(self, ranking: Ranking, key: str) -> Record | None:
        query = "SELECT record FROM records WHERE ranking = ? AND key = ?"
        row = self.db.execute(query, (ranking, key)).fetchone()
        return rows.load(Record, row[0]) if row else None

    def trends(self) -> list[Trends]:
        """Of the games that have sides."""
        return [rows.load(Trends, text) for text in meta.get(self.db, "trends", [])]

    def watch(self) -> Watch:
        text = meta.get(self.db, "watch")
        return rows.load(Watch, text) if text else Watch(0, 0, ())

    def pairs(self) -> list[Pair]:
        """Those that the watch tested."""
        return [rows.load(Pair, text) for text in meta.get(self.db, "pairs", [])]

    def known(self) -> dict[str, float]:
        """Every game in the index, with the time at which it became public."""
        return dict(self.db.execute("SELECT id, public_at FROM games").fetchall())

    def clear(self, release: str) -> None:
        tables = self.db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        drops = "".join(f"DROP TABLE {name};" for (name,) in tables)
        self.db.executescript(f"BEGIN IMMEDIATE; {drops} {SCHEMA} COMMIT;")
        meta.put(self.db, "release", release)

    def add(self, at: float, summary: Summary, findings: Findings, seats: Mapping[Listing, int]) -> None:
        """`seats` has the lists that the game is on, each with the number of its seats that count there."""
        with transaction(db := self.db):
            game = (summary.id, at, summary.to_json())
            if not db.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?)", game).rowcount:
                return  # an export and the served site share the index
            db.execute("INSERT OR IGNORE INTO sources VALUES (?, ?)", (summary.game, summary.source))
            db.execute("INSERT INTO findings VALUES (?, ?)", (summary.id, rows.dump(findings)))
            db.executemany(
                "INSERT INTO listed VALUES (?, ?, ?, ?, ?)", [(*on, at, summary.id) for on in seats]
            )
            db.executemany(
                """INSERT INTO counts VALUES (?, ?, ?, 1, ?)
                   ON CONFLICT DO UPDATE SET games = games + 1, seats = seats + excluded.seats""",
                [(*on, count) for on, count in seats.items()],
            )

    def is_rated(self) -> bool:
        return bool(meta.get(self.db, "rated", 0) == self._count("games"))

    def summaries(self) -> list[Summary]:
        return [game for _, game in self._entries("SELECT public_at, summary FROM games ORDER BY rowid")]

    def save_ratings(
        self,
        rankings: dict[Ranking, dict[str, Record]],
        trends: list[Trends],
        watch: Watch,
        pairs: list[Pair],
        games: int,
    ) -> None:
        with transaction(db := self.db):
            db.execute("DELETE FROM records")
            for ranking, records in rankings.items():
                db.executemany(
                    "INSERT INTO records VALUES (?, ?, ?, ?)",
                    ((ranking, place, key, rows.dump(records[key])) for place, key in enumerate(records)),
                )
            meta.put(db, "pairs", list(map(rows.dump, pairs)))
            meta.put(db, "trends", list(map(rows.dump, trends)))
            meta.put(db, "watch", rows.dump(watch))
            meta.put(db, "rated", games)

    def _entries(self, query: str, *values: object) -> list[Entry]:
        return [Entry(at, Summary.from_json(text)) for at, text in self.db.execute(query, values)]

    def _count(self, source: str, *values: object) -> int:
        return int(self.db.execute(f"SELECT count(*) FROM {source}", values).fetchone()[0])


@contextmanager
def open_archive(data: Path) -> Iterator[Archive]:
    file = site_folder(data) / "archive.sqlite"
    with closing(sqlite3.connect(file, isolation_level=None, timeout=30)) as db:
        try:
            db.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {SCHEMA}")
        except sqlite3.DatabaseError as error:
            raise UserError(f"cannot use {file} ({error}); it is only an index, and can be deleted") from None
        yield Archive(db)
