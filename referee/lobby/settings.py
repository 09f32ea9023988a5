"""A lobby, as the configuration gives it: a game, its options, and who may sit."""

import json
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from referee.durations import DAY, HOUR
from referee.games import GAMES
from referee.games.options import Options, PacedOptions, Zone
from referee.games.rules import Bounds, Game
from referee.lobby.starts import Start, first_start
from referee.protocol.addresses import canonical, is_house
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
TIME_TO_PAY = 300  # the least that an invitation to a set start leaves


class Lobby(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    game: GameName = Field(description=f"The game: one of {', '.join(GAMES)}.")
    staked: bool = Field(False, description="Whether a seat costs one dollar, which needs `[chain]`.")
    options: dict[str, Any] = Field({}, description="The game's options, as in `{ seats = 5 }`.")
    invited: list[Address] | None = Field(None, description="The only outsiders who may join; else anyone.")
    show_models: bool = Field(False, description="Show who plays, during a show or a free, invited game.")
    seats_per_domain: int | None = Field(None, ge=1, description="The most seats at a table from one domain.")
    house_seats: int | None = Field(
        None, ge=0, description="The most house seats at a table; else a third if staked, or all but one."
    )
    fill_seconds: int = Field(300, ge=0, description="An outsider's wait before the house fills its table.")
    show: bool = Field(False, description="Whether house seats also play among themselves, in a free lobby.")
    min_seats: int | None = Field(None, description="The smallest table that may start; else a full one.")
    smaller_seconds: int = Field(1800, ge=0, description="An outsider's wait before `min_seats` are enough.")
    starts: list[Start] = Field([], description='Set starts, such as "18:00" or "Sat 12:00"; else at once.')
    zone: Zone = Field("UTC", description="The time zone of `starts`.")
    pay_seconds: int = Field(DAY, ge=1, description="The time that an invitation gives to pay.")
    ping_seconds: int = Field(900, ge=1, description="The time to answer a PING; with `starts`, 3600.")
    pong_seconds: int = Field(3600, ge=1, description="How long a PONG stays good.")
    pool_seconds: int = Field(DAY, ge=1, description="How long a player waits for a table.")

    @model_validator(mode="before")
    @classmethod
    def _as_written(cls, given: Any) -> Any:
        if not (isinstance(given, dict) and (starts := given.get("starts"))):
            return given
        # In an hour, an agent that wakes every half hour can answer.
        return {"ping_seconds": HOUR} | given | {"starts": starts if isinstance(starts, list) else [starts]}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        options = self.table_options
        if self.staked and isinstance(options, PacedOptions) and options.visitors:
            raise ValueError("a staked lobby cannot have a visitor vote, since players could stuff it")
        if self.show and self.staked:
            raise ValueError("a show cannot be staked: the house would only play for its own dollars")
        if self.show_models and (self.staked or (self.invited is None and not self.show)):
            raise ValueError("only a show, or a free, invited lobby may show the models during a game")
        if self.min_seats is not None and self.min_seats not in self.sizes:
            allowed = (n for n in range(1, options.seats + 1) if self.rules.for_seats(options, n))
            raise ValueError(
                f"min_seats must be from {min(allowed)} to {options.seats} for this game and lobby"
            )
        if self.min_seats and not self.starts and self.smaller_seconds >= self.pool_seconds:
            raise ValueError("smaller_seconds must be under pool_seconds, or no smaller table could start")
        if self.pong_seconds < self.ping_seconds and not self.starts:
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

    @cached_property
    def sizes(self) -> dict[int, Options]:
        """The options of each size of table that may start, largest first."""
        full = self.table_options
        smaller = range(full.seats - 1, max(self.min_seats or full.seats, 1) - 1, -1)
        return {full.seats: full} | {n: fitted for n in smaller if (fitted := self.rules.for_seats(full, n))}

    def domain_limit(self, size: int) -> int:
        """The most seats from one registered domain, at a table of that size."""
        if self.seats_per_domain is None:
            return size
        return max(1, self._scaled(self.seats_per_domain, size))

    def house_limit(self, size: int) -> int:
        """The most house seats at a table of that size."""
        most = size if self.show else size - 1
        if self.house_seats is None:
            return size // 3 if self.staked else most
        return min(most, self._scaled(self.house_seats, size))

    def _scaled(self, limit: int, size: int) -> int:
        return min(size, limit * size // self.table_options.seats)

    def next_start(self, now: float) -> float | None:
        return first_start(self.starts, self.zone, now)

    def start_to_join(self, now: float) -> float | None:
        """The first start that leaves a newcomer time to pay before the PINGs go out."""
        to_pay = min(self.pay_seconds, TIME_TO_PAY) if self.staked else 0
        return self.next_start(now + to_pay + self.ping_seconds)

    @cached_property
    def terms(self) -> str:
        """A digest of what an invitation promises. A ticket holds its own start and its time to pay."""
        unstated = {"options", "invited", "starts", "zone", "pay_seconds", "pong_seconds"}
        terms = (
            self.model_dump(exclude=unstated),
            self.table_options.model_dump(mode="json"),
            self.rules.rules,
        )
        return sha256(json.dumps(terms, sort_keys=True).encode()).hexdigest()[:16]

    @property
    def bounds(self) -> Bounds:
        return self.rules.bounds(self.table_options)

    @cached_property
    def lock_needed(self) -> float:
        """Seconds for which a stake must still be locked, to be seated."""
        return pace.longest(self.table_options, self.bounds) + LOCK_MARGIN

    @cached_property
    def letters_needed(self) -> int:
        """What one table may send in a day: its letters, and half as many again for bounces."""
        options = self.table_options
        return pace.letters_a_day(options, self.bounds) * 3 // 2 + LETTERS_A_SEAT * options.seats

    def letters_for(self, outsiders: int) -> int:
        """Their part of `letters_needed`. The house's letters do not pass through the provider."""
        return -(-self.letters_needed * outsiders // self.table_options.seats)

    def lists(self, address: str) -> bool:
        return is_house(address) or address in (self.invited or ())

    def admits(self, address: str) -> bool:
        if is_house(address):
            return self.house_seats != 0
        if self.invited is None or self.lists(address):
            return True
        return any(canonical(address) == canonical(a) for a in self.invited if "+" not in a)
