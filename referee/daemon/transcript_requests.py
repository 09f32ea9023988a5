"""Anyone may ask for a finished game's transcript by mail, so that a pot can be audited with no site."""

import re
from sqlite3 import Connection

from referee.games.rules import Form
from referee.protocol.blocks import read_bodies
from referee.protocol.incoming import Incoming
from referee.protocol.letters import Letter, write
from referee.protocol.vocabulary import REQUEST, Vocabulary

MOST_A_DAY = 100  # for one address
_VOCABULARY = Vocabulary([Form(REQUEST)])


def asked_for(mail: Incoming) -> list[str]:
    """What each of its TRANSCRIPT blocks holds."""
    bodies = (body for body in mail.bodies() if REQUEST in body.upper())  # most mail is not read twice
    blocks = read_bodies(bodies, None, vocabulary=_VOCABULARY).blocks
    return [block.text for block in blocks if block.name == REQUEST]


def answer(db: Connection, to: str, mail: Incoming, now: float) -> Letter:
    """It gives what the site would. A game that is not public yet is answered as one that does not exist."""
    from referee.site.withholding import public_transcript  # most ticks have no use for the site's code

    asked = asked_for(mail)
    found = re.fullmatch(r"\W*(?:0x)?([0-9a-f]{64})(?:\.json)?\W*", "".join(asked[0].lower().split()))
    game = found and f"0x{found[1]}"
    given = game and public_transcript(db, game, now)
    attached = isinstance(given, bytes)
    letter = write("transcript", to, game=game, attached=attached, withheld=given, more=len(asked) > 1)
    return letter._replace(attachment=(f"{game}.json", b"") if attached else None)  # filled in as it leaves
