import pytest

from referee.chain.interface import Call, Fees
from referee.store.database import transaction
from referee.treasury import ledger
from referee.treasury.ledger import Deposited, PayRefused, StakeLost
from tests.treasury.rig import DAY

GWEI = 10**9


def run_at(rig, base_fee, ticks):
    for _ in range(ticks):
        rig.world.base_fee = base_fee
        rig.world.mine()
        rig.world.base_fee = base_fee
        rig.now += 60
        rig.tick()


def test_a_stuck_transaction_is_replaced_under_its_own_nonce(rig, world, logged):
    refs = rig.table()
    world.automine = False
    rig.settle(refs)
    rig.tick()
    run_at(rig, 20 * GWEI, 4)
    assert "transaction_replaced" in logged()
    assert (rig.dollars(*refs), rig.signed().count("settle")) == ([12, 9, 9], 1)
    assert rig.moves() == [(refs[0], "won", 3, True)]


def test_no_fee_goes_above_the_ceiling(rig, world, logged):
    refs = rig.table()
    world.automine = False
    rig.settle(refs)
    rig.tick()
    run_at(rig, 500 * GWEI, 12)
    assert rig.db.execute("SELECT max(most) FROM pot_transactions").fetchone()[0] == 100 * GWEI
    assert "transaction_stuck" in logged()
    assert (rig.summary().stuck_transactions, rig.dollars(*refs)) == (1, [9, 9, 9])
    run_at(rig, GWEI, 4)
    assert (rig.summary().problems, rig.dollars(*refs)) == ((), [12, 9, 9])


def test_a_transaction_that_the_node_forgot_is_sent_again(rig, world):
    refs = rig.table()
    world.automine = False
    rig.settle(refs)
    rig.tick()
    world.drop()
    rig.run(4)
    assert rig.dollars(*refs) == [12, 9, 9]


def test_a_nonce_that_another_sender_took_delays_a_settlement_and_no_more(rig, world, logged):
    refs = rig.table()
    rig.settle(refs)
    rig.tick(send=False)
    chain = rig.treasury().chain
    chain.send(
        chain.sign(
            Call("cancel", (), 150_000), chain.nonce(chain.block("latest").number), Fees(9 * GWEI, 1)
        ).raw
    )
    rig.run(6)
    assert "nonce_taken" in logged()
    assert (rig.dollars(*refs), len(rig.published())) == ([12, 9, 9], 1)


def test_a_gap_under_our_nonce_is_filled(rig, world, logged):
    refs = rig.table()
    chain = rig.treasury().chain
    chain.send(
        chain.sign(
            Call("cancel", (), 150_000), chain.nonce(chain.block("latest").number), Fees(9 * GWEI, 1)
        ).raw
    )
    rig.settle(refs)
    rig.tick(send=False)
    world.reorg(1)
    rig.run(6)
    assert "nonce_gap_filled" in logged()
    assert rig.dollars(*refs) == [12, 9, 9]


def test_with_no_gas_invitations_and_sponsorship_stop_and_payment_waits(rig, world, logged):
    refs = rig.table()
    assert ledger.may_invite(rig.db)
    world.set_ether(1000)
    rig.settle(refs)
    rig.pay(rig.invite())
    rig.run(2)
    assert not ledger.may_invite(rig.db)
    assert "cannot pay for gas" in rig.heard(PayRefused)[0].cause
    assert {"no_gas", "gas_low"} <= set(logged())
    assert "no ether to settle" in rig.summary().last_error
    world.set_ether(10**18)
    rig.run()
    assert (ledger.may_invite(rig.db), rig.dollars(*refs)) == (True, [12, 9, 9])


def test_a_dead_node_is_asked_ever_less_often_and_loses_nothing(rig, world, logged):
    refs = rig.table()
    rig.settle(refs)
    rig.tick(send=False)
    world.down = True
    rig.treasury().send(rig.now)
    rig.run(30, seconds=1)
    assert 3 <= logged().count("node_fault") <= 5
    assert "cannot be used" in rig.summary().problems[0]
    world.down = False
    rig.run(4, seconds=60)
    assert (rig.dollars(*refs), rig.summary().problems) == ([12, 9, 9], ())


def test_a_lagging_node_loses_no_stake(rig, world, logged):
    ref = rig.invite()
    rig.deposit(ref)
    rig.run(2)
    world.lag = 4
    ledger.recheck(rig.db, ref, rig.now)
    rig.run(8)
    assert "node_lagging" in logged()
    assert (len(rig.heard(Deposited)), rig.heard(StakeLost)) == (1, [])


def test_a_node_that_makes_no_progress_is_reported(rig, logged):
    rig.settings = rig.settings.model_copy(update={"stall_seconds": 600})
    rig.invite()
    rig.tick()
    rig.now += 601
    rig.tick()
    assert "has stayed at block" in rig.summary().problems[0]


def test_a_clock_set_back_stops_nothing(rig):
    refs = rig.table()
    rig.settle(refs)
    rig.tick(send=False)
    rig.now -= 30 * DAY
    rig.run()
    assert rig.moves() == [(refs[0], "won", 3, True)]


class Killed(BaseException):
    pass


def test_a_kill_before_any_commit_or_after_any_send_pays_and_tells_once(rig):
    refs = rig.table()
    rig.settle(refs)
    for _ in range(4):
        treasury = rig.treasury()
        facts = treasury.gather(rig.now)
        with pytest.raises(Killed), transaction(rig.db):
            treasury.decide(facts, rig.now)
            raise Killed
        rig.tick(send=False)
        with pytest.raises(Killed), transaction(rig.db):
            treasury.send(rig.now)  # it went out, and the note of that was lost
            raise Killed
        rig.run(1)
    assert (rig.dollars(*refs), rig.moves()) == ([12, 9, 9], [(refs[0], "won", 3, True)])
    assert rig.signed().count("settle") == 1
