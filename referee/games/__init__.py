"""The rules, one module a game. No I/O.

A module of this package is a game if it has `VERSIONS`: its rules, oldest first. A version stays for as
long as its transcripts should audit.
"""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from referee.errors import UserError
from referee.games.rules import Game

VERSIONS: tuple[Game[Any, Any], ...] = tuple(
    game
    for module in iter_modules(__path__, f"{__name__}.")
    for game in getattr(import_module(module.name), "VERSIONS", ())
)
GAMES = {game.name: game for game in VERSIONS}
DEFAULT_GAME = next(game.name for game in VERSIONS if game.default)


def find_game(name: str, rules: int | None = None) -> Game[Any, Any]:
    """The game under that version of its rules, or under the newest."""
    if name not in GAMES:
        raise UserError(f"there is no game {name!r}; the games are {', '.join(GAMES)}")
    for game in VERSIONS[::-1]:
        if game.name == name and rules in (None, game.rules):
            return game
    raise UserError(f"this referee does not know version {rules} of the rules of {name}: upgrade it")
