"""A JSON-RPC node, whose faults all become ChainFault and never show its URL."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from typing import Any, Literal, ParamSpec, TypeVar

import requests
from eth_abi.abi import decode, encode
from eth_abi.exceptions import DecodingError
from eth_account.signers.local import LocalAccount
from eth_hash.auto import keccak
from tenacity import RetryCallState, Retrying, retry_if_exception_type
from web3 import HTTPProvider
from web3.types import RPCEndpoint

from referee.chain.interface import Block, ChainFault, Fees, Lagging, Receipt, Refused, Signed, WrongChain

TIMEOUT = 5
WIDEST_RANGE = 1_000_000
LONGEST_WAIT = 30
GAS_PRICE_ORACLE = "0x420000000000000000000000000000000000000F"  # on Base, as on every OP Stack chain
TRANSACTION_BYTES = 1200  # about a settlement of seven seats
FAILED = re.compile(r"revert|out ?of ?gas|invalid opcode|EVM error", re.IGNORECASE)
THROTTLED = re.compile(
    r"rate.?limit|too many requests|requests? (count|limit)|compute units|throughput", re.I
)
BEHIND = re.compile(
    r"(header|block)[^:]{0,30} not found|unknown block|block( is)? ?out ?of ?range|beyond .*head", re.I
)

# Importing web3 raises the limit to 100,000, at which deeply nested JSON overflows the stack and kills
# the process. This is what the embedded EVM needs.
sys.setrecursionlimit(min(sys.getrecursionlimit(), 12_288))

P = ParamSpec("P")
T = TypeVar("T")


class Reverted(Refused):
    """A call ran and failed. `data` is what it reverted with."""

    def __init__(self, message: str, data: str) -> None:
        super().__init__(message)
        self.data = data


class _Passing(ChainFault):
    """Worth another try at once."""

    tries = 3


class _Throttled(_Passing):
    tries = 4

    def __init__(self, message: str, retry_after: str = "") -> None:
        super().__init__(message)
        self.retry_after = int(retry_after) if retry_after.isdecimal() else 0


class _Behind(_Passing, Lagging):
    """Behind a load balancer, the block that one answer named may be unknown to the next for a second."""

    tries = 5


def reading(read: Callable[P, T]) -> Callable[P, T]:
    """An answer of the wrong shape is the node's fault."""

    @wraps(read)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return read(*args, **kwargs)
        except (LookupError, TypeError, ValueError, AttributeError, DecodingError):
            raise ChainFault(f"the node's answer about {read.__name__} makes no sense") from None

    return guarded


def calldata(function: str, types: list[str], *values: Any) -> str:
    return "0x" + (keccak(f"{function}({','.join(types)})".encode())[:4] + encode(types, values)).hex()


def unhex(text: str) -> bytes:
    return bytes.fromhex(text.removeprefix("0x"))


def _fault_of(state: RetryCallState) -> _Passing:
    fault = state.outcome and state.outcome.exception()
    assert isinstance(fault, _Passing)
    return fault


def read_receipt(found: dict[str, Any]) -> Receipt:
    """On a rollup the cost includes the fee for the chain below."""
    block, status, gas = (int(found[name], 16) for name in ("blockNumber", "status", "gasUsed"))
    price, below = (int(found.get(name) or "0x0", 16) for name in ("effectiveGasPrice", "l1Fee"))
    return Receipt(found["transactionHash"], block, status == 1, gas, gas * price + below)


def sign(account: LocalAccount, fees: Fees, **fields: Any) -> Signed:
    transaction: Any = {"maxFeePerGas": fees.most, "maxPriorityFeePerGas": fees.tip, **fields}
    signed = account.sign_transaction(transaction)
    return Signed(signed.hash.to_0x_hex(), signed.raw_transaction.to_0x_hex())


