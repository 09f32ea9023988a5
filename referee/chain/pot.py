"""Reading a pot and its token. It takes no key, so it serves an auditor as it does the referee."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args

from eth_abi.abi import decode, encode
from eth_hash.auto import keccak
from eth_utils.address import to_checksum_address

from referee.chain.artefact import FILES, immutables
from referee.chain.interface import (
    NO_HASH,
    Cause,
    ChainFault,
    Deployment,
    Key,
    Movement,
    PotStake,
    Receipt,
    Stray,
    WrongChain,
)
from referee.chain.node import Node, calldata, read_receipt, reading, unhex
from referee.chain.settings import ChainSettings

KEYS = "(address,bytes32)[]"
KEYS_A_READ = 250
KEYS_A_PAGE = 500
BLOCKS_A_PAGE = 100_000  # in a pot of version 1, which lists its stakes only in its logs
MOST_LOG_QUERIES = 500  # at 500 blocks a query, a month of Base would take 26,000
STAKES = "(uint48,uint48,uint48,uint48,uint48,uint8)[]"
DOMAIN = b"EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)"
CAUSES: tuple[Cause, ...] = get_args(Cause)

DEPOSITED, MOVED, ENDED, RETURNED, TRANSFER = (
    "0x" + keccak(event).hex()
    for event in (
        b"Deposited(address,bytes32,uint64)",
        b"Moved(address,bytes32,uint128,bool,uint8,uint64)",
        b"Ended(bytes32,bytes32,string,bool)",
        b"Returned(address,bytes32,uint256)",
        b"Transfer(address,address,uint256)",
    )
)


class Transfer(NamedTuple):
    token: str
    sender: str
    receiver: str
    amount: int


@dataclass(frozen=True)
class Ending:
    """What the transaction that settled or cancelled a game did."""

    pot: str
    tx: str
    block: int
    game_id: str
    transcript_hash: str
    url: str
    cancelled: bool
    movements: tuple[Movement, ...]
    transfers: tuple[Transfer, ...]


def encodable(keys: Sequence[Key]) -> list[tuple[str, bytes]]:
    return [(key.wallet, unhex(key.ref)) for key in keys]


def _address(word: str) -> str:
    return to_checksum_address(word[-40:])


def key_of(log: dict[str, Any]) -> Key:
    return Key(_address(log["topics"][1]), log["topics"][2])


def _movement(log: dict[str, Any]) -> Movement:
    amount, delivered, cause, since = decode(["uint128", "bool", "uint8", "uint64"], unhex(log["data"]))
    return Movement(*key_of(log), amount, delivered, CAUSES[cause], since, log["transactionHash"])


def events(receipt: dict[str, Any], topic: str, address: str | None = None) -> list[dict[str, Any]]:
    """A receipt's logs of one event, from that contract or else from any."""
    logs = (log for log in receipt["logs"] if log["topics"][:1] == [topic])
    return [log for log in logs if address in (None, _address(log["address"]))]


def _transfers(receipt: dict[str, Any]) -> tuple[Transfer, ...]:
    return tuple(
        Transfer._make([*map(_address, [log["address"], *log["topics"][1:]]), int(log["data"], 16)])
        for log in events(receipt, TRANSFER)
        if len(log["topics"]) == 3
    )


@reading
def ending(node: Node, tx: str, pot: str | None = None) -> Ending | None:
    """The game that `tx` ended in `pot`, if any. With no pot named, the event may be any contract's."""
    receipt = node.mined(tx)
    if (ended := next(iter(events(receipt, ENDED, pot)), None)) is None:
        return None
    digest, url, cancelled = decode(["bytes32", "string", "bool"], unhex(ended["data"]))
    pot = _address(ended["address"])
    return Ending(
        pot=pot,
        tx=receipt["transactionHash"],
        block=int(receipt["blockNumber"], 16),
        game_id=ended["topics"][1],
        transcript_hash="0x" + digest.hex(),
        url=url,
        cancelled=cancelled,
        movements=tuple(map(_movement, events(receipt, MOVED, pot))),
        transfers=_transfers(receipt),
    )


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


