"""A seat's brains, its own and then the bench, and what is known of whether each one works."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from math import inf

from referee.durations import backoff
from referee.store.house_health import Failure, Report
from seats.brains.brain import Brain, BrainError

LONGEST_REST = 900  # seconds between tries of a brain that goes on failing


@dataclass(eq=False)
class Member:
    brain: Brain
    failure: Failure | None = None  # of its last try
    failures: int = 0  # since its last move in a game. A trial is shorter, and may pass while games fail
    failing_since: float = 0
    retry_at: float = 0
    worked_at: float = -inf
    trial: Future[None] | None = None  # the one that is under way

    def is_available(self, now: float) -> bool:
        return self.failure is None or (now >= self.retry_at and not self.trial)


class Lineup:
    def __init__(self, brain: Brain, bench: Sequence[Brain] = ()) -> None:
        self.members = [Member(each) for each in (brain, *bench)]
        self.own = self.members[0]
        self.proof_since = -inf  # a move from before this time does not show that a brain works
        self._working_since: float | None = None

    @property
    def playing(self) -> Member | None:
        """The first brain whose last try did not fail."""
        return next((member for member in self.members if member.failure is None), None)

    @property
    def is_proved(self) -> bool:
        return any(not member.failure and member.worked_at >= self.proof_since for member in self.members)

    def doubt(self, since: float) -> None:
        self.proof_since = max(self.proof_since, since)

    def worked(self, member: Member, now: float, *, trial: bool = False) -> None:
        member.failure, member.worked_at = None, now
        member.failures = member.failures if trial else 0
        self._working_since = self._working_since or now

    def failed(self, member: Member, error: BaseException, now: float) -> Failure:
        if not member.failures or (member.failure is None and now > member.worked_at + LONGEST_REST):
            member.failures, member.failing_since = 0, now
        member.failures += 1
        asked = error.retry_after if isinstance(error, BrainError) else 0
        words = str(error).encode(errors="replace").decode()[:1000] or type(error).__name__
        member.failure = Failure(member.brain.model, member.failing_since, words)
        member.retry_at = now + max(backoff(member.failures, 1, LONGEST_REST), asked)
        if self.playing is None:
            self._working_since = None
        return member.failure

    def report(self, now: float) -> Report:
        playing, proved = self.playing, self.is_proved
        if proved:  # a script needs no trial
            self._working_since = self._working_since or now
        failures = tuple(failure for member in self.members if (failure := member.failure))
        stand_in = playing.brain.model if playing and playing is not self.own else None
        return Report(now, self._working_since if proved else None, failures, stand_in)
