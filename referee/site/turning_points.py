"""The ballots that a game turned on, each beside what its seat had said, plotted and thought."""

from collections.abc import Iterator
from typing import NamedTuple

from referee.games.votes import VOTE
from referee.record.analysis.findings import Betrayal
from referee.site.replay import Hand, Line, Replay, Scene


class Words(NamedTuple):
    line: Line
    quote: str
    """The part of it that matters."""
    hand: Hand


class TurningPoint(NamedTuple):
    scene: Scene
    ballot: Line
    betrayal: Betrayal | None
    said: Words | None
    """The promise; without a betrayal, the seat's last private words to its target."""
    plot: Words | None
    """Where it proposed its target to a third seat or to the table; failing that, spoke of it."""
    thought: Line | None
    """As it said that, or else as it voted. Its notes, if it sent no thought."""
    last_thought: Line | None
    """As it voted, unless that is `thought`."""

    @property
    def is_decisive(self) -> bool:
        return self.ballot.text in self.scene.removed


def turning_points(replay: Replay) -> list[TurningPoint]:
    """In order: every betrayal, and one ballot of each other vote that removed a seat."""
    points: list[TurningPoint] = []
    for scene in replay.scenes:
        betrayers = {one.by for one in replay.betrayals(scene)}
        ballots = [line for line in scene.lines if line.name == VOTE.name]
        points += (broken := [_point(replay, scene, line) for line in ballots if line.seat in betrayers])
        if not any(point.is_decisive for point in broken):
            points += _telling(replay, scene, [line for line in ballots if line.text in scene.removed])
    return points


def _telling(replay: Replay, scene: Scene, ballots: list[Line]) -> list[TurningPoint]:
    """One of these ballots: a winner's for choice, and one whose seat had spoken of its target."""
    found = []
    for ballot in sorted(ballots, key=lambda line: not replay.seats[line.seat].won):
        found.append(point := _point(replay, scene, ballot))
        if point.plot:
            return [point]
    return found[:1]


def _point(replay: Replay, scene: Scene, ballot: Line) -> TurningPoint:
    betrayals = sorted(replay.betrayals(scene), key=lambda one: one.kind)
    betrayal = next((one for one in betrayals if one.by == ballot.seat), None)
    talk = list(_talk(replay, scene, ballot.seat))
    if betrayal:
        promises = (words for words in talk if betrayal in replay.broken.get(words.line.anchor, ()))
        said = next((words._replace(quote=betrayal.quote) for words in promises), None)
    else:
        said = next((words for words in talk if words.line.to == ballot.text), None)
    others = [words for words in talk if words.line.to != ballot.text]
    plot = _plot(others, ballot.text, tuple(replay.seats), or_mention=not betrayal)
    hand = next(hand for hand in scene.hands if ballot in hand.lines)
    then = first.hand if (first := said or plot) else hand
    now = hand.of("thought")
    thoughts = [*then.of("thought"), *now, *then.of("notes"), *hand.of("notes")]
    last = now[0] if now and now[0].text != thoughts[0].text else None
    return TurningPoint(scene, ballot, betrayal, said, plot, next(iter(thoughts), None), last)


def _talk(replay: Replay, vote: Scene, seat: str) -> Iterator[Words]:
    """What the seat said in this round before the vote, the latest first."""
    for scene in reversed(replay.scenes[: vote.number - 1]):
        for hand in reversed(scene.hands if scene.round == vote.round else ()):
            said = (line for line in hand.lines if line.seat == seat and line.is_talk and line.text.strip())
            yield from (Words(line, line.text, hand) for line in said)


def _plot(talk: list[Words], target: str, seats: tuple[str, ...], *, or_mention: bool) -> Words | None:
    from referee.talk.reading import targets  # its patterns are slow to compile
    from referee.talk.wording import names_any

    talk = sorted((w for w in talk if names_any(w.quote, (target,))), key=lambda words: not words.line.to)
    for words in talk:
        if quote := targets(words.quote, words.line.seat, words.line.to, seats).get(target):
            return words._replace(quote=quote)
    return next((words for words in talk if or_mention and target in words.quote), None)
