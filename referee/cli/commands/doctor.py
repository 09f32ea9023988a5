import json
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json
from referee.cli.shell import start_logging


def doctor(
    wait: Annotated[
        float, typer.Option(metavar="SECONDS", min=1, help="How long the test mail may take.")
    ] = 60,
    as_json: Json = False,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Check mailbox, DNS, clock, chain, key, gas and quota.

    Each fault comes with its fix, and any failure makes the exit status 1. It sends one mail to the
    referee's own address and changes nothing else, so it is safe beside a running daemon.
    """
    from referee.cli.output import report
    from referee.operations.doctor.run import examine
    from referee.settings.referee import load_settings

    start_logging()
    findings = []
    for finding in examine(load_settings(config), wait):
        findings.append(finding)
        if not as_json:
            report("finding", finding._asdict())
    well = all(finding.state != "fail" for finding in findings)
    if as_json:
        typer.echo(json.dumps({"ok": well, "checks": [finding._asdict() for finding in findings]}, indent=1))
    if not well:
        raise typer.Exit(1)
