import json
from dataclasses import asdict
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json
from referee.cli.shell import printable


def why(
    who: Annotated[
        str, typer.Argument(metavar="WHO", help="An address, domain, wallet, published name or player id.")
    ],
    as_json: Json = False,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Show a sender's recent mail, what became of each, and its ticket.

    It changes nothing. It shows no key, but the names of a seat's blocks can show its role.
    """
    from referee.operations import why as asking
    from referee.settings.referee import load_settings

    told = asking.why(load_settings(config), who)
    if as_json:
        typer.echo(json.dumps(asdict(told), indent=1))
    else:
        for line in asking.as_lines(told):
            typer.echo(printable(line))
