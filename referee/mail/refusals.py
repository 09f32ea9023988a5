"""Reading our own server's SMTP reply to a letter that it did not take."""

import re

from referee.mail.mailbox import Throttled

LONGEST = 300
_CODE = re.compile(r"\b([45])\d\d\b(?:[ -]+#?[45]\.(\d+\.\d+))?")
_CONGESTION = ("3.1", "3.2", "4.5", "7.28")  # RFC 3463 and its registry: system full, busy, congested, flood
_RATE_WORDS = re.compile(r"\brate\b|ratelimit|throttl|too (?:many|much|fast)|limit", re.IGNORECASE)


def refusal(reply: str) -> str:
    """One short line, and `Throttled` if it is a passing refusal for our rate of sending.

    Not every 4xx is one. A recipient can bring some about, with a full mailbox or a name server that does
    not answer, and must not stop a game's clock that way. Codes 4.1.x and 4.2.x are about the recipient.
    """
    line = " ".join(reply.split())[:LONGEST]
    code = _CODE.search(line)
    if not code or code[1] != "4" or (code[2] or "").startswith(("1.", "2.")):
        return line
    words = re.sub(r"\S+[@.]\w\S*", "", line)  # the recipient chooses its own address and host names
    return Throttled(line) if code[2] in _CONGESTION or _RATE_WORDS.search(words) else line
