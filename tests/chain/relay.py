"""A loopback relay in front of a local node, which fails as providers do."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests

API_KEY = "s3cretApiKey123"
STATE_READS = ("eth_call", "eth_getBalance", "eth_getCode", "eth_getTransactionCount", "eth_estimateGas")
BLOCK_PARAMETER = {"eth_getBlockByNumber": 0} | dict.fromkeys(STATE_READS, 1)
# Errors of proxyd, the OP Stack's load balancer, each with the HTTP status that it comes with.
NO_BACKEND = {"code": -32011, "message": "no backend is currently healthy to serve traffic"}, 503
OUT_OF_RANGE = {"code": -32019, "message": "block is out of range"}, 400


class Relay:
    """`status` fails every request, `body` answers it, `lag` hides blocks, and `widest` caps log ranges.

    `as_base()` makes it behave as Base's public and free nodes are documented or reported to.
    """

    def __init__(self, upstream):
        self.upstream, self.session = upstream, requests.Session()
        self.status, self.body, self.lag, self.widest = 200, None, 0, None
        self.asked, self.base, self.refuses = [], False, set()

    def as_base(self):
        """Each request takes a 200 ms block. There are no logs, and state lasts 128 blocks. Every third
        request reaches a backend that is three blocks behind, and every seventh a rate limit."""
        self.base = True

    def mine(self, blocks):
        self.forward({"jsonrpc": "2.0", "id": 0, "method": "anvil_mine", "params": [hex(blocks), "0x0"]})

    def base_answer(self, request):
        method, params, count = request["method"], request["params"], len(self.asked)
        self.mine(1)
        head = int(self.forward(request | {"method": "eth_blockNumber", "params": []})["result"], 16)
        head -= 3 * (count % 3 == 0)
        if count % 7 == 0:
            return {"error": {"code": -32016, "message": "over rate limit"}}
        if method in ("eth_getLogs", "eth_getBlockReceipts"):
            return {"error": NO_BACKEND[0]}
        if (place := BLOCK_PARAMETER.get(method, 9)) < len(params):
            params[place] = tag = hex(head) if params[place] == "latest" else params[place]
            if tag.startswith("0x") and int(tag, 16) > head:
                error = OUT_OF_RANGE[0] if count % 2 else {"code": -32000, "message": "header not found"}
                return {"error": error} if place else {"result": None}
            if place and tag != "pending" and (tag == "finalized" or int(tag, 16) < head - 128):
                return {"error": {"code": -32000, "message": "missing trie node"}}
        answer = self.forward(request)
        if (
            method == "eth_getTransactionReceipt"
            and int((answer["result"] or {}).get("blockNumber", "0"), 16) > head
        ):
            return {"result": None}
        return answer

    def forward(self, request):
        return self.session.post(self.upstream, json=request, timeout=30).json()

    def answer(self, request):
        method, params = request["method"], request["params"]
        self.asked.append(method)
        if self.status != 200 or self.body is not None:
            return self.body or b""
        if method in self.refuses:
            return json.dumps({"id": request["id"], "error": {"message": "method not available"}}).encode()
        if self.base:
            return json.dumps({"jsonrpc": "2.0", "id": request["id"]} | self.base_answer(request)).encode()
        if method == "eth_getBlockByNumber" and self.lag and not params[0].startswith("0x"):
            params[0] = hex(max(int(self.forward(request)["result"]["number"], 16) - self.lag, 0))
        if method == "eth_getLogs" and self.widest:
            first, last = (int(params[0][end], 16) for end in ("fromBlock", "toBlock"))
            if last - first >= self.widest:
                return json.dumps({"id": request["id"], "error": {"message": "range too wide"}}).encode()
        return json.dumps(self.forward(request)).encode()


@contextmanager
def relay_to(upstream):
    relay = Relay(upstream)

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self):
            body = relay.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            errors = (NO_BACKEND, OUT_OF_RANGE) if relay.base else ()
            own = [status for error, status in errors if error["message"].encode() in body]
            self.send_response(own[0] if own else relay.status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        relay.url = f"http://127.0.0.1:{server.server_port}/v2/{API_KEY}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield relay
        finally:
            server.shutdown()
