"""`referee recover` on a pot of 10,000 seven-seat games: the calls that it makes, and its CPU time."""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import requests
from eth_hash.auto import keccak

from referee.money import DOLLAR
from referee.sandbox.chain import anvil_chain
from referee.store import database
from referee.treasury import recovery
from tests.chain.relay import relay_to

STAKES, OPEN = 7 * int(sys.argv[1] if sys.argv[1:] else 10_000), 21


def slot(key, base):
    return int.from_bytes(keccak(key.to_bytes(32) + base.to_bytes(32)))


def storage():
    """As Pot.sol lays it out. To play so many games would take an hour."""
    yield 0, STAKES << 128 | OPEN * DOLLAR
    for index in range(STAKES):
        wallet, ref = 0x1000 + index % 500, slot(index, 0)
        amount, closed = (DOLLAR, 0) if index >= STAKES - OPEN else (0, 1)
        yield slot(index, 1), wallet
        yield slot(index, 1) + 1, ref
        yield slot(ref, slot(wallet, 2)), amount | 2**40 << 48 | 1 << 96 | closed << 144


with anvil_chain() as chain, relay_to(chain.settings.rpc) as relay, tempfile.TemporaryDirectory() as folder:
    calls = [
        {
            "jsonrpc": "2.0",
            "id": 0,
            "method": "anvil_setStorageAt",
            "params": [chain.settings.pot, hex(at), f"0x{word:064x}"],
        }
        for at, word in storage()
    ]
    for start in range(0, len(calls), 2000):
        requests.post(chain.settings.rpc, json=calls[start : start + 2000], timeout=120).raise_for_status()
    settings, began = chain.settings.model_copy(update={"rpc": relay.url}), time.process_time()
    found = recovery.recover(database.connect(Path(folder, "referee.sqlite")), settings, time.time())
    assert len(found) == OPEN
    print(f"{STAKES:,} stakes: {len(relay.asked)} calls, {time.process_time() - began:.1f} s of CPU")
    print(dict(Counter(relay.asked)))