class Pot:
    def __init__(self, node: Node, address: str) -> None:
        self.node, self.address = node, address

    @cached_property
    @reading
    def deployment(self) -> Deployment:
        """What the pot was deployed with. Raises ChainFault unless its code is ours."""
        code = unhex(self.node.ask("eth_getCode", self.address, "latest"))
        if not code:
            raise WrongChain(f"there is no contract at {self.address}")
        for version in sorted(FILES, reverse=True):
            if fixed := immutables(code, version):
                token, operator = (_address(f"{fixed[name]:040x}") for name in ("token", "operator"))
                return Deployment(token, operator, fixed["lockPeriod"], fixed["deployedIn"], version)
        raise WrongChain(f"the code at {self.address} is not this referee's pot")

    @reading
    def stakes(self, keys: Sequence[Key], block: int | None = None) -> list[PotStake]:
        if block is not None and block < self.deployment.block:
            return [PotStake()] * len(keys)
        found: list[PotStake] = []
        for start in range(0, len(keys), KEYS_A_READ):
            data = calldata("stakesOf", [KEYS], encodable(keys[start : start + KEYS_A_READ]))
            answer = self.node.call(self.address, data, block)
            if self.deployment.version == 1:
                found += (PotStake(*stake) for stake in decode(["(uint128,uint64,uint64)[]"], answer)[0])
                continue
            for (*fields, cause), waiting in zip(*decode([STAKES, "uint256[]"], answer), strict=True):
                found.append(PotStake._make([*fields, CAUSES[cause], waiting]))
        if len(found) != len(keys):
            raise ChainFault("the node's answer about stakes makes no sense")
        return found

    def total(self, name: Literal["count", "held", "surplus"], block: int | None = None) -> int:
        """Zero in a pot of version 1, which keeps none of them."""
        if self.deployment.version == 1 or (block is not None and block < self.deployment.block):
            return 0
        return int(self.node.view(self.address, calldata(name, []), "uint256", block))

    def listed(self, cursor: int = 0) -> Iterator[tuple[list[Key], int]]:
        """Every stake made since `cursor`, in pages, each with the cursor to go on from.

        No page is tied to a block, since a node may drop a block's state before the last is read.
        """
        if self.deployment.version == 1:
            head = self.node.block("latest").number
            for first in range(max(cursor, self.deployment.block), head + 1, BLOCKS_A_PAGE):
                last = min(first + BLOCKS_A_PAGE - 1, head)
                yield self._logged(first, last), last + 1
            return
        while keys := self._page(cursor):
            yield keys, (cursor := cursor + len(keys))

    def bookmark(self) -> int:
        """A cursor before which no reorganisation will add a stake."""
        if self.deployment.version == 1:
            return self.node.block("finalized").number
        # The state of a final block is too old for many nodes, so this steps back by a page.
        return max(self.total("count") - KEYS_A_PAGE, 0)

    def _page(self, first: int) -> list[Key]:
        found = self.node.view(self.address, calldata("list", ["uint256"] * 2, first, KEYS_A_PAGE), KEYS)
        return [Key(_address(wallet), "0x" + ref.hex()) for wallet, ref in found]

    @reading
    def _logged(self, first: int, last: int) -> list[Key]:
        return [key_of(log) for log in self.node.logs(self.address, [DEPOSITED], first, last)]

    def receipt(self, tx: str) -> Receipt | None:
        """With what the pot says that it moved."""

        def read(found: dict[str, Any]) -> Receipt:
            return read_receipt(found)._replace(
                movements=tuple(map(_movement, events(found, MOVED, self.address))),
                returned=sum(int(log["data"], 16) for log in events(found, RETURNED, self.address)),
            )

        return self.node.receipt(tx, read)

    @reading
    def plain_transfers(self, tx: str) -> list[Transfer]:
        """The token's transfers to the pot in a transaction that made no stake."""
        receipt = self.node.mined(tx)
        if any(_address(log["address"]) == self.address for log in receipt["logs"]):
            return []
        return [
            t for t in _transfers(receipt) if (t.token, t.receiver) == (self.deployment.token, self.address)
        ]

    @reading
    def movements(self, block: int) -> list[Movement]:
        return [_movement(log) for log in self.node.block_logs(self.address, [MOVED], block)]

    @reading
    def deposit(self, key: Key, block: int) -> tuple[str, tuple[Transfer, ...]] | None:
        """A deposit's transaction and its transfers, given its block: the `since` of the first movement."""
        topics = [DEPOSITED, f"0x{int(key.wallet, 16):064x}", key.ref]
        for log in self.node.block_logs(self.address, topics, block):
            return log["transactionHash"], _transfers(self.node.mined(log["transactionHash"]))
        return None

    @reading
    def surplus_sent(self) -> list[tuple[Stray, str]]:
        """Each time that the operator sent out money that was no stake, with the transaction."""
        first, last = self.deployment.block, self.node.block("latest").number
        narrowest = (last - first) // MOST_LOG_QUERIES + 1
        logs = self.node.logs(self.address, [RETURNED, None, NO_HASH], first, last, narrowest)
        found = logs if self.deployment.version > 1 else ()
        return [(Stray(key_of(log).wallet, int(log["data"], 16)), log["transactionHash"]) for log in found]

    @reading
    def endings(self, game_id: str, first: int, last: int) -> list[str]:
        """The transactions in those blocks that ended the game."""
        return [log["transactionHash"] for log in self.node.logs(self.address, [ENDED, game_id], first, last)]
