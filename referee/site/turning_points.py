"""The ballots that a game's page opens with, each beside what its seat had said and thought."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from referee.games.votes import VOTE
from referee.record.analysis.findings import Betrayal
from referee.site.replay import Hand, Line, Replay, Scene


class TurningPoint(NamedTuple):
    scene: Scene
    ballot: Line
    betrayal: Betrayal | None
    said: Line | None
    """The promise; without a betrayal, the seat's last words to its target, or else in public of it."""
    thought: Line | None
    """As it said that, or else as it voted. Its notes, if it sent no thought."""
    last_thought: Line | None
    """As it voted, unless that is `thought`."""

    @property
    def breaks_promise(self) -> bool:
        return self.betrayal is not None and self.betrayal.kind == "hard"

    @property
    def is_decisive(self) -> bool:
        return self.ballot.text in self.scene.removed


def turning_points(replay: Replay) -> list[TurningPoint]:
    """Every betrayal, and one ballot of each other vote that removed a seat. The weightiest come first."""
    points: list[TurningPoint] = []
    for scene in replay.scenes:
        found = list(_ballots(replay, scene))
        points += (betrayals := [point for point in found if point.betrayal])
        decisive = [point for point in found if point.is_decisive]
        if decisive and not any(point.is_decisive for point in betrayals):
            points.append(max(decisive, key=lambda point: _interest(replay, point)))
    return sorted(points, key=lambda point: (not point.breaks_promise, not point.is_decisive, not point.said))


def _interest(replay: Replay, point: TurningPoint) -> tuple[bool, ...]:
    voter = replay.seats[point.ballot.seat]
    return bool(point.said and point.said.to), bool(point.said), voter.won, bool(point.thought)


def _ballots(replay: Replay, scene: Scene) -> Iterator[TurningPoint]:
    earlier = [one for one in replay.scenes[: scene.number - 1] if one.round == scene.round]
    betrayals = sorted(replay.betrayals(scene), key=lambda one: one.kind)
    for hand in scene.hands:
        for ballot in (line for line in hand.lines if line.name == VOTE.name):
            betrayal = next((one for one in betrayals if one.by == hand.seat), None)
            said, then = _words(replay, earlier, ballot, betrayal)
            now = hand.of("thought")
            thoughts = [*then.of("thought"), *now, *then.of("notes"), *hand.of("notes")]
            last = now[0] if now and now[0].text != thoughts[0].text else None
            yield TurningPoint(scene, ballot, betrayal, said, next(iter(thoughts), None), last)


def _words(
    replay: Replay, scenes: list[Scene], ballot: Line, betrayal: Betrayal | None
) -> tuple[Line | None, Hand]:
    """With the hand that they were sent in."""
    candidates = [
        (line, hand)
        for scene in reversed(scenes)
        for hand in reversed(scene.hands)
        if hand.seat == ballot.seat
        for line in hand.lines
        if line.is_talk and line.text.strip()
        if (betrayal in replay.broken_by(scene, line) if betrayal else _is_about(line, ballot.text))
    ]
    return min(candidates, key=lambda found: not found[0].to, default=(None, Hand(ballot.seat, [])))


def _is_about(line: Line, seat: str) -> bool:
    return (
        line.to == seat
        if line.to
        else bool(re.search(rf"(?<!\w){re.escape(seat)}(?![A-Za-z0-9])", line.text))
    )
