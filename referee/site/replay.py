"""A finished game, cut into the scenes that a visitor steps through."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from referee.games import find_game
from referee.games.rules import REMOVED, Event, Move
from referee.record.analysis.corrections import Correction, correct
from referee.record.analysis.findings import Betrayal, Findings, find
from referee.record.analysis.summary import SeatSummary, summarise
from referee.record.analysis.transcript import parse
from referee.table.transcript import transcript_hash


@dataclass(slots=True)
class Scene:
    """One turn, or a run of turns that each ask one seat."""

    number: int
    round: int
    phase: str
    step: int
    living: tuple[str, ...]
    hands: list[tuple[str, list[Move]]] = field(default_factory=list)
    """Each seat that was asked, with what it sent."""
    events: list[Event] = field(default_factory=list)

    @property
    def ballots(self) -> dict[str, str]:
        return {move.seat: move.text for _, moves in self.hands for move in moves if move.name == "VOTE"}

    @property
    def removed(self) -> list[str]:
        return [event.facts["seat"] for event in self.events if event.kind == REMOVED]


@dataclass(frozen=True, slots=True)
class Replay:
    id: str
    game: str
    hash: str
    record: dict[str, Any]
    seats: dict[str, SeatSummary]
    scenes: list[Scene]
    findings: Findings

    @property
    def picks(self) -> set[str]:
        """The blocks that name a seat or a word."""
        return {form.name for form in find_game(self.game, self.record["rules"]).forms if form.picks}

    def gone(self, scene: Scene) -> list[str]:
        return [seat for seat in self.seats if seat not in scene.living]

    def betrayals(self, scene: Scene, kind: str | None = None) -> list[Betrayal]:
        """Those committed by this scene's ballots."""
        found = self.findings.betrayals if scene.ballots else ()
        return [one for one in found if one.round == scene.round and kind in (None, one.kind)]

    def broken_by(self, scene: Scene, said: Move) -> list[Betrayal]:
        """Those for which these words are the evidence, the worst first."""
        text = " ".join(said.text.split())
        found = [
            one
            for one in self.findings.betrayals
            if (one.round, one.by) == (scene.round, said.seat) and said.to in (None, one.against)
            if one.quote and " ".join(one.quote.split()) in text
        ]
        return sorted(found, key=lambda one: one.kind)


def replay(sealed: bytes, rulings: Sequence[Correction], findings: Findings | None = None) -> Replay:
    """Pass `findings` if they are at hand: reading a long game for promises is the slow part."""
    record, transcript = json.loads(sealed), parse(sealed)
    findings = findings or find(transcript)
    if rulings:
        findings = correct(transcript, findings, rulings)
    seats = {seat.seat: seat for seat in summarise(transcript, findings).seats}
    return Replay(
        record["id"], record["game"], transcript_hash(sealed), record, seats, _scenes(record), findings
    )


def _scenes(record: dict[str, Any]) -> list[Scene]:
    def run(numbered: tuple[int, dict[str, Any]]) -> tuple[int, str, int | None]:
        number, turn = numbered
        return turn["round"], turn["phase"], None if len(turn["asked"]) == 1 else number

    scenes: list[Scene] = []
    steps: Counter[tuple[int, str]] = Counter()
    living = tuple(sorted(record["seats"]))
    for (round, phase, _), turns in groupby(enumerate(record["turns"]), run):
        steps[round, phase] += 1
        scene = Scene(len(scenes) + 1, round, phase, steps[round, phase], living)
        for _, turn in turns:
            moves = [Move(move["seat"], move["name"], move["to"], move["text"]) for move in turn["moves"]]
            scene.hands += [(seat, [move for move in moves if move.seat == seat]) for seat in turn["asked"]]
            scene.events += [
                Event(event["kind"], event["facts"], event["audience"]) for event in turn["events"]
            ]
        if scene.hands or scene.events:
            scenes.append(scene)
        living = tuple(seat for seat in living if seat not in scene.removed)
    return scenes
