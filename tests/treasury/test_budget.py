"""The operator's ether."""

import pytest

from referee.treasury import gas, ledger, snapshot
from referee.treasury.ledger import Deposited
from tests.fixtures.memory_chain import MemoryChain
from tests.treasury.rig import GAME, Rig


@pytest.fixture
def quick(tmp_path):
    return Rig(MemoryChain(), tmp_path)


def test_what_status_says_was_spent_is_what_left_the_operators_account(rig):
    chain = rig.treasury().chain
    before = chain.ether(chain.block("latest").number)
    rig.settle(rig.table())
    rig.finish()
    spent, summary = before - chain.ether(chain.block("latest").number), rig.summary()
    assert summary.gas_by_game == [gas.Spending(GAME, spent, 4)]
    assert sum(day.ether for day in summary.gas_by_day) == summary.ether_spent == spent


def test_a_node_that_will_not_simulate_refuses_no_pay(quick):
    ref = quick.invite()
    quick.world.simulates = False
    quick.pay(ref)
    quick.run(5)
    assert quick.news == []
    quick.world.simulates = True
    quick.run(3, seconds=120)
    assert [type(item) for item in quick.news] == [Deposited]


def test_returning_extra_payments_leaves_the_ether_that_closes_the_stakes(quick):
    refs = quick.table()
    quick.world.set_ether(quick.summary().ether_needed * 3 // 4)
    for _ in range(4):
        for ref in refs:
            quick.transfer(ref, 0.01)
        quick.run(2, seconds=3600)
    quick.settle(refs)
    quick.run()
    assert ledger.payment(quick.db, GAME)
    quick.world.set_ether(10**18)
    quick.run()
    assert quick.dollars(*refs) == [12, 9, 9]


def test_watching_old_deposit_addresses_delays_no_payment(quick, monkeypatch):
    monkeypatch.setattr(snapshot, "STAKES_A_LOOK", 2)
    refs = quick.table()
    for _ in range(20):
        ledger.give_back(quick.db, quick.invite(), quick.now)
    quick.now += 1
    quick.settle(refs)
    quick.run(2)
    assert ledger.payment(quick.db, GAME)
