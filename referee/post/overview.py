"""The post office as `referee status` and `referee why` see it. It only reads, and imports no logging."""

from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Any

from referee.durations import DAY, MINUTE
from referee.post import inbox, outbox, sent, waits
from referee.store import bans

SHOWN = 100
REPORTED_WITHIN = 10 * MINUTE  # a letter with no delivery report by then is taken to have arrived
UNREAD = {
    None: "not read yet",
    "download": "not read yet: its download failed",
    "dns": "not read yet: DNS does not answer for its signature's key",
    "repair": "set aside after an error",
    "table": "not read yet: its table or ticket is set aside",
}


@dataclass(frozen=True)
class DutyState:
    error: str | None
    denied: bool
    down_since: float | None


@dataclass(frozen=True)
class Backlog:
    """The letters to one domain that wait for their turn."""

    domain: str
    letters: int
    since: float
    heaviest: str  # the address there that has had and is owed the most


@dataclass(frozen=True)
class LongWait:
    game: str | None  # None for PINGs, which are counted together
    count: int
    deadline: float  # as first set
    cause: str | None
    who: str | None


@dataclass(frozen=True)
class Refusal:
    """A domain whose server delays or refuses our letters for a reason that is not its user's."""

    domain: str
    report: str  # "delayed" or "failed"
    status: str


@dataclass(frozen=True)
class MailState:
    lines: dict[str, DutyState] = field(default_factory=dict)  # by what the mailbox is to do
    unread: int = 0
    outbox: int = 0
    untried_since: float | None = None  # when the oldest letter that only we keep back was written
    sent_today: int = 0
    reserved: int = 0  # of the quota, for the tables in play
    bytes_used: int | None = None  # of the mailbox, if its server tells
    bytes_quota: int | None = None
    filled_by: str = ""
    backlogs: list[Backlog] = field(default_factory=list)  # but for those of banned senders
    long_waits: list[LongWait] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)

    @property
    def part_used(self) -> float:
        return (self.bytes_used or 0) / self.bytes_quota if self.bytes_quota else 0


def read(db: Connection, health: dict[str, Any], now: float) -> MailState:
    """`health` is as stored."""
    used, quota = health.get("usage") or (None, None)
    (untried_since,) = db.execute("SELECT min(written) FROM outbox WHERE NOT (tries OR deferred)").fetchone()
    return MailState(
        lines={
            name: DutyState(duty["error"], duty["denied"], duty["down_since"])
            for name in ("reading", "fetching", "sending", "receiving", "removing")
            if (duty := health.get(name))
        },
        unread=inbox.size(db),
        outbox=outbox.size(db),
        untried_since=untried_since,
        sent_today=sent.count(db, now - DAY),
        reserved=sent.reserved(db, now),
        bytes_used=used,
        bytes_quota=quota,
        filled_by=health.get("filled_by", ""),
        backlogs=_backlogs(db, now),
        long_waits=_long_waits(db, now),
        refusals=_refusals(db, now),
    )


def _backlogs(db: Connection, now: float) -> list[Backlog]:
    lanes = """SELECT lane, count(*), min(written) FROM outbox WHERE deferred AND lane NOT LIKE '(%'
               GROUP BY lane ORDER BY 2 DESC LIMIT ?"""
    heaviest = """SELECT person FROM (SELECT person FROM outbox WHERE deferred AND lane = ?1 UNION ALL
                      SELECT person FROM sent_letters WHERE at > ?2 AND lane = ?1 AND charged)
                  GROUP BY person ORDER BY count(*) DESC, person"""
    return [
        Backlog(lane, letters, since, db.execute(heaviest, (lane, now - DAY)).fetchone()[0])
        for lane, letters, since in db.execute(lanes, (SHOWN,)).fetchall()
        if not bans.covering_name(db, lane)
    ]


def _long_waits(db: Connection, now: float) -> list[LongWait]:
    """Those that are open past their deadline by half their length, but at least 3 and at most 15 minutes."""
    query = """SELECT tables.id, count(*), min(deadline), cause, who FROM waits LEFT JOIN tables USING (id)
               WHERE ? > deadline + min(max(length / 2, 180), 900) AND (tables.id NOT NULL OR cause IS NOT ?)
               GROUP BY tables.id, cause, who ORDER BY tables.id IS NULL, 3 LIMIT ?"""
    return [LongWait(*row) for row in db.execute(query, (now, waits.DEFERRED, SHOWN))]


def _refusals(db: Connection, now: float) -> list[Refusal]:
    """By each domain's latest letter. The codes x.1.x and x.2.x are about one address or its mailbox."""
    query = """SELECT lane, report, status FROM (
                   SELECT lane, report, status, max(rowid) FROM sent_letters
                   WHERE at > ? AND (report NOT NULL OR at < ?) AND lane NOT LIKE '(%'
                   AND ifnull(status, '') NOT GLOB '*[45].[12].*' GROUP BY lane)
               WHERE report NOT NULL LIMIT ?"""
    found = [Refusal(*row) for row in db.execute(query, (now - DAY, now - REPORTED_WITHIN, SHOWN))]
    return [refusal for refusal in found if not bans.covering_name(db, refusal.domain)]


def is_known(db: Connection, person: str) -> bool:
    return bool(db.execute("SELECT ? IN known", (person,)).fetchone()[0])


def unread(db: Connection, person: str) -> list[tuple[float, str]]:
    """When each of a sender's waiting mails came, and what it waits for."""
    query = "SELECT received, waits_for FROM inbox WHERE person = ? ORDER BY place"
    return [(received, UNREAD[waits_for]) for received, waits_for in db.execute(query, (person,))]


def unsent(db: Connection, person: str) -> list[str]:
    query = "SELECT kind, deferred FROM outbox WHERE person = ? ORDER BY place"
    return [f"{kind} (waits for its turn)" if waits else kind for kind, waits in db.execute(query, (person,))]
