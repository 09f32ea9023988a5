"""Putting a pot on the chain, and finding one that an interrupted run put there."""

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
from referee.chain.pot import Pot
from referee.chain.settings import ChainSettings
from referee.chain.token import check_token

NONCES_SEARCHED = 10  # at each end of a key's history


def constructor_arguments(token: str, operator: str, lock_seconds: int) -> str:
    """In hexadecimal with no 0x, as block explorers ask for them."""
    return encode(["address", "address", "uint64"], [token, operator, lock_seconds]).hex()


@reading
def create(node: Node, account: LocalAccount, code: str, ceiling: int) -> str:
    tx = node.submit(account, None, code, ceiling=ceiling)
    node.wait(tx)
    return checksum(node.ask("eth_getTransactionReceipt", tx)["contractAddress"])


def deploy(settings: ChainSettings) -> str:
    """Deploys a pot that the settings' key operates, and gives its address."""
    account, node = operator_account(settings), node_of(settings.rpc, settings.chain_id, timeout=30)
    check_token(node, settings.chain_id, settings.token, settings.token_name, settings.token_version)
    code = artefact()["bytecode"] + constructor_arguments(
        settings.token, account.address, settings.lock_seconds
    )
    return create(node, account, code, settings.max_fee)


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
