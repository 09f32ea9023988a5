"""The treasury behind a node that behaves as Base's do, with a pot of each version."""

import pytest

from referee.chain.networks import NETWORKS
from referee.money import DOLLAR
from referee.treasury import ledger, recovery
from referee.treasury.ledger import Deposited, Moved, PayRefused
from tests.chain.relay import relay_to
from tests.fixtures.chain import anvil_chain, use_first_release
from tests.treasury.rig import DAY, GAME, AnvilWorld, Rig

NEEDED = {
    *("eth_chainId", "eth_getBlockByNumber", "eth_call", "eth_getCode", "eth_getBalance"),
    *("eth_getTransactionCount", "eth_maxPriorityFeePerGas", "eth_sendRawTransaction"),
    "eth_getTransactionReceipt",
}


@pytest.fixture
def base(request, tmp_path, monkeypatch):
    monkeypatch.setattr("referee.chain.node.Node._pause", lambda node, state: 0)  # a request is the wait
    with anvil_chain(confirmations=NETWORKS["base"].confirmations, finality=400) as local:
        if request.param == 1:
            use_first_release(local)
        with relay_to(local.settings.rpc) as relay:
            relay.mine(130)
            relay.as_base()
            yield Rig(AnvilWorld(local, relay), tmp_path)


def run_until(rig, done):
    for _ in range(12):
        rig.tick()
        if done():
            return
        rig.world.relay.mine(50)
        rig.now += 20
    raise AssertionError(rig.summary())


@pytest.mark.parametrize("base", [1, 2], indirect=True)
def test_a_game_is_staked_and_paid_from_state_and_own_receipts_alone(base, logged):
    newer = base.world.terms.pot_version > 1
    ways = [base.pay, base.deposit, *([base.transfer, base.x402] if newer else [])]
    refs, left = [base.invite() for _ in ways], base.invite()
    for way, ref in zip([*ways, base.pay], [*refs, left], strict=True):
        way(ref)
    run_until(base, lambda: len(base.heard(Deposited)) == len(refs) + 1)
    base.settle(refs)
    ledger.give_back(base.db, left, base.now)
    run_until(base, lambda: len(base.heard(Moved)) == 2)
    assert base.moves() == sorted([(refs[0], "won", len(refs), True), (left, "returned", 1, True)])
    assert all(move.tx for move in base.heard(Moved)) and ledger.payment(base.db, GAME).tx
    assert (base.heard(PayRefused), base.dollars(refs[0], left)) == ([], [9 + len(refs), 10])
    assert set(base.world.relay.asked) <= NEEDED
    assert not {"node_fault", "nonce_taken", "stake_lost"} & set(logged())


@pytest.mark.parametrize("base", [1, 2], indirect=True)
def test_a_strangers_refund_is_reported(base):
    ref = base.invite()
    base.deposit(ref)
    run_until(base, lambda: base.heard(Deposited))
    base.world.warp(15 * DAY)
    base.world.refund(base.wallets[ref], ref)
    base.now += DAY
    run_until(base, lambda: base.heard(Moved))
    assert base.moves() == [(ref, "returned", 1, True)]


@pytest.mark.parametrize("base", [2], indirect=True)
def test_a_recovery_needs_no_logs(base):
    wallet, ref = base.world.new_wallet(), GAME
    base.world.deposit(wallet, ref)
    assert recovery.recover(base.db, base.settings, base.now) == {(wallet, ref): DOLLAR}
    run_until(base, lambda: base.heard(Moved))
    assert base.world.balance(wallet) == 10 * DOLLAR
    assert set(base.world.relay.asked) <= NEEDED
