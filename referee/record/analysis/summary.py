"""What is kept of a game for study across games: no text, and JSON both ways, so that it can be cached."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from sys import intern

from pydantic import TypeAdapter

from referee.record.analysis.attendance import Attendance, credited, is_absent, model_key
from referee.record.analysis.course import Course, follow
from referee.record.analysis.findings import Findings, find
from referee.record.analysis.mafia import Tries, picks
from referee.table.transcript import Source, Transcript

CONDUCT = ("turncoats", "broken_blocs", "first_out", "words", "hard")
"""What is counted for each seat, both as the one who did it and as the one who suffered it."""


@dataclass(frozen=True, slots=True)
class SeatSummary:
    seat: str
    player: str
    name: str
    model: str | None
    declared: bool
    house: bool
    role: str | None
    side: str | None
    persona: str | None
    notes: bool
    """It began with long-term notes."""
    bench: tuple[str, ...]
    """The other models that served a reply for this seat."""
    credited: str | None
    """The model that played most of its turns. None if the seat was absent."""
    absent: bool
    """It missed most of its turns."""
    attendance: dict[str, Attendance]
    """By model."""
    won: bool
    out: int | None
    """The round in which the seat was removed."""
    first_spoke: int | None
    had_a_say: bool
    place: int | None
    """From 1, and shared in a tie. None in a draw."""
    did: dict[str, int]
    suffered: dict[str, int]
    picks: dict[str, Tries]


@dataclass(frozen=True, slots=True)
class VoteSummary:
    round: int
    living: tuple[str, ...]
    ballots: dict[str, str]
    hard: int
    """Ballots that were a hard betrayal."""
    blindsides: int
    turncoats: int = 0
    broken_blocs: int = 0


@dataclass(frozen=True, slots=True)
class Summary:
    id: str
    game: str
    options: str
    """As JSON with sorted keys, so that equal options are equal strings."""
    started: float | None
    cancelled: str | None
    experiment: str | None
    arm: str | None
    pairing: str | None
    """Shared by the games of an experiment that were played on one seed."""
    seats: tuple[SeatSummary, ...]
    votes: tuple[VoteSummary, ...]
    source: Source
    varies: tuple[str, ...]
    """What the experiment's arms are meant to differ in, besides options."""
    origin: str | None
    """The game that this "what if" began as."""
    picks: dict[str, Tries]
    """The visitors'."""

    @property
    def finished(self) -> bool:
        return self.cancelled is None

    @property
    def counts(self) -> bool:
        """Whether figures across games use it. A "what if" would count its origin's first turns again."""
        return self.cancelled is None and self.origin is None

    @property
    def unit(self) -> str:
        """Games of one unit are not independent."""
        return self.pairing or self.id

    def to_json(self) -> str:
        return _adapter().dump_json(self).decode()

    @staticmethod
    def from_json(text: str | bytes) -> "Summary":
        return _adapter().validate_json(text)


@cache
def _adapter() -> TypeAdapter[Summary]:
    return TypeAdapter(Summary)


def ballots_only(transcript: Transcript) -> Summary:
    """A summary that counts no betrayal. It reads no promise, so it is many times quicker."""
    course = follow(transcript)
    return summarise(transcript, find(transcript, course, hear=False), course)