class Node:
    """Asks web3's provider directly: `eth.call` would fetch any URL that a stranger's wallet reverts with."""

    def __init__(self, url: str, timeout: float = TIMEOUT, patience: float = 0) -> None:
        """`patience` is the seconds for which each call waits out a rate limit. A tick has none."""
        self._patience, self._serves_logs = patience, True
        self._provider = HTTPProvider(url, {"timeout": timeout}, exception_retry_configuration=None)
        self._secrets = sorted(re.findall(r"[^/:@?&=]{6,}", url), key=len, reverse=True)

    def ask(self, method: str, *params: Any) -> Any:
        again = retry_if_exception_type(_Passing)
        retrying = Retrying(retry=again, stop=self._gives_up, wait=self._pause, reraise=True)
        return retrying(self._ask_once, method, params)

    def _gives_up(self, state: RetryCallState) -> bool:
        fault, waited = _fault_of(state), state.seconds_since_start or 0
        if self._patience and isinstance(fault, _Throttled):
            return waited >= self._patience
        return state.attempt_number >= fault.tries or waited >= 2

    def _pause(self, state: RetryCallState) -> float:
        asked = getattr(_fault_of(state), "retry_after", 0) if self._patience else 0
        return min(max(0.05 * 2.0**state.attempt_number, asked), LONGEST_WAIT)

    def _ask_once(self, method: str, params: tuple[Any, ...]) -> Any:
        try:
            answer: Any = self._provider.make_request(RPCEndpoint(method), list(params))
        except requests.HTTPError as error:
            status = error.response.status_code if error.response is not None else 500
            message = f"the node answered {method} with HTTP {status}"
            if status == 429 and error.response is not None:
                raise _Throttled(message, error.response.headers.get("Retry-After", "")) from None
            if status == 400 and error.response is not None:
                with suppress(ValueError, LookupError, TypeError, RecursionError):
                    raise self._refusal(method, error.response.json()["error"]) from None
            fault = _Passing if status >= 500 else Refused if status in (400, 413) else ChainFault
            raise fault(message) from None
        except requests.Timeout:
            raise _Passing(f"the node did not answer {method} in time") from None
        except OSError as error:
            raise _Passing(f"cannot reach the node ({type(error).__name__})") from None
        except (ValueError, RecursionError):
            answer = None
        if isinstance(answer, dict) and answer.get("error"):
            raise self._refusal(method, answer["error"])
        if not isinstance(answer, dict) or "result" not in answer:
            raise ChainFault(f"the node's answer to {method} is not JSON-RPC")
        if answer["result"] is None and method == "eth_getBlockByNumber":
            raise _Behind(f"the node does not have block {params[0]}")
        return answer["result"]

    def _refusal(self, method: str, error: Any) -> ChainFault:
        details = error if isinstance(error, dict) else {"message": error}
        said = shown = str(details.get("message"))
        for secret in self._secrets:
            shown = shown.replace(secret, "…")
        message = f"the node refused {method}: {' '.join(shown.split())[:200]}"
        if FAILED.search(said):  # first, since a contract can revert with the words below
            return Reverted(message, str(details.get("data") or ""))
        if details.get("code") == 429 or THROTTLED.search(said):
            return _Throttled(message)
        return _Behind(message) if BEHIND.search(said) else Refused(message)

    @reading
    def number(self, method: str, *params: Any) -> int:
        return int(self.ask(method, *params), 16)

    def expect_chain(self, chain_id: int) -> None:
        if (found := self.number("eth_chainId")) != chain_id:
            raise WrongChain(f"the node serves chain {found}, not chain {chain_id}")

    @reading
    def block(self, which: int | Literal["latest", "finalized"]) -> Block:
        found = self.ask("eth_getBlockByNumber", hex(which) if isinstance(which, int) else which, False)
        number, stamp, fee = (int(found[name], 16) for name in ("number", "timestamp", "baseFeePerGas"))
        return Block(number, found["hash"].lower(), stamp, fee)

    def call(self, to: str, data: str, block: int | None = None) -> bytes:
        return unhex(
            self.ask("eth_call", {"to": to, "data": data}, "latest" if block is None else hex(block))
        )

    @reading
    def view(self, to: str, data: str, returns: str, block: int | None = None) -> Any:
        return decode([returns], self.call(to, data, block))[0]

    @reading
    def l1_fee(self, block: int) -> int:
        """The most that a rollup charges for publishing a transaction. Another chain has no oracle, so 0."""
        data = calldata("getL1FeeUpperBound", ["uint256"], TRANSACTION_BYTES)
        return int.from_bytes(self.call(GAS_PRICE_ORACLE, data, block))

    @reading
    def receipt(self, tx: str, read: Callable[[dict[str, Any]], Receipt] = read_receipt) -> Receipt | None:
        found = self.ask("eth_getTransactionReceipt", tx)
        return None if found is None or found["blockNumber"] is None else read(found)

    def mined(self, tx: str) -> Any:
        """The receipt of a transaction that must have one, as the node gives it."""
        if (receipt := self.ask("eth_getTransactionReceipt", tx)) is None:
            raise ChainFault(f"the node knows no mined transaction {tx}")
        return receipt

    def block_logs(self, address: str, topics: list[str], block: int) -> list[dict[str, Any]]:
        """One block's logs. Of a node that serves none, it asks for that block's receipts instead."""
        if self._serves_logs:
            try:
                return list(self.logs(address, [*topics], block, block))
            except (_Throttled, _Behind):
                raise
            except ChainFault:  # Base's public node refuses them with HTTP 503
                self._serves_logs = False
        sent = self.ask("eth_getBlockByNumber", hex(block), True)["transactions"]
        direct = [tx for tx in sent if (tx["to"] or "").lower() == address.lower()]
        # A block of Base has dozens of transactions, and only a smart wallet reaches a pot through another.
        for some in (direct, [tx for tx in sent if tx not in direct]):
            if found := [
                log
                for tx in some
                for log in self.ask("eth_getTransactionReceipt", tx["hash"])["logs"]
                if log["address"].lower() == address.lower() and log["topics"][: len(topics)] == topics
            ]:
                return found
        return []

    def logs(
        self, address: str, topics: list[str | None], first: int, last: int, narrowest: int = 1
    ) -> Iterator[dict[str, Any]]:
        """Providers cap the range at anything from five blocks up, so it shrinks until they answer."""
        width = min(last - first + 1, WIDEST_RANGE)
        while first <= last:
            end = min(first + width - 1, last)
            query = {"address": address, "topics": topics, "fromBlock": hex(first), "toBlock": hex(end)}
            try:
                found = self.ask("eth_getLogs", query)
            except (Refused, _Passing) as fault:
                if end - first < narrowest or isinstance(fault, _Throttled):
                    raise
                self.ask("eth_chainId")  # a dead node is not worth twenty halvings
                width = (end - first + 1) // 2
            else:
                yield from found
                first = end + 1

    def send(self, raw: str) -> None:
        """Raises Refused unless the node takes the transaction, has it, or has mined its nonce."""
        try:
            self.ask("eth_sendRawTransaction", raw)
        except Refused as error:
            if not re.search(r"already (known|imported)|known transaction|nonce too low", str(error), re.I):
                raise

    def submit(
        self,
        account: LocalAccount,
        to: str | None,
        data: str,
        *,
        ceiling: int,
        value: int = 0,
        after: int | None = None,
    ) -> str:
        """Sends a transaction that nothing stores or replaces: a deployment, or a player's own.

        `after` is the block of the account's last transaction, which a node that is behind must wait for.
        """
        draft = {"from": account.address, "data": data, "value": hex(value)} | ({"to": to} if to else {})
        base_fee = self.block("latest").base_fee
        if base_fee > ceiling:
            raise ChainFault(f"gas costs {base_fee / 1e9:g} gwei, above the ceiling of {ceiling / 1e9:g}")
        if not self.number("eth_getBalance", account.address, "latest"):
            raise ChainFault(f"{account.address} has no ether to pay for gas")
        tags = ["pending"] if after is None else ["pending", hex(after)]
        signed = sign(
            account,
            Fees.going(base_fee, self.number("eth_maxPriorityFeePerGas"), ceiling),
            chainId=self.number("eth_chainId"),
            nonce=max(self.number("eth_getTransactionCount", account.address, tag) for tag in tags),
            gas=self.number("eth_estimateGas", draft, *tags[1:]) * 5 // 4,
            to=to or b"",
            data=data,
            value=value,
        )
        self.send(signed.raw)
        return signed.tx

    def wait(self, tx: str, seconds: float = 180) -> Receipt:
        """The receipt of a transaction that succeeded."""
        deadline, pause = time.monotonic() + seconds, 0.01
        while (receipt := self.receipt(tx)) is None:
            if time.monotonic() > deadline:
                raise ChainFault(f"transaction {tx} is still not mined after {seconds:g} s")
            time.sleep(pause := min(2 * pause, 2))
        if not receipt.ok:
            raise Refused(f"transaction {tx} was mined, and failed")
        return receipt


def node_of(url: str, chain_id: int, timeout: float = TIMEOUT) -> Node:
    """Raises WrongChain unless the node serves that chain."""
    node = Node(url, timeout)
    node.expect_chain(chain_id)
    return node
