"""A scripted brain's answer to a letter, as the body of a mail."""

from referee.table.moves import written
from seats.brains.brain import Question
from seats.letter import view_of


def reply_to(brain, letter, attached=None):
    """Without the letter's `turn.json` a script only fills in the forms."""
    view = view_of(letter, attached)
    return written(view, brain.reply(Question(view, letter), 1).answer) if view else ""
