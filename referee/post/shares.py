"""How the day's letters are shared out.

A limit on one address or domain is a fraction of what its share has left, and not of the share's size. So
each heavy user gets less than the one before it, and leaves something for whoever is new.
"""

from dataclasses import dataclass
from enum import StrEnum
from math import inf

from referee.post import outbox
from referee.settings.referee import Limits

TICKET_LETTERS = 5  # invitation, PING, pool, dismissal, and the news that the stake went home


class Purpose(StrEnum):
    """What a letter is for. With its reader's standing, that picks its share."""

    GAME = "game"  # turns, results and payouts, for which a table has letters reserved
    BOUNCE = "bounce"  # any other letter to a seat
    INVITATION = "invitation"
    LOBBY = "lobby"  # any other letter to a ticket
    HELP = "help"
    NOTICE = "notice"  # that a mail could not be proved


@dataclass(frozen=True)
class Share:
    name: str
    priority: int  # in the outbox
    size: float  # letters in 24 hours, as far as the quota has any to spare
    address: float  # an address gets letters until it has had this fraction of what is left
    domain: float  # and so does a registered domain
    least: int = 0  # but neither limit is below this, so that a small quota still allows three tries


@dataclass(frozen=True)
class Shares:
    games: Share
    bounces: Share
    regulars: Share
    newcomers: Share
    help: Share
    unproved: Share
    per_address: dict[str, int]  # letters of a purpose in 24 hours, which ends any loop of mail

    @classmethod
    def of(cls, limits: Limits) -> "Shares":
        strangers = min(limits.strangers, limits.quota // 10)
        newcomers = min(limits.invitations * TICKET_LETTERS, limits.quota // 2)
        return cls(
            # A game's letters are never refused. Whoever is past these fractions is not invited again.
            games=Share("games", outbox.GAME, inf, 1 / 3, 1),
            bounces=Share("bounces", outbox.URGENT, inf, 1 / 4, 1),
            regulars=Share("regulars", outbox.REGULAR, inf, 1 / 20, 1 / 8, 3 * TICKET_LETTERS),
            newcomers=Share("newcomers", outbox.NEWCOMER, newcomers, 1 / 20, 1 / 5, 3 * TICKET_LETTERS),
            help=Share("help", outbox.STRANGER, strangers - strangers // 4, 1, 1 / 5),
            unproved=Share("unproved", outbox.STRANGER, strangers // 4, 1, 1 / 5),
            per_address={
                Purpose.INVITATION: limits.invitations_per_address,
                Purpose.HELP: 3,
                Purpose.NOTICE: 1,
            },
        )

    def pick(self, purpose: Purpose, *, regular: bool) -> Share:
        match purpose:
            case Purpose.GAME:
                return self.games
            case Purpose.BOUNCE:
                return self.bounces
            case Purpose.NOTICE:  # anyone can forge a regular's address
                return self.unproved
        if regular:
            return self.regulars
        return self.help if purpose is Purpose.HELP else self.newcomers
