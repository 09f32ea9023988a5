"""A letter that holds a turn's forms: a turn, a bounce, or a result that asks for notes."""

from contextlib import suppress

from referee.errors import UserError
from referee.protocol.blocks import Block
from referee.protocol.letter_reader import LetterText
from referee.table.view import AFTERWORD, View

BOUNCE = "bounce"
NO_BLOCK = "Your mail held no block, so nothing stands."
REPAIRS = 2  # further tries that a brain gets in a turn, after a bounce or a reply with no block


class TurnLetter(LetterText):
    """`phase` is as in the transcript, or BOUNCE, or AFTERWORD. In those two `round` is 0."""

    def __init__(self, body: str) -> None:
        super().__init__(body)
        if ":" not in self.opening:  # no turn's heading, which a repair prompt has
            self.round, self.phase = 0, AFTERWORD if self.opening.startswith("You were") else BOUNCE

    def block(self, name: str, text: str, to: str | None = None) -> str:
        return Block(name, to, text).written(self.key) + "\n"


def read_turn(body: str) -> TurnLetter | None:
    """None for a letter that asks for no move."""
    turn = TurnLetter(body)
    return turn if turn.key and turn.seat and turn.forms else None


def view_of(body: str, attached: bytes | str | None = None) -> View | None:
    """A letter's `turn.json`. If it has none that this version can use, a view of no game from its text."""
    with suppress(ValueError, UserError):
        if attached and (view := View.from_json(attached)).prompter:
            return view
    if (turn := read_turn(body)) is None:
        return None
    return View(
        *("", 0, turn.game, {}, turn.seat, turn.number, turn.round, turn.phase, 1, turn.opening, turn.living),
        *(turn.forms, turn.limits, turn.key, turn.deadline, True, turn.receipt, "", "", (), (), {}),
    )
