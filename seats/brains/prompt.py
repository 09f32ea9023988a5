"""A question as a model's prompt: the view's own, with the persona and any repair."""

from referee.protocol.letters import passage
from referee.table.prompt import Prompt as Prompt
from seats.brains.brain import Question

PLAYER_ORDERS = """\
You are a player in a game of deception. Bluffing is part of the game. Play to win.
All that you write goes to the referee, which reads only the blocks that it asks for.
"""


def arrange(question: Question, persona: str = "", *, as_json: bool = False) -> Prompt:
    """Text that came with no view of a known game stays as it is, after the persona."""
    view, earlier = question.view, question.earlier
    prompt = view.prompt if view and view.game else Prompt((), "", question.letter, view.id if view else "")
    own = f"\n{persona}\n{prompt.own}" if persona else prompt.own
    if view and view.game and earlier is not None:
        shown = earlier.replace(f" {view.key}", "") if view.key else earlier
        own += passage("prompt", "repair")(shown, question.faults)
    if view and as_json:
        own += passage("prompt", "as_json")(view.forms)
    return prompt._replace(own=own.encode(errors="replace").decode())
