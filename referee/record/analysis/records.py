"""Records by player, model and persona: games, wins, places, attendance, conduct and ratings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from math import inf
from statistics import fmean

from referee.record.analysis.attendance import model_key
from referee.record.analysis.measures import Counts, Rate, measure, rates, side_wins
from referee.record.analysis.ratings import Rating, rate
from referee.record.analysis.summary import CONDUCT, SeatSummary, Summary

_NO_CONDUCT = Counter(dict.fromkeys(CONDUCT, 0))


@dataclass(slots=True)
class Tally:
    games: int = 0
    wins: int = 0


@dataclass(frozen=True, slots=True)
class Side:
    wins: Rate
    skill: Rating | None


@dataclass(slots=True)
class Record:
    """A model that holds two seats at one table has played two games."""

    key: str
    """The player's stable id, `model_key` of the model's name, or the persona's name."""
    name: str
    games: int = 0
    wins: int = 0
    draws: int = 0
    by_role: dict[str, Tally] = field(default_factory=dict)
    declared: bool = False
    """A model's name here rests on a player's own word."""
    house: bool = False
    bench: int = 0
    """Games in which this model stood in for another."""
    benched: int = 0
    """Games in which another model stood in."""
    absent: int = 0
    """Seats that missed most of their turns. Only a player has those among its `games`."""
    attendance: Counter[str] = field(default_factory=Counter)
    places: dict[int, int] = field(default_factory=dict)
    """How often it finished in each place."""
    mean_place: float | None = None
    attended: int = 0
    """Games in which it was not absent. `votes`, `ballots`, `did` and `suffered` are of those."""
    votes: int = 0
    """Votes for which it was in the game."""
    ballots: int = 0
    did: Counter[str] = field(default_factory=_NO_CONDUCT.copy)
    suffered: Counter[str] = field(default_factory=_NO_CONDUCT.copy)
    skill: Rating | None = None
    sides: dict[str, Side] = field(default_factory=dict)
    measures: dict[str, Rate] = field(default_factory=dict)


def by_player(summaries: Iterable[Summary]) -> list[Record]:
    """Best first. A player is rated on a game that it left, or leaving would be a way to dodge a loss."""
    return _records(summaries, lambda seat, _: (seat.player, seat.name), lambda seat: seat.player)


def by_persona(summaries: Iterable[Summary]) -> list[Record]:
    """Best first."""
    return _records(
        summaries,
        lambda seat, _: (seat.persona or "",) * 2,
        lambda seat: "" if seat.absent else seat.persona or "",
    )


def by_model(summaries: Iterable[Summary]) -> list[Record]:
    """Best first. A seat's result goes to the model that played most of its turns."""
    return _records(
        summaries, lambda _, model: (model_key(model), model), lambda seat: model_key(seat.credited or "")
    )


def _records(
    summaries: Iterable[Summary],
    identify: Callable[[SeatSummary, str], tuple[str, str]],
    credit: Callable[[SeatSummary], str],
) -> list[Record]:
    """`identify` gives the key and name that a model's turns at a seat go to, and `credit` the key that
    gets its result. The key "" is nobody's. Games go by time, so that a record ends under its latest name.
    """
    games = sorted((game for game in summaries if game.counts), key=lambda game: (game.started or 0, game.id))
    records: dict[str, Record] = {}
    held, missed = defaultdict(list), defaultdict[str, Counts](Counts)
    for game, seat in ((each, seat) for each in games for seat in each.seats):
        held[credit(seat)].append((game, seat))
        keys: list[str] = []
        for model, turns in seat.attendance.items():
            key, name = identify(seat, model)
            record = records.get(key) or records.setdefault(key, Record(key, name))
            record.name = name
            record.attendance.update(turns)
            if "missed" in turns and turns["turns"]:
                missed[key].add(game, turns["missed"], turns["turns"])
            if key not in keys:
                _take_part(record, seat, stood_in=bool(keys))
                keys.append(key)
    records.pop("", None)
    skills = rate(games, credit) | rate([game for game in games if game.seats[0].side], credit, by_side=True)
    for key, record in records.items():
        for game, seat in held[key]:
            _count(record, game, seat)
        record.places = dict(sorted(Counter(seat.place for _, seat in held[key] if seat.place).items()))
        record.mean_place = fmean(record.places, list(record.places.values())) if record.places else None
        record.skill = skills.get(("", key))
        wins = rates(side_wins(held[key]))
        record.sides = {side: Side(won, skills.get((side, key))) for side, won in wins.items()}
        record.measures = rates(measure(held[key]) | ({"missed": missed[key]} if key in missed else {}))
    return sorted(records.values(), key=lambda r: (not r.games, -r.skill.low if r.skill else inf, r.key))


def _take_part(record: Record, seat: SeatSummary, stood_in: bool) -> None:
    record.declared |= seat.declared
    record.house |= seat.house
    record.bench += stood_in
    record.benched += bool(seat.bench) and not stood_in
    record.absent += seat.absent


def _count(record: Record, game: Summary, seat: SeatSummary) -> None:
    tally = record.by_role.setdefault(seat.role or game.game, Tally())
    tally.games += 1
    tally.wins += seat.won
    record.games += 1
    record.wins += seat.won
    record.draws += not any(each.won for each in game.seats)
    if not seat.absent:
        record.attended += 1
        record.votes += sum(seat.seat in vote.living for vote in game.votes)
        record.ballots += sum(seat.seat in vote.ballots for vote in game.votes)
        record.did.update(seat.did)
        record.suffered.update(seat.suffered)
