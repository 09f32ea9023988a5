import sys
import time
from contextlib import ExitStack, redirect_stdout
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
    from seats.brains.factory import make_brain
    from seats.brains.settings import parse_brain
    from seats.client.lineup import Lineup
    from seats.client.runner import open_runner, run_all
    from seats.client.seat import Entrant
    from seats.client.settings import SeatSettings
    from seats.client.trial import try_out

    tell, runners = Reporter(quiet, as_json, transcripts), []
    with redirect_stdout(sys.stderr), ExitStack() as stack:  # a function brain may print
        for config in configs or [Path("seat.toml")]:
            settings = load_toml(SeatSettings, config)
            if (chosen := parse_brain(brain) if brain else settings.brain) is None:
                raise UserError(f"{config} has no [brain]: add one, or pass --brain, as in --brain random")
            lineup = Lineup(make_brain(chosen), [make_brain(spare) for spare in settings.bench])
            entrant = Entrant(settings.mail.address, lineup, settings.name, games or None)
            runner = stack.enter_context(open_runner(config, settings, [entrant], tell))
            about_to_stake = settings.wallet and runner.seats[entrant.address].at.stage == "idle"
            if about_to_stake and (chosen.kind == "openai" or chosen.preset):
                try_out(lineup, time.time())
            runners.append(runner)
        run_all(runners, tell)
