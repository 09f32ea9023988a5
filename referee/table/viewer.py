"""Taking each seat's view of a game in play. `visible` alone decides which events it holds."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from typing import Any

from referee.games.rules import PRIVATE_BLOCKS, Event, Form, Game, visible
from referee.protocol.blocks import Block, read_blocks
from referee.protocol.keys import make_key
from referee.protocol.vocabulary import vocabulary_of
from referee.table.narration import heading
from referee.table.play import Play, limit
from referee.table.prompt import Prompter
from referee.table.setup import Setup
from referee.table.view import AFTERWORD, View

NOTES, THOUGHT = Form("NOTES"), Form("THOUGHT")
_NO_ROLES: Mapping[str, str] = {}


class Viewer:
    def __init__(self, setup: Setup, play: Play) -> None:
        self._setup, self._play = setup, play
        game = play.game
        _forms(game, game.forms)
        self.prompter = Prompter(game, play.options)
        texts = [form.name for form in game.forms if not form.picks]
        self._limits = {name: limit(play.options, name) for name in (*texts, *PRIVATE_BLOCKS)}
        self._lasting: list[Event] = []
        self._sorted = 0  # events of the game that `_lasting` has been given its share of
        # For each seat, how many lasting events have been put through `visible`, and what came out.
        self._known: dict[str, tuple[int, tuple[Event, ...]]] = dict.fromkeys(setup.seats, (0, ()))

    def views(
        self, seats: Iterable[str], deadline: float, key: Callable[[str], str] | None = None
    ) -> dict[str, View]:
        """Of seats that the open turn asks, or of any once the game is over. With no `key` they have none."""
        setup, play, lasting, known = self._setup, self._play, self._lasting, self._known
        game, turn, number = play.game, play.turn, len(play.closed) + 1
        fleeting = []
        for event in play.events[self._sorted :]:
            if not event.fleeting:
                lasting.append(event)
        self._sorted = len(play.events)
        for event in play.closed[-1].events if play.closed else ():
            if event.fleeting:
                fleeting.append(event)
        winners: tuple[str, ...]
        if turn:
            round, phase, living, asks, early, _ = turn
            words, winners, roles = heading(game, round, phase, play.step), (), _NO_ROLES
        else:
            round, phase, living, early, words = 0, AFTERWORD, (), True, "the game is over"
            winners, roles = play.outcome.winners if play.outcome else (), game.roles(play.state)
        views = {}
        for seat in seats:
            if turn:
                forms, (seen, events) = _forms(game, asks[seat]), known[seat]
                events += tuple(visible(lasting[seen:], seat))
                known[seat] = len(lasting), events
                if fleeting:
                    events += tuple(visible(fleeting, seat))
            else:
                forms, events = {NOTES.name: NOTES}, tuple(play.events)
            views[seat] = view = View(
                setup.game, setup.rules, play.id, setup.options, seat, number, round, phase, play.step, words,
                living, forms, self._limits, key(seat) if key else "", deadline, early, play.receipt,
                play.notes.get(seat, ""), setup.seats[seat].memory, events, winners, roles,
            )  # fmt: skip
            view._prompter = self.prompter
        return views


@lru_cache(maxsize=8192)
def _forms(game: Game[Any, Any], asked: tuple[Form, ...]) -> Mapping[str, Form]:
    for form in asked:
        for target in form.targets or (None,):
            _check_readable(game, form.name, form.kind, target)
    return {form.name: form for form in (*asked, NOTES, THOUGHT)}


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
