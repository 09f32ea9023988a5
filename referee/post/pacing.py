"""Keeping letters within the provider's limits by the minute and the hour."""

from math import inf
from sqlite3 import Connection

from referee.durations import HOUR
from referee.lobby.settings import Lobby
from referee.post import sent
from referee.post.outbox import Rank
from referee.settings.referee import Limits, Settings
from referee.store import tickets

TURN_LETTERS = 0.9  # the part of a limit that they may fill; the rest stays free for bounces
OTHER_LETTERS = 0.5  # the part that letters outside games may take, as far as tables in play leave it
LEAST_OTHER_LETTERS = 0.05  # so that refunds are still announced while tables fill the limit


class Pace:
    """What one round of sending may still hand to the provider."""

    def __init__(self, db: Connection, settings: Settings, now: float) -> None:
        self._answers = self._letters = self._outside_games = inf  # left under the tightest limit
        for span, limit in _spans(settings.limits).items():
            had, had_outside_games = sent.count(db, now - span), sent.count(db, now - span, Rank.KNOWN)
            self._answers = min(self._answers, limit - had)
            self._letters = min(self._letters, _part(limit, TURN_LETTERS) - had)
            outside_games = _outside_games(db, settings, span, limit) - had_outside_games
            self._outside_games = min(self._outside_games, outside_games)

    def take(self, rank: int) -> bool:
        """Counts a letter of this rank, if every limit has room for it."""
        left = self._answers if rank == Rank.ANSWER else self._letters
        if left <= 0 or (rank >= Rank.KNOWN and self._outside_games <= 0):
            return False
        self._answers, self._letters = self._answers - 1, self._letters - 1
        self._outside_games -= rank >= Rank.KNOWN
        return True


def can_carry(db: Connection | None, settings: Settings, lobby: Lobby, outsiders: int) -> bool:
    """Whether the limits let this table, beside those in play, have a turn in every turn's time.

    Players who answer sooner than that may then have to wait for a letter. None loses time by it.
    """
    spans, tables = _spans(settings.limits), [(lobby, outsiders)]
    if spans and db:
        tables += _in_play(db, settings)
    return all(
        sum(_letters_in(span, *table) for table in tables) <= _part(limit, TURN_LETTERS)
        for span, limit in spans.items()
    )


def _outside_games(db: Connection, settings: Settings, span: int, limit: int) -> int:
    """However long its turns are, a table needs room for the letters of one."""
    kept = sum(max(_letters_in(span, lobby, seats), seats + 1) for lobby, seats in _in_play(db, settings))
    left = int(_part(limit, TURN_LETTERS) - kept)
    return max(min(left, _part(limit, OTHER_LETTERS)), _part(limit, LEAST_OTHER_LETTERS))


def _in_play(db: Connection, settings: Settings) -> list[tuple[Lobby, int]]:
    """Each table's lobby and outsiders. Another lobby stands in for one that has been removed."""
    lobbies = settings.lobbies
    tables = tickets.outsiders_by_table(db) if lobbies else []
    return [(lobbies.get(name) or next(iter(lobbies.values())), seats) for name, seats in tables]


def _letters_in(span: float, lobby: Lobby, outsiders: int) -> float:
    """A turn sends a letter to each seat, and a probe if it runs to its deadline."""
    return min((outsiders + 1) * span / lobby.table_options.turn_seconds, lobby.letters_for(outsiders))


def _spans(limits: Limits) -> dict[int, int]:
    return {span: limit for span, limit in ((60, limits.per_minute), (HOUR, limits.per_hour)) if limit}


def _part(limit: int, fraction: float) -> int:
    return max(1, int(limit * fraction))
