"""A finished game in brief: who went out when, and why the winners won, as far as its record tells."""

from collections import Counter
from typing import Any, Literal, NamedTuple

from referee.site.replay import Replay, Scene

Ending = Literal["last", "side", "parity", "unrecorded"]


class Step(NamedTuple):
    """A seat's removal, or a vote that removed nobody."""

    scene: Scene
    facts: dict[str, Any] | None
    """Of the removal."""
    counts: Counter[str]
    """Of the ballots, if it was a vote."""

    @property
    def leaders(self) -> list[str]:
        return sorted(seat for seat, count in self.counts.items() if count == max(self.counts.values()))


class Account(NamedTuple):
    steps: list[Step]
    living: list[str]
    """At the end."""
    ending: Ending | None
    """None if nobody won. "parity" explains a win only for a side whose game says so."""


def account(replay: Replay) -> Account:
    steps = []
    for scene in replay.scenes:
        counts = Counter(scene.ballots.values())
        for seat in scene.removed:
            facts = replay.removals[seat][1].facts
            steps.append(Step(scene, facts, counts if facts.get("by") == "vote" else Counter()))
        if counts and not scene.removed:
            steps.append(Step(scene, None, counts))
    living = [seat for seat in replay.seats if seat not in replay.removals]
    return Account(steps, living, _ending(replay, living))


def _ending(replay: Replay, living: list[str]) -> Ending | None:
    winners = {seat for seat, held in replay.seats.items() if held.won}
    sides = {replay.seats[seat].side for seat in winners}
    if not winners:
        return None
    if sides == {None}:
        return "last" if winners == set(living) else "unrecorded"
    standing = [seat for seat in living if replay.seats[seat].side in sides]
    if standing == living:
        return "side"
    return "parity" if 2 * len(standing) >= len(living) else "unrecorded"
