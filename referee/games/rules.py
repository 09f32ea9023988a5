"""What a game is, to everything above it.

A game is a pure fold: `start` gives a state, `turn` says what is asked in it, and `resolve` gives the
next state. It sees only moves that fit its forms, and its only chance comes from `draw`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from string import ascii_uppercase
from typing import Any, Generic, Literal, NamedTuple, Self, TypeVar

from pydantic import ValidationError

from referee.games.options import Options

Draw = Callable[[str, Iterable[str]], list[str]]
"""Puts items in an order that depends only on the game's seed, the label and the items."""

REMOVED = "removed"
"""The kind of the event that takes `facts["seat"]` out of a game."""

PRIVATE_BLOCKS = ("NOTES", "THOUGHT", "MODEL")
"""Allowed in every turn of every game, and shown to no other seat."""

packed = tuple.__new__
"""`packed(Move, fields)` is `Move(*fields)` in half the time, for what each turn makes. Give all fields."""

Kind = Literal["text", "addressed", "seat", "choice"]
"""What a block holds: text, text for the seat that its tag names, one seat, or one of some words."""


class Form(NamedTuple):
    """A block that a seat may send. `targets` are the seats that it may name, or a choice's words."""

    name: str
    targets: tuple[str, ...] = ()
    required: bool = False
    kind: Kind = "text"

    @property
    def picks(self) -> bool:
        """Whether its whole text is one of its targets."""
        return self.kind in ("seat", "choice")

    @lru_cache(maxsize=4096)  # noqa: B019
    def among(self, targets: tuple[str, ...]) -> "Form":
        return Form(self.name, targets, self.required, self.kind)


class Move(NamedTuple):
    """An accepted block. A seat or a word that it picks is in `text`, and whom it is addressed to in `to`."""

    seat: str
    name: str
    to: str | None
    text: str


class Event(NamedTuple):
    kind: str
    facts: dict[str, Any]
    audience: tuple[str, ...] | None = None  # None is everyone, visitors too
    fleeting: bool = False  # told in the next turn's letter only


class Pause(NamedTuple):
    """A turn that asks no seat. Visitors may pick one of `candidates`, and at a daily pace the day ends."""

    candidates: tuple[str, ...]
    turns_to_next: int  # at most this many turns are played before the next pause


class Turn(NamedTuple):
    round: int
    phase: str
    living: tuple[str, ...]
    asks: Mapping[str, tuple[Form, ...]]
    closes_early: bool = True
    pause: Pause | None = None


class Played(NamedTuple):
    moves: tuple[Move, ...]
    tally: Mapping[str, int] = {}

    def named(self, name: str) -> list[Move]:
        return [move for move in self.moves if move.name == name]


@dataclass(frozen=True, slots=True)
class Outcome:
    winners: tuple[str, ...]  # nobody, in a draw


@dataclass(frozen=True, slots=True)
class Bounds:
    """The most that one game can take."""

    turns: int
    letters: int
    pauses: int = 0


O = TypeVar("O", bound=Options)  # noqa: E741
S = TypeVar("S")


class Game(ABC, Generic[O, S]):
    name: str
    title: str
    rules: int  # a transcript names the version that it was played under
    options: type[O]
    forms: tuple[Form, ...]  # every block that a turn may ask for
    sides: Mapping[str, str] = {}  # the team of each role
    remembers = False  # whether seats keep notes from one game to the next
    closes_early = True  # whether every turn does
    default = False  # whether commands play it when they are not told a game

    @abstractmethod
    def bounds(self, options: O) -> Bounds: ...
    @abstractmethod
    def start(self, options: O, draw: Draw) -> tuple[S, list[Event]]: ...
    @abstractmethod
    def turn(self, state: S) -> Turn | None: ...
    @abstractmethod
    def resolve(self, state: S, played: Played, draw: Draw) -> tuple[S, list[Event]]: ...
    @abstractmethod
    def outcome(self, state: S) -> Outcome | None: ...

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def roles(self, state: S) -> Mapping[str, str]:
        return {}

    def for_seats(self, options: O, seats: int) -> O | None:
        """`options` fitted to a table of that many seats, or None if the rules allow no such table."""
        try:
            return self.options.model_validate(options.model_dump() | {"seats": seats})
        except ValidationError:
            return None

    @cached_property
    def kinds(self) -> Mapping[str, Kind]:
        return {form.name: form.kind for form in self.forms}


def code_names(count: int) -> tuple[str, ...]:
    return tuple(ascii_uppercase[:count])


@lru_cache(maxsize=4096)
def without(seats: tuple[str, ...], gone: str | None) -> tuple[str, ...]:
    return tuple([seat for seat in seats if seat != gone])


def visible(events: Iterable[Event], viewer: str | None) -> list[Event]:
    """The events that a seat may know. The viewer None is the public."""
    return [event for event in events if event.audience is None or viewer in event.audience]
