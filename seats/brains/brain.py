"""What a brain is, to the mail client and the simulator."""

from typing import NamedTuple, Protocol

from seats.brains.usage import NO_USAGE, Usage


class Reply(NamedTuple):
    text: str
    model: str  # the one that served this reply
    tokens: int = 0  # read and written together; 0 where the brain cannot tell
    usage: Usage = NO_USAGE  # the same in detail, with the cost
    warning: str = ""  # why the model may not have seen its whole letter


class BrainError(Exception):
    """The brain gave no reply, and a later try may do better. The message holds no secret."""

    usage = NO_USAGE  # what the failed tries took


class OutOfUsage(BrainError):
    """Credit or usage is spent, so trying again soon is useless."""


class Brain(Protocol):
    """Keeps nothing between calls, and may be called from several threads at once."""

    model: str

    def reply(self, letter: str, seconds: float) -> Reply:
        """Answers the body of a letter that holds a turn's forms, within `seconds`."""
        ...
