import json
import time
from dataclasses import asdict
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
    from referee.cli.output import report
    from referee.operations.problems import problems
    from referee.operations.status import read_status
    from referee.settings.referee import load_settings

    state = read_status(load_settings(config), time.time())
    found = problems(state)
    if as_json:
        facts = {"ok": not found, "problems": [problem._asdict() for problem in found]} | asdict(state)
        typer.echo(json.dumps(facts | {"set_aside": [item._asdict() for item in state.set_aside]}, indent=1))
    elif check:
        for problem in found:
            typer.echo(printable(problem.text))
    elif not prometheus:
        report("status", {"state": state, "problems": found})
    if prometheus:
        from referee.operations.metrics import write_metrics

        write_metrics(state, prometheus)
    if check and found:
        raise typer.Exit(1)
