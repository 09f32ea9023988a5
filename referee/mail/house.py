"""The house's post office: a folder of Maildirs in the data directory, beside the real mailbox.

`seats host` makes it. Its mail is signed like any other, with a key that only this folder publishes.
"""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from referee.mail import maildir
from referee.mail.mailbox import Entry, Listing, Mailbox, Outgoing, Usage
from referee.mail.settings import MailSettings
from referee.protocol.addresses import HOUSE_REFEREE, is_house

FOLDER = "house"
HEARTBEAT = "heartbeat"
_MARK = "house/"  # before the id of a mail that came through the folder


def came_from_house(entry: Entry) -> bool:
    return entry.id.startswith(_MARK)


def note_running(data: Path, when: float | None = None) -> None:
    """`seats host` does this with each report of a player's health."""
    (data / FOLDER).mkdir(parents=True, exist_ok=True)
    draft = data / FOLDER / f"{HEARTBEAT}.{os.getpid()}"  # replaced, as the old one may be another user's
    draft.touch()
    os.utime(draft, None if when is None else (when, when))
    draft.replace(data / FOLDER / HEARTBEAT)


def last_ran(data: Path) -> float | None:
    """None if no house is expected here."""
    try:
        return (data / FOLDER / HEARTBEAT).stat().st_mtime
    except FileNotFoundError:
        return None


class WithHouse:
    """The real mailbox and the referee's Maildir in the house's post office, as one mailbox."""

    def __init__(self, outside: Mailbox, data: Path, clock: Callable[[], float] = time.time) -> None:
        self.address, self._outside, self._clock = outside.address, outside, clock
        settings = MailSettings(address=HOUSE_REFEREE, kind="maildir", folder=data / FOLDER)
        self._house = maildir.MaildirMailbox(settings, clock)
        self._inbox = maildir.maildir_of(data / FOLDER, HOUSE_REFEREE) / "cur"

    def changes(self, cursor: str | None) -> Listing:
        began, listing = self._clock(), self._outside.changes(cursor)
        if not self._inbox.is_dir():
            return listing
        ahead = 0 if listing.server_time is None else listing.server_time - began
        local = [
            replace(entry, id=_MARK + entry.id, received=entry.received + ahead)
            for entry in self._house.changes(maildir.ONLY_NEW).entries
        ]
        return replace(listing, entries=sorted([*listing.entries, *local], key=lambda entry: entry.received))

    def download(self, entry: Entry) -> bytes | None:
        if came_from_house(entry) != is_house(entry.claimed):
            return b""  # a house address counts only through the folder, and no other address does
        return (self._house if came_from_house(entry) else self._outside).download(entry)

    def acknowledge(self, entries: Sequence[Entry]) -> None:
        self._house.acknowledge([entry for entry in entries if came_from_house(entry)])
        self._outside.acknowledge([entry for entry in entries if not came_from_house(entry)])

    def send(self, letters: Sequence[Outgoing]) -> list[str | None]:
        """The house's go last: if the provider fails, all are sent again, and they would have come twice."""
        far = [letter for letter in letters if not is_house(letter.to)]
        refusals = iter(self._outside.send(far) if far else ())
        return [self._send_here(letter) if is_house(letter.to) else next(refusals) for letter in letters]

    def usage(self) -> Usage | None:
        return self._outside.usage()

    def remove(self, entries: Sequence[Entry]) -> None:
        """`seats host` clears the house's own mail away."""
        self._outside.remove([entry for entry in entries if not came_from_house(entry)])

    def close(self) -> None:
        self._outside.close()

    def _send_here(self, letter: Outgoing) -> str | None:
        return self._house.send([letter])[0] if self._inbox.is_dir() else "550 the house has no post office"
