"""The Heist: bribes, then SPLIT or STEAL. Two seats leave each round, from the smaller camp first."""

from typing import NamedTuple

from pydantic import Field

from referee.games.options import Options
from referee.games.rules import REMOVED, Bounds, Event, Form, Game, Outcome, Turn, code_names, without

BRIBE = Form("BRIBE", kind="addressed")
PICK = Form("PICK", ("SPLIT", "STEAL"), required=True, kind="choice")


class HeistOptions(Options):
    seats: int = Field(5, ge=3, le=8)


class State(NamedTuple):
    living: tuple[str, ...]
    round: int = 1
    phase: str = "haggle"


class Heist(Game):
    name = "heist"
    title = "The Heist"
    rules = 1
    options = HeistOptions
    forms = (BRIBE, PICK)

    def bounds(self, options):
        return Bounds(options.seats, options.seats**2)

    def start(self, options, draw):
        return State(code_names(options.seats)), []

    def turn(self, state):
        if self.outcome(state):
            return None
        living = state.living
        asks = {s: (PICK if state.phase == "pick" else BRIBE.among(without(living, s)),) for s in living}
        return Turn(state.round, state.phase, living, asks)

    def resolve(self, state, played, draw):
        if state.phase == "haggle":
            bribes = [
                Event("bribed", {"seat": m.seat, "to": m.to, "text": m.text}, (m.seat, m.to))
                for m in played.named("BRIBE")
            ]
            return state._replace(phase="pick"), bribes
        picks = {move.seat: move.text for move in played.named("PICK")}
        words = list(picks.values())
        order = draw(f"out {state.round}", state.living)
        out = sorted(order, key=lambda seat: words.count(picks.get(seat)))[:2]
        events = [Event("picked", {"picks": picks}), *(Event(REMOVED, {"seat": seat}) for seat in out)]
        return State(tuple(seat for seat in state.living if seat not in out), state.round + 1), events

    def outcome(self, state):
        return Outcome(state.living) if len(state.living) <= 2 else None


class RewordedHeist(Heist):
    rules = 2


VERSIONS = (Heist(), RewordedHeist())
