"""The real daemon in a sandbox, with a commentary and an eye on the bots."""

import sqlite3
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from referee.daemon import running
from referee.daemon.tick import Daemon
from referee.errors import UserError
from referee.post import outbox
from referee.sandbox.commentary import Commentary
from referee.sandbox.world import World
from referee.store import aside, tables
from referee.table.table import Table
from referee.treasury import ledger


class Refereeing:
    def __init__(self, world: World, daemon: Daemon, commentary: Commentary) -> None:
        self._world, self._daemon, self._commentary = world, daemon, commentary
        self.db: sqlite3.Connection = daemon.db
        self.finished: dict[str, Path] = {}  # each game that is paid out, with its transcript

    def run(
        self,
        stop: threading.Event,
        games: int | None = None,
        bots: subprocess.Popen[bytes] | None = None,
        patience: float | None = None,
    ) -> None:
        """Until `stop`, or until so many games are over and paid.

        With `patience`, it fails after that long with no letter, or when the daemon sets anything aside.
        """
        news_at = time.monotonic()
        while not stop.is_set():
            busy = self._daemon.tick()
            if self._commentary.catch_up():
                news_at = time.monotonic()
            file_transcripts(self.db, self._commentary.ended, self._world.folder, self.finished)
            if games and len(self.finished) >= games and not outbox.size(self.db):
                return
            if bots and bots.poll() and not stop.wait(0.1):
                raise UserError(f"the players have stopped: see {self._world.bots_log}")
            if patience and (faults := aside.everything(self.db)):
                raise UserError(f"the referee has set a {faults[0].kind} aside: {faults[0].error}")
            if patience and time.monotonic() > news_at + patience:
                raise UserError(f"nothing has happened for {patience:.0f} s: see {self._world.bots_log}")
            if not busy:
                stop.wait(self._world.poll_seconds)


def file_transcripts(
    db: sqlite3.Connection, ended: list[Table], folder: Path, filed: dict[str, Path]
) -> None:
    """Writes the transcript of each game that is now closed and paid, and adds it to `filed`."""
    for table in ended:
        if table.id in filed or tables.is_open(db, table.id):  # open for the last notes
            continue
        if not table.setup.pot or ledger.payment(db, table.id):
            file = folder / "transcripts" / f"{table.id}.json"
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(tables.transcript(db, table.id) or b"")
            filed[table.id] = file


@contextmanager
def refereeing(world: World, say: Callable[[str], None], *, secrets: bool = False) -> Iterator[Refereeing]:
    with running.open_daemon(world.settings) as daemon:
        outbox.overhear(daemon.db)
        yield Refereeing(world, daemon, Commentary(daemon.db, say, secrets=secrets))
