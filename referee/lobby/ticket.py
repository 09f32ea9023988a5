"""A ticket: one player's way from JOIN to a table, and to the letter that says it was paid."""

from dataclasses import dataclass
from typing import Literal

from referee.protocol.addresses import is_house
from referee.protocol.keys import make_key
from referee.table.window import Window

Stage = Literal["invited", "booked", "pinged", "pooled", "seated", "gone"]
Event = Literal["admitted", "booked", "called", "pong", "drawn", "closed"]

# A ticket's whole life. Whoever closes a ticket that has a stake also sends the dollar home.
TRANSITIONS: dict[Stage, dict[Event, Stage]] = {
    # It leaves `invited` by its deposit, or at once in a free lobby. With set starts it is booked.
    "invited": {"admitted": "pinged", "booked": "booked", "closed": "gone"},
    "booked": {"called": "pinged", "closed": "gone"},
    "pinged": {"pong": "pooled", "closed": "gone"},
    # It is called if its PONG is too old. A house seat that a set start did not need is booked for the next.
    "pooled": {"called": "pinged", "booked": "booked", "drawn": "seated", "closed": "gone"},
    "seated": {"closed": "gone"},
    "gone": {},
}
WAITING: tuple[Stage, ...] = ("invited", "booked", "pinged", "pooled")


class IllegalTransition(Exception):
    """A fault of the referee's: nothing that a player sends can cause it."""


@dataclass(slots=True)
class Ticket:
    ref: str
    secret: str
    address: str
    person: str  # the address, in the spelling under which it may hold only one ticket
    domain: str  # as registered, so that subdomains count as one
    lobby: str
    name: str | None
    model: str | None
    wallet: str | None  # None in a free lobby
    stage: Stage = "invited"
    pay_by: int = 0
    unlock_at: float | None = None
    window: Window | None = None  # of the open PING
    pings: int = 0
    pong_at: float = 0
    pool_until: float | None = None  # a free house seat in reserve has no limit
    mails: int = 0  # in this stage, as are answers
    answers: int = 0
    game: str | None = None
    seat: str | None = None
    terms: str | None = None  # `Lobby.terms` at its invitation; the first release stored none
    start: float | None = None  # the set start that it is for
    ping_at: float | None = None  # when the PINGs for that start go out
    wants_view: bool = False  # its turns are to come with turn.json

    @property
    def house(self) -> bool:
        return is_house(self.address)

    @property
    def key(self) -> str:
        """The key that counts now: each PING has its own, and PAY and LEAVE share one."""
        return make_key(self.secret, str(self.pings) if self.stage == "pinged" else "ticket")

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(make_key(self.secret, str(label)) for label in ("ticket", *range(1, self.pings + 1)))

    @property
    def due(self) -> float | None:
        """When the present stage runs out."""
        match self.stage:
            case "invited":
                return self.pay_by
            case "booked":
                return self.ping_at
            case "pinged":
                return self.window.closing_time if self.window else None
            case "pooled":
                return self.pool_until
        return None

    def advance(self, event: Event) -> None:
        """Moves to the next stage, which has no PING open and a fresh allowance of mails."""
        if event not in TRANSITIONS[self.stage]:
            raise IllegalTransition(f"a ticket that is {self.stage} cannot take the event {event}")
        self.stage, self.window, self.mails, self.answers = TRANSITIONS[self.stage][event], None, 0, 0
