from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json, Verbose
from referee.cli.shell import start_logging


def cancel(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="Its id, or the id's first six or more digits.")
    ],
    reason: Annotated[
        str, typer.Option(metavar="TEXT", help="Told to the players, and published in the transcript.")
    ] = "the operator stopped it",
    as_json: Json = False,
    config: Config = DEFAULT_CONFIG,
    verbose: Verbose = False,
) -> None:
    """Cancel a game in play, and return its stakes.

    The players are told, and the transcript is published as far as it goes.
    """
    from referee.cli.output import report
    from referee.operations import requests
    from referee.settings.referee import load_settings

    start_logging(verbose)
    settings = load_settings(config)
    with requests.requests(settings) as db:
        game, cancelled = requests.cancel(db, settings, game, reason)
    report("cancel", {"game": game, "cancelled": cancelled}, as_json)
    if not cancelled:
        raise typer.Exit(1)
