"""Whether a database is stale (a backup, or cut short) or new, which decides whether a daemon may run."""

from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection

from referee.post import outbox
from referee.store import meta

# Set in every backup, and while a recovery is under way. The world has moved on since such a database.
STALE_SINCE = "stale_since"

# Beside the database, the number of letters ever written. An older copy put in its place has fewer.
LETTERS_FILE = "referee.letters"

STALE = "the database is a backup, or has lost its latest part, so no game resumes: run `referee recover`"


def is_marked(db: Connection) -> bool:
    return meta.get(db, STALE_SINCE) is not None


def is_stale(db: Connection, data: Path) -> bool:
    """Call it outside a transaction. An older snapshot could lag behind a running daemon's letters file."""
    noted = 0
    with suppress(OSError, ValueError):  # a file that is missing or cut short proves nothing
        noted = int((data / LETTERS_FILE).read_bytes())
    return is_marked(db) or outbox.ever_written(db) < noted


def note_progress(db: Connection, data: Path) -> None:
    """Call it after a commit. A full disk is ignored here, since the next commit reports it."""
    with suppress(OSError):
        (data / LETTERS_FILE).write_bytes(b"%d\n" % outbox.ever_written(db))


def is_new(db: Connection) -> bool:
    """It has never read the mailbox, and no recovery has told it where to begin."""
    return meta.get(db, "mail_floor") is None and meta.get(db, "mail_cursor") is None
