"""A show: referee, house and site on one machine, with no mail account and no chain."""

import sys
import time
from pathlib import Path
from typing import Any

from referee.cli.shell import narrate
from referee.errors import UserError
from referee.games import find_game
from referee.games.options import PacedOptions
from referee.lobby.settings import Lobby
from referee.operations.supervisor import STEADY, Child, supervised, tend
from referee.operations.up import house_program, referee_program, site_program
from referee.sandbox.commentary import Commentary
from referee.sandbox.world import make_lobby, open_world
from referee.settings.files import load_toml
from referee.signals import stop_on_signals
from referee.store import database
from seats.house.roster import Roster

SCRIPTS_PACE = {"turn_seconds": 10, "quiet_seconds": 3}  # slow enough to watch
MODELS_PACE = {"turn_seconds": 180, "quiet_seconds": 3}
VISITORS_SECONDS = 30


def lobby_of(roster: Roster) -> Lobby:
    """The table is as large as the roster, where the game allows."""
    if (
        roster.game is None
        or roster.wallet
        or any(roster.lobby_of(p) != roster.game for p in roster.players.values())
    ):
        raise UserError("a show's roster needs `game`, and takes no `lobby` and no [wallet]")
    game, players = find_game(roster.game), len(roster.players)
    scripted = all(player.brain.kind == "scripted" for player in roster.players.values())
    options: dict[str, Any] = dict(SCRIPTS_PACE if scripted else MODELS_PACE)
    if issubclass(game.options, PacedOptions) and roster.options.get("visitors", True):
        options["poll_seconds"] = VISITORS_SECONDS
    if fitted := game.for_seats(game.options(), players):
        options |= fitted.model_dump(exclude_defaults=True)
    lobby = make_lobby(
        game.name, False, options | roster.options, show=True, show_models=roster.show_models, invited=[]
    )
    if players < (seats := lobby.table_options.seats):
        raise UserError(f"a table of {game.title} has {seats} seats, and the roster has {players} players")
    return lobby


def site_of(roster: Roster, port: int | None, export: Path | None) -> dict[str, Any]:
    """A tunnel or proxy on this machine is trusted to name each visitor, or all would be one voter."""
    site = {"proxies": ["127.0.0.1", "::1"]} | roster.site.model_dump(mode="json", exclude_unset=True)
    options = {"port": port, "export": export and export.absolute()}
    return site | {name: value for name, value in options.items() if value is not None}


def _hear(name: str, line: str) -> None:
    if name == "site" and line.startswith("Serving "):
        print(f"The show is at {line.split()[-1]}", flush=True)
    else:
        narrate(f"{name}: {line}")


def run_show(config: Path, data: Path, port: int | None, export: Path | None, games: int) -> None:
    """Until a signal, or until so many games have ended. In a terminal the site outlasts the last of them."""
    stop, roster, began = stop_on_signals(), load_toml(Roster, config), time.monotonic()
    with open_world(data, lobby_of(roster), site=site_of(roster, port, export)) as world:
        programs = [
            referee_program(world.config),
            house_program(config, world.settings, games),
            site_program(world.config, world.settings),
        ]
        with database.reading(world.folder) as db, supervised(programs, _hear) as children:
            commentary = Commentary(db, narrate, secrets=False)
            while not (games and len(commentary.filed) >= games) and tend(children, stop):
                if time.monotonic() < began + STEADY:
                    _refuse_false_start(children)
                database.freeze(db)
                commentary.tell_games()
                commentary.file_transcripts(world.folder)
                db.rollback()
            if sys.stderr.isatty() and not stop.is_set():
                narrate("The site stays up until Ctrl-C.")
                while tend(children[-1:], stop):
                    pass


def _refuse_false_start(children: list[Child]) -> None:
    """An error this early is a mistake in the roster, or a port in use. No restart would cure it."""
    for child in children:
        if child.failed:
            raise UserError(f"the {child.program.name} could not start: {child.last_words}")
