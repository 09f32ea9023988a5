"""A mark of whom a letter is for, in its body.

Some providers sign no To header. A rival could then pass its own letter on to a seat, under that seat's
address, and the signature would hold. The body is always signed. The mark is a hash, since models read it.
"""

import re
from hashlib import sha256

from referee.protocol.letters import FOR_PROGRAMS


def _mark(address: str) -> str:
    return sha256(address.lower().encode()).hexdigest()[:20]


def with_addressee(body: str, address: str) -> str:
    """Adds the field `to` to the line for programs. Letters queued by the first release have none."""
    return f"{body.rstrip()} to={_mark(address)}\n" if f"\n{FOR_PROGRAMS}" in body else body


def is_for_another(body: str, address: str) -> bool:
    """The last mark counts, since a player's words come before the referee's last line."""
    marks = re.findall(r"\sto=([0-9a-f]{20})\b", body)
    return bool(marks) and marks[-1] != _mark(address)
