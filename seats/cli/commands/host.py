import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.options import Json
from seats.cli.reporting import Games, Quiet, Reporter, Transcripts


def host(
    config: Annotated[Path, typer.Argument(metavar="ROSTER.toml")],
    lobby: Annotated[
        bool, typer.Option("--lobby", help="Only print the lines that the referee's settings need.")
    ] = False,
    games: Games = 0,
    transcripts: Transcripts = None,
    quiet: Quiet = False,
    as_json: Json = False,
) -> None:
    """Keep a line-up playing at a free, invited lobby, from one mailbox.

    Each player writes as a +tag spelling of the mailbox, and joins again after every game. When its
    model is out of usage, one from the bench plays the rest of that game day.
    """
    from referee.settings.files import load_toml
    from seats.brains.factory import make_brain
    from seats.client.lineup import Lineup
    from seats.client.runner import open_runner, run_all
    from seats.client.seat import Entrant
    from seats.client.settings import Roster

    roster = load_toml(Roster, config)
    with redirect_stdout(sys.stderr):  # a function brain may print
        bench = [make_brain(spare) for spare in roster.bench]
        entrants = [
            Entrant(roster.address(tag), Lineup(make_brain(p.brain), bench), p.name or tag, games or None)
            for tag, p in roster.players.items()
        ]
    if lobby:
        print(f"[lobbies.{roster.lobby}.house]")
        for entrant in entrants:
            name, model = (
                json.dumps(text, ensure_ascii=False) for text in (entrant.name, entrant.lineup.brain.model)
            )
            print(f'"{entrant.address}" = {{ name = {name}, model = {model} }}')
        return
    tell = Reporter(quiet, as_json, transcripts)
    with redirect_stdout(sys.stderr), open_runner(config, roster, entrants, tell) as runner:
        run_all([runner], tell)
