"""The transcript, format 1: all that happened at a table, with no address and no key.

The bounds in the annotations are checked when a file is read, by `referee.record.reader`.
"""

import json
from dataclasses import dataclass, field
from typing import Annotated, Any

from eth_hash.auto import keccak
from pydantic import FailFast, Field

from referee.games.rules import Event, Move
from referee.table.play import Closed, Play, payouts
from referee.table.setup import Setup

FORMAT = 1
FILE_NAME = "transcript.json"
MAX_SEATS = 26

Address = Annotated[str, Field(pattern=r"^0x[0-9a-fA-F]{40}$")]
Label = Annotated[str, Field(pattern=r"^[!-~]{1,200}$")]
Whole = Annotated[int, Field(ge=0, lt=2**53)]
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


@dataclass(frozen=True)
class Transcript:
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
    # Only a game recorded elsewhere has these: its own ranking, and what could not be read of it.
    places: dict[str, Whole] = field(default_factory=dict)
    dropped: Seats = ()


def played_turn(closed: Closed) -> PlayedTurn:
    turn, played, events, receipt = closed
    tally = dict(played.tally) if turn.pause else None
    return PlayedTurn(turn.round, turn.phase, tuple(turn.asks), played.moves, tuple(events), receipt, tally)


def record(setup: Setup, play: Play, cancelled: str | None) -> Transcript:
    roles, outcome, pot = play.game.roles(play.state), play.outcome, setup.pot
    winners = outcome.winners if outcome and not cancelled else ()
    return Transcript(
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
        turns=tuple(map(played_turn, play.closed)),
        cancelled=cancelled,
        winners=winners,
        payouts=payouts(setup.seats, winners, pot.stake if pot else 0),
    )


def as_json(transcript: Transcript) -> dict[str, Any]:
    """The order of the fields is part of the format, since the hash on chain is of the bytes."""
    written = {"format": FORMAT, **vars(transcript)}
    del written["places"], written["dropped"]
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
