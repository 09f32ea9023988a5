"""What the chain remembers and a database may not: this key's pots, and deposits that nobody expects."""

from sqlite3 import Connection

from eth_typing import HexAddress, HexStr
from web3.types import Nonce
from web3.utils.address import get_create_address

from referee.chain import token
from referee.chain.artefact import NEWEST
from referee.chain.interface import WrongChain
from referee.chain.node import Node, node_of
from referee.chain.pot import Pot
from referee.chain.settings import ChainSettings
from referee.treasury import ledger_rows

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
            ours = pot.deployment[:3] == (settings.token, operator, settings.lock_seconds)
            if ours and pot.deployment.version == NEWEST:
                return pot.address
        except WrongChain:
            continue
    return None


def was_used(settings: ChainSettings) -> bool:
    """Whether anyone has staked in the pot."""
    node = node_of(settings.rpc, settings.chain_id)
    pot = Pot(node, settings.terms.pot)
    if pot.deployment.version > 1:
        return pot.total("count") > 0
    operator = pot.deployment.operator
    sent = node.number("eth_getTransactionCount", operator, "latest")
    # An empty pot whose operator has done nothing since deploying it spares a search of the logs.
    if (
        sent
        and created_at(operator, sent - 1) == pot.address
        and not token.balance(node, settings.token, pot.address)
    ):
        return False
    return any(keys for keys, _ in pot.listed())


def return_unknown_stakes(
    db: Connection, settings: ChainSettings, cursor: int, now: float
) -> tuple[int, int]:
    """Has the treasury return each open stake since `cursor` in the pot's list that the ledger does not know.

    Gives their number, and the cursor from which to search next time.
    """
    node = node_of(settings.rpc, settings.chain_id)
    pot = Pot(node, settings.terms.pot)
    bookmark, keys = pot.bookmark(), [key for page, _ in pot.listed(cursor) for key in page]
    held = [key for key, stake in zip(keys, pot.stakes(keys), strict=True) if stake.amount]
    return ledger_rows.add_unknown_stakes(db, held, now), max(cursor, bookmark)
