"""The scripted brain: reads the letter, and hands it to the script of its game.

A game's script is the `play` of the module here that has the game's name. A game needs none.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from referee.games import VERSIONS
from referee.games.rules import PRIVATE_BLOCKS
from seats.brains.brain import Reply
from seats.brains.scripted import talk
from seats.brains.scripted.dice import Dice
from seats.letter import BOUNCE, TurnLetter, read_turn

Script = Callable[[TurnLetter, str, Dice], str]


class ScriptedBrain:
    def __init__(self, strategy: str, seed: int = 0) -> None:
        self.model = f"scripted-{strategy}"
        self._strategy, self._seed = strategy, seed

    def reply(self, letter: str, seconds: float) -> Reply:
        turn = read_turn(letter)
        if turn is None:
            return Reply("", self.model)
        strategy = self._strategy
        if strategy == "careless":
            if mistake := _first_mistake(turn):
                return Reply(mistake, self.model)
            strategy = "loyal"
        script = fill_forms if turn.phase == BOUNCE else _script(turn.title)
        return Reply(script(turn, strategy, Dice(self._seed, turn.key)), self.model)


@cache
def _script(title: str) -> Script:
    for game in VERSIONS:
        if game.title == title and find_spec(module := f"{__package__}.{game.name}"):
            script: Script = import_module(module).play
            return script
    return fill_forms


def _first_mistake(turn: TurnLetter) -> str | None:
    """The careless player names two seats in the first round's vote, and so has a bounce to repair."""
    if turn.round == 1 and "VOTE" in turn.forms and not turn.section("THE REFEREE ANSWERED"):
        return turn.block("VOTE", " or ".join(turn.forms["VOTE"].targets[:2]))
    return None


def fill_forms(turn: TurnLetter, strategy: str, dice: Dice) -> str:
    """Legal moves in any game, for when the letter says too little to do better."""
    reply = ""
    for name, form in turn.forms.items():
        if form.picks:
            reply += turn.block(name, dice.pick(form.targets))
        elif form.required or not (name in PRIVATE_BLOCKS or turn.phase == BOUNCE or strategy == "quiet"):
            reply += turn.block(name, dice.say(talk.SMALL_TALK), dice.pick(form.targets or (None,)))
    return reply or turn.block("THOUGHT" if "THOUGHT" in turn.forms else "NOTES", "Nothing to add.")
