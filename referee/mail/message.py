"""A raw mail as its subject, its kind and its text.

The header ends at the first empty line and nowhere else, as it does for DKIM. The standard parser also
ends it at a bare CR or a malformed line, which would let unsigned header text pass for the signed body.
So the parser is given the body under a clean copy of the headers that matter.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from email.utils import collapse_rfc2231_value
from itertools import groupby
from typing import Any

import webencodings

MAX_BYTES = 1024 * 1024
MAX_PARTS = 50
MAX_LEVELS = 20
# The parser holds each line against the boundary of every level around it.
MAX_MULTIPART_LINES = 50_000  # for each MAX_BYTES of the size limit

# The standard library takes quadratic time over a header's parameters and encoded words.
_LONGEST_HEADER = 2000

_RESPONDER_HEADERS = (
    "x-autoreply",
    "x-autorespond",
    "x-autoresponder",
    "x-ms-exchange-generated-message-source",
)
_HEADER = re.compile(
    rb"\n(content-(?:type|disposition|transfer-encoding)|subject|message-id|from|return-path|auto-submitted"
    rb"|precedence|x-(?:precedence|auto[a-z-]{1,30}+|failed-recipients|ms-exchange-generated-message-source))"
    rb"[ \t]*+:(.*+(?:\n[ \t].*+)*+)",
    re.IGNORECASE,
)
_CONTAINER = re.compile(rb"^content-type:\W*(?:multipart|message)/", re.IGNORECASE | re.MULTILINE)
_END_OF_HEADER = re.compile(rb"\n\r?\n")
_ATOMS = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~.-]{1,250}"
_MESSAGE_ID = re.compile(rf"(?!.*=\?)(<{_ATOMS}@(?:{_ATOMS}|\[[A-Za-z0-9.:]{{1,60}}\])>)(?:\s*\([^()]*\))?")
_ENCODED_WORDS = re.compile(r"(?:=\?[!->@-~]++\?[bq]\?[ ->@-~]*+\?=(?:\s++(?==\?))?)++", re.IGNORECASE)
_MAILER_DAEMON = re.compile(r'(?:^|[<\s"])mailer-daemon(?:"?@|>|\s*+\(|$)|^<\s*>$', re.IGNORECASE)
_TEXTS = ("text/plain", "text/markdown", "text/html")
_REPORTS = ("multipart/report", "message/delivery-status", "message/disposition-notification")


class Unreadable(Exception):
    """A mail past a limit. Its message is a fixed reason that can be sent to the sender."""


class _Policy(Compat32):
    """Header values as one bounded line of text."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        line = value[:_LONGEST_HEADER].replace("\r", "").replace("\n", "")
        text = line.encode(errors="surrogateescape").decode(errors="replace").strip()
        return _first_word(text) if name.lower() == "content-transfer-encoding" else text


_POLICY: Any = _Policy()


class _Part(Message):
    """Stops the parser at the first part that is past a limit."""

    def __init__(self, policy: Any = _POLICY) -> None:
        super().__init__(policy)
        self.level = 0
        self.attached = False  # it is an attachment or a forwarded mail, or lies within one
        self.parts = [self]  # of the whole mail: one list, which they all share

    def attach(self, payload: Any) -> None:
        payload.level, payload.parts = self.level + 1, self.parts
        payload.attached = self.is_attachment() or self.get_content_maintype() == "message"
        if payload.level > MAX_LEVELS:
            raise Unreadable(f"the mail has more than {MAX_LEVELS} levels of MIME parts")
        if len(self.parts) > MAX_PARTS:  # the mail itself is first in the list, and is not one of its parts
            raise Unreadable(f"the mail has more than {MAX_PARTS} MIME parts")
        self.parts.append(payload)
        super().attach(payload)

    def is_attachment(self) -> bool:
        return self.attached or _first_word(self.get("content-disposition", "")) == "attachment"

    def get_content_type(self) -> str:
        """Without a comment after the type, which the standard reading keeps."""
        return _first_word(super().get_content_type())

    def get_boundary(self, failobj: Any = None) -> Any:
        return self.parameter("boundary").strip() or failobj

    def parameter(self, name: str, header: str = "content-type") -> str:
        try:
            return collapse_rfc2231_value(self.get_param(name, "", header))
        except (TypeError, ValueError):  # RFC 2231 continuations that do not fit together
            return ""

    def name(self) -> str:
        return _header_text(self.parameter("filename", "content-disposition") or self.parameter("name"))

    def content(self) -> bytes:
        content = self.get_payload(decode=True)
        return content if isinstance(content, bytes) else b""

    def text(self) -> str:
        text = _decode(self.content(), self.parameter("charset"))
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if self.parameter("format").lower() == "flowed":
            return _unflow(text, delete_space=self.parameter("delsp").lower() == "yes")
        return text


