"""Mail as people keep it: Maildirs, .eml files and mboxes, in any tree of folders."""

import codecs
import mmap
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from referee.errors import UserError
from referee.mail import headers
from referee.mail.addresses import listed_addresses
from referee.mail.message import MAX_BYTES, Mail, Unreadable, read_mail
from referee.protocol import tags
from referee.protocol.keys import keys_in
from referee.record import reader

LARGEST = 2 * reader.MAX_BYTES  # a result letter carries the transcript, in base64

# Stricter than the mailbox module, which also cuts a lone saved mail at a sentence that begins with "From".
_ENVELOPE = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?From (?:\S* .{0,40}\d:\d\d.*|[- ]*\r?)\n(?=>?[!-9;-~]+:)")
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_DRAFT = re.compile(r"(?:^|/|\.)(?i:drafts)(?:\.mbox)?(?:/|$)|:2,[A-Z]*D[A-Za-z]*$")


@dataclass(frozen=True)
class Saved:
    file: str
    sender: str
    recipients: frozenset[str]
    date: float | None
    arrival: float | None  # a sent copy has none
    answers: str | None  # In-Reply-To
    oversize: bool  # a referee refuses it unread
    mail: Mail

    @property
    def time(self) -> float | None:
        return self.date if self.arrival is None else self.arrival

    @cached_property
    def text(self) -> str:
        return next(self.mail.bodies(), "")

    @cached_property
    def keys(self) -> set[str]:
        """The keys that stand in square brackets, as in a block's tag."""
        tokens = (token for body in self.mail.bodies() for token in tags.split(body)[1::2])
        return keys_in(" ".join(map(tags.squeeze, tokens)))


def load(path: Path) -> list[Saved]:
    """Every mail at or under `path`, once. Of two copies, the one that shows its arrival is kept."""
    if not path.exists():
        raise UserError(f"{path} does not exist")
    found: dict[object, Saved] = {}
    for file in _files(path):
        for name, raw in _mails(file):
            if saved := _read(name, raw):
                same = (saved.sender, saved.recipients, saved.mail.message_id, saved.date, saved.text.strip())
                first = found.setdefault(same, saved)
                if saved.arrival is not None and (first.arrival is None or saved.arrival < first.arrival):
                    found[same] = saved
    if not found:
        raise UserError(f"{path} holds no mail: give a Maildir, a folder of .eml files or an mbox")
    return list(found.values())


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for file in sorted(path.rglob("*")):
        unfinished = file.parent.name == "tmp" and (file.parent.parent / "cur").is_dir()
        if file.is_file() and not unfinished and not _DRAFT.search(file.relative_to(path).as_posix()):
            yield file


def _mails(file: Path) -> Iterator[tuple[str, bytes]]:
    with file.open("rb") as opened:
        start = opened.read(headers.HEAD_BYTES)
        if _ENVELOPE.match(start):
            with mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as box:
                envelopes = [found.span() for found in _ENVELOPE.finditer(box)]
                ends = [begins for begins, _ in envelopes[1:]] + [len(box)]
                for number, ((_, first), end) in enumerate(zip(envelopes, ends, strict=True), 1):
                    raw = box[first : min(end, first + LARGEST + 1)]
                    yield f"{file}, mail {number}", _ESCAPED_FROM.sub(rb"\1", raw)
            return
        start = start.removeprefix(codecs.BOM_UTF8).lstrip()
        if headers.values_of(headers.fields_of(headers.split(start)[0]), b"from"):
            yield str(file), start + opened.read(LARGEST)


def _read(name: str, raw: bytes) -> Saved | None:
    try:
        mail = read_mail(raw, LARGEST)
    except Unreadable:
        return None
    fields = headers.fields_of(headers.split(raw[: headers.HEAD_BYTES])[0])

    def values(field: bytes) -> list[str]:
        return headers.values_of(fields, field)

    if mail.report or not (sender := headers.claimed(values(b"from"))):
        return None
    return Saved(
        file=name,
        sender=sender,
        recipients=frozenset(listed_addresses(", ".join(values(b"to") + values(b"cc")))),
        date=headers.parse_date("".join(values(b"date")[-1:])),
        arrival=headers.arrival(values(b"received")),
        answers=next(iter(values(b"in-reply-to")), None),
        oversize=len(raw) > MAX_BYTES,
        mail=mail,
    )
