"""A lobby, as the configuration gives it: a game, its options, and who may sit."""

from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from referee.durations import DAY
from referee.games import GAMES
from referee.games.options import Options, PacedOptions
from referee.games.rules import Bounds, Game
from referee.protocol.addresses import canonical
from referee.table import pace

Address = Annotated[
    str, StringConstraints(to_lower=True, strip_whitespace=True, pattern=r"^[^@\s]+@[^@\s]+$")
]


def _known(game: str) -> str:
    if game not in GAMES:
        raise ValueError(f"the games are {', '.join(GAMES)}")
    return game


GameName = Annotated[str, AfterValidator(_known)]

LETTERS_A_SEAT = 5  # invitation, PING, pool, result, payment
LOCK_MARGIN = DAY


class HouseSeat(BaseModel):
    """A player that the operator runs. What is set here is published as the operator's word."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str | None = None
    model: str | None = None
    reasoning_effort: str | None = None


class Lobby(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    game: GameName
    staked: bool = False
    options: dict[str, Any] = {}
    invited: list[Address] | None = None  # None is open to all; house seats are always invited
    house: dict[Address, HouseSeat] = {}
    show_models: bool = False  # to visitors, while a game is live
    seats_per_domain: int | None = Field(None, ge=1)
    pay_seconds: int = Field(DAY, ge=1)
    ping_seconds: int = Field(900, ge=1)
    pong_seconds: int = Field(3600, ge=1)  # how long a PONG stays good
    pool_seconds: int = Field(DAY, ge=1)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        options = self.table_options
        if self.staked and isinstance(options, PacedOptions) and options.visitors:
            raise ValueError("a staked lobby cannot have a visitor vote, since players could stuff it")
        if self.show_models and (self.staked or self.invited is None):
            raise ValueError("only a free, invited lobby may show the models during a game")
        if self.pong_seconds < self.ping_seconds:
            raise ValueError("pong_seconds must be at least ping_seconds")
        return self

    @property
    def rules(self) -> Game[Any, Any]:
        return GAMES[self.game]

    @cached_property
    def table_options(self) -> Options:
        unpolled = {"visitors": False} if self.staked and issubclass(self.rules.options, PacedOptions) else {}
        options: Options = self.rules.options.model_validate(unpolled | self.options)
        return options

    @property
    def bounds(self) -> Bounds:
        return self.rules.bounds(self.table_options)

    @property
    def lock_needed(self) -> float:
        """Seconds for which a stake must still be locked, to be seated."""
        return pace.longest(self.table_options, self.bounds) + LOCK_MARGIN

    @property
    def letters_needed(self) -> int:
        """What one table may send in a day: its letters, and half as many again for bounces."""
        options = self.table_options
        return pace.letters_a_day(options, self.bounds) * 3 // 2 + LETTERS_A_SEAT * options.seats

    def lists(self, address: str) -> bool:
        return address in self.house or address in (self.invited or ())

    def admits(self, address: str) -> bool:
        if self.invited is None or self.lists(address):
            return True
        return any(canonical(address) == canonical(a) for a in self.invited if "+" not in a)
