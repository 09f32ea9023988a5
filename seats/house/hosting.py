"""Keeping a roster's players at play, and their post office in order."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from referee.durations import DAY
from referee.errors import UserError
from referee.mail import house
from referee.mail.post_office import PostOffice
from referee.protocol.addresses import HOUSE_REFEREE
from referee.store.house_health import Report, write_report
from seats.client.launch import open_seats
from seats.client.memory import InUse
from seats.client.news import News
from seats.client.runner import run_all
from seats.client.settings import SeatSettings
from seats.house.reporting import Reporting
from seats.house.roster import Roster, address_of

POLL_SECONDS = 0.25  # a look at a folder
PAUSE_SECONDS = 6  # a bounce comes within one poll of an idle referee
MAIL_KEPT = 30 * DAY


def seats_of(roster: Roster, office: PostOffice) -> dict[Path, SeatSettings]:
    """Each player as `seats play` would have it, by the path that its state lies beside."""
    office.account(HOUSE_REFEREE)
    (states := office.folder / "seats").mkdir(exist_ok=True)
    return {
        states / name.lower(): SeatSettings(
            referee=HOUSE_REFEREE,
            lobby=roster.lobby_of(player),
            name=player.name or name,
            mail=office.account(address_of(name)),
            wallet=roster.wallet_of(player),
            brain=player.brain,
            bench=roster.bench,
            poll_seconds=POLL_SECONDS,
            pause_seconds=PAUSE_SECONDS,
        )
        for name, player in roster.players.items()
    }


def host(roster: Roster, games: int, tell: Callable[[News], None]) -> None:
    if not roster.data.is_dir():
        raise UserError(f"there is no folder {roster.data}: set `data` to the referee's data directory")
    seats = seats_of(roster, PostOffice(roster.data / house.FOLDER))
    with ExitStack() as stack:
        try:
            runners = stack.enter_context(open_seats(seats, games, tell))
        except UserError as error:
            if not isinstance(error, InUse):  # the house that has the seats reports on them
                for name in roster.players:
                    write_report(roster.data, address_of(name), Report(time.time(), stopped=str(error)))
            raise
        for trials in [trials for runner in runners if (trials := runner.seat.entrant.trials)][:1]:
            trials.whole_bench = True  # all players have the same bench
        stop = threading.Event()
        upkeep = threading.Thread(target=_upkeep, args=(roster.data, Reporting(roster.data, runners), stop))
        upkeep.start()
        stack.callback(upkeep.join)
        stack.callback(stop.set)
        run_all(runners, tell)


def _upkeep(data: Path, reporting: Reporting, stop: threading.Event) -> None:
    swept, leaving = 0.0, False
    while not leaving:
        leaving = stop.wait(POLL_SECONDS)
        with suppress(OSError):  # the referee then takes the house for stopped
            reporting.renew(now := time.time(), leaving=leaving)
            if now > swept + DAY:
                sweep(data / house.FOLDER, swept := now)


def sweep(office: Path, now: float) -> None:
    """Removes old mail that its reader has taken."""
    for mail in office.glob("*/cur/*"):
        if mail.stat().st_mtime < now - MAIL_KEPT:
            mail.unlink(missing_ok=True)
