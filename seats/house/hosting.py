"""Keeping a roster's players at play, and their post office in order."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from referee.durations import DAY
from referee.errors import UserError
from referee.mail import house
from referee.mail.post_office import PostOffice
from referee.protocol.addresses import HOUSE_REFEREE
from seats.client.launch import play_all
from seats.client.news import News
from seats.client.settings import SeatSettings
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


def host(roster: Roster, games: int, tell: Callable[[News], None], *, tied: bool) -> None:
    if not roster.data.is_dir():
        raise UserError(f"there is no folder {roster.data}: set `data` to the referee's data directory")
    office = PostOffice(roster.data / house.FOLDER)
    seats = seats_of(roster, office)
    threading.Thread(target=_upkeep, args=(roster.data,), daemon=True).start()
    play_all(seats, games, tell, tied=tied)


def _upkeep(data: Path) -> None:
    swept = 0.0
    while True:
        with suppress(OSError):  # `referee status` then reports the house as stopped
            house.note_running(data)
            if (now := time.time()) > swept + DAY:
                sweep(data / house.FOLDER, swept := now)
        time.sleep(5)


def sweep(office: Path, now: float) -> None:
    """Removes old mail that its reader has taken."""
    for mail in office.glob("*/cur/*"):
        if mail.stat().st_mtime < now - MAIL_KEPT:
            mail.unlink(missing_ok=True)
