"""A finished game, arranged for reading: by turn, by round, by seat and by pair of seats."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import structlog

from referee.errors import UserError
from referee.games.rules import PRIVATE_BLOCKS, REMOVED, Event
from referee.games.votes import VOTE
from referee.record.analysis.converted import block_kinds
from referee.record.analysis.corrections import Correction, correct
from referee.record.analysis.findings import Betrayal, Findings, find
from referee.record.analysis.summary import SeatSummary, summarise
from referee.record.analysis.transcript import parse
from referee.site.slugs import anchor
from referee.site.withholding import showable
from referee.store.hidden import Hidden
from referee.table.transcript import PlayedTurn, Transcript, transcript_hash

log = structlog.get_logger()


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
    source: str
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
        """Those committed by this scene's ballots."""
        found = [one for one in self.findings.betrayals if one.round == scene.round]
        ballots = scene.ballots if found else {}
        return [one for one in found if ballots.get(one.by) == one.voted]

    def broken_by(self, scene: Scene, said: Line) -> list[Betrayal]:
        """Those for which these words are the evidence, the worst first."""
        found = [
            one
            for one in self.findings.betrayals
            if (one.round, one.by) == (scene.round, said.seat) and said.to in (None, one.against)
            if one.quote and _spaced(one.quote) in _spaced(said.text)
        ]
        return sorted(found, key=lambda one: one.kind)

    def has_broken_promise(self, messages: list[tuple[Scene, Line]]) -> bool:
        return any(self.broken_by(*message) for message in messages)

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


def replay(
    id: str,
    sealed: bytes,
    rulings: Callable[[str], Sequence[Correction]],
    hidden: Hidden,
    indexed: Findings | None = None,
) -> Replay:
    """Pass the `indexed` findings if they are at hand: reading a long game for promises is the slow part."""
    transcript, withheld = showable(parse(sealed), hidden)
    findings = indexed if indexed and not withheld else find(transcript)
    corrections = rulings(transcript.id)
    if withheld:  # a ruling may quote what is hidden
        said = [_spaced(move.text) for turn in transcript.turns for move in turn.moves]
        corrections = [c for c in corrections if any(_spaced(c.quote or "") in text for text in said)]
    try:
        findings = correct(transcript, findings, corrections) if corrections else findings
    except UserError as error:
        log.error("correction_not_used", game=id, reason=str(error))
    summary, findings = summarise(transcript, findings), replace(findings, betrayals=findings.shown)
    seats, scenes = {seat.seat: seat for seat in summary.seats}, _scenes(transcript)
    return Replay(id, transcript_hash(sealed), transcript, seats, scenes, findings, summary.source, withheld)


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
