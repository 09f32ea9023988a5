"""The transcript: all that happened at a table, with no address and no key.

The bounds in the annotations are checked when a file is read, by `referee.record.reader`.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from eth_hash.auto import keccak
from pydantic import FailFast, Field

from referee.games import GAMES
from referee.games.rules import Event, Move
from referee.table.play import Closed, Origin, Play, Slips, Whole, payouts
from referee.table.setup import Setup

FILE_NAME = "transcript.json"
MAX_SEATS = 26

Address = Annotated[str, Field(pattern=r"^0x[0-9a-fA-F]{40}$")]
Label = Annotated[str, Field(pattern=r"^[!-~]{1,200}$")]
Source = Literal["played", "simulated", "converted"]
Seats = Annotated[tuple[str, ...], FailFast()]
Events = Annotated[tuple[Event, ...], FailFast()]


@dataclass(frozen=True)
class PotAddress:
    chain_id: Whole
    address: Address


@dataclass(frozen=True)
class Seat:
    player: str
    name: str
    model: str | None
    model_declared: bool
    house: bool
    persona: str | None
    role: str | None
    wallet: Address | None
    ref: Label
    memory: str


@dataclass(frozen=True)
class PlayedTurn:
    round: Whole
    phase: str
    asked: Seats
    moves: Annotated[tuple[Move, ...], FailFast()]
    events: Events
    receipt: str
    tally: dict[str, Whole] | None = None  # the visitors' votes, in a pause
    slips: dict[str, Slips] = field(default_factory=dict)  # of the seats that had any

    @property
    def models(self) -> dict[str, str]:
        """The model that a seat named for this turn. A seat that named none was played by its own."""
        return {m.seat: m.text.strip() for m in self.moves if m.name == "MODEL" and m.text.strip()}


@dataclass(frozen=True)
class Transcript:
    format: Whole
    id: str
    game: Annotated[str, Field(max_length=200)]
    rules: Whole
    options: Annotated[dict[str, Any], Field(max_length=100)]
    seed: Label | None
    lobby: str | None
    started: Whole | Annotated[float, Field(allow_inf_nan=False)] | None
    experiment: dict[str, Any] | None
    pot: PotAddress | None
    seats: Annotated[dict[str, Seat], Field(max_length=MAX_SEATS)]
    events: Events
    turns: Annotated[tuple[PlayedTurn, ...], FailFast()]
    cancelled: str | None
    winners: Seats
    payouts: dict[str, Whole]
    origin: Origin | None = None
    # Only a game recorded elsewhere has these: its own ranking, the side of each role, and what could not
    # be read of it.
    places: dict[str, Whole] = field(default_factory=dict)
    sides: dict[str, str] = field(default_factory=dict)
    dropped: Seats = ()

    @property
    def source(self) -> Source:
        return "converted" if not self.rules else "played" if self.lobby else "simulated"

    def stand_ins(self, turn: PlayedTurn) -> dict[str, str]:
        """`turn.models`. A simulation has no bench: its MODEL is a provider's name for the seat's own."""
        return {} if self.source == "simulated" else turn.models

    def side(self, seat: str) -> str | None:
        """None unless every seat's side is known: from `sides`, or else from the game's own rules."""
        sides: Mapping[str, str] = self.sides or (GAMES[self.game].sides if self.game in GAMES else {})
        if all(each.role in sides for each in self.seats.values()):
            return sides[self.seats[seat].role or ""]
        return None


def played_turn(closed: Closed, format: int) -> PlayedTurn:
    turn, played, events, receipt, slips = closed
    asked, kept = tuple(turn.asks), dict(sorted(slips.items())) if slips and format > 1 else {}
    tally = dict(played.tally) if turn.pause else None
    return PlayedTurn(turn.round, turn.phase, asked, played.moves, tuple(events), receipt, tally, kept)


def record(setup: Setup, play: Play, cancelled: str | None) -> Transcript:
    roles, outcome, pot = play.game.roles(play.state), play.outcome, setup.pot
    winners = outcome.winners if outcome and not cancelled else ()
    return Transcript(
        format=setup.format,
        id=play.id,
        game=setup.game,
        rules=setup.rules,
        options=setup.options,
        seed=setup.seed,
        lobby=setup.lobby,
        started=int(setup.started),
        experiment=setup.experiment,
        pot=PotAddress(pot.chain_id, pot.address) if pot else None,
        seats={
            seat: Seat(
                player=player.id,
                name=player.name,
                model=player.model,
                model_declared=player.model_declared,
                house=player.house,
                persona=player.persona,
                role=roles.get(seat),
                wallet=player.wallet,
                ref=player.ref,
                memory=player.memory,
            )
            for seat, player in setup.seats.items()
        },
        events=tuple(play.opening),
        turns=tuple([played_turn(closed, setup.format) for closed in play.closed]),
        cancelled=cancelled,
        winners=winners,
        payouts=payouts(setup.seats, winners, pot.stake if pot else 0),
        origin=setup.origin,
    )


def as_json(transcript: Transcript) -> dict[str, Any]:
    """The order of the fields is part of the format, since the hash on chain is of the bytes."""
    written = vars(transcript) | {"origin": transcript.origin and vars(transcript.origin)}
    del written["places"], written["sides"], written["dropped"]
    if transcript.format == 1:
        del written["origin"]
    return written | {
        "pot": transcript.pot and vars(transcript.pot),
        "seats": {code: vars(seat) for code, seat in transcript.seats.items()},
        "events": _events_json(transcript.events),
        "turns": [turn_json(turn) for turn in transcript.turns],
        "winners": list(transcript.winners),
    }


def turn_json(turn: PlayedTurn) -> dict[str, Any]:
    return {
        "round": turn.round,
        "phase": turn.phase,
        "asked": list(turn.asked),
        "moves": [
            {"seat": seat, "name": name, "to": to, "text": text} for seat, name, to, text in turn.moves
        ],
        **({} if turn.tally is None else {"tally": turn.tally}),
        **({"slips": {seat: vars(slips) for seat, slips in turn.slips.items()}} if turn.slips else {}),
        "events": _events_json(turn.events),
        "receipt": turn.receipt,
    }


def _events_json(events: Events) -> list[dict[str, Any]]:
    return [
        {"kind": e.kind, "audience": None if e.audience is None else list(e.audience), "facts": e.facts}
        for e in events
    ]


def seal(transcript: Transcript) -> bytes:
    text = json.dumps(as_json(transcript), ensure_ascii=False, check_circular=False)
    return text.encode(errors="backslashreplace")  # a lone surrogate becomes the JSON escape for itself


def transcript_hash(sealed: bytes) -> str:
    return "0x" + keccak(sealed).hex()
