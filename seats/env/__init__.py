"""The games as environments, with no mail, clock or files."""

from typing import TYPE_CHECKING, Any

from referee.errors import UserError
from referee.games import DEFAULT_GAME
from seats.env.env import Env

if TYPE_CHECKING:
    from seats.env.parallel import ParallelGame

__all__ = ["Env", "parallel_env"]


def parallel_env(game: str = DEFAULT_GAME, **options: Any) -> "ParallelGame":
    """The game as a PettingZoo environment."""
    try:
        from seats.env.parallel import ParallelGame
    except ModuleNotFoundError:
        raise UserError("parallel_env needs PettingZoo: pip install 'island-referee[pettingzoo]'") from None
    return ParallelGame(Env(game, **options))
