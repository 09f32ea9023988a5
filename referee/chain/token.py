"""What is asked of the dollar token."""

from eth_abi.abi import encode
from eth_hash.auto import keccak

from referee.chain.interface import WrongChain
from referee.chain.node import Node, calldata
from referee.chain.settings import ChainSettings

DOMAIN = b"EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)"


def balance(node: Node, token: str, wallet: str, block: int | None = None) -> int:
    return int(node.view(token, calldata("balanceOf", ["address"], wallet), "uint256", block))


def check_token(node: Node, chain: ChainSettings) -> None:
    """With a wrong name or version every PAY would bounce, and with other decimals a stake is no dollar."""
    token, name, version = chain.token, chain.token_name, chain.token_version
    if node.ask("eth_getCode", token, "latest") == "0x":
        raise WrongChain(f"there is no token at {token}")
    if (decimals := node.view(token, calldata("decimals", []), "uint8")) != 6:
        raise WrongChain(f"the token has {decimals} decimals, and the pot needs 6")
    hashes = [keccak(text) for text in (DOMAIN, name.encode(), version.encode())]
    domain = keccak(encode(["bytes32[3]", "uint256", "address"], [hashes, chain.chain_id, token]))
    if node.view(token, calldata("DOMAIN_SEPARATOR", []), "bytes32") != domain:
        own = node.view(token, calldata("name", []), "string")
        raise WrongChain(
            f"token_name {name!r} or token_version {version!r} is wrong; the token's name is {own!r}"
        )
