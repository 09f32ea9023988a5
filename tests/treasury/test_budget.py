"""The operator's ether."""

import pytest

from referee.money import DOLLAR
from referee.treasury import gas, ledger, snapshot
from referee.treasury.ledger import Deposited, PayRefused
from tests.fixtures.memory_chain import MemoryChain
from tests.treasury.rig import DAY, GAME, Rig


@pytest.fixture
def quick(tmp_path):
    return Rig(MemoryChain(), tmp_path)


def test_a_spent_budget_stops_inviting_for_a_day_and_no_payout_or_refund(rig, world, logged):
    refs, waiting = rig.table(), rig.invite()
    rig.deposit(waiting)
    rig.settings = rig.settings.model_copy(update={"daily_ether": rig.summary().ether_spent / 2e18})
    rig.run()
    assert not ledger.may_invite(rig.db)
    assert "chain.daily_ether" in rig.summary().problems[0]
    rig.settle(refs)
    ledger.give_back(rig.db, waiting, rig.now)
    rig.finish()
    assert (rig.dollars(refs[0], waiting), logged().count("budget_spent")) == ([12, 10], 1)
    rig.run(2, seconds=DAY)
    assert ledger.may_invite(rig.db)


def test_what_status_says_was_spent_is_what_left_the_operators_account(rig):
    chain = rig.treasury().chain
    before = chain.ether(chain.block("latest").number)
    rig.settle(rig.table())
    rig.finish()
    spent, summary = before - chain.ether(chain.block("latest").number), rig.summary()
    assert summary.gas_by_game == [gas.Spending(GAME, spent, 4)]
    assert sum(day.ether for day in summary.gas_by_day) == summary.ether_spent == spent


def walk_away(rig, after, left, **who):
    ref = rig.invite(**who)
    rig.pay(ref)
    rig.run()
    outcome = rig.news[-1]
    rig.now += after
    gas.walked_away(rig.db, ref, rig.now, left=left)
    ledger.give_back(rig.db, ref, rig.now)
    rig.run()
    return type(outcome)


@pytest.mark.parametrize(("after", "left", "allowed"), [(60, True, 1), (7200, True, 2), (600, False, 2)])
def test_whoever_walks_away_from_sponsored_stakes_loses_sponsorship_for_a_day(quick, after, left, allowed):
    wallet = quick.world.new_wallet()
    outcomes = [walk_away(quick, after, left, payer="a@agents.example", wallet=wallet) for _ in range(3)]
    assert outcomes == [Deposited] * allowed + [PayRefused] * (3 - allowed)
    assert walk_away(quick, 0, False, wallet=wallet) is PayRefused
    assert walk_away(quick, 0, False, payer="a@agents.example") is PayRefused
    quick.now += DAY
    assert walk_away(quick, 0, False, payer="a@agents.example") is Deposited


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


def test_payments_that_pass_their_simulation_and_fail_on_chain_soon_get_no_more_gas(quick):
    world, ref, hiding_place = quick.world, quick.invite(1), quick.world.new_wallet(0)
    wallet = quick.wallets[ref]
    for _ in range(6):
        quick.x402(ref)
        quick.tick(send=False)
        world.transfer(wallet, hiding_place, 1)
        quick.run(2)
        world.transfer(hiding_place, wallet, 1)
    assert (quick.signed(), world.balance(wallet)) == (["deposit"] * 3, DOLLAR)
    assert "failed on chain today" in quick.news[-1].cause
    quick.transfer(ref)
    quick.run()
    assert type(quick.news[-1]) is Deposited


def test_watching_old_deposit_addresses_delays_no_payment(quick, monkeypatch):
    monkeypatch.setattr(snapshot, "STAKES_A_LOOK", 2)
    refs = quick.table()
    for _ in range(20):
        ledger.give_back(quick.db, quick.invite(), quick.now)
    quick.now += 1
    quick.settle(refs)
    quick.run(2)
    assert ledger.payment(quick.db, GAME)
