"""What every kind of mailbox offers to the daemon and to the players' client."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


@dataclass(frozen=True)
class Entry:
    """A mail that has arrived, before it is downloaded."""

    id: str
    blob: str
    size: int
    received: float
    """When our own server took it, by the topmost Received header, which no sender can set."""
    claimed: str
    """The From address in lower case, unproved; empty if there is none."""


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]
    cursor: str
    server_time: float | None
    """The server's clock as the read began, if it tells."""


@dataclass(frozen=True)
class Outgoing:
    message_id: str
    """With or without its angle brackets, as is `in_reply_to`."""
    to: str
    subject: str
    body: str
    date: float
    in_reply_to: str | None = None
    attachment: tuple[str, bytes] | None = None


class Usage(NamedTuple):
    """In bytes."""

    used: int
    quota: int


class Throttled(str):
    """A refusal that means only that our own provider wants the letter later."""


class MailboxDown(Exception):
    """The server as a whole failed: unreachable, 5xx or 429. The message holds no secret."""

    def __init__(self, message: str = "", retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class MailboxDenied(MailboxDown):
    """The server refused our credentials."""


class MailboxFull(MailboxDown):
    """The mailbox has no room, or has failed in a way that a lack of room would explain."""


class Mailbox(Protocol):
    address: str

    def changes(self, cursor: str | None) -> Listing:
        """All that is new in Inbox and Junk, oldest first, complete as of the moment the call began.

        Ids may repeat from earlier listings. No cursor, or one that the server forgot, lists everything.
        """

    def download(self, entry: Entry) -> bytes | None:
        """The raw mail, or None if it is gone. Reads no more than `entry.size` bytes."""

    def acknowledge(self, entries: Sequence[Entry]) -> None:
        """Say that a listing is committed. Its mails can still be downloaded."""

    def send(self, letters: Sequence[Outgoing]) -> list[str | None]:
        """For each letter, None if it was accepted, else the refusal."""

    def usage(self) -> Usage | None:
        """None if there is no quota, or the server does not tell it."""

    def remove(self, entries: Sequence[Entry]) -> None:
        """Delete these mails for good, but for any that someone has moved out of Inbox and Junk."""

    def close(self) -> None: ...
