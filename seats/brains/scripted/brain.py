"""The scripted brain: hands a turn's view to the script of its game.

A game's script is the `play` of the module here that has the game's name. A game needs none.
"""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from referee.games.rules import PRIVATE_BLOCKS
from referee.table.moves import Moves
from referee.table.view import View
from seats.brains.brain import Question, Reply
from seats.brains.scripted import phrases
from seats.brains.scripted.phrases import Dice

Script = Callable[[View, str, Dice], Moves]


class ScriptedBrain:
    def __init__(self, strategy: str, seed: int = 0) -> None:
        self.model = f"scripted-{strategy}"
        self._strategy, self._seed = strategy, seed

    def reply(self, question: Question, seconds: float) -> Reply:
        view, strategy = question.view, self._strategy
        if view is None:
            return Reply("", self.model)
        if strategy == "careless":
            if view.round == 1 and "VOTE" in view.forms and question.earlier is None:
                # Two seats in one vote, so that there is a bounce to repair.
                return Reply("", self.model, moves={"vote": " or ".join(view.forms["VOTE"].targets[:2])})
            strategy = "loyal"
        dice = Dice(f"{self._seed} {view.key or (view.id, view.number, view.seat)}")
        moves = _script(view.game)(view, strategy, dice)
        return Reply("", self.model, moves=_within(view.limits, moves))


@cache
def _script(game: str) -> Script:
    if not game or find_spec(module := f"{__package__}.{game}") is None:
        return fill_forms
    script: Script = import_module(module).play
    return script


def _within(limits: Mapping[str, int], moves: Moves) -> Moves:
    """Each text cut to its limit, which a lobby may set very low."""
    fitted: dict[str, str | Mapping[str, str]] = {}
    for name, move in moves.items():
        limit = limits.get(name.upper())
        if move:
            fitted[name] = move[:limit] if isinstance(move, str) else {to: move[to][:limit] for to in move}
    return fitted


def fill_forms(view: View, strategy: str, dice: Dice) -> Moves:
    """Legal moves in any game, for one that has no script."""
    moves: dict[str, str | Mapping[str, str]] = {}
    for name, form in view.forms.items():
        if form.picks:
            moves[name] = dice.choice(form.targets)
        elif form.required or not (name in PRIVATE_BLOCKS or strategy == "quiet"):
            text = dice.say(phrases.SMALL_TALK)
            moves[name] = {dice.choice(form.targets): text} if form.targets else text
    return moves or {"THOUGHT" if "THOUGHT" in view.forms else "NOTES": "Nothing to add."}
