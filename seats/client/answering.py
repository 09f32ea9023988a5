"""A seat's open turn: asking its brains, trying again when they fail, and repairing a bounce.

One rule replaces a brain: if it has given no move when two thirds of its time are gone, the next one is
asked, and the first move to come is sent. A brain that fails is not waited for, unless it is the seat's own
and may be tried again in a moment.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from math import inf
from typing import Protocol

from referee.table.moves import written
from referee.table.view import AFTERWORD
from seats.brains.background import in_background
from seats.brains.brain import BrainError, NoMove, Reply
from seats.brains.failures import holds_move
from seats.client import replies
from seats.client.lineup import Lineup, Member
from seats.client.memory import OpenTurn
from seats.client.trial import NO_MOVE
from seats.letter import REPAIRS

LATE_TRY = 30  # seconds. A printed deadline is a floor, so a letter that is read after it still gets one try
SAFE_PART = 2 / 3
SHORT_REST = 10  # seconds. The seat's own brain is waited for through a rest of up to this
LONGEST_REST = 60  # when no other brain is left, unless the error asks for more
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

    def advance(self, turn: OpenTurn | None, now: float) -> list[str]:
        """The mails to send now, if any."""


class Answering:
    def __init__(self, lineup: Lineup, wake: threading.Event, warn: Callable[[str], None]) -> None:
        self._lineup, self._wake, self._warn = lineup, wake, warn
        self.model = lineup.own.brain.model
        self._attempt: _Attempt | None = None

    def advance(self, turn: OpenTurn | None, now: float) -> list[str]:
        """A reply to a turn that has closed is dropped."""
        if turn is None:
            self._attempt = None
            return []
        if self._attempt is None or self._attempt.turn is not turn:
            self._attempt = _Attempt(turn, self._lineup, self._wake, self._warn, now)
        return self._attempt.advance(now)


class _Attempt:
    """The brains' work on one turn."""

    def __init__(
        self, turn: OpenTurn, lineup: Lineup, wake: threading.Event, warn: Callable[[str], None], now: float
    ) -> None:
        self.turn, self._lineup, self._wake, self._warn = turn, lineup, wake, warn
        # Long-term notes are a model's own, so nobody stands in for the afterword.
        members = [lineup.own] if turn.view.phase == AFTERWORD else lineup.members
        self._asked, *self._next = sorted(members, key=lambda member: not member.is_available(now))
        self._safe_at = now + SAFE_PART * self._seconds(now)
        self._thinking: dict[Member, Future[Reply]] = {}
        self._retry_at: dict[Member, float] = {self._asked: 0}  # those that may be asked, and from when
        self._credited = False  # a mail of this turn has named a stand-in
        self._proofread: int | None = None  # the number of the repair that was last checked
        if turn.reply is not None and holds_move(turn.view, turn.reply):
            self._next = []

    def advance(self, now: float) -> list[str]:
        turn, mails = self.turn, list[str]()
        if not turn.wanted:
            self._miss_bounce(now)
        if self._next and now >= self._safe_at:
            self._replace(now)
        if turn.wanted:
            self._ask(now)
        for member in list(self._thinking):
            if member in self._thinking and self._thinking[member].done():
                mails += self._take(member, self._thinking.pop(member), now)
        return mails

    def _seconds(self, now: float) -> float:
        left = self.turn.deadline - now
        return left - min(left / 10, 20) if left > 0 else LATE_TRY  # the mail needs time too

    def _ask(self, now: float) -> None:
        """When every brain has had its time, whichever has rested is asked again."""
        turn, due = self.turn, self._retry_at
        if self._asked in self._thinking:
            return
        rested = [member for member in due if now >= due[member]]
        if rested and not self._next and self._asked not in rested:
            self._turn_to(rested[0])
        if self._asked in rested:
            del due[self._asked]
            think = partial(self._asked.brain.reply, turn.question, self._seconds(now))
            self._thinking[self._asked] = in_background(think, self._wake)
        elif not (self._next or self._thinking) and min(due.values(), default=inf) >= turn.deadline:
            turn.wanted, self._proofread = False, turn.repairs
            self._warn("no brain is left to ask; this turn is passed")

    def _turn_to(self, member: Member) -> None:
        """A brain is shown the turn, and no other brain's reply."""
        turn, self._asked, self._proofread = self.turn, member, None
        turn.wanted, turn.reply, turn.bounce, turn.repairs = True, None, None, 0

    def _replace(self, now: float) -> None:
        late = self._asked
        if late in self._thinking or late.failure is None:
            self._fail(late, BrainError("it had given no move when two thirds of its time were gone"), now)
        self._turn_to(self._next.pop(0))
        self._retry_at[self._asked], self._safe_at = 0, now + SAFE_PART * self._seconds(now)

    def _take(self, member: Member, thought: Future[Reply], now: float) -> list[str]:
        turn, error = self.turn, thought.exception()
        if error is None and holds_move(turn.view, thought.result().answer):
            if member.failure:
                self._warn(f"{member.brain.model} works again")
            self._lineup.worked(member, now)
            self._asked, self._next, self._thinking, self._retry_at = member, [], {}, {}
            return self._send(member, thought.result(), now)
        if error is not None and not isinstance(error, NoMove):
            self._rest(member, error, now)
        elif member is self._asked and turn.repairs < REPAIRS:
            if error is None:  # the referee's answer to it starts the repair
                return self._send(member, thought.result(), now)
            turn.repairs, self._retry_at[member] = turn.repairs + 1, 0
        else:
            self._fail(member, error or NoMove(NO_MOVE), now)
            self._safe_at = now if member is self._asked else self._safe_at
        self._wake.set()
        return []

    def _send(self, member: Member, reply: Reply, now: float) -> list[str]:
        turn, own = self.turn, member is self._lineup.own
        turn.wanted, turn.reply, turn.replied_at = False, written(turn.view, reply.answer), now
        self._retry_at[member] = 0  # for a repair
        self._credited |= not own
        credit = (member.brain.model if own else reply.model) if self._credited else None
        return replies.bodies(reply.answer, turn.view, credit)

    def _rest(self, member: Member, error: BaseException, now: float) -> None:
        self._fail(member, error, now)
        asked = error.retry_after if isinstance(error, BrainError) else 0
        self._retry_at[member] = min(member.retry_at, now + max(asked, LONGEST_REST))
        waited_for = member is self._lineup.own and member.retry_at <= now + SHORT_REST
        if member is self._asked and not waited_for:
            self._safe_at = now

    def _fail(self, member: Member, error: BaseException, now: float) -> None:
        earlier, failure = member.failure, self._lineup.failed(member, error, now)
        if earlier is None or earlier.error != failure.error:
            self._warn(f"{failure.model} failed: {failure.error}")

    def _miss_bounce(self, now: float) -> None:
        """A bounce can be lost or late. The parser is public, so most of what it says can be worked out."""
        turn = self.turn
        patience = min(BOUNCE_PATIENCE, (turn.deadline - turn.replied_at) / 2)
        if turn.reply is None or self._proofread == turn.repairs:
            return
        if turn.replied_at + patience < now < turn.deadline:
            self._proofread = turn.repairs
            if (faults := replies.faults(turn.reply, turn.view)) and bounced(turn, faults):
                self._warn("the reply had a fault, and no bounce has come; repairing it")
