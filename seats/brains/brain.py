"""What a brain is, to the mail client and the simulator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from referee.protocol.letters import passage
from referee.table.moves import Moves
from referee.table.prompt import Prompt
from referee.table.view import View
from seats.brains.usage import NO_USAGE, Usage

PLAYER_ORDERS = """\
You are a player in a game of deception. Bluffing is part of the game. Play to win.
All that you write goes to the referee, which reads only the blocks that it asks for.
"""


@dataclass(slots=True)
class Question:
    """What a brain is asked: a turn, the repair of a reply to it, or with no view any text."""

    view: View | None
    text: str = ""  # the letter as it came, if one did
    earlier: str | None = None  # in a repair, the reply that was bounced
    faults: Sequence[str] = ()  # why each of its blocks was dropped. Empty if it held no move at all
    bounce: str = ""  # the referee's whole answer

    def repair(self, earlier: str, faults: Sequence[str], bounce: str = "") -> "Question":
        return Question(self.view, self.text, earlier, faults, bounce)

    @property
    def letter(self) -> str:
        """For a function, or a command of one's own. A repair is the turn, the reply and the bounce."""
        turn = self.text or (self.view.letter("turn", "").body if self.view else "")
        return turn if self.earlier is None else passage("prompt", "by_mail")(turn, self.earlier, self.bounce)

    def prompt(self, persona: str = "", *, as_json: bool = False) -> Prompt:
        """For a model. Text that came with no view of a known game stays as it is, after the persona."""
        view, earlier = self.view, self.earlier
        prompt = view.prompt if view and view.game else Prompt((), "", self.letter, view.id if view else "")
        own = f"\n{persona}\n{prompt.own}" if persona else prompt.own
        if view and view.game and earlier is not None:
            shown = earlier.replace(f" {view.key}", "") if view.key else earlier
            own += passage("prompt", "repair")(shown, self.faults)
        if view and as_json:
            own += passage("prompt", "as_json")(view.forms)
        return prompt._replace(own=own.encode(errors="replace").decode())


class Reply(NamedTuple):
    text: str
    model: str  # the one that served this reply
    tokens: int = 0  # read and written together; 0 where the brain cannot tell
    usage: Usage = NO_USAGE  # the same in detail, with the cost
    warning: str = ""  # why the model may not have seen its whole letter
    moves: Moves | None = None  # if there are any, they count and the text does not
    cut: bool = False  # it stands in a simulation's journal for an answer that was `CutOff`

    @property
    def answer(self) -> Moves | str:
        return self.text if self.moves is None else self.moves


class BrainError(Exception):
    """The brain gave no reply, and a later try may do better. The message holds no secret."""

    usage = NO_USAGE  # what the failed tries took
    retry_after: float = 0  # the least seconds before the next try


class OutOfUsage(BrainError):
    """Credit or usage is spent, so trying again soon is useless."""

    retry_after = 900


class NoMove(BrainError):
    """The model works, and answered this prompt with no move."""


class Refused(NoMove):
    """The provider or the model declined."""


class CutOff(NoMove):
    """The answer hit the token limit. It is no reply, since its drafts would look like moves."""


class Brain(Protocol):
    """Keeps nothing between calls, and may be called from several threads at once."""

    model: str

    def reply(self, question: Question, seconds: float, /) -> Reply: ...
