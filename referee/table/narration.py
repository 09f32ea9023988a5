"""The parts of a letter that come from the game: rules, events as a seat may know them, and forms."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from jinja2 import TemplateNotFound

from referee.games.options import Options
from referee.games.rules import PRIVATE_BLOCKS, Event, Form, Game, code_names, visible
from referee.protocol.letters import passage
from referee.table.play import Play, limit

SECRET = "Secret: "  # opens each entry of the record that not every seat has
_KEY = "\0"  # stands for the key in forms, which are written once and used in many letters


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


class Narration:
    """The record is put into words once, however many letters carry it."""

    def __init__(self, play: Play) -> None:
        self._play = play
        self._known: dict[str, list[str]] = {seat: [] for seat in code_names(play.options.seats)}
        self._recorded = 0  # events
        self._forms = _forms_writer(play.game, play.options)
        self.rules = rules_text(play.game, play.options)

    def tell(self, events: list[Event]) -> str:
        return "".join(map(self._words, events))

    def _words(self, event: Event) -> str:
        words = _macro(self._play.game, event.kind)(event.facts)
        return SECRET + words if words and event.audience is not None and not event.fleeting else words

    def record(self, seat: str) -> str:
        """All that the seat knows for good."""
        events, known = self._play.events, self._known
        for event in events[self._recorded :]:
            if not event.fleeting:
                words = self._words(event)
                for knower in known if event.audience is None else set(event.audience):
                    known[knower].append(words)
        self._recorded = len(events)
        known[seat] = ["".join(known[seat])]
        return known[seat][0]

    def fresh(self, seat: str) -> str:
        """What the seat is told this once."""
        closed = self._play.closed
        fleeting = [event for event in closed[-1].events if event.fleeting] if closed else None
        return self.tell(visible(fleeting, seat)) if fleeting else ""

    def heading(self) -> str:
        play = self._play
        return _macro(play.game, "heading")(play.turn, play.state)

    def forms(self, forms: tuple[Form, ...], key: str) -> str:
        return key.join(self._forms(forms))


@lru_cache(maxsize=64)
def _forms_writer(game: Game[Any, Any], options: Options) -> Callable[[tuple[Form, ...]], list[str]]:
    """A function from some forms to their text, cut at each key."""
    limits = {name: limit(options, name) for name in (*PRIVATE_BLOCKS, *game.kinds)}
    purpose, written = _macro(game, "purpose"), passage("parts", "forms")
    return lru_cache(maxsize=4096)(lambda forms: written(forms, purpose, limits, _KEY).split(_KEY))
