"""An `Env` behind PettingZoo's parallel interface.

A team's dead win with it, so every seat stays an agent until the game ends. A seat that a turn does not
ask observes an empty text, and its action is ignored.
"""

from collections.abc import Callable, Mapping
from functools import partial
from random import Random
from typing import Any

from gymnasium.spaces import Space
from pettingzoo import ParallelEnv

from referee.table.moves import Moves, check
from referee.table.view import View
from seats.env.env import Env

Infos = dict[str, dict[str, Any]]


class Prompts(Space[str]):
    """Any text. Gymnasium's own `Text` has a fixed alphabet and length, and players' words have neither."""

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return ""


class LegalMoves(Space[Moves | str]):
    """What one seat may send now: typed moves, or a reply's text."""

    def __init__(self, view: Callable[[], View | None]) -> None:
        super().__init__()
        self._view = view

    def contains(self, x: Any) -> bool:
        view = self._view()
        return isinstance(x, str | Mapping) and not (view and check(view, x)[1])

    def sample(self, mask: Any = None, probability: Any = None) -> Moves:
        """Picks at random, and says nothing."""
        forms = view.forms.values() if (view := self._view()) else ()
        return {form.name.lower(): str(self.np_random.choice(form.targets)) for form in forms if form.picks}


class ParallelGame(ParallelEnv):  # type: ignore[misc]
    """An observation is the seat's prompt. Its info holds `view`, and what the last step `dropped`."""

    render_mode = None

    def __init__(self, env: Env) -> None:
        self.env, self.metadata = env, {"name": f"{env.game.name}_v{env.game.rules}", "render_modes": []}
        self.possible_agents = list(env.seats)
        self.agents: list[str] = []
        self.observation_spaces = {seat: Prompts() for seat in env.seats}
        self.action_spaces = {seat: LegalMoves(partial(self._view, seat)) for seat in env.seats}
        self._views: dict[str, View] = {}
        self._seeds = Random()

    def observation_space(self, agent: str) -> Prompts:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> LegalMoves:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> tuple[dict[str, str], Infos]:
        """As in Gymnasium, a seed also fixes the games of later resets that have none."""
        if seed is not None:
            self._seeds.seed(seed)
        self._views = self.env.reset(self._seeds.getrandbits(128) if seed is None else seed)
        self.agents = self.possible_agents.copy()
        return self._observe()

    def step(
        self, actions: Mapping[str, Moves | str]
    ) -> tuple[dict[str, str], dict[str, int], dict[str, bool], dict[str, bool], Infos]:
        self._views = self.env.step({seat: action for seat, action in actions.items() if seat in self._views})
        (prompts, infos), over = self._observe(), not self._views
        self.agents = [] if over else self.agents
        return prompts, self.env.rewards, dict.fromkeys(prompts, over), dict.fromkeys(prompts, False), infos

    def _view(self, seat: str) -> View | None:
        return self._views.get(seat)

    def _observe(self) -> tuple[dict[str, str], Infos]:
        views = {seat: self._view(seat) for seat in self.agents}
        prompts = {seat: view.text if view else "" for seat, view in views.items()}
        return prompts, {
            s: {"view": view, "dropped": self.env.dropped.get(s, [])} for s, view in views.items()
        }
