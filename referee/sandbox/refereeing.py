"""The real daemon in a sandbox, with a commentary and an eye on the bots."""

import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path

from referee.daemon import running
from referee.errors import UserError
from referee.post import outbox
from referee.sandbox.commentary import Commentary
from referee.sandbox.world import World
from referee.store import aside


def run_referee(
    world: World,
    say: Callable[[str], None],
    stop: threading.Event,
    games: int,
    bots: subprocess.Popen[bytes] | None,
    patience: float | None = None,
    secrets: bool = False,
) -> list[Path]:
    """Until `stop`, or until so many games are over and paid. Gives their transcripts.

    With `patience`, it fails after that long with no letter, or when the daemon sets anything aside.
    """
    with running.open_daemon(world.settings) as daemon:
        outbox.overhear(db := daemon.db)
        commentary, news_at = Commentary(db, say, secrets=secrets), time.monotonic()
        while not stop.is_set():
            busy = daemon.tick()
            if commentary.catch_up():
                news_at = time.monotonic()
            commentary.file_transcripts(world.folder)
            if 0 < games <= len(commentary.filed) and not outbox.size(db):
                break
            if bots and bots.poll() and not stop.wait(0.1):
                raise UserError(f"the players have stopped: see {world.bots_log}")
            if patience and (faults := aside.everything(db)):
                raise UserError(f"the referee has set a {faults[0].kind} aside: {faults[0].error}")
            if patience and time.monotonic() > news_at + patience:
                raise UserError(f"nothing has happened for {patience:.0f} s: see {world.bots_log}")
            if not busy:
                stop.wait(world.poll_seconds)
    return list(commentary.filed.values())
