"""A finished game, arranged for reading: by turn, by round, by seat and by pair of seats."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from referee.games.rules import PRIVATE_BLOCKS, REMOVED, Event
from referee.games.votes import VOTE
from referee.record.analysis.findings import Betrayal, Findings
from referee.record.analysis.summary import SeatSummary, summarise
from referee.record.analysis.transcript import block_kinds, parse
from referee.site.slugs import anchor
from referee.site.withholding import showable
from referee.store.hidden import Covered, Hidden
from referee.table.transcript import PlayedTurn, Transcript, transcript_hash


class Line(NamedTuple):
    """A move, with its place in the game."""

    anchor: str
    seat: str
    name: str
    to: str | None
    text: str
    kind: str
    """That of its form; for a private block, its name in lower case."""

    @property
    def is_talk(self) -> bool:
        return self.kind in ("text", "addressed")

    @property
    def is_pick(self) -> bool:
        return self.kind in ("seat", "choice")

    @property
    def target(self) -> str | None:
        return self.text if self.kind == "seat" else self.to


class Hand(NamedTuple):
    """What one seat sent in one turn."""

    seat: str
    lines: list[Line]

    def of(self, *kinds: str) -> list[Line]:
        return [line for line in self.lines if line.kind in kinds]


@dataclass(slots=True)
class Scene:
    """One turn, or a run of turns that each ask one seat."""

    number: int
    round: int
    phase: str
    step: int
    living: tuple[str, ...]
    turn: int = 0
    """The number of its last turn."""
    hands: list[Hand] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)

    @property
    def lines(self) -> Iterator[Line]:
        return (line for hand in self.hands for line in hand.lines)

    @property
    def ballots(self) -> dict[str, str]:
        return {line.seat: line.text for line in self.lines if line.name == VOTE.name}

    @property
    def is_spoken(self) -> bool:
        return any(line.kind == "text" for line in self.lines)

    @property
    def removed(self) -> list[str]:
        return [event.facts["seat"] for event in self.events if event.kind == REMOVED]


class Phase(NamedTuple):
    """A round's scenes of one phase, and their private messages by pair of seats."""

    scenes: list[Scene]
    exchanges: dict[tuple[str, ...], list[tuple[Scene, Line]]]


@dataclass(frozen=True)
class Replay:
    id: str
    hash: str
    record: Transcript
    seats: dict[str, SeatSummary]
    scenes: list[Scene]
    findings: Findings
    broken: dict[str, list[Betrayal]]
    """By the anchor of the message that is their evidence, the worst first."""
    withheld: list[str]
    """The operator's reasons for hiding parts of the game."""

    @cached_property
    def rounds(self) -> dict[int, list[Phase]]:
        rounds: dict[int, list[Phase]] = {}
        for (round, _), run in groupby(self.scenes, lambda scene: (scene.round, scene.phase)):
            scenes = list(run)
            exchanges: dict[tuple[str, ...], list[tuple[Scene, Line]]] = {}
            for scene in scenes:
                for line in scene.lines:
                    if line.to:
                        exchanges.setdefault(tuple(sorted((line.seat, line.to))), []).append((scene, line))
            rounds.setdefault(round, []).append(Phase(scenes, dict(sorted(exchanges.items()))))
        return rounds

    @cached_property
    def removals(self) -> dict[str, tuple[Scene, Event]]:
        found = ((scene, event) for scene in self.scenes for event in scene.events if event.kind == REMOVED)
        return {event.facts["seat"]: (scene, event) for scene, event in found}

    def gone(self, scene: Scene) -> list[str]:
        return [seat for seat in self.seats if seat not in scene.living]

    def betrayals(self, scene: Scene) -> list[Betrayal]:
        """Those committed by this scene's ballots. One cast again to break a tie is no new one."""
        found = [one for one in self.findings.betrayals if one.round == scene.round]
        votes = [one for one in self.scenes if one.round == scene.round and one.ballots] if found else []
        return [
            one
            for one in found
            if next((vote for vote in votes if vote.ballots.get(one.by) == one.voted), None) is scene
        ]

    def of_seat(self, seat: str) -> list[tuple[Scene, list[Hand]]]:
        """All that it sent, and all that was sent to it or aimed at it."""
        return self._thread(lambda hand: [line for line in hand.lines if seat in (line.seat, line.target)])

    def of_pair(self, one: str, other: str) -> list[tuple[Scene, list[Hand]]]:
        """What each wrote to the other or to all, what each picked, and the thoughts behind those."""

        def between(hand: Hand) -> list[Line]:
            if hand.seat not in (one, other):
                return []
            acts = [s for s in hand.lines if (s.is_talk or s.is_pick) and s.to in (None, one, other)]
            return acts and hand.of("thought") + acts

        return self._thread(between)

    def _thread(self, keep: Callable[[Hand], list[Line]]) -> list[tuple[Scene, list[Hand]]]:
        return [
            (scene, [Hand(hand.seat, lines) for hand in scene.hands if (lines := keep(hand))])
            for scene in self.scenes
        ]


