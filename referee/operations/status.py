"""The referee's state, as `referee status` shows it. It reads the database, and nothing secret in it."""

import shutil
from dataclasses import dataclass, field

from referee.daemon import staleness
from referee.operations.house_status import HouseState, read_house
from referee.operations.lobby_status import LobbyState, read_lobbies
from referee.operations.processes import Process, running
from referee.post import overview
from referee.post.overview import MailState
from referee.settings.referee import Settings
from referee.store import aside, bans, database, meta, tables
from referee.store.tables import TableState
from referee.treasury import ledger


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
    if not file.exists():
        return Status(now, settings.limits.quota, free, read_lobbies(None, settings.lobbies, now))
    with database.reading(settings.data) as db:
        house = read_house(settings.data, now)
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
            lobbies=read_lobbies(db, settings.lobbies, now),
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
