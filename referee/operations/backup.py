"""Making a backup, and putting one in the database's place."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from referee.daemon import staleness
from referee.errors import UserError
from referee.store import database, meta


def back_up(data: Path, target: Path, now: float) -> Path:
    """One consistent file, marked so that no daemon runs on it. It replaces only an earlier backup."""
    live = data / database.FILE_NAME
    if target.is_dir():
        target /= f"referee-{_stamp(now)}.sqlite"
    if target.exists() and (target.resolve() == live.resolve() or not _is_backup(target)):
        raise UserError(f"{target} exists and is no backup, so it is left as it is")
    with _marked_copy(live, target.parent, now) as copy:
        copy.replace(target)
    return target


def restore(backup: Path, data: Path, now: float) -> Path | None:
    """For the lock's holder. Gives the folder that the old database's files went to, if there were any."""
    live = data / database.FILE_NAME
    if not backup.is_file():
        raise UserError(f"there is no backup at {backup}")
    with _marked_copy(backup, data, backup.stat().st_mtime) as copy:
        copy.chmod(0o640)
        replaced = move_away(data, now)
        copy.replace(live)
    return replaced


def move_away(data: Path, now: float) -> Path | None:
    """Moves the -wal and -shm files too: SQLite would replay an old log into the next database."""
    files = [file for end in ("-shm", "-wal", "") if (file := data / f"{database.FILE_NAME}{end}").exists()]
    if not files:
        return None
    folder = Path(tempfile.mkdtemp(prefix=f"replaced-{_stamp(now)}-", dir=data))
    for file in files:
        file.rename(folder / file.name)
    return folder


@contextmanager
def _marked_copy(source: Path, folder: Path, taken_at: float) -> Iterator[Path]:
    """It holds the seeds and keys of games in play, so only its owner can read it."""
    if not source.exists():
        raise database.NoDatabase(source)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".copying-", dir=folder) as drafts:
        draft = Path(drafts, database.FILE_NAME)
        draft.touch(mode=0o600)
        try:
            with closing(sqlite3.connect(draft, isolation_level=None)) as copy:
                database.copy(source, copy)
                if not staleness.is_marked(copy):
                    meta.put(copy, staleness.STALE_SINCE, taken_at)
        except sqlite3.DatabaseError as error:
            raise UserError(f"cannot copy {source} as a referee's database: {error}") from None
        yield draft
    directory = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(directory)
    finally:
        os.close(directory)


def _is_backup(file: Path) -> bool:
    with suppress(sqlite3.DatabaseError), closing(database.open_any(file)) as db:
        return staleness.is_marked(db)
    return False


def _stamp(now: float) -> str:
    return f"{datetime.fromtimestamp(now, UTC):%Y%m%dT%H%M%SZ}"
