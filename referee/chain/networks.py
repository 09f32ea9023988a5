"""The chains that the referee knows by name. `deploy` and `doctor` check each value against the chain."""

from typing import NamedTuple


class Network(NamedTuple):
    title: str
    chain_id: int
    rpc: str
    explorer: str
    token: str
    token_name: str  # in the token's EIP-712 domain
    name: str = ""
    real: bool = False  # whether its dollars are worth anything
    # Ten seconds of 200 ms blocks. Many nodes keep state for only 128, and a look needs time to read it.
    confirmations: int = 50


NETWORKS = {
    "base-sepolia": Network(
        "Base Sepolia, where dollars and ether are play money",
        84532,
        "https://sepolia.base.org",
        "https://sepolia.basescan.org",
        "0x036CbD53842c5426634e7929541eC2318f3dCF7e",
        "USDC",
        name="Base Sepolia",
    ),
    "base": Network(
        "Base, where the money is real",
        8453,
        "https://mainnet.base.org",
        "https://basescan.org",
        "0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913",
        "USD Coin",
        name="Base",
        real=True,
    ),
}
LOCAL_CHAIN_ID = 31337


def network_of(chain_id: int) -> Network | None:
    return next((network for network in NETWORKS.values() if network.chain_id == chain_id), None)


def chain_words(chain_id: int) -> str:
    if network := network_of(chain_id):
        return network.name
    return "a local test chain" if chain_id == LOCAL_CHAIN_ID else f"the chain with id {chain_id}"


def usdc_network(chain_id: int, token: str) -> Network | None:
    """The network, if `token` is Circle's own contract on it. Any token can give itself the name USDC."""
    network = network_of(chain_id)
    return network if network and token.lower() == network.token.lower() else None


def token_words(chain_id: int, token: str, token_name: str) -> str:
    if network := usdc_network(chain_id, token):
        return "USDC" if network.real else "test USDC"
    return f'the token "{token_name}"'
