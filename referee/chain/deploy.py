"""Putting a pot on the chain, and finding one that an interrupted run put there."""

from contextlib import suppress

from eth_abi.abi import encode
from eth_account.signers.local import LocalAccount
from eth_typing import HexAddress, HexStr
from web3.types import Nonce
from web3.utils.address import get_create_address

from referee.chain.artefact import NEWEST, artefact
from referee.chain.interface import WrongChain
from referee.chain.key import operator_account
from referee.chain.node import Node, node_of, reading
from referee.chain.payment import checksum
from referee.chain.pot import Pot, check_token
from referee.chain.settings import ChainSettings
from referee.errors import UserError

NONCES_SEARCHED = 10  # at each end of a key's history


def constructor_arguments(token: str, operator: str, lock_seconds: int) -> str:
    """In hexadecimal with no 0x, as block explorers ask for them."""
    return encode(["address", "address", "uint64"], [token, operator, lock_seconds]).hex()


@reading
def create(node: Node, account: LocalAccount, code: str, ceiling: int) -> str:
    tx = node.submit(account, None, code, ceiling=ceiling)
    node.wait(tx)
    return checksum(node.mined(tx)["contractAddress"])


def deploy(settings: ChainSettings) -> str:
    """Deploys a pot that the settings' key operates, and gives its address."""
    account, node = operator_account(settings), node_of(settings.rpc, settings.chain_id, timeout=30)
    check_token(node, settings)
    arguments = constructor_arguments(settings.token, account.address, settings.lock_seconds)
    return create(node, account, artefact()["bytecode"] + arguments, settings.max_fee)


def created_at(creator: str, nonce: int) -> str:
    """The address of the contract that this transaction of `creator` made, if it made one."""
    return get_create_address(HexAddress(HexStr(creator)), Nonce(nonce))


def earlier_pot(settings: ChainSettings) -> str | None:
    """The newest pot for these settings that the key's first or last few transactions deployed."""
    operator, node = operator_account(settings).address, node_of(settings.rpc, settings.chain_id, timeout=30)
    mined, sent = (node.number("eth_getTransactionCount", operator, tag) for tag in ("latest", "pending"))
    if sent > mined:
        raise UserError(
            f"a transaction of {operator} is not yet mined, and may be a deployment: try again later"
        )
    nonces = range(mined)
    for nonce in sorted({*nonces[:NONCES_SEARCHED], *nonces[-NONCES_SEARCHED:]}, reverse=True):
        with suppress(WrongChain):
            found = Pot(node, address := created_at(operator, nonce)).deployment
            if found[:3] == (settings.token, operator, settings.lock_seconds) and found.version == NEWEST:
                return address
    return None