def replay(id: str, sealed: bytes, hidden: Hidden, judge: Callable[[Transcript], Findings]) -> Replay:
    """The game is judged on all that was said. So what is hidden loses its words, and stays a betrayal."""
    whole = parse(sealed)
    (transcript, withheld), findings = showable(whole, hidden), judge(whole)
    scenes, summary = _scenes(transcript), summarise(whole, findings)
    uncovered = _scenes(whole) if withheld else scenes
    shown = {line.anchor: line.text for scene in scenes for line in scene.lines}
    betrayals: list[Betrayal] = []
    broken: dict[str, list[Betrayal]] = {}
    for found in sorted(findings.shown, key=lambda one: (one.round, one.by, one.kind)):
        places = list(_evidence(found, uncovered))
        covers = [text for place in places if isinstance(text := shown[place], Covered)]
        quote = covers[0] if covers else found.quote if places or not withheld else ""
        betrayals.append(replace(found, quote=quote, exchange=()))
        for place in places:
            broken.setdefault(place, []).append(betrayals[-1])
    seats, findings = {s.seat: s for s in summary.seats}, replace(findings, betrayals=tuple(betrayals))
    hash = transcript_hash(sealed)
    return Replay(id, hash, transcript, seats, scenes, findings, broken, withheld)


def _evidence(found: Betrayal, scenes: list[Scene]) -> Iterator[str]:
    """The anchors of the messages that hold its quotation."""
    for line in (line for scene in scenes if scene.round == found.round for line in scene.lines):
        is_heard = line.is_talk and line.seat == found.by and line.to in (None, found.against)
        if is_heard and found.quote and _spaced(found.quote) in _spaced(line.text):
            yield line.anchor


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _actors(turn: PlayedTurn) -> list[str]:
    """A converted game does not say who was asked."""
    return list(dict.fromkeys((*turn.asked, *(move.seat for move in turn.moves))))


def _scenes(transcript: Transcript) -> list[Scene]:
    def run(numbered: tuple[int, PlayedTurn]) -> tuple[int, str, int | None]:
        number, turn = numbered
        return turn.round, turn.phase, None if len(_actors(turn)) == 1 else number

    kinds = {**block_kinds(transcript.game), **{name: name.lower() for name in PRIVATE_BLOCKS}}
    scenes: list[Scene] = []
    steps: Counter[tuple[int, str]] = Counter()
    living = tuple(sorted(transcript.seats))
    for (round, phase, _), turns in groupby(enumerate(transcript.turns, 1), run):
        steps[round, phase] += 1
        scene = Scene(len(scenes) + 1, round, phase, steps[round, phase], living)
        for number, turn in turns:
            hands = {seat: Hand(seat, []) for seat in _actors(turn)}
            repeats: Counter[str] = Counter()
            for seat, name, to, text in turn.moves:
                repeats[place := anchor(number, seat, name, to)] += 1
                place += f"-{repeats[place]}" if repeats[place] > 1 else ""
                hands[seat].lines.append(Line(place, seat, name, to, text, kinds.get(name, "text")))
            scene.hands += hands.values()
            scene.turn = number
            scene.events += turn.events if transcript.rules else _removals(transcript, turn)
        if scene.hands or scene.events:
            scenes.append(scene)
        living = tuple(seat for seat in living if seat not in scene.removed)
    return scenes


def _removals(transcript: Transcript, turn: PlayedTurn) -> Iterator[Event]:
    """Of a converted game's events only these are understood. They get the facts that ours have."""
    by = "vote" if any(move.name == VOTE.name for move in turn.moves) else turn.phase
    for event in turn.events:
        if event.kind == REMOVED and (seat := str(event.facts.get("seat"))) in transcript.seats:
            yield Event(REMOVED, {"seat": seat, "by": by, "role": transcript.seats[seat].role})
