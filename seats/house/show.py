"""A show: referee, house and site on one machine, with no mail account and no chain."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from referee.errors import UserError
from referee.games import find_game
from referee.games.options import PacedOptions
from referee.lobby.settings import Lobby
from referee.sandbox.refereeing import refereeing
from referee.sandbox.world import make_lobby, open_world, seats_process
from referee.settings.files import load_toml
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
    lobby = make_lobby(game.name, False, options | roster.options, show=True, show_models=True, invited=[])
    if players < (seats := lobby.table_options.seats):
        raise UserError(f"a table of {game.title} has {seats} seats, and the roster has {players} players")
    return lobby


def run_show(
    config: Path,
    data: Path,
    port: int,
    games: int,
    stay: bool,
    announce: Callable[[str], None],
    say: Callable[[str], None],
    stop: threading.Event,
) -> None:
    """Until `stop`, or until so many games have ended. With `stay`, the site outlasts the last of them."""
    lobby = lobby_of(load_toml(Roster, config))
    with open_world(data, lobby, port=port) as world, refereeing(world, say) as referee, world.site() as url:
        words = ["host", str(config.absolute()), f"--data={world.folder}", f"--games={games}", "--quiet"]
        with seats_process(words, None) as house:
            announce(url)
            referee.run(stop, games, house)
        if stay and not stop.is_set():
            say(f"The site stays at {url} until Ctrl-C.")
            stop.wait()
