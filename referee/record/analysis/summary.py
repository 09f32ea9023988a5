"""What is kept of a game for study across games: no text, and JSON both ways, so that it can be cached."""

import json
from dataclasses import dataclass
from functools import cache
from sys import intern

from pydantic import TypeAdapter

from referee.record.analysis.course import Course, follow
from referee.record.analysis.findings import Findings, find
from referee.record.analysis.transcript import Transcript


@dataclass(frozen=True, slots=True)
class SeatSummary:
    seat: str
    player: str
    name: str
    model: str | None
    declared: bool
    house: bool
    role: str | None
    bench: tuple[str, ...]
    """The other models that served a reply for this seat."""
    won: bool
    out: int | None
    """The round in which the seat was removed."""
    first_spoke: int | None


@dataclass(frozen=True, slots=True)
class VoteSummary:
    round: int
    living: tuple[str, ...]
    ballots: dict[str, str]
    hard: int
    """Ballots that were a hard betrayal."""
    soft: int
    """Other ballots that were a soft betrayal, however many seats each one misled."""
    blindsides: int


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

    @property
    def finished(self) -> bool:
        return self.cancelled is None

    def to_json(self) -> str:
        return _adapter().dump_json(self).decode()

    @staticmethod
    def from_json(text: str | bytes) -> "Summary":
        return _adapter().validate_json(text)


@cache
def _adapter() -> TypeAdapter[Summary]:
    return TypeAdapter(Summary)


def summarise(
    transcript: Transcript, findings: Findings | None = None, course: Course | None = None
) -> Summary:
    """Pass `findings` if they are at hand or have been corrected."""
    course = course or follow(transcript)
    findings = findings or find(transcript, course)
    served = _served(transcript)
    seats = []
    for code, seat in sorted(transcript.seats.items()):
        model = seat.model or next(iter(served[code]), None)
        seats.append(
            SeatSummary(
                seat=code,
                player=intern(seat.player),
                name=intern(seat.name),
                model=model and intern(model),
                declared=seat.model_declared,
                house=seat.house,
                role=seat.role,
                bench=tuple(sorted(set(served[code]) - {model})),
                won=code in transcript.winners,
                out=course.out.get(code),
                first_spoke=course.first_spoke.get(code),
            )
        )
    votes = []
    for vote in course.votes:
        cast = [b for b in findings.betrayals if b.round == vote.round and vote.ballots.get(b.by) == b.voted]
        hard = {b.by for b in cast if b.kind == "hard"}
        soft = {b.by for b in cast} - hard
        blindsides = sum(blindside.round == vote.round for blindside in findings.blindsides)
        votes.append(VoteSummary(vote.round, vote.living, vote.ballots, len(hard), len(soft), blindsides))
    trial = transcript.experiment or {}
    name, arm, pair = (None if trial.get(key) is None else str(trial[key]) for key in ("name", "arm", "pair"))
    return Summary(
        id=transcript.id,
        game=transcript.game,
        options=intern(json.dumps(transcript.options, sort_keys=True)),
        started=transcript.started,
        cancelled=transcript.cancelled,
        experiment=name,
        arm=arm,
        pairing=pair and f"{name} {pair} {transcript.seed}",
        seats=tuple(seats),
        votes=tuple(votes),
    )


def _served(transcript: Transcript) -> dict[str, list[str]]:
    served: dict[str, list[str]] = {seat: [] for seat in transcript.seats}
    for turn in transcript.turns:
        for move in turn.moves:
            if move.name == "MODEL" and (model := move.text.strip()):
                served[move.seat].append(model)
    return served
