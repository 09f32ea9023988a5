"""Records by player, model and persona: games, wins, places, attendance, conduct and ratings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from statistics import fmean

from referee.record.analysis.attendance import Attendance, model_key
from referee.record.analysis.measures import Counts, Rate, measure, rates, side_wins
from referee.record.analysis.ratings import Rating, rate
from referee.record.analysis.summary import CONDUCT, SeatSummary, Summary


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
    models: list[str] = field(default_factory=list)
    declared: bool = False
    """A model's name here rests on a player's own word."""
    house: bool = False
    bench: int = 0
    """Games in which this model stood in for another."""
    benched: int = 0
    """Games in which another model stood in."""
    absent: int = 0
    """Seats that missed most of their turns. Only a player has those among its `games`."""
    attendance: Attendance = field(default_factory=dict)
    places: dict[int, int] = field(default_factory=dict)
    """How often it finished in each place."""
    mean_place: float | None = None
    attended: int = 0
    """Games in which it was not absent. `votes`, `ballots`, `did` and `suffered` are of those."""
    votes: int = 0
    """Votes for which it was in the game."""
    ballots: int = 0
    did: dict[str, int] = field(default_factory=lambda: dict.fromkeys(CONDUCT, 0))
    suffered: dict[str, int] = field(default_factory=lambda: dict.fromkeys(CONDUCT, 0))
    skill: Rating | None = None
    sides: dict[str, Side] = field(default_factory=dict)
    measures: dict[str, Rate] = field(default_factory=dict)

    @property
    def rating(self) -> float:
        return self.skill.low if self.skill else 0


def by_player(summaries: Iterable[Summary]) -> list[Record]:
    """Best first. A player is rated on a game that it left, or leaving would be a way to dodge a loss."""
    book = _Book(summaries)
    for game, seat in book.seats:
        book.attend(seat.player, seat.name, game, seat, seat.attendance.values())
    return book.ranked(lambda seat: seat.player)


def by_persona(summaries: Iterable[Summary]) -> list[Record]:
    """Best first."""
    book = _Book(summaries)
    for game, seat in book.seats:
        if seat.persona:
            book.attend(seat.persona, seat.persona, game, seat, seat.attendance.values())
    return book.ranked(lambda seat: "" if seat.absent else seat.persona or "")


def by_model(summaries: Iterable[Summary]) -> list[Record]:
    """Best first. A seat's result goes to the model that played most of its turns."""
    book = _Book(summaries)
    for game, seat in book.seats:
        for model, own in seat.attendance.items():
            if model:
                book.attend(model_key(model), model, game, seat, [own], stood_in=model != seat.model)
    return book.ranked(lambda seat: model_key(seat.credited or ""))


class _Book:
    """The records of one kind, while they are added up."""

    def __init__(self, summaries: Iterable[Summary]) -> None:
        """In order of time, so that each record ends under its latest name."""
        self.games = sorted((game for game in summaries if game.counts), key=lambda g: (g.started or 0, g.id))
        self.seats = [(game, seat) for game in self.games for seat in game.seats]
        self._records: dict[str, Record] = {}
        self._missed: dict[str, Counts] = defaultdict(Counts)

    def attend(
        self,
        key: str,
        name: str,
        game: Summary,
        seat: SeatSummary,
        turns: Iterable[Attendance],
        stood_in: bool = False,
    ) -> None:
        """Counts a part in a seat, whoever gets the credit for it."""
        record = self._records.get(key) or self._records.setdefault(key, Record(key, name))
        record.name = name
        record.declared |= seat.declared
        record.house |= seat.house
        record.bench += stood_in
        record.benched += bool(seat.bench) and not stood_in
        record.absent += seat.absent
        for own in turns:
            _add(record.attendance, own)
            if "missed" in own and own["turns"]:
                self._missed[key].add(game, own["missed"], own["turns"])

    def ranked(self, credit: Callable[[SeatSummary], str]) -> list[Record]:
        """`credit` gives the key of the record that gets a seat's result, or "" for none."""
        if not self._records:
            return []
        held = defaultdict(list)
        for game, seat in self.seats:
            held[credit(seat)].append((game, seat))
        skills = rate(self.games, credit)
        skills |= rate([game for game in self.games if game.seats[0].side], credit, by_side=True)
        for key, record in self._records.items():
            for game, seat in held[key]:
                _count(record, game, seat)
            record.places = dict(sorted(Counter(seat.place for _, seat in held[key] if seat.place).items()))
            record.mean_place = fmean(record.places, list(record.places.values())) if record.places else None
            record.skill = skills.get(("", key))
            wins = rates(side_wins(held[key]))
            record.sides = {side: Side(won, skills.get((side, key))) for side, won in wins.items()}
            missed = {"missed": self._missed[key]} if key in self._missed else {}
            record.measures = rates(measure(held[key]) | missed)
        return sorted(
            self._records.values(),
            key=lambda r: (not r.games, not r.skill, -r.skill.low if r.skill else 0, r.key),
        )


def _count(record: Record, game: Summary, seat: SeatSummary) -> None:
    tally = record.by_role.setdefault(seat.role or game.game, Tally())
    tally.games += 1
    tally.wins += seat.won
    record.games += 1
    record.wins += seat.won
    record.draws += not any(each.won for each in game.seats)
    if seat.credited and model_key(seat.credited) not in map(model_key, record.models):
        record.models.append(seat.credited)
    if not seat.absent:
        record.attended += 1
        record.votes += sum(seat.seat in vote.living for vote in game.votes)
        record.ballots += sum(seat.seat in vote.ballots for vote in game.votes)
        _add(record.did, seat.did)
        _add(record.suffered, seat.suffered)


def _add(totals: dict[str, int], counts: Mapping[str, int]) -> None:
    for name, count in counts.items():
        totals[name] = totals.get(name, 0) + count
