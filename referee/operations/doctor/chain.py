"""The chain's checks. They only read."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from referee.chain.interface import NO_HASH, Block, Call, ChainFault, Fees, Key, Refused, WrongChain
from referee.chain.key import operator_account
from referee.chain.networks import network_of
from referee.chain.node import Node, Reverted
from referee.chain.operated import dry_run
from referee.chain.pot import DEPOSITED, Pot, check_token
from referee.chain.settings import ChainSettings
from referee.daemon import staleness
from referee.durations import DAY, ago
from referee.errors import UserError
from referee.money import ether
from referee.operations.doctor.finding import Finding, fail, ok, warn
from referee.settings.referee import Settings
from referee.store import database, meta
from referee.treasury import ledger_rows
from referee.treasury.ledger_rows import CALL_GAS, STAKE_GAS
from referee.treasury.recovery import was_used

TABLES_OF_GAS = 10  # less than this is worth a warning
BLOCKS_A_LOOK = 50  # how far the chain may move on while one look reads it
SHALLOWER = "lower chain.confirmations, or use a node that keeps more state"
NOT_SERVED = re.compile(r"method|not (allowed|available|enabled|whitelisted)|unauthori[sz]ed|forbidden", re.I)


def check_chain(settings: Settings, chain: ChainSettings) -> Iterator[Finding]:
    operator = None
    try:
        operator = operator_account(chain).address
        yield ok("key", f"the operator is {operator}")
    except UserError as fault:
        yield fail("key", fault, "do that, or correct chain.key_file or chain.keystore")
    node = Node(chain.rpc)
    try:
        node.expect_chain(chain.chain_id)
        head = node.block("latest")
        node.block("finalized")
        if (age := time.time() - head.time) > chain.stall_seconds:
            yield fail(
                "node", f"its newest block was made {ago(age)}", "use a node that keeps up, or set the clock"
            )
        else:
            yield ok("node", f"chain {chain.chain_id}, at block {head.number}")
        yield _token(node, chain)
        pot = _pot(node, chain, operator)
        yield pot
        if chain.pot and pot.state == "ok":
            yield from _calls(node, chain, Pot(node, chain.pot), node.block("latest"))
        if operator and pot.state == "ok":
            yield from _history(settings, chain, operator)
        if operator:
            yield _gas(node, settings, chain, operator, head)
    except UserError as fault:
        yield fail("node", fault, "point chain.rpc at a working node of the chain in chain.chain_id")


def _token(node: Node, chain: ChainSettings) -> Finding:
    try:
        check_token(node, chain)
    except (WrongChain, Reverted) as fault:
        return fail("token", fault, "correct chain.token, token_name or token_version")
    return ok("token", f"{chain.token_name} at {chain.token} has 6 decimals and this EIP-712 domain")


def _pot(node: Node, chain: ChainSettings, operator: str | None) -> Finding:
    if chain.pot is None:
        return fail("pot", "there is none yet", "run `referee deploy`")
    try:
        pot = Pot(node, chain.pot).deployment
    except WrongChain as fault:
        return fail("pot", fault, "correct chain.pot, or remove it and run `referee deploy`")
    if pot.token != chain.token:
        return fail("pot", f"it holds token {pot.token}", "correct chain.pot or chain.token")
    if operator and pot.operator != operator:
        return fail("pot", f"its operator is {pot.operator}", "use that operator's key, or correct chain.pot")
    if (days := pot.lock_period / DAY) != chain.lock_days:
        found = f"it locks stakes for {days:g} days, and invitations say {chain.lock_days}"
        return fail("pot", found, f"set chain.lock_days = {days:g}")
    return ok("pot", f"{chain.pot} has our code and token, and the operator {pot.operator}")


def _history(settings: Settings, chain: ChainSettings, operator: str) -> Iterator[Finding]:
    known: dict[str, Any] | None = None
    with suppress(UserError), database.reading(settings.data) as db:
        known = None if staleness.is_new(db) else meta.get(db, "chain_identity", {})
    if known is None and was_used(chain):
        fix = "correct `data`; or, if the database is lost, run `referee recover`"
        yield fail("history", "the pot has taken stakes, and the database knows of none", fix)
    for name, value in {"chain": chain.chain_id, "pot": chain.pot, "operator": operator}.items():
        if known and known.get(name, value) != value:
            fix = "put the settings back, or move to a new pot with `referee deploy --move`"
            yield fail("history", f"the database belongs to {name} {known[name]}", fix)


def _gas(node: Node, settings: Settings, chain: ChainSettings, operator: str, head: Block) -> Finding:
    if head.base_fee > chain.max_fee:
        found = f"gas costs {head.base_fee / 1e9:g} gwei, above the ceiling of {chain.max_fee_gwei:g}"
        return fail("gas", found, "raise chain.max_fee_gwei, or wait")
    price = Fees.going(head.base_fee, max(node.number("eth_maxPriorityFeePerGas"), 1), chain.max_fee).most
    seats = max((lobby.table_options.seats for lobby in settings.lobbies.values() if lobby.staked), default=1)
    l1_fee = node.l1_fee(head.number)
    table, reserve = seats * ((chain.sponsor_gas + CALL_GAS + STAKE_GAS) * price + 2 * l1_fee), 0
    with suppress(UserError), database.reading(settings.data) as db:
        reserve = ledger_rows.ether_needed(db, price, l1_fee, more=0)
    balance = node.number("eth_getBalance", operator, "latest")
    spare = balance - reserve
    found = f"{ether(balance)} covers {max(spare, 0) // table} more tables at today's gas price"
    if spare >= TABLES_OF_GAS * table:
        return ok("gas", found)
    short = max(TABLES_OF_GAS * table - spare, 10**12)
    fix = f"send {ether(short)} or more to {operator} on chain {chain.chain_id}"
    return (warn if spare >= table else fail)("gas", found, fix)


def _calls(node: Node, chain: ChainSettings, pot: Pot, head: Block) -> Iterator[Finding]:
    """Tries each kind of call that the daemon will make, since providers differ in which they serve."""
    operator, deep = pot.deployment.operator, chain.confirmed(head.number)
    oldest, key = hex(max(deep - BLOCKS_A_LOOK, 0)), Key(operator, NO_HASH)
    calls: dict[str, Callable[[], object]] = {
        "read an old balance": partial(node.number, "eth_getBalance", operator, oldest),
        "read a confirmed nonce": partial(node.number, "eth_getTransactionCount", operator, hex(deep)),
        "read a confirmed stake": partial(pot.stakes, [key], deep),
        "read a block by number": partial(node.block, deep),
        "simulate a call": partial(_refund_nothing, pot, key, head),
        "read a receipt": partial(node.receipt, NO_HASH),
        "send a transaction": partial(_send_nothing, node),
    }
    failures, of_old_state = [], list(calls)[:3]
    for what, call in calls.items():
        try:
            call()
        except ChainFault as fault:
            fix = SHALLOWER if what in of_old_state else "use another node"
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


def _refund_nothing(pot: Pot, key: Key, head: Block) -> None:
    """There is no such stake, so the node must be seen to report a revert."""
    with suppress(Reverted):
        dry_run(pot, Call("refund", (key,), 500_000), head.number)


def _send_nothing(node: Node) -> None:
    """Bytes that are no transaction: a node that sends at all complains of them, and not of the method."""
    try:
        node.ask("eth_sendRawTransaction", "0x02c0")
    except Refused as refusal:
        if NOT_SERVED.search(str(refusal)):
            raise
