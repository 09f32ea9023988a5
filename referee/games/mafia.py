"""AI Mafia: talk at once, talk in turn, the visitors' poll, an open vote, and the night."""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from pydantic import Field

from referee.games import votes
from referee.games.options import PacedOptions
from referee.games.rules import (
    REMOVED,
    Bounds,
    Draw,
    Event,
    Form,
    Game,
    Outcome,
    Pause,
    Played,
    Turn,
    code_names,
    packed,
    without,
)

SPECIAL_ROLES = ("mafia", "mafia", "cop", "doctor")
SIDES = {"mafia": "mafia", "cop": "town", "doctor": "town", "citizen": "town"}
SAY = Form("SAY")
TO = Form("TO", kind="addressed")
KILL = Form("KILL", kind="seat")
PROTECT = Form("PROTECT", kind="seat")
INVESTIGATE = Form("INVESTIGATE", kind="seat")


class MafiaOptions(PacedOptions):
    seats: int = Field(8, ge=7, le=8, description="The players at a table.")
    days: int = Field(10, ge=1, le=30, description="The days until a draw.")


class State(NamedTuple):
    options: MafiaOptions
    roles: Mapping[str, str]
    living: tuple[str, ...]
    mafia: tuple[str, ...]  # the living ones
    day: int = 1
    phase: str = "talk"
    speakers: tuple[str, ...] = ()  # still to speak in turn; none while all talk at once

    def then(self, phase: str, speakers: tuple[str, ...] = (), days: int = 0) -> "State":
        options, roles, living, mafia, day, _, _ = self
        return packed(State, (options, roles, living, mafia, day + days, phase, speakers))


class Mafia(Game[MafiaOptions, State]):
    name = "mafia"
    title = "AI Mafia"
    rules = 1
    options = MafiaOptions
    forms = (SAY, TO, votes.VOTE, KILL, PROTECT, INVESTIGATE)
    sides = SIDES
    remembers = True
    closes_early = False

    def bounds(self, options: MafiaOptions) -> Bounds:
        days, seats = options.days, options.seats
        return Bounds(days * (seats + 4), days * (3 * seats + len(SPECIAL_ROLES)), pauses=days)

    def start(self, options: MafiaOptions, draw: Draw) -> tuple[State, list[Event]]:
        seats = code_names(options.seats)
        dealt = dict(zip(draw("roles", seats), SPECIAL_ROLES, strict=False))
        roles = {seat: dealt.get(seat, "citizen") for seat in seats}
        mafia = tuple(seat for seat in seats if roles[seat] == "mafia")
        events = [Event("role", {"seat": seat, "role": roles[seat]}, (seat,)) for seat in seats]
        events += [Event("team", {"seats": list(mafia)}, mafia), Event("day", {"day": 1})]
        return State(options, roles, seats, mafia), events

    def turn(self, state: State) -> Turn | None:
        options, _, living, mafia, day, phase, speakers = state
        if not speakers and self.outcome(state):
            return None
        if phase == "poll":
            pause = Pause(living if options.visitors else (), turns_to_next=3 + len(living))
            return Turn(day, "poll", living, {}, pause=pause)
        asks: dict[str, tuple[Form, ...]]
        if phase == "talk":
            asks = {speakers[0]: (SAY,)} if speakers else dict.fromkeys(living, (SAY,))
        elif phase == "vote":
            asks = {seat: (votes.ballots(living, seat),) for seat in living}
        else:
            asks = {seat: (form,) for seat in living if (form := _night_form(state, seat))}
        for seat in mafia:
            if seat in asks and len(mafia) > 1:
                asks[seat] += (TO.among(without(mafia, seat)),)
        # How soon a night ended would show who is awake in it.
        return packed(Turn, (day, phase, living, asks, phase != "night", None))

    def resolve(self, state: State, played: Played, draw: Draw) -> tuple[State, list[Event]]:
        state, events = PHASES[state.phase](state, played, draw)
        whispers = []
        for seat, _, to, text in played.moves:
            if to:
                whispers.append(Event("message", {"seat": seat, "to": to, "text": text}, (seat, to)))
        return state, whispers + events if whispers else events

    def outcome(self, state: State) -> Outcome | None:
        if state.mafia and 2 * len(state.mafia) < len(state.living):
            return Outcome(()) if state.day > state.options.days else None
        return Outcome(tuple(s for s, role in state.roles.items() if (role == "mafia") == bool(state.mafia)))

    def roles(self, state: State) -> Mapping[str, str]:
        return state.roles


def _night_form(state: State, seat: str) -> Form | None:
    match state.roles[seat]:
        case "mafia":
            return KILL.among(reduce(without, state.mafia, state.living))
        case "doctor":
            return PROTECT.among(state.living)
        case "cop":
            return INVESTIGATE.among(without(state.living, seat))
    return None


def _remove(state: State, seat: str, by: str) -> tuple[State, Event]:
    options, roles, living, mafia, *rest = state
    state = packed(State, (options, roles, without(living, seat), without(mafia, seat), *rest))
    return state, Event(REMOVED, {"seat": seat, "by": by, "role": state.roles[seat]})


def _talk(state: State, played: Played, draw: Draw) -> tuple[State, list[Event]]:
    events = []
    for seat, name, _, text in played.moves:
        if name == "SAY":
            events.append(packed(Event, ("said", {"seat": seat, "text": text}, None, False)))
    if state.speakers:
        speakers = state.speakers[1:]
    else:
        speakers = tuple(draw(f"talk {state.day}", state.living))
        events.append(Event("order", {"seats": list(speakers)}))
    return state.then("talk" if speakers else "poll", speakers), events


def _poll(state: State, played: Played, draw: Draw) -> tuple[State, list[Event]]:
    facts = {"counts": dict(played.tally), "total": sum(played.tally.values())}
    return state.then("vote"), [Event("visitors", facts)] if state.options.visitors else []


def _vote(state: State, played: Played, draw: Draw) -> tuple[State, list[Event]]:
    out, result = votes.count(played, state.day, public=True)
    state = state.then("night")
    if out is None:
        return state, [result]
    state, removal = _remove(state, out, "vote")
    return state, [result, removal]


def _night(state: State, played: Played, draw: Draw) -> tuple[State, list[Event]]:
    events = []
    for move in played.named("INVESTIGATE"):
        facts = {"seat": move.text, "mafia": move.text in state.mafia}
        events.append(Event("investigated", facts, (move.seat,)))
    protections = played.named("PROTECT")
    events += [Event("protected", {"seat": move.text}, (move.seat,)) for move in protections]
    victims = draw(f"kill {state.day}", {move.text for move in played.named("KILL")})[:1]
    events += [Event("attacked", {"seat": seat}, state.mafia) for seat in victims]
    if victims and all(move.text != victims[0] for move in protections):
        state, news = _remove(state, victims[0], "night")
    else:
        news = Event("spared", {})
    state = state.then("talk", days=1)
    dawn = [] if Mafia().outcome(state) else [Event("day", {"day": state.day})]
    return state, [*events, news, *dawn]


PHASES = {"talk": _talk, "poll": _poll, "vote": _vote, "night": _night}
VERSIONS = (Mafia(),)
