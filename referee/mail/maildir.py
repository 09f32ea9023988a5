"""A post office's mailbox: one Maildir in a folder of many, with a DKIM key for each domain.

It needs no server, so any number of processes can share the folder. A file's mtime is its arrival time.
"""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from email.utils import formatdate
from pathlib import Path
from urllib.parse import quote

from referee.mail import headers
from referee.mail.addresses import domain_of, untagged
from referee.mail.compose import Unsendable, compose
from referee.mail.mailbox import Entry, Listing, MailboxDown, Outgoing, Usage
from referee.mail.settings import MailSettings

SELECTOR = "sandbox"
ONLY_NEW = "new"  # the cursor
_SEEN = ":2,"
_SIGNED = "from to cc subject date message-id in-reply-to mime-version content-type content-transfer-encoding"


def maildir_of(office: Path, address: str) -> Path:
    return office / quote(untagged(address), safe="@")


def key_file(office: Path, domain: str) -> Path:
    return office / "keys" / quote(domain.lower(), safe="")


def sign(raw: bytes, domain: str, key: bytes) -> bytes:
    import dkim

    raw = headers.with_crlf(raw)
    signature: bytes = dkim.sign(
        raw,
        SELECTOR.encode(),
        domain.encode(),
        key,
        signature_algorithm=b"ed25519-sha256",
        include_headers=_SIGNED.split(),
    )
    return signature + raw


def deliver(office: Path, to: str, raw: bytes, now: float) -> str | None:
    """None, or the refusal."""
    maildir = maildir_of(office, to)
    if not (maildir / "tmp").is_dir():
        return "550 no such mailbox"
    name = f"{time.time_ns()}.{os.urandom(6).hex()}.eml"
    draft = maildir / "tmp" / name
    draft.write_bytes(f"Received: by post-office.test; {formatdate(now)}\r\n".encode() + raw)
    os.utime(draft, (now, now))
    draft.rename(maildir / "new" / name)
    return None


class MaildirMailbox:
    def __init__(self, settings: MailSettings, clock: Callable[[], float] = time.time) -> None:
        assert settings.folder is not None
        self.address = settings.address
        self._office = settings.folder
        self._new = maildir_of(self._office, self.address) / "new"
        self._cur = self._new.with_name("cur")
        self._clock = clock

    def changes(self, cursor: str | None) -> Listing:
        began = self._clock()
        with self._files():
            folders = [self._new] if cursor == ONLY_NEW else [self._new, self._cur]
            names = {file.name.removesuffix(_SEEN) for folder in folders for file in folder.iterdir()}
            entries = [entry for name in names if (entry := self._entry(name))]
        return Listing(sorted(entries, key=lambda entry: (entry.received, entry.id)), ONLY_NEW, began)

    def download(self, entry: Entry) -> bytes | None:
        with self._files():
            found = self._read(entry.blob, entry.size)
        return found[0] if found else None

    def acknowledge(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            with suppress(FileNotFoundError):
                (self._new / entry.blob).rename(self._cur / (entry.blob + _SEEN))

    def send(self, letters: Sequence[Outgoing]) -> list[str | None]:
        with self._files():
            key = key_file(self._office, domain_of(self.address)).read_bytes()
            return [self._send(letter, key) for letter in letters]

    def usage(self) -> Usage | None:
        return None

    def remove(self, entries: Sequence[Entry]) -> None:
        with self._files():
            for entry in entries:
                (self._new / entry.blob).unlink(missing_ok=True)
                (self._cur / (entry.blob + _SEEN)).unlink(missing_ok=True)

    def close(self) -> None:
        """Nothing is held open."""

    def _send(self, letter: Outgoing, key: bytes) -> str | None:
        try:
            raw = sign(compose(letter, self.address), domain_of(self.address), key)
        except Unsendable as refusal:
            return str(refusal)
        return deliver(self._office, letter.to, raw, self._clock())

    def _entry(self, name: str) -> Entry | None:
        if not (found := self._read(name, headers.HEAD_BYTES)):
            return None
        start, stat = found
        froms = headers.values_of(headers.fields_of(headers.split(start)[0]), b"from")
        return Entry(name, name, stat.st_size, stat.st_mtime, headers.claimed(froms))

    def _read(self, name: str, limit: int) -> tuple[bytes, os.stat_result] | None:
        for folder, suffix in ((self._new, ""), (self._cur, _SEEN)):  # the order in which a mail moves
            with suppress(FileNotFoundError), (folder / (name + suffix)).open("rb") as file:
                return file.read(limit), os.fstat(file.fileno())
        self._new.stat()  # a missing Maildir is an outage, not a deleted mail
        return None

    @contextmanager
    def _files(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            where = f"{self.address} in {self._office}"
            raise MailboxDown(f"cannot use the Maildir of {where}: {error.strerror}") from None
