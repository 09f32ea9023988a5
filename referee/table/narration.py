"""A game's own words: its rules, its headings, its events and its forms, from its template."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from jinja2 import TemplateNotFound

from referee.games.options import Options
from referee.games.rules import Event, Game, Turn
from referee.protocol.letters import passage

SECRET = "Secret: "  # opens each entry of the record that not every seat has


@cache
def _macro(game: Game[Any, Any], name: str) -> Callable[..., str]:
    """The wording under this version of the rules. A later version's template holds only what changed."""
    for rules in range(game.rules, 1, -1):
        with suppress(TemplateNotFound, AttributeError):
            return passage(f"games/{game.name}-{rules}", name)
    return passage(f"games/{game.name}", name)


@lru_cache(maxsize=64)
def rules_text(game: Game[Any, Any], options: Options) -> str:
    return _macro(game, "rules")(options)


@lru_cache(maxsize=4096)
def heading(game: Game[Any, Any], round: int, phase: str, step: int) -> str:
    return _macro(game, "heading")(Turn(round, phase, (), {}), step)


@cache
def purposes(game: Game[Any, Any], *, afterword: bool = False) -> Mapping[str, str]:
    """What each block is for."""
    own = {name: passage("parts", "purpose")(name, afterword) for name in ("NOTES", "THOUGHT")}
    return {name: _macro(game, "purpose")(name) for name in game.kinds} | own


class Narration:
    """Each event of one game is put into words once, however many letters and prompts carry it."""

    def __init__(self, game: Game[Any, Any], options: Options) -> None:
        self.game, self.options = game, options
        self._told: dict[int, tuple[Event, str]] = {}  # by id, which is safe while the event is kept here

    def words(self, event: Event) -> str:
        if told := self._told.get(id(event)):
            return told[1]
        kind, facts, audience, fleeting = event
        words = _macro(self.game, kind)(facts)
        if audience is not None and words and not fleeting:
            words = SECRET + words
        self._told[id(event)] = event, words
        return words

    def tell(self, events: Iterable[Event]) -> str:
        return "".join(map(self.words, events))
