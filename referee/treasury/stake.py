"""A stake: what the referee means to do with one invitation's dollar, and what the chain showed of it."""

from dataclasses import dataclass
from typing import Literal

from referee.chain.interface import Key, Movement
from referee.durations import HOUR, backoff
from referee.lobby.ticket import IllegalTransition

State = Literal[
    "invited", "locked", "seated", "decided", "lost", "returning", "recovered", "stolen", "closed"
]
Event = Literal["deposited", "drawn", "ended", "released", "vanished", "restored", "taken", "paid out"]

# Until its payout is final, a stake can be taken with the operator's key, or given up with a lost database.
_MISHAPS: dict[Event, State] = {"taken": "stolen", "restored": "recovered"}

TRANSITIONS: dict[State, dict[Event, State]] = {
    # The invitation is open, and no deposit is confirmed.
    "invited": {"deposited": "locked", "released": "returning", **_MISHAPS},
    # Its player waits for a table. A stake vanishes if a reorganisation drops it, or its lock runs out.
    "locked": {"drawn": "seated", "released": "returning", "vanished": "returning", **_MISHAPS},
    # Only the end of its game releases it.
    "seated": {"ended": "decided", "vanished": "lost", **_MISHAPS},
    # Its game is to be settled or cancelled on chain.
    "decided": {"vanished": "lost", "paid out": "closed", **_MISHAPS},
    # Its game can only be cancelled.
    "lost": {"paid out": "closed", **_MISHAPS},
    # It is at no table, and whatever comes goes home.
    "returning": {"paid out": "closed", **_MISHAPS},
    # It goes home too. The lost database may have signed anything for it, so no payout counts as theft.
    "recovered": {"paid out": "closed"},
    # In these two, a payment that the token refused is still delivered, and the deposit address watched.
    "stolen": {},
    "closed": {},
}
IN_USE: tuple[State, ...] = ("invited", "locked", "seated")


@dataclass(frozen=True)
class OnChain:
    """What the last look showed, at confirmation depth unless it says otherwise."""

    looked_at: float
    amount: int
    history: list[Movement]  # its closing, and any later delivery
    waiting: int  # at its deposit address, at the head of the chain
    arriving: bool  # a deposit is on its way, or mined and not yet confirmed
    final: bool  # no reorganisation can undo this
    locked_at: float | None  # `looked_at`, if it was locked both here and at the head
    missing_since: int | None  # the head when a confirmed deposit was found gone


@dataclass
class Backoff:
    """After each failure but the first, the pause before the next try doubles, up to an hour."""

    failures: int = 0
    until: float = 0

    def fail(self, now: float) -> None:
        self.until = now + (backoff(self.failures, 15, HOUR) if self.failures else 0)
        self.failures += 1


@dataclass
class Stake:
    ref: str
    wallet: str
    payer: str  # the invited mail address, or "" for a stake that was found in the pot
    until: float  # a deposit that lands later goes home
    state: State
    game_id: str | None
    chain: OnChain
    told: list[str]  # the payments that were reported, so that none is reported twice
    asked: str | None  # the player wants to know what the referee sees: "" in prose, or the hash in its PAY
    active_at: float  # when the player last wrote or paid; the chain is read less often as this recedes
    look_at: float | None
    payout_backoff: Backoff
    deposit_backoff: Backoff  # also for the deposit address. Apart, so that no stranger can delay a payout

    @property
    def key(self) -> Key:
        return Key(self.wallet, self.ref)

    @property
    def in_use(self) -> bool:
        """Whether a lobby or a game in play still counts on it."""
        return self.state in IN_USE

    @property
    def settled(self) -> bool:
        """Whether the referee's own settlement closed it."""
        return self.state != "stolen" and any(move.cause == "settle" for move in self.chain.history)

    def takes(self, event: Event) -> bool:
        return event in TRANSITIONS[self.state]

    def advance(self, event: Event) -> None:
        if not self.takes(event):
            raise IllegalTransition(f"a stake that is {self.state} cannot take the event {event}")
        self.state = TRANSITIONS[self.state][event]
