"""The Island: rounds of private messages, each ending in a vote. Those left at the end win."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from referee.games import votes
from referee.games.options import Options
from referee.games.rules import (
    REMOVED,
    Bounds,
    Draw,
    Event,
    Form,
    Game,
    Outcome,
    Played,
    Turn,
    code_names,
    without,
)

TO = Form("TO", kind="addressed")


class IslandOptions(Options):
    seats: int = Field(6, ge=3, le=12, description="The players at a table.")
    rounds: int = Field(4, ge=1, le=11, description="The votes in a game.")
    passes: int = Field(3, ge=0, le=10, description="The turns of private messages before each vote.")
    ballots: Literal["public", "secret"] = Field("public", description="Secret ballots show only the counts.")


@dataclass(frozen=True, slots=True)
class State:
    options: IslandOptions
    living: tuple[str, ...]
    round: int = 1
    passes: int = 0  # played in this round


class Island(Game[IslandOptions, State]):
    name = "island"
    title = "The Island"
    rules = 1
    options = IslandOptions
    forms = (TO, votes.VOTE)
    default = True

    def bounds(self, options: IslandOptions) -> Bounds:
        turns = options.rounds * (options.passes + 1)
        return Bounds(turns, turns * options.seats)

    def start(self, options: IslandOptions, draw: Draw) -> tuple[State, list[Event]]:
        return State(options, code_names(options.seats)), []

    def turn(self, state: State) -> Turn | None:
        if self.outcome(state):
            return None
        living = state.living
        if state.passes < state.options.passes:
            return Turn(state.round, "pass", living, {s: (TO.among(without(living, s)),) for s in living})
        return Turn(state.round, "vote", living, {s: (votes.ballots(living, s),) for s in living})

    def resolve(self, state: State, played: Played, draw: Draw) -> tuple[State, list[Event]]:
        options = state.options
        if state.passes < options.passes:
            events = [
                Event("message", {"seat": m.seat, "to": m.to, "text": m.text}, (m.to,), fleeting=True)
                for m in played.named("TO")
                if m.to
            ]
            return State(options, state.living, state.round, state.passes + 1), events
        out, result = votes.count(played, state.round, public=options.ballots == "public")
        events = [result, Event(REMOVED, {"seat": out, "by": "vote"})] if out else [result]
        return State(options, without(state.living, out), state.round + 1), events

    def outcome(self, state: State) -> Outcome | None:
        over = state.round > state.options.rounds or len(state.living) == 1
        return Outcome(state.living) if over else None

    def for_seats(self, options: IslandOptions, seats: int) -> IslandOptions | None:
        """One round fewer for each missing seat, so that as many can win."""
        rounds = max(1, options.rounds - (options.seats - seats))
        return super().for_seats(options.model_copy(update={"rounds": rounds}), seats)


VERSIONS = (Island(),)
