"""eth-tester's py-evm, made to answer JSON-RPC as a real node does."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from eth_account import Account
from eth_hash.auto import keccak
from eth_tester import EthereumTester, PyEVMBackend
from pydantic.alias_generators import to_camel

from referee.chain.node import unhex

TIP = 10**6
CALL_GAS = 30_000_000


class _Reverted(Exception):
    pass


def _wire(value: Any) -> Any:
    """eth-tester's snake_case and integers, as JSON-RPC spells them."""
    if isinstance(value, dict):
        return {to_camel(name): _wire(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_wire(item) for item in value]
    if isinstance(value, bytes):
        return "0x" + value.hex()
    return hex(value) if type(value) is int else value


class Evm:
    """Each `eth_` or `evm_` method is the RPC method of that name. One transaction makes one block."""

    def __init__(self, chain_id: int, banker: str) -> None:
        genesis = {unhex(banker): {"balance": 10**27, "nonce": 0, "code": b"", "storage": {}}}
        backend: Any = PyEVMBackend(genesis_state=genesis)
        self._tester: Any = EthereumTester(backend)
        self._backend, self._chain = backend, backend.chain
        type(self._chain).chain_id = self._chain_id = chain_id
        self._receipts: dict[str, dict[str, Any]] = {}  # eth-tester would search every block for one
        self._ahead = 0
        self._lock = threading.Lock()

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        reply, name = {"jsonrpc": "2.0", "id": request.get("id")}, str(request.get("method"))
        if not name.startswith(("eth_", "evm_", "net_")) or not hasattr(self, name):
            return reply | {"error": {"code": -32601, "message": "the embedded chain lacks this method"}}
        try:
            with self._lock:
                return reply | {"result": _wire(getattr(self, name)(*request.get("params") or ()))}
        except _Reverted as error:
            return reply | {"error": {"code": 3, "message": "execution reverted", "data": str(error)}}
        except Exception as error:
            return reply | {"error": {"code": -32000, "message": str(error)}}

    def _number(self, tag: str) -> int:
        return int(tag, 16) if tag.startswith("0x") else 0 if tag == "earliest" else self.eth_blockNumber()

    def _vm(self, tag: str) -> Any:
        return self._chain.get_vm(self._chain.get_canonical_block_header_by_number(self._number(tag)))

    def _stamp(self) -> None:
        """eth-tester dates a block by when the one before it was mined."""
        stamp = max(self._chain.get_canonical_head().timestamp + 1, int(time.time()) + self._ahead)
        self._chain.header = self._chain.header.copy(timestamp=stamp)

    def _run(self, call: dict[str, str], tag: str) -> Any:
        vm, to, sender = self._vm(tag), unhex(call["to"]), unhex(call.get("from") or "00" * 20)
        data = unhex(call.get("data") or call.get("input") or "")
        gas = int(call.get("gas") or hex(CALL_GAS), 16)
        run = vm.execute_bytecode(sender, 0, gas, to, sender, 0, data, vm.state.get_code(to))
        if run.is_error:
            raise _Reverted("0x" + run.output.hex())
        return run

    def eth_chainId(self) -> int:
        return self._chain_id

    def net_version(self) -> str:
        return str(self._chain_id)

    def eth_blockNumber(self) -> int:
        return int(self._chain.get_canonical_head().block_number)

    def eth_maxPriorityFeePerGas(self) -> int:
        return TIP

    def eth_gasPrice(self) -> int:
        return int(self._chain.header.base_fee_per_gas) + TIP

    def eth_getBlockByNumber(self, tag: str, full: bool = False) -> Any:
        number = self._number(tag)
        if number > self.eth_blockNumber():
            return None
        block = self._backend.get_block_by_number(number, full)
        return block | {"miner": block["coinbase"], "logs_bloom": block["logs_bloom"].to_bytes(256)}

    def eth_getBalance(self, address: str, tag: str = "latest") -> Any:
        return self._vm(tag).state.get_balance(unhex(address))

    def eth_getTransactionCount(self, address: str, tag: str = "latest") -> Any:
        return self._vm(tag).state.get_nonce(unhex(address))

    def eth_getCode(self, address: str, tag: str = "latest") -> Any:
        return self._vm(tag).state.get_code(unhex(address))

    def eth_call(self, call: dict[str, str], tag: str = "latest") -> Any:
        return self._run(call, tag).output

    def eth_estimateGas(self, call: dict[str, str], tag: str = "latest") -> int:
        """An upper bound from one run, where eth-tester would search with a dozen."""
        size = len(call.get("data") or call.get("input") or "") // 2
        if not call.get("to"):
            return 500_000 + 250 * size
        return 300_000 + 40 * size + int(self._run(call, tag).get_gas_used())

    def eth_sendRawTransaction(self, raw: str) -> str:
        tx = "0x" + keccak(unhex(raw)).hex()
        if tx in self._receipts:
            raise ValueError("already known")
        transaction = self._chain.get_vm().get_transaction_builder().decode(unhex(raw))
        if transaction.nonce < self.eth_getTransactionCount(Account.recover_transaction(raw)):
            raise ValueError("nonce too low")
        self._stamp()
        self._chain.apply_transaction(transaction)
        self._backend.mine_blocks(1)
        receipt = self._tester.get_transaction_receipt(tx)
        self._receipts[tx] = receipt | {"to": receipt["to"] or None}
        return tx

    def eth_getTransactionByHash(self, tx: str) -> Any:
        if tx.lower() not in self._receipts:
            return None
        found = self._tester.get_transaction_by_hash(tx)
        return found | {"input": found["data"], "to": found["to"] or None}

    def eth_getTransactionReceipt(self, tx: str) -> Any:
        return self._receipts.get(tx.lower())

    def eth_getLogs(self, query: dict[str, Any]) -> list[Any]:
        def fits(wanted: str | list[str] | None, found: str) -> bool:
            return not wanted or found.lower() in map(
                str.lower, [wanted] if isinstance(wanted, str) else wanted
            )

        first, last = (self._number(query.get(end, "latest")) for end in ("fromBlock", "toBlock"))
        topics = query.get("topics") or []
        return [
            log
            for receipt in self._receipts.values()
            if first <= receipt["block_number"] <= last
            for log in receipt["logs"]
            if fits(query.get("address"), log["address"])
            and len(topics) <= len(log["topics"])
            and all(map(fits, topics, log["topics"]))
        ]

    def evm_increaseTime(self, seconds: int) -> int:
        self._ahead += seconds
        return self._ahead

    def evm_mine(self) -> int:
        self._stamp()
        self._backend.mine_blocks(1)
        return 0


@contextmanager
def serve(chain_id: int, banker: str) -> Iterator[str]:
    """Gives the URL of a new chain on which `banker` has all the ether."""
    evm = Evm(chain_id, banker)

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            try:
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                reply = list(map(evm.answer, request)) if isinstance(request, list) else evm.answer(request)
            except (ValueError, TypeError, AttributeError):
                self.send_error(400, "not JSON-RPC")
                return
            body = json.dumps(reply).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

        def handle_error(self, request: Any, client_address: Any) -> None:
            """A client that is killed in mid-request is no news."""

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
