"""The view: one seat's turn as data. Its letter, its prompt and its `turn.json` are all drawn from it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Annotated, Any, TypeAlias

from pydantic import ConfigDict, PlainSerializer, TypeAdapter, with_config
from typing_extensions import TypedDict

from referee.games import find_game
from referee.games.rules import Event, Form, Move
from referee.protocol.letters import Letter, passage, write
from referee.table.narration import purposes, rules_text
from referee.table.prompt import Prompt, Prompter

FILE_NAME = "turn.json"
AFTERWORD = "afterword"  # the phase after a game, in which seats rewrite their long-term notes


def _as_object(named_tuple: Any) -> PlainSerializer:
    """pydantic would write a named tuple as an array."""
    shape = TypedDict(named_tuple.__name__, named_tuple.__annotations__)  # type: ignore[misc]
    return PlainSerializer(named_tuple._asdict, return_type=shape)


_Form: TypeAlias = Annotated[Form, _as_object(Form)]
_Event: TypeAlias = Annotated[Event, _as_object(Event)]


class _Worded:
    """The views of one table share a prompter, which is no part of their data."""

    __slots__ = ("_prompter",)
    _prompter: Prompter


@with_config(ConfigDict(use_attribute_docstrings=True))
@dataclass(slots=True)
class View(_Worded):
    """One seat's turn: all that it may know, and what it may send."""

    game: str
    """The game's name."""
    rules: int
    """The version of its rules."""
    id: str
    """The id of this one game."""
    options: Mapping[str, Any]
    seat: str
    number: int
    """Of the turn, from 1."""
    round: int
    phase: str
    step: int
    """From 1, among the turns of this round and phase."""
    heading: str
    """Round, phase and step in words."""
    living: tuple[str, ...]
    forms: Mapping[str, _Form]
    """The blocks that the seat may send. `targets` are the seats that one may name, or a choice's words."""
    limits: Mapping[str, int]
    """The most characters in each block that holds text."""
    key: str
    """It goes in each block's opening tag."""
    deadline: float
    """In seconds since 1970."""
    closes_early: bool
    """Whether the turn closes `options.quiet_seconds` after everyone asked has answered."""
    receipt: str
    """The hash of the game up to this turn, as its transcript will give it."""
    notes: str
    memory: str
    """Long-term notes, from earlier games."""
    events: tuple[_Event, ...]
    """Oldest first. A null audience is everyone. Fleeting events come last, and in this turn only."""
    winners: tuple[str, ...]
    """Empty until the game is over."""
    roles: Mapping[str, str]
    """Empty until the game is over."""

    def __reduce__(self) -> tuple[Any, ...]:
        return View, tuple(getattr(self, field.name) for field in fields(self))

    @property
    def prompter(self) -> Prompter:
        try:
            return self._prompter
        except AttributeError:
            game = find_game(self.game, self.rules)
            self._prompter = Prompter(game, game.options.model_validate(self.options))  # type: ignore[misc]
            return self._prompter

    @property
    def prompt(self) -> Prompt:
        """`text`, in the parts that a provider's cache can share."""
        lasting, turn, own = self.prompter.parts(self)
        return Prompt(tuple(lasting), turn, own, self.id)

    @property
    def text(self) -> str:
        """The prompt for a model."""
        lasting, turn, own = self.prompter.parts(self)
        lasting += turn, own
        return "".join(lasting)

    @property
    def rules_text(self) -> str:
        return rules_text(self.prompter.game, self.prompter.options) if self.game else ""

    @property
    def purposes(self) -> Mapping[str, str]:
        """What each form is for."""
        return purposes(self.prompter.game, afterword=self.phase == AFTERWORD) if self.game else {}

    def tell(self, events: Iterable[Event]) -> str:
        """Those events in a letter's words."""
        return self.prompter.tell(events) if self.game else ""

    def letter(self, kind: str, to: str, standing: Sequence[Move] | None = None, **facts: Any) -> Letter:
        """A turn, a reminder, a bounce, or a result that asks for notes."""
        game = self.prompter.game
        facts |= {"title": game.title, "kinds": game.kinds, "forms": passage("parts", "forms")(self)}
        facts |= {"id": self.id, "seat": self.seat, "key": self.key, "deadline": self.deadline}
        return write(kind, to, view=self, standing=standing, **facts)

    def to_json(self) -> bytes:
        text = json.dumps(_adapter().dump_python(self), ensure_ascii=False)
        return text.encode(errors="backslashreplace")  # a lone surrogate becomes the JSON escape for itself

    @staticmethod
    def from_json(data: bytes | str) -> "View":
        """Raises ValueError. Fields that it does not know are ignored."""
        return _adapter().validate_python(json.loads(data))


def _made_when_read(slot: Any) -> property:
    """The slot may be given a function of the seat, in place of its value."""

    def read(view: View) -> Any:
        if callable(value := slot.__get__(view)):
            slot.__set__(view, value := value(view.seat))
        return value

    return property(read, slot.__set__)


# A player that only picks among its forms never reads them, and they take longer than the rest of a view.
View.events = _made_when_read(vars(View)["events"])  # type: ignore[assignment, misc]


@cache
def _adapter() -> TypeAdapter[View]:
    return TypeAdapter(View)


def json_schema() -> dict[str, Any]:
    """Of `turn.json`."""
    return _adapter().json_schema(mode="serialization") | {"title": FILE_NAME}


def with_deadline(data: bytes, deadline: float) -> bytes:
    """The `turn.json` of a letter that is leaving late."""
    return replace(View.from_json(data), deadline=deadline).to_json()
