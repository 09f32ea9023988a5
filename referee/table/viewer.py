"""Taking each seat's view of a game in play. `visible` alone decides which events it holds."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache, partial
from itertools import filterfalse
from operator import attrgetter
from typing import Any

from referee.games.rules import PRIVATE_BLOCKS, Event, Form, Game, Turn, visible
from referee.protocol.blocks import Block, read_blocks
from referee.protocol.keys import make_key
from referee.protocol.vocabulary import vocabulary_of
from referee.table.narration import heading
from referee.table.play import Play, limit
from referee.table.prompt import Prompter
from referee.table.setup import Setup
from referee.table.view import AFTERWORD, View

NOTES, THOUGHT = Form("NOTES"), Form("THOUGHT")
_FLEETING = attrgetter("fleeting")


def afterword(seats: Iterable[str]) -> Turn:
    return Turn(0, AFTERWORD, (), dict.fromkeys(seats, (NOTES,)))


class Viewer:
    def __init__(self, setup: Setup, play: Play) -> None:
        self._setup, self._play = setup, play
        self.prompter, self._forms = Prompter(play.game, play.options), _forms_of(play.game)
        texts = [name for name, kind in play.game.kinds.items() if kind in ("text", "addressed")]
        self._limits = {name: limit(play.options, name) for name in (*texts, *PRIVATE_BLOCKS)}
        # For each seat, how many of the game's events have been through `visible`, and the lasting ones.
        self._known: dict[str, tuple[int, tuple[Event, ...]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy of a game starts with empty caches, since they go by the identity of its events."""
        return Viewer, (self._setup, self._play)

    def key(self, seat: str, number: int) -> str:
        """A table with no secret is played without mail, and has no keys."""
        return self._setup.secret and make_key(self._setup.secret, f"{seat} {number}")

    def views(self, turn: Turn, deadline: float) -> dict[str, View]:
        """Of the seats that the open turn asks."""
        setup, play, (round, phase, living, asks, early, _) = self._setup, self._play, turn
        game, number, forms, secret = play.game, len(play.closed) + 1, self._forms, setup.secret
        events: Any
        if phase == AFTERWORD:
            words, events, roles = "the game is over", tuple(play.events), game.roles(play.state)
            winners = play.outcome.winners if play.outcome else ()
        else:
            words, winners, roles = heading(game, round, phase, play.step), (), {}
            events = partial(self._events, number, len(play.events))
        views = {}
        for seat, asked in asks.items():
            key, notes = secret and self.key(seat, number), play.notes.get(seat, "")
            views[seat] = view = View(
                setup.game, setup.rules, play.id, setup.options, seat, number, round, phase, play.step, words,
                living, forms(asked), self._limits, key, deadline, early, play.receipt, notes,
                setup.seats[seat].memory, events, winners, roles,
            )  # fmt: skip
            view._prompter = self.prompter  # type: ignore[misc]
        return views

    def _events(self, number: int, count: int, seat: str) -> tuple[Event, ...]:
        """Those of the first `count` that the seat has in that turn."""
        play, (seen, known) = self._play, self._known.get(seat, (0, ()))
        if seen >= count:  # an old view, or one that is taken again
            seen, known = 0, ()
        new = visible(play.events[seen:count], seat)
        if not any(map(_FLEETING, new)):
            self._known[seat] = count, (known := (*known, *new))
            return known
        self._known[seat] = count, (known := (*known, *filterfalse(_FLEETING, new)))
        last_turn = play.closed[number - 2].events if number > 1 else ()
        return (*known, *visible(filter(_FLEETING, last_turn), seat))


@cache
def _forms_of(game: Game[Any, Any]) -> Callable[[tuple[Form, ...]], Mapping[str, Form]]:
    """From the forms that a turn asks of a seat to all that it may send, by name."""

    @lru_cache(maxsize=8192)
    def forms(asked: tuple[Form, ...]) -> Mapping[str, Form]:
        for form in asked:
            for target in form.targets or (None,):
                _check_readable(game, form.name, form.kind, target)
        return {form.name: form for form in (asked if NOTES in asked else (*asked, NOTES, THOUGHT))}

    forms(game.forms)
    return forms


@cache
def _check_readable(game: Game[Any, Any], name: str, kind: str, target: str | None) -> None:
    """A form that no reply can fill is a mistake in the game, and would leave every seat silent."""
    if target is None and kind != "text":
        return
    block = Block(name, target, "Hello") if kind == "addressed" else Block(name, None, target or "Hello")
    key = make_key("", "")
    if read_blocks(block.written(key), key, vocabulary=vocabulary_of(game)).blocks != (block,):
        raise ValueError(
            f"no reply can fill the form {block.written('KEY')} of {game.title}. A name is 2 to 12 capitals, "
            "a seat is one capital, and a choice is a word in capitals"
        )
