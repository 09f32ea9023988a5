"""The numbers that a lobby can change. They are frozen into a table, and are part of its id."""

import re
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator


def _existing(zone: str) -> str:
    try:
        ZoneInfo(zone)
    except (ZoneInfoNotFoundError, OSError, TypeError) as error:
        raise ValueError(f"{zone!r} is no time zone; write one like 'Asia/Seoul'") from error
    return zone


def _hours_and_minutes(given: object) -> str:
    if not (found := re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(:00)?", str(given))):
        raise ValueError('write a time on the 24-hour clock, such as "06:00" or "18:30"')
    return f"{found[1]:0>2}:{found[2]}"


Zone = Annotated[str, Field(max_length=64), AfterValidator(_existing)]
TimeOfDay = Annotated[str, BeforeValidator(_hours_and_minutes)]


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    seats: int
    turn_seconds: int = Field(900, ge=1, le=86_400, description="A turn's length.")
    quiet_seconds: int = Field(30, ge=0, description="A turn closes this long after the last answer.")
    message_limit: int = Field(1000, ge=1, le=10_000, description="The most characters in a message.")
    notes_limit: int = Field(4000, ge=1, le=20_000, description="The most characters in NOTES.")
    thought_limit: int = Field(2000, ge=1, le=20_000, description="The most characters in a THOUGHT.")


class PacedOptions(Options):
    """For a game whose days end in a pause."""

    pace: Literal["fast", "daily"] = Field("fast", description="With daily, a game day takes a real day.")
    dawn: TimeOfDay = Field("06:00", description="When a daily game is published.")
    zone: Zone = Field("Asia/Seoul", description="The time zone of that dawn.")
    visitors: bool = Field(True, description="Whether visitors vote.")
    poll_seconds: int = Field(0, ge=0, le=86_400, description="How long a pause lasts at the fast pace.")

    @model_validator(mode="after")
    def _day_fits(self) -> Self:
        if self.pace == "daily" and self.turn_seconds > 3600:
            raise ValueError("at the daily pace turn_seconds is at most 3600, so that a day's turns fit")
        return self
