"""When pauses end, and when turns become public.

At the daily pace a game runs ahead of its audience. What is played between two pauses comes out at
one dawn, and the pause after it ends early enough for the next stretch to be played by the next dawn.
"""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from referee.durations import DAY
from referee.games.options import Options, PacedOptions
from referee.games.rules import Bounds, Pause
from referee.table.window import PROOF_GRACE

SHORTEST_POLL = 3600
TURN_SLACK = PROOF_GRACE + 60  # what a turn may overrun: a slow DNS answer, and a one-minute cron


def _daily(options: Options) -> PacedOptions | None:
    return options if isinstance(options, PacedOptions) and options.pace == "daily" else None


def is_daily(options: Options) -> bool:
    return _daily(options) is not None


def _poll_seconds(options: Options) -> int:
    return options.poll_seconds if isinstance(options, PacedOptions) else 0


def has_visitor_vote(options: Options) -> bool:
    """Whether a pause lasts long enough for one, and the lobby allows it."""
    lasts = is_daily(options) or _poll_seconds(options) > 0
    return lasts and isinstance(options, PacedOptions) and options.visitors


def next_dawn(options: Options, after: float) -> float:
    """The first publication time from `after` on. At the fast pace that is `after` itself."""
    if not (paced := _daily(options)):
        return after
    hour, minute = map(int, paced.dawn.split(":"))
    local = datetime.fromtimestamp(after, ZoneInfo(paced.zone))
    dawn = local.replace(hour=hour, minute=minute, second=0, microsecond=0, fold=0)
    return (dawn if dawn.timestamp() >= after else dawn + timedelta(days=1)).timestamp()


def pause_times(options: Options, pause: Pause, opens: float) -> tuple[float, float]:
    """When a pause that is public from `opens` ends, and the dawn of the turns after it."""
    if not _daily(options):
        ends = opens + (_poll_seconds(options) if pause.candidates else 0)
        return ends, ends
    lead = pause.turns_to_next * (options.turn_seconds + TURN_SLACK)
    dawn = next_dawn(options, opens + SHORTEST_POLL + lead)
    return dawn - lead, dawn


def longest(options: Options, bounds: Bounds) -> float:
    """The most seconds that a game can take while the referee is up."""
    if _daily(options):
        return (bounds.pauses + 1) * DAY + SHORTEST_POLL
    return bounds.turns * (options.turn_seconds + TURN_SLACK) + bounds.pauses * _poll_seconds(options)


def letters_a_day(options: Options, bounds: Bounds) -> int:
    """The most turn letters that a game sends in any 24 hours."""
    return min(bounds.letters, 2 * bounds.letters // bounds.pauses) if _daily(options) else bounds.letters
