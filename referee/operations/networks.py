"""The chains that `referee init` knows. `deploy` and `doctor` check each value against the chain itself."""

from typing import NamedTuple


class Network(NamedTuple):
    title: str
    chain_id: int
    rpc: str
    explorer: str
    token: str
    token_name: str  # in the token's EIP-712 domain


NETWORKS = {
    "base-sepolia": Network(
        "Base Sepolia, where dollars and ether are play money",
        84532,
        "https://sepolia.base.org",
        "https://sepolia.basescan.org",
        "0x036CbD53842c5426634e7929541eC2318f3dCF7e",
        "USDC",
    ),
    "base": Network(
        "Base, where the money is real",
        8453,
        "https://mainnet.base.org",
        "https://basescan.org",
        "0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913",
        "USD Coin",
    ),
}
