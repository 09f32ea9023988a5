import pytest

from referee.money import DOLLAR
from referee.treasury import ledger
from referee.treasury.ledger import Deposited, PayRefused, StakeLost
from tests.treasury.rig import DAY


def test_a_deposit_is_announced_once_and_only_at_depth(rig, world):
    ref = rig.invite()
    rig.deposit(ref)
    rig.tick()
    assert rig.news == []
    rig.run()
    (deposited,) = rig.news
    assert deposited.ref == ref
    assert deposited.unlock_at == pytest.approx(rig.now + 14 * DAY, abs=120)
    assert rig.summary().held == DOLLAR


def test_a_pay_block_deposits_however_the_mail_wrapped_it(rig, world):
    ref = rig.invite()
    signature, valid_before = rig.pay(ref)
    ledger.sponsor(rig.db, ref, f" `{signature[:70]}\r\n{signature[70:]}` ", valid_before, rig.now)
    rig.run()
    assert [type(item) for item in rig.news] == [Deposited]
    assert rig.dollars(ref) == [9]


def test_a_repeated_pay_is_submitted_once(rig):
    ref = rig.invite()
    for _ in range(4):
        rig.pay(ref)
        rig.run(1)
    assert rig.signed() == ["deposit"]
    assert [type(item) for item in rig.news] == [Deposited]


def test_a_pay_that_would_fail_is_refused_with_its_cause_and_costs_nothing(rig, world):
    poor, listed, forged, expired, prose, closed = rig.invite(0.5), *(rig.invite() for _ in range(5))
    world.blacklist(rig.wallets[listed])
    rig.pay(poor)
    ledger.sponsor(rig.db, forged, *rig.pay(listed), rig.now)
    rig.pay(expired, lasts=10)
    ledger.sponsor(rig.db, prose, "I agree to pay", world.time + DAY, rig.now)
    rig.pay(closed)
    ledger.give_back(rig.db, closed, rig.now)
    rig.run(2)
    causes = {item.ref: item.cause for item in rig.news}
    expected = {
        poor: "less than one dollar",
        listed: "blacklisted",
        forged: "not this wallet's",
        expired: "expired",
        prose: "only the signature",
        closed: "no longer open",
    }
    assert {ref: words for ref, words in expected.items() if words in causes[ref]} == expected
    assert (len(rig.news), rig.signed()) == (6, [])


def test_a_paused_token_refuses_a_pay_and_takes_it_later(rig, world):
    ref = rig.invite()
    world.pause()
    rig.pay(ref)
    rig.run(1)
    world.pause(False)
    rig.pay(ref)
    rig.run()
    assert "paused" in rig.news[0].cause
    assert [type(item) for item in rig.news] == [PayRefused, Deposited]


def test_a_front_run_pay_is_a_deposit_all_the_same(rig, world, logged):
    ref = rig.invite()
    proof = rig.pay(ref)
    rig.tick(send=False)
    world.deposit(rig.wallets[ref], ref, *proof)
    rig.run(4)
    assert [type(item) for item in rig.news] == [Deposited]
    assert {"transaction_reverted", "pay_front_run"} <= set(logged())
    assert rig.dollars(ref) == [9]


def test_a_pay_whose_wallet_is_emptied_after_the_simulation_is_refused(rig, world):
    ref = rig.invite()
    rig.pay(ref)
    rig.tick(send=False)
    world.spend(rig.wallets[ref])
    rig.run(5)
    assert [type(item) for item in rig.news] == [PayRefused]
    assert rig.signed() == ["deposit"]


@pytest.mark.parametrize("given_back", [True, False])
def test_a_deposit_weeks_late_goes_home_unannounced(rig, given_back):
    ref = rig.invite()
    if given_back:
        ledger.give_back(rig.db, ref, rig.now)
    rig.run(4, seconds=7 * DAY)
    rig.deposit(ref)
    rig.run(5, seconds=DAY)
    assert (rig.moves(), len(rig.news)) == ([(ref, "returned", 1, True)], 1)
    assert rig.dollars(ref) == [10]


def test_a_pay_on_its_way_when_the_player_leaves_comes_back(rig):
    ref = rig.invite()
    rig.pay(ref)
    rig.tick(send=False)
    ledger.give_back(rig.db, ref, rig.now)
    rig.run(6)
    assert (rig.signed(), rig.dollars(ref)) == (["deposit", "cancel"], [10])


def test_returns_share_a_transaction_and_happen_once(rig):
    refs = [rig.invite() for _ in range(3)]
    for ref in refs:
        rig.deposit(ref)
    rig.run()
    for _ in range(3):
        for ref in refs:
            ledger.give_back(rig.db, ref, rig.now)
        rig.run(1)
    assert (rig.signed(), rig.dollars(*refs)) == (["cancel"], [10, 10, 10])
    assert rig.moves() == sorted((ref, "returned", 1, True) for ref in refs)


def test_a_stake_is_fresh_only_just_after_it_was_read(rig, world):
    ref = rig.invite()
    rig.deposit(ref)
    rig.run(2)
    rig.now += 31
    assert not ledger.fresh(rig.db, ref, rig.now)
    ledger.recheck(rig.db, ref, rig.now)
    rig.tick()
    assert ledger.fresh(rig.db, ref, rig.now)


def test_a_pooled_stake_that_a_reorganisation_drops_is_lost_and_goes_home_if_it_returns(rig, world, logged):
    ref = rig.invite()
    rig.deposit(ref)
    rig.run(2)
    world.reorg(3)
    ledger.recheck(rig.db, ref, rig.now)
    rig.tick()
    assert rig.heard(StakeLost) == [StakeLost(ref, None)]
    assert not ledger.fresh(rig.db, ref, rig.now)
    assert {"chain_reorganised", "deposit_dropped", "stake_lost"} <= set(logged())
    rig.deposit(ref)
    rig.run(5, seconds=61)
    assert (len(rig.heard(Deposited)), rig.dollars(ref)) == (1, [10])


def test_a_sponsored_deposit_that_a_reorganisation_drops_is_sent_again(rig, world, logged):
    ref = rig.invite()
    rig.pay(ref)
    rig.run(2)
    world.reorg(3)
    assert rig.dollars(ref) == [10]
    rig.finish()
    assert [type(item) for item in rig.news] == [Deposited]
    assert (rig.signed(), rig.dollars(ref)) == (["deposit"], [9])
    assert "transaction_dropped" in logged()


def test_a_forgotten_stake_is_refunded_when_the_chains_clock_unlocks_it(rig, world):
    ref = rig.invite()
    rig.deposit(ref)
    rig.run()
    rig.run(3, seconds=10 * DAY)
    assert rig.signed() == []
    world.warp(14 * DAY)
    rig.run(5, seconds=3600)
    assert rig.heard(StakeLost) == [StakeLost(ref, None)]
    assert (rig.signed(), rig.moves(), rig.dollars(ref)) == (["refund"], [(ref, "returned", 1, True)], [10])
