"""A seat's brains, its own and then the bench, and what is known of whether each one works."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from referee.store.house_health import Failure, Report
from seats.brains.brain import Brain, BrainError

LONGEST_REST = 900  # seconds between tries of a brain that goes on failing


@dataclass(eq=False)
class Member:
    brain: Brain
    failure: Failure | None = None  # of its last try
    retry_at: float = 0
    worked_at: float = -inf
    on_trial: bool = False

    def is_available(self, now: float) -> bool:
        return self.failure is None or (now >= self.retry_at and not self.on_trial)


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

    def worked(self, member: Member, now: float) -> None:
        member.failure, member.worked_at = None, now
        self._working_since = self._working_since or now

    def failed(self, member: Member, error: BaseException, now: float) -> Failure:
        """It rests for as long as it has been failing, or as its error asks."""
        since = member.failure.since if member.failure else now
        asked = error.retry_after if isinstance(error, BrainError) else 0
        member.failure = Failure(member.brain.model, since, str(error) or type(error).__name__)
        member.retry_at = now + max(min(max(now - since, 1), LONGEST_REST), asked)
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