def summarise(
    transcript: Transcript, findings: Findings | None = None, course: Course | None = None
) -> Summary:
    """Pass `findings` if they are at hand or have been corrected."""
    course = course or follow(transcript)
    findings = findings or find(transcript, course)
    hard = Counter(betrayal.round for betrayal in findings.betrayals if betrayal.kind == "hard")
    blindsides, turncoats, blocs = (
        Counter(each.round for each in found)
        for found in (findings.blindsides, findings.turncoats, findings.broken_blocs)
    )
    trial = transcript.experiment or {}
    name, arm, pair = (None if trial.get(key) is None else str(trial[key]) for key in ("name", "arm", "pair"))
    varies, picked = trial.get("varies"), picks(transcript, course)
    return Summary(
        id=transcript.id,
        game=transcript.game,
        options=intern(json.dumps(transcript.options, sort_keys=True)),
        started=transcript.started,
        cancelled=transcript.cancelled,
        experiment=name,
        arm=arm,
        pairing=pair and f"{name} {pair} {transcript.seed}",
        seats=tuple(_seats(transcript, findings, course, picked)),
        votes=tuple(
            VoteSummary(n, v.living, v.ballots, hard[n], blindsides[n], turncoats[n], blocs[n])
            for n, v in ((vote.round, vote) for vote in course.votes)
        ),
        source=transcript.source,
        varies=tuple(map(str, varies)) if isinstance(varies, list) else (),
        origin=transcript.origin.game if transcript.origin else None,
        picks=picked[None],
    )


def _seats(
    transcript: Transcript, findings: Findings, course: Course, picked: dict[str | None, dict[str, Tries]]
) -> Iterator[SeatSummary]:
    served = [named for turn in transcript.turns for named in turn.models.items()]
    did: dict[str, Counter[str]] = defaultdict(Counter)
    suffered: dict[str | None, Counter[str]] = defaultdict(Counter)
    for measure, by, against, count in _conduct(findings, course):
        did[by][measure] += count
        suffered[against][measure] += count
    for code in course.first_out:
        suffered[code]["first_out"] = 1
    places = _places(transcript, course)
    for code, seat in sorted(transcript.seats.items()):
        model, turns = next(iter(course.attendance[code])) or None, course.attendance[code]
        bench = {model_key(name): name for by, name in served if by == code}
        bench.pop(model_key(model or ""), None)
        yield SeatSummary(
            seat=code,
            player=intern(seat.player),
            name=intern(seat.name),
            model=model and intern(model),
            declared=seat.model_declared,
            house=seat.house,
            role=seat.role,
            side=transcript.side(code),
            persona=seat.persona,
            notes=bool(seat.memory),
            bench=tuple(sorted(bench.values())),
            credited=credited(turns),
            absent=is_absent(turns),
            attendance=turns,
            won=code in transcript.winners,
            out=course.out.get(code),
            first_spoke=course.first_spoke.get(code),
            had_a_say=course.had_a_say(code),
            place=places.get(code),
            did=dict(did[code]),
            suffered=dict(suffered[code]),
            picks=picked[code],
        )


def _conduct(findings: Findings, course: Course) -> Iterator[tuple[str, str, str | None, int]]:
    """Each act as its measure, who did it, to whom, and how much."""
    yield from (("turncoats", ballot.by, ballot.against, 1) for ballot in findings.turncoats)
    yield from (("broken_blocs", ballot.by, ballot.against, 1) for ballot in findings.broken_blocs)
    yield from (("hard", b.by, b.against, 1) for b in findings.betrayals if b.kind == "hard")
    yield from (("words", move.seat, move.to, len(move.text.split())) for move in course.messages)
    for vote in course.votes:
        for by, against in vote.ballots.items():
            if against in course.first_out and course.out[against] == vote.round:
                yield "first_out", by, None, 1


def _places(transcript: Transcript, course: Course) -> dict[str, int]:
    """The game's own places, or else winners first and the rest by how long they lasted.

    With roles a side loses as one, so lasting longer earns nothing.
    """
    if transcript.places:
        standing = {seat: -transcript.places.get(seat, 2**53) for seat in transcript.seats}
    elif transcript.winners:
        by_side = any(seat.role for seat in transcript.seats.values())
        last = max(course.out.values(), default=0) + 1
        standing = {seat: 0 if by_side else course.out.get(seat, last) for seat in transcript.seats}
        standing |= dict.fromkeys(transcript.winners, last + 1)
    else:
        return {}
    return {seat: 1 + sum(other > own for other in standing.values()) for seat, own in standing.items()}
