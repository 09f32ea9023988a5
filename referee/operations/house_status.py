"""The house's part of the status: whether it runs, who has stopped, and which models are failing."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from referee.durations import MINUTE, roughly
from referee.mail import house
from referee.store.house_health import Failure, latest_reports
from referee.store.meta import STALE_TICK

PASSING_FAULT = 5 * MINUTE  # a model that has failed for less is shown, and is no problem yet


@dataclass(frozen=True)
class FailingModel:
    model: str
    seconds: float  # for which it has failed
    error: str  # its last
    benched: dict[str, str]  # by player, the model that plays in its place
    down: list[str]  # players for whom no other brain works

    def __str__(self) -> str:
        parts = [f"the house's model {self.model} is failing: for {roughly(self.seconds)}"]
        parts += [f"{stand_in} plays for {player}" for player, stand_in in self.benched.items()]
        if self.down:
            parts.append(f"no brain works for {', '.join(self.down)}, so no new seat is taken")
        return "; ".join([*parts, f"last error: {self.error}"])


@dataclass(frozen=True)
class HouseState:
    failing: list[FailingModel] = field(default_factory=list)
    stopped: dict[str, list[str]] = field(default_factory=dict)  # players, by the reason
    silent: float | None = None  # seconds since `seats host` last ran, if a house is expected


def read_house(data: Path, now: float) -> HouseState:
    """`now` is on this machine's clock."""
    reports = dict(latest_reports(data, now))
    failures, stopped = defaultdict[str, dict[str, Failure]](dict), defaultdict[str, list[str]](list)
    for player, report in reports.items():
        for failure in report.failures:
            failures[failure.model].setdefault(player, failure)
        if report.stopped:
            stopped[report.stopped].append(player)
    failing = []
    for model, by_player in failures.items():
        first = min(by_player.values(), key=lambda failure: failure.since)
        theirs = {player: reports[player] for player in by_player}
        benched = {p: r.stand_in for p, r in theirs.items() if r.stand_in and r.failures[0].model == model}
        down = [p for p, r in theirs.items() if r.working_since is None and not r.stand_in]
        failing.append(FailingModel(model, now - first.since, first.error, benched, down))
    return HouseState(failing, dict(stopped), None if (ran := house.last_ran(data)) is None else now - ran)


def house_lines(state: HouseState) -> Iterator[str]:
    """The failures that `house_problems` leaves out."""
    return (f"For now, {model}" for model in state.failing if model.seconds <= PASSING_FAULT)


def house_problems(state: HouseState) -> Iterator[str]:
    for reason, players in state.stopped.items():
        yield f"house seats have stopped, and take no new seat ({', '.join(players)}): {reason}"
    if state.silent is not None and state.silent > STALE_TICK:
        yield "the house seats are not running: they take no new seat until `seats host roster.toml` runs"
    yield from (str(model) for model in state.failing if model.seconds > PASSING_FAULT)
