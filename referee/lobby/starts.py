"""Set starts: "18:00" is every day, "Sat 18:00" every week, and "2027-01-09 18:00" once."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_START = re.compile(r"(?:(\d{4}-\d\d-\d\d)[ T]|([A-Za-z]{3,9}),? )?([01]?\d|2[0-3]):([0-5]\d)(?::00)?")
_FORMS = 'write a start as "18:00" (daily), "Sat 18:00" (weekly) or "2027-01-09 18:00" (once), in `zone`'


def _normalised(given: object) -> str:
    """It also takes TOML's own times and dates."""
    if not (found := _START.fullmatch(" ".join(str(given).split()))):
        raise ValueError(_FORMS)
    day, weekday, hour, minute = found.groups()
    if day:
        date.fromisoformat(day)
    elif weekday and not (day := next((d for d in WEEKDAYS if d.startswith(weekday.title())), None)):
        raise ValueError(f"{weekday!r} is no day of the week; {_FORMS}")
    return f"{day or ''} {hour:0>2}:{minute}".strip()


Start = Annotated[str, BeforeValidator(_normalised)]


def first_start(starts: Iterable[str], zone: str, after: float) -> float | None:
    """From `after` on. A time that the clocks skip comes late, and one that they repeat comes once."""
    today = datetime.fromtimestamp(after, ZoneInfo(zone)).date()
    times = (moment for start in starts for moment in _occurrences(start, ZoneInfo(zone), today))
    return min((moment for moment in times if moment >= after), default=None)


def _occurrences(start: str, zone: ZoneInfo, today: date) -> Iterator[float]:
    day, _, clock = start.rpartition(" ")
    if day and day not in WEEKDAYS:
        days = [date.fromisoformat(day)]
    else:
        week = (today + timedelta(days) for days in range(8))
        days = [one for one in week if day in ("", WEEKDAYS[one.weekday()])]
    return (datetime.combine(one, time.fromisoformat(clock), zone).timestamp() for one in days)
