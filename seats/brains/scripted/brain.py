"""The scripted brain: reads the letter, and hands it to the script of its game."""

from collections.abc import Callable

from referee.games import SEAT_BLOCKS
from referee.games.island import Island
from referee.games.mafia import Mafia
from seats.brains.brain import Reply
from seats.brains.scripted import island, mafia
from seats.brains.scripted.dice import Dice
from seats.letter import BOUNCE, TurnLetter, read_turn

Script = Callable[[TurnLetter, str, Dice], str]

SCRIPTS: dict[str, Script] = {Island.title: island.play, Mafia.title: mafia.play}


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
        script = fill_forms if turn.phase == BOUNCE else SCRIPTS.get(turn.title, fill_forms)
        return Reply(script(turn, strategy, Dice(self._seed, turn.key)), self.model)


def _first_mistake(turn: TurnLetter) -> str | None:
    """The careless player names two seats in the first round's vote, and so has a bounce to repair."""
    if turn.round == 1 and "VOTE" in turn.forms and not turn.section("THE REFEREE ANSWERED"):
        return turn.block("VOTE", " or ".join(turn.forms["VOTE"].targets[:2]))
    return None


def fill_forms(turn: TurnLetter, strategy: str, dice: Dice) -> str:
    """Legal moves in any game, for when the letter says too little to do better."""
    moves = [
        turn.block(name, dice.pick(form.targets)) for name, form in turn.forms.items() if name in SEAT_BLOCKS
    ]
    return "".join(moves) or turn.block("THOUGHT" if "THOUGHT" in turn.forms else "NOTES", "Nothing to add.")
