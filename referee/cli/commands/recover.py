from pathlib import Path
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json, Verbose
from referee.cli.shell import start_logging


def recover(
    backup: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="First put this backup in the database's place."),
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Go on though the present database looks sound.")
    ] = False,
    wait: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="How long to wait for the stakes to reach home.")
    ] = 120,
    as_json: Json = False,
    config: Config = DEFAULT_CONFIG,
    verbose: Verbose = False,
) -> None:
    """Start again after a lost or restored database.

    No game resumes. It finds the open stakes in the pot's own list and returns them, tells the players
    whom the database knows, and skips all earlier mail.
    """
    from referee.cli.output import report
    from referee.operations import recover as recovery
    from referee.settings.referee import load_settings
    from referee.signals import stop_on_signals

    start_logging(verbose)
    done = recovery.recover(load_settings(config), backup, sure=yes, wait=wait, stop=stop_on_signals())
    report("recover", vars(done), as_json)
