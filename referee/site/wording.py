"""A game's words on the site: the macros of its template, over those that suit any game."""

from typing import Any

from jinja2 import Environment

from referee.games import GAMES
from referee.games.rules import Event


class Wording:
    """`games/NAME-N.html`, for version N of the rules, needs only what changed. Each is optional."""

    def __init__(self, environment: Environment, name: str, rules: int | None = None) -> None:
        game = GAMES.get(name)
        newest = game.rules if game else 0
        versions = [f"games/{name}-{number}.html" for number in range(min(rules or newest, newest), 1, -1)]
        present = environment.list_templates()
        self._modules = [
            environment.get_template(file).make_module({"game": game, "game_name": name})
            for file in (*versions, f"games/{name}.html", "any_game.html")
            if file in present
        ]

    def __getattr__(self, name: str) -> Any:
        for module in self._modules:
            if hasattr(module, name):
                return getattr(module, name)
        raise AttributeError(name)

    def tell(self, event: Event, table: Any) -> Any:
        """By the macro `on_KIND`, if there is one."""
        macro = getattr(self, f"on_{event.kind}", None)
        return macro(event.facts, table) if macro else self.plain_event(event)
