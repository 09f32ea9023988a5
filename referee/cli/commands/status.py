import json
import time
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json
from referee.cli.shell import printable


def status(
    check: Annotated[
        bool, typer.Option("--check", help="Print only what needs you, and exit with 1 if anything does.")
    ] = False,
    prometheus: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write metrics to this .prom file instead of printing."),
    ] = None,
    as_json: Json = False,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Show lobbies, tables, money and mail, and what needs you.

    It changes nothing, uses no network, and shows no secret of a game in play.
    """
    from referee.operations import display
    from referee.operations.problems import problems
    from referee.operations.status import read_status
    from referee.settings.referee import load_settings

    state = read_status(load_settings(config), time.time())
    found = problems(state)
    if as_json:
        typer.echo(json.dumps(display.as_json(state), indent=1))
    elif check or not prometheus:
        for line in [problem.text for problem in found] if check else display.as_lines(state):
            typer.echo(printable(line))
    if prometheus:
        from referee.operations.metrics import write_metrics

        write_metrics(state, prometheus)
    if check and found:
        raise typer.Exit(1)
