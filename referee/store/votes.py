"""The visitors' votes, in a file of their own that the site and the daemon both write.

Invariants:
- No address is stored. A visitor is a hash under a key that exists for one poll only.
- Closing a poll leaves its counts and nothing else, and they never change again.
- The file has no write-ahead log, and deleted rows are overwritten, so no copy of a key outlives its poll.
"""

import hmac
import json
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import structlog

from referee.store.database import transaction

log = structlog.get_logger()

LOCK_WAIT = 1  # seconds; the daemon waits with its own transaction open

SCHEMA = """
CREATE TABLE IF NOT EXISTS polls (
    game TEXT NOT NULL, turn INTEGER NOT NULL, closes REAL, key BLOB, counts TEXT, PRIMARY KEY (game, turn)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS polls_open ON polls (closes) WHERE counts IS NULL;
CREATE TABLE IF NOT EXISTS votes (
    game TEXT NOT NULL, turn INTEGER NOT NULL, visitor BLOB NOT NULL, seat TEXT NOT NULL,
    PRIMARY KEY (game, turn, visitor)
) WITHOUT ROWID;
"""


def site_folder(data: Path) -> Path:
    return data / "site"


def votes_file(data: Path) -> Path:
    return site_folder(data) / "votes.sqlite"


def prepare(data: Path) -> None:
    """Makes the file, so that the group may write it whatever the umask: the daemon may be another user."""
    folder, file = site_folder(data), votes_file(data)
    if not folder.exists():
        folder.mkdir()
        with suppress(PermissionError):
            shutil.chown(folder, group=data.stat().st_gid)
        folder.chmod(0o2770)
    if not file.exists():
        file.touch(mode=0o600)
        file.chmod(0o660)
    with _open(data) as db:
        db.executescript(SCHEMA)


def cast(data: Path, game_id: str, turn_number: int, closes: float, visitor: bytes, seat: str) -> bool:
    """Records or changes a visitor's vote. False if the poll has been closed."""
    poll = (game_id, turn_number)
    with _open(data) as db, transaction(db):
        db.execute(
            "INSERT OR IGNORE INTO polls VALUES (?, ?, ?, ?, NULL)", (*poll, closes, secrets.token_bytes(32))
        )
        if (mark := _mark(db, poll, visitor)) is None:
            return False
        db.execute("REPLACE INTO votes VALUES (?, ?, ?, ?)", (*poll, mark, seat))
        return True


def choice(data: Path, game_id: str, turn_number: int, visitor: bytes) -> str | None:
    """The seat that this visitor picked, while the poll is open."""
    poll = (game_id, turn_number)
    with _open(data) as db:
        query = "SELECT seat FROM votes WHERE game = ? AND turn = ? AND visitor = ?"
        row = db.execute(query, (*poll, _mark(db, poll, visitor))).fetchone()
        return row[0] if row else None


def close_poll(data: Path, game_id: str, turn_number: int) -> dict[str, int]:
    """Freezes the poll and gives its counts. No trouble with the site may hold up a game: then it is {}."""
    try:
        if not votes_file(data).exists():
            return {}
        with _open(data) as db:
            return _freeze(db, (game_id, turn_number))
    except (sqlite3.Error, OSError, ValueError) as error:
        log.warning("visitor_votes_unread", game=game_id, turn=turn_number, reason=str(error))
        return {}


def close_due(data: Path, now: float) -> None:
    """Drops keys on time even if the daemon is down, or never asks because the game was cancelled."""
    with _open(data) as db:
        due = db.execute("SELECT game, turn FROM polls WHERE counts IS NULL AND closes <= ?", (now,))
        for poll in due.fetchall():
            _freeze(db, poll)


@contextmanager
def _open(data: Path) -> Iterator[sqlite3.Connection]:
    uri = f"{votes_file(data).resolve().as_uri()}?mode=rw"
    with closing(sqlite3.connect(uri, uri=True, isolation_level=None, timeout=LOCK_WAIT)) as db:
        db.execute("PRAGMA secure_delete = ON")
        yield db


def _mark(db: sqlite3.Connection, poll: tuple[str, int], visitor: bytes) -> bytes | None:
    row = db.execute("SELECT key FROM polls WHERE game = ? AND turn = ? AND counts IS NULL", poll).fetchone()
    return hmac.digest(row[0], visitor, "sha256") if row else None


def _freeze(db: sqlite3.Connection, poll: tuple[str, int]) -> dict[str, int]:
    with transaction(db):
        row = db.execute("SELECT counts FROM polls WHERE game = ? AND turn = ?", poll).fetchone()
        if row and row[0] is not None:
            return dict(json.loads(row[0]))
        query = "SELECT seat, count(*) FROM votes WHERE game = ? AND turn = ? GROUP BY seat"
        counts = dict(db.execute(query, poll).fetchall())
        db.execute("DELETE FROM votes WHERE game = ? AND turn = ?", poll)
        db.execute("REPLACE INTO polls VALUES (?, ?, NULL, NULL, ?)", (*poll, json.dumps(counts)))
        return counts
