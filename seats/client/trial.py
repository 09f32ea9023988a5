"""Trying a model before a dollar rides on it: a wrong name or key would lose every turn."""

from referee.errors import UserError
from referee.games import DEFAULT_GAME, find_game
from referee.games.rules import code_names
from referee.table.setup import Player, Setup
from referee.table.table import Table
from seats.brains.brain import BrainError
from seats.client.lineup import Lineup

SECONDS = 120


def try_out(lineup: Lineup, now: float) -> None:
    """Asks for a reply to the first letter of a game that is never played. Any reply will do."""
    game = find_game(DEFAULT_GAME)
    options = game.options()
    seats = {seat: Player(seat, seat, seat, seat) for seat in code_names(options.seats)}
    setup = Setup(game.name, game.rules, options.model_dump(mode="json"), "trial", "trial", seats, now)
    try:
        lineup.reply(Table(setup).begin(now)[0].body, SECONDS, day="trial")
    except BrainError as error:
        raise UserError(f"{lineup.brain.model} failed a trial turn, so nothing was staked: {error}") from None
