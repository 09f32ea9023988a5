"""Putting a pot on the chain."""

from eth_abi.abi import encode
from eth_account.signers.local import LocalAccount

from referee.chain.artefact import artefact
from referee.chain.key import operator_account
from referee.chain.node import Node, node_of, reading
from referee.chain.payment import checksum
from referee.chain.settings import ChainSettings
from referee.chain.token import check_token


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
