from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json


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
    from referee.cli.output import report
    from referee.operations.why import senders_like
    from referee.settings.referee import load_settings

    report("why", senders_like(load_settings(config), who), as_json)
