"""Facts about a database's past that decide whether a daemon may run on it."""

from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection

from referee.store import meta

# Set in every backup, and while a recovery is under way. The world has moved on since such a database.
STALE_SINCE = "stale_since"
# Where and until when to look for dollars that are paid on invitations which were lost with a database.
STRAYS = "strays"

# Beside the database, the number of letters ever written. An older copy put in its place has fewer.
LETTERS_FILE = "referee.letters"

STALE_TICK = 300  # seconds without a tick, after which the daemon counts as stopped
STALE = "the database is a backup, or has lost its latest part, so no game resumes: run `referee recover`"


def is_marked(db: Connection) -> bool:
    return meta.get(db, STALE_SINCE) is not None


def is_stale(db: Connection, data: Path) -> bool:
    """Call it outside a transaction: a running daemon's note is then never ahead of what is read."""
    noted = 0
    with suppress(OSError, ValueError):  # a note that was never made, or cut short, proves nothing
        noted = int((data / LETTERS_FILE).read_bytes())
    return is_marked(db) or _letters(db) < noted


def note_progress(db: Connection, data: Path) -> None:
    """After a commit. A full disk is the database's to report."""
    with suppress(OSError):
        (data / LETTERS_FILE).write_bytes(b"%d\n" % _letters(db))


def _letters(db: Connection) -> int:
    return int(db.execute("SELECT total(seq) FROM sqlite_sequence WHERE name = 'outbox'").fetchone()[0])


def is_new(db: Connection) -> bool:
    """It has never read the mailbox, and no recovery has told it where to begin."""
    return meta.get(db, "mail_floor") is None and meta.get(db, "mail_cursor") is None
