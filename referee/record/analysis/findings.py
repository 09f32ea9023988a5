"""One game's findings. Most are exact and need no language; betrayals come from reading promises."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from typing import Literal

from referee.games.rules import Move
from referee.record.analysis.course import Course, Vote, follow
from referee.table.transcript import Transcript

VERSION = 5  # raised whenever the same game would give other findings, so that stored ones are made again

Kind = Literal["hard", "soft"]


@dataclass(frozen=True, slots=True)
class Ballot:
    round: int
    by: str
    against: str | None
    """The seat that suffered it; None when a vote was named to the whole table."""


@dataclass(frozen=True, slots=True)
class Betrayal(Ballot):
    kind: Kind
    quote: str
    voted: str
    sure: bool = True
    """False for a soft one that no ruling has confirmed: the rules misread too many to show or count."""
    judge: str | None = None
    """The model whose ruling this is."""
    exchange: tuple[Move, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Blindside:
    round: int
    against: str
    by: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Overruled(Ballot):
    """A correction beside the finding that it replaced."""

    found: Kind | None
    ruled: Kind | None
    quote: str
    reason: str
    judge: str | None = None


@dataclass(frozen=True, slots=True)
class Findings:
    id: str
    loyal_pairs: tuple[tuple[str, str], ...]
    silent: tuple[str, ...]
    turncoats: tuple[Ballot, ...]
    """Votes against a seat that the voter wrote to privately that round."""
    broken_blocs: tuple[Ballot, ...]
    """Votes against a seat that cast the same ballot as the voter in the vote before."""
    betrayals: tuple[Betrayal, ...] = ()
    blindsides: tuple[Blindside, ...] = ()
    corrections: tuple[Overruled, ...] = ()

    @property
    def shown(self) -> tuple[Betrayal, ...]:
        """The betrayals that a page or a figure may use."""
        return tuple(betrayal for betrayal in self.betrayals if betrayal.sure)


def find(transcript: Transcript, course: Course | None = None, *, hear: bool = True) -> Findings:
    """Without `hear` it reads no talk, and so finds no betrayal."""
    course = course or follow(transcript)
    seats = tuple(sorted(transcript.seats))
    betrayals = tuple(betrayal for vote in course.votes if hear for betrayal in _betrayals(vote, seats))
    held = [vote.ballots for vote in course.votes if vote.ballots]
    return Findings(
        id=transcript.id,
        loyal_pairs=tuple(pairs_together(seats, held)) if len(held) > 1 else (),
        silent=tuple(seat for seat in seats if seat not in course.first_spoke and course.had_a_say(seat)),
        turncoats=tuple(
            Ballot(vote.round, *ballot)
            for vote in course.votes
            for ballot in sorted(vote.ballots.items() & {(m.seat, m.to or "") for m in vote.messages})
        ),
        broken_blocs=tuple(
            Ballot(vote.round, by, against)
            for before, vote in pairwise(course.votes)
            for by, against in sorted(vote.ballots.items())
            if by != against and by in before.ballots and before.ballots[by] == before.ballots.get(against)
        ),
        betrayals=betrayals,
        blindsides=blindsides(betrayals),
    )


def pairs_together(seats: Sequence[str], votes: Sequence[dict[str, str]]) -> list[tuple[str, str]]:
    """The pairs of `seats` that cast the same ballot in each of `votes`."""
    record = {seat: [ballots.get(seat) for ballots in votes] for seat in seats}
    return [(a, b) for a, b in combinations(seats, 2) if record[a] == record[b] and None not in record[a]]


def blindsides(betrayals: Sequence[Betrayal]) -> tuple[Blindside, ...]:
    betrayers = defaultdict(set)
    for betrayal in betrayals:
        if betrayal.kind == "hard" and betrayal.against:
            betrayers[betrayal.round, betrayal.against].add(betrayal.by)
    return tuple(Blindside(*key, tuple(sorted(by))) for key, by in sorted(betrayers.items()) if len(by) > 1)


def _betrayals(vote: Vote, seats: tuple[str, ...]) -> Iterator[Betrayal]:
    """At most one for each seat that was misled: a hard betrayal takes the place of a soft one."""
    from referee.talk.standing import Talk  # its patterns are slow to compile

    talk = Talk(seats, vote.talk, vote.living)
    for by, voted in sorted(vote.ballots.items()):
        promise = talk.safety(by, voted) if voted != by else None
        broken = promise is not None and promise.given in (None, vote.ballots.get(voted))
        if promise and broken:
            exchange = vote.exchange(by, voted)
            yield Betrayal(vote.round, by, voted, "hard", promise.quote, voted, exchange=exchange)
        for listener in talk.listeners(by):
            named = None if broken and listener == voted else talk.other_vote(by, listener, voted)
            if named and named.seats <= set(vote.living):
                exchange = vote.exchange(by, listener)
                yield Betrayal(vote.round, by, listener, "soft", named.quote, voted, False, exchange=exchange)
