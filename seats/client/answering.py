"""A seat's open turn: asking the brain, trying again when it fails, and repairing a bounce."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Protocol

from referee.table.moves import written
from seats.brains.background import in_background
from seats.brains.brain import OutOfUsage, Reply
from seats.client import replies
from seats.client.lineup import Lineup
from seats.client.memory import OpenTurn
from seats.letter import REPAIRS

LATE_TRY = 30  # seconds. A printed deadline is a floor, so a letter that is read after it still gets one try
LONGEST_REST = 60
BOUNCE_PATIENCE = 60


def bounced(turn: OpenTurn, bounce: str) -> bool:
    """Asks for a repair, unless one is under way or the turn has had its share."""
    if turn.wanted or turn.reply is None or turn.repairs >= REPAIRS:
        return False
    turn.wanted, turn.bounce, turn.repairs = True, bounce, turn.repairs + 1
    return True


class Answerer(Protocol):
    """Whatever gives a seat its moves."""

    model: str

    def advance(self, turn: OpenTurn | None, game: str | None, now: float) -> list[str]:
        """The mails to send now, if any."""


class Answering:
    def __init__(self, lineup: Lineup, wake: threading.Event, warn: Callable[[str], None]) -> None:
        self._lineup, self._wake, self._warn = lineup, wake, warn
        self.model = lineup.brain.model
        self._turn: OpenTurn | None = None
        self._thinking: Future[tuple[Reply, bool]] | None = None
        self._failures, self._retry_at = 0, 0.0
        self._proofread: int | None = None  # the number of the repair that was last checked

    def advance(self, turn: OpenTurn | None, game: str | None, now: float) -> list[str]:
        """A reply to a turn that has closed is dropped."""
        if turn is not self._turn:
            self._turn, self._thinking, self._failures, self._retry_at = turn, None, 0, 0
            self._proofread = None
        if turn and not turn.wanted:
            self._miss_bounce(turn, now)
        if turn is None or not turn.wanted or now < self._retry_at:
            return []
        if self._thinking is None:
            left = turn.deadline - now
            seconds = left - min(left / 10, 20) if left > 0 else LATE_TRY  # the mail needs time too
            think = partial(self._lineup.reply, turn.question, seconds, (game, turn.round))
            self._thinking = in_background(think, self._wake)
        if not self._thinking.done():
            return []
        thought, self._thinking = self._thinking, None
        if error := thought.exception():
            self._failed(turn, error, now)
            return []
        reply, from_bench = thought.result()
        turn.wanted, turn.reply, turn.replied_at = False, written(turn.view, reply.answer), now
        return replies.bodies(reply.answer, turn.view, reply.model if from_bench else None)

    def _miss_bounce(self, turn: OpenTurn, now: float) -> None:
        """A bounce can be lost or late. The parser is public, so most of what it says can be worked out."""
        patience = min(BOUNCE_PATIENCE, (turn.deadline - turn.replied_at) / 2)
        if turn.reply is None or self._proofread == turn.repairs:
            return
        if turn.replied_at + patience < now < turn.deadline:
            self._proofread = turn.repairs
            if (faults := replies.faults(turn.reply, turn.view)) and bounced(turn, faults):
                self._warn("the reply had a fault, and no bounce has come; repairing it")

    def _failed(self, turn: OpenTurn, error: BaseException, now: float) -> None:
        self._retry_at = now + min(2**self._failures, LONGEST_REST)
        self._failures, self._proofread = self._failures + 1, turn.repairs
        turn.wanted = self._retry_at < turn.deadline and not isinstance(error, OutOfUsage)
        cause = str(error) or type(error).__name__
        self._warn(f"the brain failed ({cause}); {'trying again' if turn.wanted else 'this turn is passed'}")
