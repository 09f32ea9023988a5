"""Trying each kind of call that the daemon will make, since providers differ in which they serve."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from referee.chain.interface import NO_HASH, Block, Call, ChainFault, Key, Refused
from referee.chain.networks import network_of
from referee.chain.node import Node, Reverted
from referee.chain.operated import encode_call
from referee.chain.pot import DEPOSITED, Pot
from referee.chain.settings import ChainSettings
from referee.operations.doctor.finding import Finding, fail, ok, warn

BLOCKS_A_LOOK = 50  # how far the chain may move on while one look reads it
NOT_SERVED = re.compile(r"method|not (allowed|available|enabled|whitelisted)|unauthori[sz]ed|forbidden", re.I)


def check_calls(node: Node, chain: ChainSettings, pot: Pot, head: Block) -> Iterator[Finding]:
    operator, deep = pot.deployment.operator, chain.confirmed(head.number)
    oldest, key = hex(max(deep - BLOCKS_A_LOOK, 0)), Key(operator, NO_HASH)
    other_node = "use another node"
    shallower = "lower chain.confirmations, or use a node that keeps more state"
    calls: list[tuple[str, Callable[[], object], str]] = [
        ("read an old balance", partial(node.number, "eth_getBalance", operator, oldest), shallower),
        (
            "read a confirmed nonce",
            partial(node.number, "eth_getTransactionCount", operator, hex(deep)),
            shallower,
        ),
        ("read a confirmed stake", partial(pot.stakes, [key], deep), shallower),
        ("read a block by number", partial(node.block, deep), other_node),
        ("simulate a call", partial(_simulate, node, pot, key, head), other_node),
        ("read a receipt", partial(node.receipt, NO_HASH), other_node),
        ("send a transaction", partial(_send_nothing, node), other_node),
    ]
    failures = []
    for what, call, fix in calls:
        try:
            call()
        except ChainFault as fault:
            failures.append(fail("calls", f"it cannot {what}: {fault}", fix))
    yield from failures or [ok("calls", "the node serves each call that the referee makes")]

    if (network := network_of(chain.chain_id)) and chain.confirmations < network.confirmations:
        found = f"{chain.confirmations} blocks of {network.name} are only {chain.confirmations / 5:g} s"
        yield warn("confirmations", found, f"remove chain.confirmations, to get {network.confirmations}")
    if pot.deployment.version == 1:
        found = "it is of the first release, so nobody can pay by a plain transfer or x402"
        try:
            list(node.logs(pot.address, [DEPOSITED], deep, deep))
        except ChainFault:
            found += ", and `referee recover` would need the logs that this node refuses"
        yield warn("pot", found, "run `referee drain`, and then `referee deploy --move`")


def _simulate(node: Node, pot: Pot, key: Key, head: Block) -> None:
    """A refund of no stake, so the node must be seen to report a revert."""
    draft = {
        "from": key.wallet,
        "to": pot.address,
        "gas": hex(500_000),
        "data": encode_call(Call("refund", (key,), 0)),
    }
    with suppress(Reverted):
        node.ask("eth_call", draft, hex(head.number))


def _send_nothing(node: Node) -> None:
    """Bytes that are no transaction: a node that sends at all complains of them, and not of the method."""
    try:
        node.ask("eth_sendRawTransaction", "0x02c0")
    except Refused as refusal:
        if NOT_SERVED.search(str(refusal)):
            raise
