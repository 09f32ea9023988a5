import re
import time
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Verbose
from referee.cli.shell import start_logging
from referee.errors import UserError
from referee.signals import stop_on_signals

LOCK_WAIT = 60


def run(
    duration: Annotated[
        str | None, typer.Option("--for", metavar="TIME", help="Stop after this long: 59s, 10m or 2h.")
    ] = None,
    config: Config = DEFAULT_CONFIG,
    verbose: Verbose = False,
) -> None:
    """Keep ticking, until stopped or for a set time.

    With `--for 59s`, a one-minute cron answers within seconds. A run that finds the last one still
    finishing waits for it, for up to a minute. SIGTERM lets the tick in hand end.
    """
    until = None if duration is None else time.monotonic() + _seconds(duration)
    import structlog

    from referee.daemon import running
    from referee.daemon.lock import Busy
    from referee.operations.alerts import watch_for_owner
    from referee.settings.referee import load_settings

    start_logging(verbose)
    stop = stop_on_signals()
    wait = LOCK_WAIT if until is None else min(LOCK_WAIT, until - time.monotonic())
    try:
        with running.open_daemon(load_settings(config), wait, stop) as daemon:
            watch_for_owner(daemon)
            running.run(daemon, stop, until)
    except Busy as busy:
        if until is None and not stop.is_set():
            raise
        structlog.get_logger().info("run_skipped", reason=str(busy))


def _seconds(duration: str) -> float:
    if not (found := re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) ?([smh]?)", duration.strip().lower())):
        raise UserError(f"--for takes a time such as 59s, 10m or 2h, not {duration!r}")
    return float(found[1]) * {"m": 60, "h": 3600}.get(found[2], 1)
