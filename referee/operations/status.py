"""The referee's state, as `referee status` shows it. It reads the database, and nothing secret in it."""

import shutil
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Any

from referee.daemon import staleness
from referee.durations import DAY
from referee.operations.house_status import HouseState, read_house
from referee.operations.lobby_status import LobbyState, read_lobbies
from referee.operations.processes import Process, running
from referee.post import accounts as shares
from referee.post import inbox, outbox
from referee.settings.referee import Settings
from referee.store import aside, bans, database, meta, tables
from referee.store.tables import TableState
from referee.treasury import ledger


@dataclass(frozen=True)
class LineState:
    error: str | None
    denied: bool
    down_since: float | None


@dataclass(frozen=True)
class MailState:
    lines: dict[str, LineState] = field(default_factory=dict)  # by what the mailbox is to do
    unread: int = 0
    outbox: int = 0
    untried_since: float | None = None  # when the oldest letter that no server has been offered was written
    sent_today: int = 0
    reserved: int = 0  # of the quota, for the tables in play
    bytes_used: int | None = None  # of the mailbox, if its server tells
    bytes_quota: int | None = None

    @property
    def part_used(self) -> float:
        return (self.bytes_used or 0) / self.bytes_quota if self.bytes_quota else 0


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
    house_silent: float | None = None  # seconds since `seats host` last ran, if a house is expected
    house: HouseState = field(default_factory=HouseState)
    tables: list[TableState] = field(default_factory=list)
    games_ended: int = 0
    mail: MailState = field(default_factory=MailState)
    money: ledger.Summary | None = None
    set_aside: list[aside.Aside] = field(default_factory=list)
    shortages: list[shares.Shortage] = field(default_factory=list)  # but for those of banned players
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
            house_silent=house.silent,
            house=house,
            tables=tables.states(db),
            games_ended=tables.count_ended(db),
            mail=_mail(db, health, now),
            money=ledger.summary(db, now) if settings.chain else None,
            set_aside=aside.everything(db),
            shortages=[s for s in shares.shortages(db, now) if not bans.covering_name(db, s.who)],
            bans=len(bans.everything(db)),
            processes=processes,
        )


def _mail(db: Connection, health: dict[str, Any], now: float) -> MailState:
    lines = {
        name: LineState(line["error"], line["denied"], line["down_since"])
        for name in ("reading", "fetching", "sending", "receiving", "removing")
        if (line := health.get(name))
    }
    sent = outbox.sent_by_provider(db, now - DAY)
    reserved = tables.letters_reserved(db)
    usage = health.get("usage") or ()
    return MailState(
        lines, inbox.size(db), outbox.size(db), outbox.oldest_untried(db), sent, reserved, *usage
    )
