"""A game as a fold over its seed and closed turns. Referee, simulator, site and audit all run this one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from hashlib import sha256
from json import JSONEncoder
from json.encoder import c_make_encoder, encode_basestring_ascii  # type: ignore[attr-defined]
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from referee.games import find_game
from referee.games.options import Options
from referee.games.rules import PRIVATE_BLOCKS, Event, Form, Move, Outcome, Played, Turn, packed
from referee.protocol.reasons import Reason

MODEL_LIMIT = 100
NOT_ASKED = Reason("no-turn", "nothing is asked of you in this turn")

Whole = Annotated[int, Field(ge=0, lt=2**53)]

# Made once: `json.dumps` makes a new one for each call, which takes longer than a receipt's encoding.
_canonical = c_make_encoder(
    None, JSONEncoder().default, encode_basestring_ascii, None, ":", ",", True, False, True
)


def digest(value: Any) -> str:
    """SHA-256 of `value` as ASCII JSON with sorted keys and no spaces."""
    return "0x" + sha256("".join(_canonical(value, 0)).encode()).hexdigest()


def draw(seed: str, label: str, items: Iterable[str]) -> list[str]:
    """`items` in the order of their hashes. Python's own shuffle differs between versions."""
    return sorted(items, key=lambda item: sha256(f"{seed} {label} {item}".encode()).digest())


def limit(options: Options, name: str) -> int:
    """The most characters that a text block may hold."""
    match name:
        case "NOTES":
            return options.notes_limit
        case "THOUGHT":
            return options.thought_limit
        case "MODEL":
            return MODEL_LIMIT
    return options.message_limit


@dataclass(frozen=True)
class Slips:
    """What went wrong with one seat's replies in one turn. No rule reads it, and no receipt covers it."""

    bounces: Whole = 0  # replies that had a block dropped, or held none
    repairs: Whole = 0  # replies that followed a bounced one
    cut: Whole = 0  # replies that a token limit cut off, which only a simulation can know


@dataclass(frozen=True)
class Origin:
    """Where a "what if" game left the game that it copies."""

    game: str
    turn: Whole  # the first that was played anew, from 1
    branch: str  # tells apart the games that left at one turn


NO_SLIPS: Mapping[str, Slips] = {}


class Closed(NamedTuple):
    turn: Turn
    played: Played
    events: list[Event]
    receipt: str
    slips: Mapping[str, Slips] = NO_SLIPS


class Play:
    def __init__(
        self, game: str, rules: int, options: Mapping[str, Any], seed: str, origin: Origin | None = None
    ) -> None:
        self.game = find_game(game, rules)
        self.options: Options = self.game.options.model_validate(options)
        self.seed, self.draw = seed, partial(draw, seed)
        self.id = self.receipt = digest([seed, game, rules, options, *(astuple(origin) if origin else ())])
        self.state, self.opening = self.game.start(self.options, self.draw)
        self.events = list(self.opening)
        self.closed: list[Closed] = []
        self.notes: dict[str, str] = {}
        self.turn = self.game.turn(self.state)
        self.step = 1  # of the open turn, among those of its round and phase

    def close(
        self, moves: Sequence[Move], tally: Mapping[str, int], slips: Mapping[str, Slips] = NO_SLIPS
    ) -> Closed:
        """Plays the open turn. `moves` have passed `refusal`; visitors' votes for no candidate fall away."""
        turn = self.turn
        if turn is None:
            raise ValueError("the game is over")
        counted = (
            {seat: tally[seat] for seat in turn.pause.candidates if tally.get(seat)} if turn.pause else {}
        )
        played = packed(Played, (tuple(moves), counted))
        self.state, events = self.game.resolve(self.state, played, self.draw)
        self.events += events
        for move in moves:
            if move.name == "NOTES":
                self.notes[move.seat] = move.text
        self.receipt = digest([self.receipt, self.seed, played.moves, counted])
        self.closed.append(closed := packed(Closed, (turn, played, events, self.receipt, slips)))
        self.turn = after = self.game.turn(self.state)
        self.step = self.step + 1 if after and after.phase == turn.phase and after.round == turn.round else 1
        return closed

    @property
    def outcome(self) -> Outcome | None:
        return self.game.outcome(self.state)


def refusal(options: Options, turn: Turn, move: Move) -> Reason | None:
    """Why the rules refuse `move` now. It reads only the seat's own forms, so a reason gives nothing away."""
    forms = turn.asks.get(move.seat)
    if forms is None:
        return NOT_ASKED
    form = next((form for form in forms if form.name == move.name), None)
    return misfit(form, limit(options, move.name), move)


def misfit(form: Form | None, most: int, move: Move) -> Reason | None:
    """Why `move` does not fit the seat's form of its name, which takes `most` characters."""
    _, name, to, text = move
    if form is None and name not in PRIVATE_BLOCKS:
        return Reason("not-asked", "it is not one of the blocks that you can send in this turn")
    kind = form.kind if form else "text"
    if form and kind != "text" and (to if kind == "addressed" else text) not in form.targets:
        wanted = "be one of these words" if kind == "choice" else "name one of these seats"
        return Reason("not-offered", f"it must {wanted}: {', '.join(form.targets)}")
    if to is not None and kind != "addressed":
        return Reason("surplus", "it takes no seat in its tag")
    if len(text) > most and kind != "choice":
        return Reason("too-long", f"it has {len(text)} characters, and the limit is {most}")
    return None


def payouts(seats: Iterable[str], winners: Sequence[str], stake: int) -> dict[str, int]:
    """Winners split the pot, odd units in code-name order. With no winner every seat has its stake back."""
    everyone = sorted(seats)
    paid = sorted(winners) or everyone
    share, odd = divmod(stake * len(everyone), len(paid))
    return {seat: share + (place < odd) for place, seat in enumerate(paid)} if stake else {}
