"""What `seats host` tells the referee of its players: a small file for each, written again every few seconds.

A report that is no longer renewed means that its player is down, so a house that is killed needs no goodbye.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from referee.mail.house import FOLDER, last_ran, note_running

REPORTS = "health"
RENEWED_EVERY = 5  # seconds
GOOD_FOR = 30


@dataclass(frozen=True)
class Failure:
    """A brain whose last try gave no move."""

    model: str
    since: float
    error: str


@dataclass(frozen=True)
class Report:
    """One player's. Times are on this machine's clock."""

    at: float = 0
    working_since: float | None = None  # None while no brain of the player's is known to work
    failures: tuple[Failure, ...] = ()
    stand_in: str | None = None  # the model that plays while its own is failing
    stopped: str | None = None  # why the player cannot go on, whatever its brains do


_REPORT = TypeAdapter(Report)


def write_report(data: Path, address: str, report: Report) -> None:
    (folder := data / FOLDER / REPORTS).mkdir(parents=True, exist_ok=True)
    draft = folder / f"{address}.{os.getpid()}"
    draft.write_bytes(_REPORT.dump_json(report))
    draft.replace(folder / f"{address}.json")
    note_running(data, report.at)


def read_report(data: Path, address: str) -> Report | None:
    """None if there is none. Another user may write the folder, so a damaged report is only a player down."""
    try:
        return _REPORT.validate_json((data / FOLDER / REPORTS / f"{address}.json").read_bytes())
    except FileNotFoundError:
        return None
    except (OSError, ValueError):
        return Report()


def working_for(data: Path, address: str, now: float) -> float | None:
    """For how many seconds the player has been able to move. None if it is down."""
    if (report := read_report(data, address)) is None:
        ran = last_ran(data)  # without a report of its own, a player is as well as the house
        return None if ran is not None and now - ran > GOOD_FOR else float("inf")
    if report.working_since is None or now - report.at > GOOD_FOR:
        return None
    return now - report.working_since


def latest_reports(data: Path, now: float) -> Iterator[tuple[str, Report]]:
    """Those of the house's last run, by player. Once that has ended, its brains' failures are old news."""
    ran = last_ran(data)
    for file in sorted((data / FOLDER / REPORTS).glob("*.json")):
        if ran is not None and (report := read_report(data, file.stem)) and ran - report.at <= GOOD_FOR:
            live = now - report.at <= GOOD_FOR
            yield file.stem.partition("@")[0], report if live else replace(report, failures=())
