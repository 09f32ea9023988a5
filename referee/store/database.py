"""Opening the database, and bringing its schema up to date.

Schema version N is every `schema/N-*.sql` file. A released version's files never change.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from referee.errors import UserError

SCHEMA = Path(__file__).with_name("schema")
FILE_NAME = "referee.sqlite"
MACHINE_FAULTS = (sqlite3.OperationalError, MemoryError)  # such as a full disk: no one item is to blame


class NoDatabase(UserError):
    """The first tick has not made it yet, or is making it now."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"there is no database at {path}; the first tick makes one")


class _Writer(sqlite3.Connection):
    """Leaves the -wal and -shm files behind. A reader that may not write in the folder, as the site may not,
    cannot open the database without them."""

    uri: str

    def close(self) -> None:
        # The last connection to close deletes them, unless that one is read-only.
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect(f"{self.uri}?mode=ro", uri=True, timeout=0)) as last,
        ):
            _version(last)
            with suppress(sqlite3.Error):
                self.execute("PRAGMA busy_timeout = 0")
                self.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            super().close()
        super().close()


def _migrations() -> dict[int, str]:
    scripts: dict[int, str] = {}
    for file in sorted(SCHEMA.glob("*.sql")):
        version = int(file.name.partition("-")[0])
        scripts[version] = scripts.get(version, "") + file.read_text(encoding="utf-8")
    return dict(sorted(scripts.items()))


def connect(path: Path, *, read_only: bool = False) -> sqlite3.Connection:
    """The database at `path`, in autocommit mode. A writer creates or migrates it."""
    if not read_only:
        # It holds live seeds and keys, so it is born unreadable to other users.
        path.parent.mkdir(mode=0o750, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o640)
    elif not path.exists():
        raise NoDatabase(path)
    uri, db = path.resolve().as_uri(), None
    try:
        if read_only:
            db = sqlite3.connect(f"{uri}?mode=ro", uri=True, isolation_level=None, timeout=30)
        else:
            db = sqlite3.connect(
                f"{uri}?mode=rw", uri=True, isolation_level=None, timeout=30, factory=_Writer
            )
            db.uri = uri
        db.row_factory = sqlite3.Row
        _migrate(db, path, read_only)
    except (sqlite3.DatabaseError, UserError) as error:
        if db:
            db.close()
        if isinstance(error, UserError):
            raise
        raise UserError(f"cannot open the database {path}: {error}") from error
    return db


def reading(data: Path) -> closing[sqlite3.Connection]:
    """For a `with` block: the database in a data folder, read-only."""
    return closing(connect(data / FILE_NAME, read_only=True))


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _migrate(db: sqlite3.Connection, path: Path, read_only: bool) -> None:
    scripts = _migrations()
    query = "SELECT user_version, EXISTS (SELECT 1 FROM sqlite_schema) FROM pragma_user_version"
    (found, filled), known = db.execute(query).fetchone(), max(scripts)
    if found > known:
        raise UserError(f"{path} has schema {found}, and this referee knows up to {known}: upgrade it")
    if filled and not found:
        raise UserError(f"{path} is not a referee's database")
    if read_only:
        if not found:
            raise NoDatabase(path)
        if found < known:
            raise UserError(f"{path} has schema {found}; run `referee tick` to bring it to {known}")
        return
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA synchronous = FULL")
    if found < known:  # in one transaction, so that no reader meets a version on the way
        due = "\n".join(script for version, script in scripts.items() if version > found)
        db.executescript(f"BEGIN IMMEDIATE;\n{due}\nPRAGMA user_version = {known};\nCOMMIT;")


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """All or nothing. Inside another transaction it is a savepoint, so a part can fail alone."""
    nested = db.in_transaction
    db.execute("SAVEPOINT part" if nested else "BEGIN IMMEDIATE")
    try:
        yield
        db.execute("RELEASE part" if nested else "COMMIT")
    except BaseException:
        if db.in_transaction:  # SQLite has already rolled back after a full disk
            db.execute("ROLLBACK TO part" if nested else "ROLLBACK")
            if nested:
                db.execute("RELEASE part")
        raise


def open_any(file: Path) -> sqlite3.Connection:
    """Read-only, and of whatever schema: a backup may be older than this referee."""
    return sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True, timeout=30)


def check(db: sqlite3.Connection) -> None:
    """Raises DatabaseError if the file is damaged."""
    if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise sqlite3.DatabaseError(" ".join(verdict.split()))


def copy(source: Path, target: sqlite3.Connection) -> None:
    """One consistent, checked file, with no log beside it."""
    with closing(open_any(source)) as original:
        original.backup(target)
    target.execute("PRAGMA journal_mode = DELETE")
    check(target)


def freeze(db: sqlite3.Connection) -> None:
    """From now on a reader sees one snapshot, whatever the daemon commits meanwhile."""
    db.execute("BEGIN")
