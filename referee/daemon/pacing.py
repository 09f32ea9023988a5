"""Keeping letters within the provider's limits by the minute and the hour."""

from sqlite3 import Connection

from referee.durations import HOUR
from referee.settings.referee import Limits
from referee.store import outbox

TURN_LETTERS = 0.9  # the part of a limit that they may fill; the rest stays free for bounces
OTHER_LETTERS = 0.5  # the part that letters outside games may take


class Pace:
    """What one round of sending may still hand to the provider."""

    def __init__(self, db: Connection, limits: Limits, now: float) -> None:
        spans = {60: limits.per_minute, HOUR: limits.per_hour}
        self._spans = [(limit, *outbox.sent_since(db, now - span)) for span, limit in spans.items() if limit]
        self._taken = self._taken_outside_games = 0

    def take(self, priority: int) -> bool:
        """Counts a letter of this priority, if every limit has room for it."""
        outside_games = priority > outbox.GAME
        for limit, sent, sent_outside_games in self._spans:
            most = limit if priority == outbox.URGENT else _part(limit, TURN_LETTERS)
            if sent + self._taken >= most:
                return False
            if outside_games and sent_outside_games + self._taken_outside_games >= _part(
                limit, OTHER_LETTERS
            ):
                return False
        self._taken += 1
        self._taken_outside_games += outside_games
        return True


def _part(limit: int, fraction: float) -> int:
    return max(1, int(limit * fraction))
