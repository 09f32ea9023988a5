"""The referee's state, as `referee status` shows it. It reads the database, and nothing secret in it."""

import shutil
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from sqlite3 import Connection

from referee.daemon import staleness
from referee.durations import MINUTE, roughly
from referee.lobby.settings import Lobby
from referee.lobby.ticket import WAITING
from referee.mail.house import last_ran
from referee.operations.processes import Process, running
from referee.post import overview
from referee.post.overview import MailState
from referee.settings.referee import Settings
from referee.store import aside, bans, database, meta, tables, tickets
from referee.store.house_health import Failure, latest_reports
from referee.store.tables import TableState
from referee.treasury import ledger

PASSING_FAULT = 5 * MINUTE  # a model that has failed for less is shown, and is no problem yet


@dataclass(frozen=True)
class LobbyState:
    name: str
    game: str
    staked: bool
    seats: int
    players: dict[str, int]  # by stage
    zone: str
    set_starts: bool
    next_start: float | None
    house_pooled: int = 0
    waiting_since: float | None = None  # of the outsider who has been longest in the pool
    fill_seconds: int = 0
    house_taken_by: list[str] = field(default_factory=list)  # the outsiders at tables with house seats
    holdups: list[str] = field(default_factory=list)
    held_up_since: float | None = None


@dataclass(frozen=True)
class FailingModel:
    model: str
    seconds: float  # for which it has failed
    error: str  # its last
    benched: dict[str, str]  # by player, the model that plays in its place
    down: list[str]  # players for whom no other brain works

    @property
    def lasts(self) -> bool:
        return self.seconds > PASSING_FAULT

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


@dataclass(frozen=True)
class Status:
    """Times are on the referee's clock, which follows the mail server's where the two disagree."""

    now: float
    quota: int
    disk_free: int
    lobbies: list[LobbyState]
    ticked_at: float | None = None
    skew: float = 0
    draining: bool = False
    needs_recovery: bool = False
    house: HouseState = field(default_factory=HouseState)
    tables: list[TableState] = field(default_factory=list)
    games_ended: int = 0
    mail: MailState = field(default_factory=MailState)
    money: ledger.Summary | None = None
    set_aside: list[aside.Aside] = field(default_factory=list)
    bans: int = 0
    processes: list[Process] = field(default_factory=list)  # those of `referee up`


def read_status(settings: Settings, now: float) -> Status:
    file = settings.data / database.FILE_NAME
    free = shutil.disk_usage(next(folder for folder in file.absolute().parents if folder.exists())).free
    try:
        reading = database.reading(settings.data)
    except database.NoDatabase:
        return Status(now, settings.limits.quota, free, _lobbies(None, settings, now))
    with reading as db:
        house = _house(settings.data, now)
        processes = running(settings.data, now)
        stale = staleness.is_stale(db, settings.data)
        database.freeze(db)
        # Read as stored: the daemon's own reader imports logging, which `status` has no time for.
        health = meta.get(db, "mail_health", {})
        now += health.get("skew", 0)
        return Status(
            now=now,
            quota=settings.limits.quota,
            disk_free=free,
            lobbies=_lobbies(db, settings, now),
            ticked_at=health.get("ticked_at"),
            skew=health.get("skew", 0),
            draining=meta.get(db, meta.DRAINING, False),
            needs_recovery=stale,
            house=house,
            tables=tables.states(db),
            games_ended=tables.count_ended(db),
            mail=overview.read(db, health, now),
            money=ledger.summary(db, now) if settings.chain else None,
            set_aside=aside.everything(db),
            bans=len(bans.everything(db)),
            processes=processes,
        )


def _lobbies(db: Connection | None, settings: Settings, now: float) -> list[LobbyState]:
    counts, states = tickets.counts(db) if db else {}, []
    for name, lobby in settings.lobbies.items():
        players: dict[str, int] = {stage: counts.get((name, stage), 0) for stage in (*WAITING, "seated")}
        start, seats = lobby.next_start(now), lobby.table_options.seats
        state = LobbyState(
            name, lobby.game, lobby.staked, seats, players, lobby.zone, bool(lobby.starts), start
        )
        if db:
            pooled = tickets.pooled(db, name)
            since = pooled.first_due - lobby.pool_seconds if pooled.first_due and not lobby.starts else None
            state = replace(
                state,
                house_pooled=pooled.house,
                waiting_since=since,
                fill_seconds=lobby.fill_seconds,
                house_taken_by=tickets.seated_with_house(db, name),
            )
        if db and (holdup := tables.holdup(db, name)):
            causes = [_in_words(cause, lobby) for cause in holdup.causes]
            state = replace(state, holdups=causes, held_up_since=holdup.since)
        states.append(state)
    return states


def _in_words(cause: str, lobby: Lobby) -> str:
    seats = lobby.table_options.seats
    match cause.split():
        case ["domain", domain]:
            return (
                f"only {lobby.domain_limit(seats)} of its seats may come from {domain} (`seats_per_domain`)"
            )
        case ["house"]:
            return f"only {lobby.house_limit(seats)} of its seats may be the house's (`house_seats`)"
        case ["flagged"]:
            return "the collusion watch has flagged a pair of those who wait"
        case ["pace"]:
            return "letters could not keep up with another table (`limits.per_hour`, `limits.per_minute`)"
        case ["twice"]:
            return "two of those who wait have one wallet or address"
    return f"the mail quota leaves too few of the {lobby.letters_needed} letters it needs (`limits.quota`)"


def _house(data: Path, now: float) -> HouseState:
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
    return HouseState(failing, dict(stopped), None if (ran := last_ran(data)) is None else now - ran)
