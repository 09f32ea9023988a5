"""Records by player and by model: games, wins, places, conduct, and OpenSkill ratings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from math import log, sqrt
from statistics import fmean

from openskill.models import BradleyTerryFull

from referee.record.analysis.intervals import Z
from referee.record.analysis.summary import CONDUCT, SeatSummary, Summary, model_key

# OpenSkill's Plackett-Luce model ranks a steady third above two steady winners who tie; this one does not.
# `tau` of 0: a model is as good in its last game as in its first. `gamma` is how fast doubt shrinks: at this
# rate, players of equal skill scatter by about one `sigma`, so the intervals mean what they say.
_OPENSKILL = BradleyTerryFull(tau=0, gamma=lambda *_: 0.25)


@dataclass(slots=True)
class Tally:
    games: int = 0
    wins: int = 0


@dataclass(slots=True)
class Record:
    """A model that holds two seats at one table has played two games."""

    key: str
    """The player's stable id, or `model_key` of the model's name."""
    name: str
    games: int = 0
    wins: int = 0
    draws: int = 0
    by_role: dict[str, Tally] = field(default_factory=dict)
    models: list[str] = field(default_factory=list)
    declared: bool = False
    """A model's name here rests on a player's own word."""
    house: bool = False
    bench: int = 0
    """Games in which this model stood in for another."""
    benched: int = 0
    """Games in which another model stood in."""
    places: dict[int, int] = field(default_factory=dict)
    """How often it finished in each place."""
    mean_place: float | None = None
    votes: int = 0
    """Votes for which it was in the game."""
    did: dict[str, int] = field(default_factory=lambda: dict.fromkeys(CONDUCT, 0))
    suffered: dict[str, int] = field(default_factory=lambda: dict.fromkeys(CONDUCT, 0))
    mu: float = _OPENSKILL.mu
    sigma: float = _OPENSKILL.sigma
    low: float = 0.0
    high: float = 0.0
    """With `low`, the 95% interval of `mu`."""
    rating: float = 0.0
    """`mu - 3 * sigma`, by which records are ranked."""


Table = list[tuple[SeatSummary, Record]]


def by_player(summaries: Iterable[Summary]) -> list[Record]:
    """Best first. Cancelled games do not count."""
    return _ranked(_records(_in_order(summaries), lambda seat: (seat.player, seat.name)))


def by_model(summaries: Iterable[Summary]) -> list[Record]:
    """Best first. A seat's result goes to the model that it started with."""
    games = _in_order(summaries)
    records = _records(games, lambda seat: (model_key(seat.model or ""), seat.model or ""))
    for game in games:
        for seat in game.seats:
            for model in seat.bench:
                record = records.setdefault(model_key(model), Record(model_key(model), model))
                record.bench += 1
                record.declared |= seat.declared
    return _ranked(records)


def _in_order(summaries: Iterable[Summary]) -> list[Summary]:
    return sorted((game for game in summaries if game.finished), key=lambda g: (g.started or 0, g.id))


def _ranked(records: dict[str, Record]) -> list[Record]:
    """Ratings that differ only by rounding error are a tie."""
    for r in records.values():
        r.low, r.high, r.rating = r.mu - Z * r.sigma, r.mu + Z * r.sigma, r.mu - 3 * r.sigma
        r.places = dict(sorted(r.places.items()))
        r.mean_place = fmean(r.places, list(r.places.values())) if r.places else None
    return sorted(records.values(), key=lambda r: (not r.games, -round(r.rating, 9), r.key))


def _records(games: list[Summary], identify: Callable[[SeatSummary], tuple[str, str]]) -> dict[str, Record]:
    """`identify` gives a seat's key and name. One with no key is rated as a newcomer and then forgotten."""
    records: dict[str, Record] = {}
    edges = _edges(games)
    for game in games:
        table: Table = []
        for seat in game.seats:
            key, name = identify(seat)
            record = records.get(key) or Record(key, name)
            record.name = name
            if key:
                records[key] = record
            _count(record, seat, game)
            table.append((seat, record))
        if len({seat.place for seat in game.seats}) > 1 and len({record.key for _, record in table}) > 1:
            _rate(game, table, edges)
    return records


def _count(record: Record, seat: SeatSummary, game: Summary) -> None:
    tally = record.by_role.setdefault(seat.role or game.game, Tally())
    tally.games += 1
    tally.wins += seat.won
    record.games += 1
    record.wins += seat.won
    record.draws += not any(each.won for each in game.seats)
    record.benched += bool(seat.bench)
    record.declared |= seat.declared
    record.house |= seat.house
    record.votes += sum(seat.seat in vote.living for vote in game.votes)
    if seat.place:
        record.places[seat.place] = record.places.get(seat.place, 0) + 1
    for totals, counts in ((record.did, seat.did), (record.suffered, seat.suffered)):
        for measure, count in counts.items():
            totals[measure] += count
    if seat.model and model_key(seat.model) not in map(model_key, record.models):
        record.models.append(seat.model)


def _edges(games: list[Summary]) -> dict[tuple[str, int, str | None], float]:
    """The log of how often each side wins, by game and size of table. One win is assumed, so none is zero."""
    wins = Counter(
        (game.game, len(game.seats), side)
        for game in games
        for side in {game.side(seat) for seat in game.seats if seat.role and seat.place == 1}
    )
    return defaultdict(float, {side: log(count + 1) for side, count in wins.items()})


def _rate(game: Summary, table: Table, edges: dict[tuple[str, int, str | None], float]) -> None:
    """A side is a team, and a seat with no role is a team of one. Several seats of one record share a mean.

    A team's strength is its side's edge plus how far its members are from the average, so equal players
    are expected to win as often as that side does, whatever its size.
    """
    teams: dict[tuple[str, int], Table] = defaultdict(list)
    for seat, record in table:
        teams[game.side(seat) or seat.seat, seat.place or 0].append((seat, record))
    # The model divides two teams' strengths by this, so an edge times it gives the odds.
    scale = sqrt(sum(record.sigma**2 for _, record in table) + 2 * _OPENSKILL.beta**2)
    shifts = [
        scale * edges[game.game, len(table), game.side(team[0][0])] / len(team) - _OPENSKILL.mu
        for team in teams.values()
    ]
    before = [
        [_OPENSKILL.rating(record.mu + shift, record.sigma) for _, record in team]
        for team, shift in zip(teams.values(), shifts, strict=True)
    ]
    rated = _OPENSKILL.rate(before, ranks=[place for _, place in teams])
    after = defaultdict(list)
    for team, shift, ratings in zip(teams.values(), shifts, rated, strict=True):
        for (_, record), rating in zip(team, ratings, strict=True):
            after[record.key].append((rating.mu - shift, rating.sigma**2))
    for _, record in table:
        means, variances = zip(*after[record.key], strict=True)
        record.mu, record.sigma = fmean(means), sqrt(fmean(variances))
