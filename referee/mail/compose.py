"""A letter as the bytes that every kind of mailbox sends. The same letter always gives the same bytes."""

import hashlib
import re
from datetime import UTC, datetime
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import format_datetime

from referee.mail.addresses import is_address
from referee.mail.mailbox import Outgoing

LONGEST_LINE = 900
_MESSAGE_ID = re.compile(r"<?([!-;=?-~]{1,600})>?")
_PLAIN_LINE = re.compile(rf"[\t -~]{{0,{LONGEST_LINE}}}")
# Headers that are set raw go out as they are: refolding would write a long Message-ID as encoded words.
_POLICY = policy.SMTP.clone(refold_source="none")


class Unsendable(Exception):
    """A letter that no server should be given. Its message is the refusal."""


def compose(letter: Outgoing, address: str) -> bytes:
    if not is_address(letter.to):
        raise Unsendable("the recipient is not a mail address")
    if not (message_id := _MESSAGE_ID.fullmatch(letter.message_id)):
        raise Unsendable("the Message-ID is malformed")
    headers = {
        "From": address,
        "To": letter.to,
        "Subject": _subject(letter.subject),
        "Date": format_datetime(datetime.fromtimestamp(letter.date, UTC)),
        "Message-ID": f"<{message_id[1]}>",
    }
    if (parent := _MESSAGE_ID.fullmatch(letter.in_reply_to or "")) and "=?" not in parent[1]:
        headers["In-Reply-To"] = headers["References"] = f"<{parent[1]}>"
    message = EmailMessage(_POLICY)
    for name, value in (headers | {"MIME-Version": "1.0"}).items():
        message.set_raw(name, value)
    body = letter.body.encode(errors="replace").decode()
    plain = all(map(_PLAIN_LINE.fullmatch, body.split("\n")))
    message.set_content(body, cte="7bit" if plain else "quoted-printable")
    if letter.attachment:
        name, content = letter.attachment
        subtype = "json" if name.endswith(".json") else "octet-stream"
        message.add_attachment(content, "application", subtype, filename=_printable(name))
        message.set_boundary(hashlib.sha256(body.encode()).hexdigest()[:32])  # no text holds its own hash
    return message.as_bytes()


def _subject(subject: str) -> str:
    subject = _printable(subject)
    if _PLAIN_LINE.fullmatch(subject) and "=?" not in subject:
        return subject
    return Header(subject, "utf-8", header_name="Subject").encode()


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)
