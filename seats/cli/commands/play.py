from pathlib import Path
from typing import Annotated

import typer

from referee.cli.options import Json
from referee.errors import UserError
from seats.cli.reporting import Games, Quiet, Reporter, Transcripts


def play(
    configs: Annotated[
        list[Path] | None, typer.Argument(metavar="[SEAT.toml]...", help="By default, seat.toml.")
    ] = None,
    brain: Annotated[
        str | None, typer.Option(help="In place of the file's [brain]: random, loyal, claude, mybot.py:play.")
    ] = None,
    games: Games = 1,
    transcripts: Transcripts = None,
    quiet: Quiet = False,
    as_json: Json = False,
) -> None:
    """Join a lobby, pay, and play by mail.

    Each file is one player with its own mailbox. Stop it at any time: started again, it goes on where
    it was and pays nothing twice. `referee sandbox` writes a file to try it with.
    """
    from referee.settings.files import load_toml
    from seats.brains.settings import parse_brain
    from seats.client.launch import open_seats
    from seats.client.runner import run_all
    from seats.client.settings import SeatSettings

    seats = {}
    for config in configs or [Path("seat.toml")]:
        settings = seats[config] = load_toml(SeatSettings, config)
        if brain:
            settings.brain = parse_brain(brain)
        if settings.brain is None:
            raise UserError(f"{config} has no [brain]: add one, or pass --brain, as in --brain random")
    tell = Reporter(quiet, as_json, transcripts)
    with open_seats(seats, games, tell) as runners:
        run_all(runners, tell)
