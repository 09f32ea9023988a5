import json
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json, Verbose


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
    from referee.cli.logs import start_logging
    from referee.operations import requests
    from referee.settings.referee import load_settings

    start_logging(verbose)
    settings = load_settings(config)
    with requests.requests(settings) as db:
        game, cancelled = requests.cancel(db, settings, game, reason)
    if as_json:
        typer.echo(json.dumps({"game": game, "cancelled": cancelled}))
    elif cancelled:
        typer.echo(f"Cancelled game {game}. The referee tells its players, and returns any stakes.")
    else:
        typer.echo(f"Game {game} is not cancelled yet: the request waits for the running referee.")
    if not cancelled:
        raise typer.Exit(1)
