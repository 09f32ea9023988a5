import sys
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Verbose
from referee.cli.shell import is_installed, narrate
from referee.errors import UserError
from referee.signals import stop_on_signals


def up(
    stop: Annotated[
        bool, typer.Option("--stop", help="Stop the one that is running, and wait until it has.")
    ] = False,
    config: Config = DEFAULT_CONFIG,
    verbose: Verbose = False,
) -> None:
    """Keep the referee, the house and the site running.

    The house runs if there is a roster.toml beside the configuration, and the site if it is installed.
    One that stops is started again, and the log is up.log in the data directory. If it is already running,
    this exits at once and in silence, so it can be started from cron every minute.
    """
    from referee.operations.init import ROSTER, names_example
    from referee.operations.up import house_program, keep_up, referee_program, site_program, stop_up
    from referee.settings.referee import load_settings

    settings, roster = load_settings(config), config.with_name(ROSTER)
    if stop:
        typer.echo("Stopped." if stop_up(settings.data) else "It was not running.")
        return
    if names_example(settings.mail):
        raise UserError("the settings still name the example's mailbox: set `address` and `url` under [mail]")
    programs = [referee_program(config, *["--verbose"] * verbose)]
    programs += [house_program(roster, settings)] if roster.exists() else []
    programs += [site_program(config, settings)] if is_installed("site") else []
    keep_up(settings.data, programs, narrate if sys.stderr.isatty() else lambda line: None, stop_on_signals())
