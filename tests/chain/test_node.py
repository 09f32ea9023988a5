import json
import traceback

import pytest

from referee.chain.interface import ChainFault
from referee.chain.node import Node
from tests.chain.relay import API_KEY, relay_to


def answer(**fields):
    return json.dumps({"jsonrpc": "2.0", "id": 0, **fields}).encode()


@pytest.mark.parametrize(
    ("status", "body", "words", "tries"),
    [
        (401, None, "HTTP 401", 1),
        (429, None, "HTTP 429", 4),
        (502, None, "HTTP 502", 3),
        (400, b"<html>", "HTTP 400", 1),
        (400, answer(error={"code": -32019, "message": "block is out of range"}), "out of range", 5),
        (200, b"<html>" + API_KEY.encode(), "not JSON-RPC", 1),
        (200, b"[]", "not JSON-RPC", 1),
        pytest.param(200, b"[" * 200_000, "not JSON-RPC", 1, id="nested"),
        (200, answer(result={"number": "soon"}), "makes no sense", 1),
        (200, answer(result=None), "does not have block", 5),
        (200, answer(error={"code": -32016, "message": "over rate limit"}), "over rate limit", 4),
        (200, answer(error={"message": "execution reverted: rate limit"}), "reverted", 1),
        (200, answer(error={"message": f"key {API_KEY}\nis over quota"}), "key … is over quota", 1),
    ],
)
def test_every_fault_is_one_line_without_the_api_key(status, body, words, tries):
    with relay_to(None) as relay:
        relay.status, relay.body = status, body
        with pytest.raises(ChainFault, match=words) as fault:
            Node(relay.url).block("latest")
    assert API_KEY not in "".join(traceback.format_exception(fault.value))
    assert len(relay.asked) == tries


def test_a_node_that_has_stopped_is_a_fault_without_the_api_key():
    with relay_to(None) as relay:
        node = Node(relay.url)
    with pytest.raises(ChainFault, match="cannot reach") as fault:
        node.block("latest")
    assert API_KEY not in "".join(traceback.format_exception(fault.value))
