"""The site's index of finished games, and the ratings, so that no page reads many transcripts.

It holds only what was public when it was written. The file can be deleted: the next start makes it again.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from referee.errors import UserError
from referee.record.analysis.collusion import Watch
from referee.record.analysis.findings import Findings
from referee.record.analysis.records import Record
from referee.record.analysis.summary import Summary
from referee.store import meta, rows
from referee.store.database import transaction
from referee.store.votes import site_folder

Ranking = Literal["models", "players"]

SCHEMA = """
CREATE TABLE IF NOT EXISTS meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS games (id TEXT PRIMARY KEY, public_at REAL NOT NULL, summary TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS games_by_time ON games (public_at, id);
CREATE TABLE IF NOT EXISTS findings (game TEXT PRIMARY KEY, findings TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS seats (
    player TEXT, public_at REAL, game TEXT, PRIMARY KEY (player, public_at, game)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS records (
    ranking TEXT, place INTEGER, key TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (ranking, place)
);
CREATE INDEX IF NOT EXISTS records_by_key ON records (ranking, key);
"""


class Entry(NamedTuple):
    public_at: float
    summary: Summary


@dataclass(frozen=True, slots=True)
class Archive:
    db: sqlite3.Connection

    def games(self, skip: int, most: int) -> tuple[list[Entry], int]:
        """Newest first, and how many there are in all."""
        query = "SELECT public_at, summary FROM games ORDER BY public_at DESC, id DESC LIMIT ? OFFSET ?"
        return self._entries(query, most, skip), self._count("games")

    def games_of(self, player: str, most: int) -> list[Entry]:
        query = """SELECT seats.public_at, summary FROM seats JOIN games ON id = game
                   WHERE player = ? ORDER BY seats.public_at DESC, game DESC LIMIT ?"""
        return self._entries(query, player, most)

    def findings(self, game: str) -> Findings | None:
        row = self.db.execute("SELECT findings FROM findings WHERE game = ?", (game,)).fetchone()
        return rows.load(Findings, row[0]) if row else None

    def records(self, ranking: Ranking, skip: int, most: int) -> tuple[list[Record], int]:
        query = "SELECT record FROM records WHERE ranking = ? AND place >= ? ORDER BY place LIMIT ?"
        found = [rows.load(Record, text) for (text,) in self.db.execute(query, (ranking, skip, most))]
        return found, self._count("records WHERE ranking = ?", ranking)

    def record_of(self, player: str) -> Record | None:
        query = "SELECT record FROM records WHERE ranking = 'players' AND key = ?"
        row = self.db.execute(query, (player,)).fetchone()
        return rows.load(Record, row[0]) if row else None

    def watch(self) -> Watch:
        text = meta.get(self.db, "watch")
        return rows.load(Watch, text) if text else Watch(0, 0, ())

    def known(self) -> dict[str, float]:
        """Every game in the index, with the time at which it became public."""
        return dict(self.db.execute("SELECT id, public_at FROM games").fetchall())

    def made_by(self) -> str | None:
        release: str | None = meta.get(self.db, "release")
        return release

    def clear(self, release: str) -> None:
        with transaction(self.db):
            for table in ("meta", "games", "findings", "seats", "records"):
                self.db.execute(f"DELETE FROM {table}")
            meta.put(self.db, "release", release)

    def add(self, game: str, public_at: float, summary: Summary, findings: Findings) -> None:
        db, seats = self.db, [(seat.player, public_at, game) for seat in summary.seats]
        with transaction(db):
            db.execute("INSERT OR IGNORE INTO findings VALUES (?, ?)", (game, rows.dump(findings)))
            db.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?)", (game, public_at, summary.to_json()))
            db.executemany("INSERT OR IGNORE INTO seats VALUES (?, ?, ?)", seats)

    def is_rated(self) -> bool:
        return bool(meta.get(self.db, "rated", 0) == self._count("games"))

    def summaries(self) -> list[Summary]:
        return [Summary.from_json(text) for (text,) in self.db.execute("SELECT summary FROM games")]

    def save_ratings(self, rankings: dict[Ranking, list[Record]], watch: Watch, games: int) -> None:
        with transaction(db := self.db):
            db.execute("DELETE FROM records")
            for ranking, records in rankings.items():
                db.executemany(
                    "INSERT INTO records VALUES (?, ?, ?, ?)",
                    ((ranking, place, record.key, rows.dump(record)) for place, record in enumerate(records)),
                )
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
