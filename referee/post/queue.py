"""Whose letter leaves next. No letter is refused for lack of quota: it waits for its turn.

A table's letters were kept for it before it began, and always go. Any other letter leaves only if there is
room for (d + 1) x (a + 2) letters, where its domain has had d lately and its address a. So whoever has had
much stops while there is still room for whoever has had little, in that domain or in any other.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from sqlite3 import Connection

from referee.durations import DAY
from referee.post import outbox, sent
from referee.post.outbox import Account, Rank
from referee.post.pacing import Pace
from referee.protocol.addresses import is_house
from referee.settings.referee import Settings

ALLOWANCE = 1 / 5  # of the quota, for all strangers. It refills as their letters age
KEPT_FROM_STRANGERS = 1 / 10  # of the quota
FOR_ANSWERS = 1 / 3  # of the letters that are kept for a table; its turns need the rest

Due = tuple[int, Account]


def spare(db: Connection, settings: Settings, now: float) -> int:
    """What the quota leaves, after the last 24 hours and the tables in play."""
    return settings.limits.quota - sent.count(db, now - DAY) - sent.reserved(db, now)


class Queue:
    """One round of sending. It stores nothing."""

    def __init__(self, db: Connection, settings: Settings, now: float) -> None:
        self._db, self._settings, self._now = db, settings, now
        self._taken = 0  # outside the tables' own letters
        self.deferred: list[int] = []

    def places(self) -> Iterator[int]:
        """Of the letters that may leave, in their order."""
        if not (due := outbox.due(self._db, self._now)):
            return
        pace = Pace(self._db, self._settings, self._now)
        for rank, letters in groupby(due, lambda letter: letter[1].rank):
            if rank in (Rank.STAKED, Rank.FREE):
                yield from (place for place, to in letters if is_house(to.person) or pace.take(rank))
            else:
                yield from self._in_turns(rank, list(letters), pace)

    def _in_turns(self, rank: int, letters: list[Due], pace: Pace) -> Iterator[int]:
        had_by_address, had_by_lane = defaultdict[str, float](float), defaultdict[str, float](float)
        for person, lane, had in sent.lately(self._db, rank, self._now):
            had_by_address[person] += had
            had_by_lane[lane] += had
        room = self._room(rank, sum(had_by_lane.values()))
        letters = _by_turns(_by_turns(letters, "person", had_by_address), "lane", had_by_lane)
        for place, (_, person, lane) in letters:
            if room < (had_by_lane[lane] + 1) * (had_by_address[person] + 2):
                self.deferred.append(place)
            elif pace.take(rank):
                room, self._taken = room - 1, self._taken + 1
                had_by_address[person] += 1
                had_by_lane[lane] += 1
                yield place

    def _room(self, rank: int, had: float) -> float:
        quota, left = self._settings.limits.quota, spare(self._db, self._settings, self._now) - self._taken
        if rank == Rank.ANSWER:
            return left + sent.reserved(self._db, self._now) * FOR_ANSWERS
        if rank == Rank.STRANGER:
            return min(left - quota * KEPT_FROM_STRANGERS, quota * ALLOWANCE - had)
        return left


def _by_turns(letters: list[Due], field: str, had: defaultdict[str, float]) -> list[Due]:
    """Whoever has had the fewest goes next. Equals keep their order."""
    counts, turns = had.copy(), {}
    for place, account in letters:
        counts[name := getattr(account, field)] += 1
        turns[place] = counts[name]
    return sorted(letters, key=lambda letter: turns[letter[0]])
