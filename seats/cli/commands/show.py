import shlex
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.shell import narrate, start_logging
from seats.cli.reporting import Games


def show(
    config: Annotated[Path, typer.Argument(metavar="ROSTER.toml")],
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where its games are kept.  [default: ROSTER-show]")
    ] = None,
    games: Games = 0,
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65_535, help="The site's port; 0 picks one.  [default: the roster's, or 8000]"
        ),
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep a static copy of the site up to date here.")
    ] = None,
) -> None:
    """Run a referee, a line-up and the spectator site on this machine.

    It needs no mail account and no chain. Stop it at any time: started again, it goes on with the game
    in hand, and keeps its archive and its players' notes.
    """
    from seats.house.show import run_show

    start_logging()
    data = data or Path(f"{config.stem}-show")
    run_show(config, data, port, export, games)
    narrate(f"To browse its games again: referee site --data {shlex.quote(str(data))}")
