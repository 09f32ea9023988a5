"""A mail's header fields, byte for byte, and the two facts that a listing takes from them."""

import re
from datetime import UTC
from email.utils import parsedate_to_datetime

from referee.mail.addresses import sole_address

HEAD_BYTES = 128 * 1024
Field = tuple[bytes, bytes]
"""A name, and everything after its colon up to and including the last CRLF."""

_SAVED_PREFIX = re.compile(rb"(?:\xef\xbb\xbf)?(?:From [^\s:].*\n)?")
_FIELD = re.compile(rb"^([!-9;-~]++):([^\r\n]*+\r\n(?:[ \t][^\r\n]*+\r\n)*+)", re.MULTILINE)


def with_crlf(raw: bytes) -> bytes:
    return raw.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


def split(raw: bytes) -> tuple[bytes, bytes]:
    """Head and body as on the wire: with CRLF, and without a byte-order mark or an mbox From line."""
    head, _, body = (b"\r\n" + with_crlf(_SAVED_PREFIX.sub(b"", raw, count=1))).partition(b"\r\n\r\n")
    return head[2:].removesuffix(b"\r\n") + b"\r\n", body


def fields_of(head: bytes) -> list[Field]:
    """Lines that are no well-formed field are left out."""
    return _FIELD.findall(head, 0, HEAD_BYTES)


def values_of(fields: list[Field], name: bytes) -> list[str]:
    """Top to bottom, unfolded. `name` is in lower case."""
    return [unfold(value.decode(errors="replace")) for found, value in fields if found.lower() == name]


def unfold(value: str) -> str:
    return value.replace("\r", "").replace("\n", "").strip(" \t")


def parse_date(text: str) -> float | None:
    try:
        moment = parsedate_to_datetime(text[:200])
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError, IndexError):
        return None


def arrival(received: list[str]) -> float | None:
    """The time in the topmost Received header. Our server wrote that one; a sender can write the rest."""
    return parse_date(received[0].rpartition(";")[2]) if received else None


def claimed(froms: list[str]) -> str:
    return (sole_address(unfold(froms[0])) or "") if len(froms) == 1 else ""