@dataclass(frozen=True, slots=True)
class Mail:
    subject: str
    message_id: str | None
    automatic: bool  # sent by a responder or in bulk
    report: bool  # from a mail system, and never to be answered
    _parts: tuple[_Part, ...] = field(default=(), repr=False)

    def bodies(self) -> Iterator[str]:
        """The plain text, then the HTML as text; each only if the mail has it and the caller asks."""
        parts = self._body_parts()
        # Some clients cut the text into several parts, around each picture.
        if plain := "\n".join(part.text() for part in parts if part.get_content_type() != "text/html"):
            yield plain
        if html := "\n".join(part.text() for part in parts if part.get_content_type() == "text/html"):
            from referee.protocol.html import html_to_text

            yield html_to_text(html)
        elif not plain and not any(part.content() for part in self._parts):
            yield ""  # an empty mail, which is not one whose text cannot be read

    def attachment(self, name: str) -> bytes | None:
        return next((part.content() for part in self._parts if name and part.name() == name), None)

    def _body_parts(self) -> list[_Part]:
        """Some tools name the body, and some attach files inline: a name marks a file beside unnamed text."""
        texts = [
            part for part in self._parts if part.get_content_type() in _TEXTS and not part.is_attachment()
        ]
        unnamed = [part for part in texts if not part.name()]
        if len(unnamed) == len(texts) or any(part.content().strip() for part in unnamed):
            return unnamed
        # The first of each type: further ones are files beside a named body.
        return list({part.get_content_type(): part for part in reversed(texts) if part.name()}.values())


def read_mail(raw: bytes, limit: int = MAX_BYTES) -> Mail:
    """Raises nothing but Unreadable."""
    if len(raw) > limit:
        raise Unreadable(f"the mail is over {limit / MAX_BYTES:.3g} MB")
    head, body = _clean_head_and_body(raw)
    most_lines = MAX_MULTIPART_LINES * limit // MAX_BYTES
    if _CONTAINER.search(head) and max(body.count(b"\n"), body.count(b"\r")) > most_lines:
        raise Unreadable(f"the mail's MIME parts have more than {most_lines:,} lines")
    mail = message_from_bytes(head + b"\n" + body, _Part, policy=_POLICY)
    message_id = _MESSAGE_ID.fullmatch(mail.get("message-id", ""))
    return Mail(
        subject=_header_text(mail.get("subject", "")),
        message_id=message_id[1] if message_id else None,
        automatic=_is_automatic(mail),
        report=_is_report(mail),
        _parts=tuple(mail.parts),
    )


def _clean_head_and_body(raw: bytes) -> tuple[bytes, bytes]:
    """Of two copies of a header the lower one counts, since that is the one that DKIM signs."""
    raw = b"\n" + raw
    end = _END_OF_HEADER.search(raw)
    found: dict[bytes, bytes] = {}
    for name, value in _HEADER.findall(raw, 0, end.start() if end else len(raw)):
        name = name.lower()
        if name != b"return-path" or name not in found:  # our own server writes the topmost
            found[name] = value[:_LONGEST_HEADER]
    head = b"".join(b"%s:%s\n" % (name, value.translate(None, b"\r\n")) for name, value in found.items())
    return head, raw[end.end() :] if end else b""


def _first_word(value: str) -> str:
    return re.split(r"[\s;(,]", value, maxsplit=1)[0].lower()


def _decode(content: bytes, label: str) -> str:
    """No label means US-ASCII, and both are read as UTF-8, which holds it."""
    encoding = label.isascii() and label.lower() != "us-ascii" and webencodings.lookup(label)
    text: str = webencodings.decode(content, encoding or webencodings.UTF8)[0]
    return text


def _header_text(value: str) -> str:
    return " ".join(_ENCODED_WORDS.sub(_decode_words, value).split())


def _decode_words(words: re.Match[str]) -> str:
    try:
        chunks = decode_header(words[0])
    except HeaderParseError:
        return words[0]
    return "".join(
        c if isinstance(c, str) else _decode(c, (label or "").partition("*")[0]) for c, label in chunks
    )


def _unflow(text: str, *, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space runs on into the next one of the same quote depth."""
    paragraphs = []
    for depth, lines in groupby(text.split("\n"), lambda line: len(line) - len(line.lstrip(">"))):
        prefix = ">" * depth + " " if depth else ""
        pending: list[str] = []
        for quoted in lines:
            line = quoted[depth:].removeprefix(" ")
            flows = line.endswith(" ") and line != "-- "
            pending.append(line[:-1] if flows and delete_space else line)
            if not flows:
                paragraphs.append(prefix + "".join(pending))
                pending = []
        if pending:
            paragraphs.append(prefix + "".join(pending))
    return "\n".join(paragraphs)


def _is_automatic(headers: Message) -> bool:
    precedence = headers.get("precedence") or headers.get("x-precedence", "")
    return (
        _first_word(headers.get("auto-submitted", "")) not in ("", "no")
        or _first_word(precedence) in ("bulk", "list", "junk", "auto_reply")
        or any(_first_word(headers.get(name, "no")) not in ("no", "false") for name in _RESPONDER_HEADERS)
    )


def _is_report(mail: _Part) -> bool:
    return (
        any(_MAILER_DAEMON.search(mail.get(name, "")) for name in ("return-path", "from"))
        or "x-failed-recipients" in mail
        or any(part.get_content_type() in _REPORTS and not part.is_attachment() for part in mail.parts)
    )
