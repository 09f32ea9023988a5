"""What a chain shows and is asked to do, in plain values that need no web3.

Hashes and refs are lower-case 0x-hex.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from referee.errors import UserError

NO_HASH = "0x" + "00" * 32

Cause = Literal["settle", "cancel", "refund"]


class ChainFault(UserError):
    """The node is dead, behind or wrong. The message never holds its URL."""

    event = "node_fault"


class Lagging(ChainFault):
    event = "node_lagging"


class WrongChain(ChainFault):
    """The node's chain, or the pot or token on it, is not what the settings say."""

    event = "wrong_chain"


class Refused(ChainFault):
    """The node answered, and said no."""


class Key(NamedTuple):
    wallet: str
    ref: str


class Deployment(NamedTuple):
    """What was fixed when a pot was made. Version 1 has no deposit addresses, list of stakes or surplus."""

    token: str
    operator: str
    lock_period: int
    block: int
    version: int


class Block(NamedTuple):
    number: int
    hash: str
    time: int
    base_fee: int


class PotStake(NamedTuple):
    """All zero until the deposit, but for `waiting`. Once the money has left, `amount` is zero again."""

    amount: int = 0
    unlock_at: int = 0
    changed_in: int = 0
    closed_in: int = 0  # this and what follows are zero in a pot of version 1
    payout: int = 0
    cause: Cause = "settle"
    waiting: int = 0  # at its deposit address

    @property
    def deposited(self) -> bool:
        return self.unlock_at != 0

    def locked(self, time: int) -> bool:
        return self.amount > 0 and time < self.unlock_at


class Movement(NamedTuple):
    """A Moved event. `since` is the block of the stake's event before this one."""

    wallet: str
    ref: str
    amount: int
    delivered: bool
    cause: Cause
    since: int
    tx: str  # "" if it is known only from the pot's state


class Receipt(NamedTuple):
    tx: str
    block: int
    ok: bool
    gas_used: int
    cost: int = 0  # in wei
    movements: tuple[Movement, ...] = ()
    returned: int = 0  # the amount in its Returned event


class Fees(NamedTuple):
    most: int
    tip: int

    @classmethod
    def going(cls, base_fee: int, tip: int, ceiling: int) -> "Fees":
        """An offer that outlasts a doubling of the base fee, if the ceiling allows."""
        most = min(2 * base_fee + tip, ceiling)
        return cls(most, min(tip, most))


class Signed(NamedTuple):
    tx: str
    raw: str


class SignedTransfer(NamedTuple):
    """What an x402 payment signs beside its time limit: one dollar from `sender` to the deposit address."""

    sender: str
    valid_after: int
    nonce: str


class Stray(NamedTuple):
    """Money that reached the pot by a plain transfer, and where it goes back to."""

    sender: str
    amount: int


@dataclass(frozen=True)
class Call:
    """One call of one of the pot's functions, with its gas limit. A sweep refunds a deposit address."""

    function: Literal["deposit", "settle", "cancel", "refund", "sweep"]
    keys: tuple[Key, ...]
    gas: int
    amounts: tuple[int, ...] = ()
    game_id: str = NO_HASH
    transcript_hash: str = NO_HASH
    url: str = ""
    valid_before: int = 0
    signature: str = "0x"
    transfer: SignedTransfer | None = None
    stray: Stray | None = None

    @property
    def collects(self) -> bool:
        """Whether a deposit takes its dollar from the deposit address, as it does with no signature."""
        return self.signature == "0x"
