"""What the chain remembers and a database may not: this key's pots, and deposits that nobody expects."""

from collections.abc import Iterator
from sqlite3 import Connection

from eth_typing import HexAddress, HexStr
from web3.types import Nonce
from web3.utils.address import get_create_address

from referee.chain import token
from referee.chain.interface import Key, WrongChain
from referee.chain.node import Node, reading
from referee.chain.payment import checksum
from referee.chain.pot import DEPOSITED, Pot
from referee.chain.settings import ChainSettings
from referee.store import ledger_rows

NONCES_SEARCHED = 10  # at each end of a key's history


def created_at(creator: str, nonce: int) -> str:
    """The address of the contract that this transaction of `creator` made, if it made one."""
    return get_create_address(HexAddress(HexStr(creator)), Nonce(nonce))


def earlier_pot(node: Node, settings: ChainSettings, operator: str) -> str | None:
    """The newest pot for these settings that the key's first or last few transactions deployed."""
    nonces = range(node.number("eth_getTransactionCount", operator, "latest"))
    for nonce in sorted({*nonces[:NONCES_SEARCHED], *nonces[-NONCES_SEARCHED:]}, reverse=True):
        pot = Pot(node, created_at(operator, nonce))
        try:
            if pot.deployment[:3] == (settings.token, operator, settings.lock_days * 86400):
                return pot.address
        except WrongChain:
            continue
    return None


def was_used(settings: ChainSettings) -> bool:
    """Whether anyone has staked in the pot."""
    node = Node(settings.rpc)
    node.expect_chain(settings.chain_id)
    pot = Pot(node, settings.terms.pot)
    operator = pot.deployment.operator
    sent = node.number("eth_getTransactionCount", operator, "latest")
    # An empty pot whose operator has done nothing since deploying it spares a search of the logs.
    if (
        sent
        and created_at(operator, sent - 1) == pot.address
        and not token.balance(node, settings.token, pot.address)
    ):
        return False
    return any(True for _ in _deposits(node, pot.address, pot.deployment.block, node.block("latest").number))


def send_strays_home(db: Connection, settings: ChainSettings, first: int, now: float) -> tuple[int, int]:
    """Has the treasury return each deposit since block `first` that the ledger does not know.

    Gives their number, and the block from which to search next time.
    """
    node = Node(settings.rpc)
    node.expect_chain(settings.chain_id)
    final, head = node.block("finalized").number, node.block("latest").number
    return ledger_rows.add_strays(db, _deposits(node, settings.terms.pot, first, head), now), max(
        first, final
    )


def _deposits(node: Node, pot: str, first: int, last: int) -> Iterator[Key]:
    return map(_depositor, node.logs(pot, [DEPOSITED], first, last))


@reading
def _depositor(log: dict[str, list[str]]) -> Key:
    return Key(checksum("0x" + log["topics"][1][-40:]), log["topics"][2])
