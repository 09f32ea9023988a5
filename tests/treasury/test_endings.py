import pytest

from referee.money import DOLLAR
from referee.store.database import connect
from referee.treasury import ledger, ledger_rows
from referee.treasury.ledger import Moved, StakeLost
from referee.treasury.recovery import recover
from tests.treasury.rig import DAY, FINALITY, GAME, HASH, URL


def test_a_settlement_pays_the_winner_and_then_the_treasury_rests(rig, world):
    refs = rig.table()
    rig.settle(refs)
    assert ledger.payment(rig.db, GAME) is None
    rig.finish()
    paid = ledger.payment(rig.db, GAME)
    assert rig.heard(Moved) == [Moved(refs[0], GAME, 3 * DOLLAR, paid.tx, True, "won")]
    assert (paid.delivered, paid.cancelled) == (dict(zip(refs, [3 * DOLLAR, 0, 0], strict=True)), False)
    assert (rig.dollars(*refs), rig.published()) == ([12, 9, 9], [(GAME, HASH, URL)])
    assert rig.heard(StakeLost) == []
    summary = rig.summary()
    assert (summary.held, summary.open_transactions, summary.problems) == (0, 0, ())
    rig.run(2, seconds=400 * DAY)
    assert ledger_rows.due_stakes(rig.db, rig.now + 400 * DAY, 1) == []


def test_a_void_game_is_published_and_returns_every_stake(rig):
    refs = rig.table()
    ledger.void(rig.db, GAME, HASH, URL, refs, rig.now)
    rig.settle(refs)  # too late
    rig.run()
    assert (rig.dollars(*refs), rig.published()) == ([10, 10, 10], [(GAME, HASH, URL)])
    assert ledger.payment(rig.db, GAME).cancelled


def test_a_seated_stake_cannot_be_given_back(rig):
    refs = rig.table()
    ledger.give_back(rig.db, refs[1], rig.now)
    rig.run()
    rig.settle(refs)
    rig.run()
    assert rig.dollars(*refs) == [12, 9, 9]


def test_a_settlement_that_a_reorganisation_drops_is_sent_again_and_told_once(rig, world):
    refs = rig.table()
    rig.settle(refs)
    rig.run(2)
    assert rig.moves() == [(refs[0], "won", 3, True)]
    world.reorg(3)
    assert rig.dollars(*refs) == [9, 9, 9]
    rig.finish()
    assert (rig.moves(), rig.dollars(*refs)) == ([(refs[0], "won", 3, True)], [12, 9, 9])
    assert rig.signed().count("settle") == 1


def seat_one_more(rig, refs):
    """Its deposit is three blocks deep, and is the player's own, so nobody will send it again."""
    refs.append(rig.invite())
    rig.deposit(refs[-1])
    rig.run(2)
    ledger.seat(rig.db, GAME, refs[-1:])


def test_a_seated_stake_is_lost_only_when_that_is_final(rig, world):
    refs = rig.table(2)
    seat_one_more(rig, refs)
    world.reorg(3)
    rig.run(FINALITY - 1, seconds=61)
    assert rig.heard(StakeLost) == []
    rig.run(3)
    assert rig.heard(StakeLost) == [StakeLost(refs[2], GAME)]
    ledger.void(rig.db, GAME, HASH, URL, refs, rig.now)
    rig.run()
    assert rig.dollars(*refs) == [10, 10, 10]


def test_a_settlement_waits_for_a_dropped_deposit_that_comes_back(rig, world):
    refs = rig.table(2)
    seat_one_more(rig, refs)
    world.reorg(3)
    rig.settle(refs)
    rig.run()
    rig.deposit(refs[2])
    rig.run(5)
    assert (rig.dollars(*refs), rig.heard(StakeLost)) == ([12, 9, 9], [])


def test_the_other_stakes_go_home_when_a_settlement_is_dropped_with_a_deposit(rig, world, logged):
    refs = rig.table(2)
    seat_one_more(rig, refs)
    rig.settle(refs)
    rig.run(2)
    world.reorg(6)
    rig.finish()
    assert (rig.dollars(*refs), world.balance(world.pot)) == ([10, 10, 10], 0)
    assert rig.signed()[2:] == ["settle", "cancel"]
    assert {"transaction_reverted", "settlement_impossible"} <= set(logged())
    assert ledger.payment(rig.db, GAME).cancelled
    assert (refs[0], "returned", 1, True) in rig.moves()


def test_a_game_decided_after_its_stakes_unlocked_returns_them(rig, world):
    refs = rig.table()
    world.warp(15 * DAY)
    world.refund(rig.wallets[refs[1]], refs[1])
    rig.settle(refs)
    rig.run(4)
    assert (rig.dollars(*refs), rig.published()) == ([10, 10, 10], [(GAME, HASH, URL)])
    assert rig.moves() == sorted((ref, "returned", 1, True) for ref in refs)


def test_a_void_game_is_published_even_when_no_stake_is_left_and_gas_comes_late(rig, world):
    refs = rig.table(2)
    world.warp(15 * DAY)
    rig.now += 15 * DAY
    rig.finish()
    assert (rig.dollars(*refs), len(rig.heard(StakeLost))) == ([10, 10], 2)
    world.set_ether(0)
    ledger.void(rig.db, GAME, HASH, URL, refs, rig.now)
    rig.run(2)
    world.set_ether(10**18)
    rig.run()
    assert rig.published() == [(GAME, HASH, URL)]


@pytest.mark.parametrize("fault", ["paused", "blacklisted"])
def test_a_prize_that_the_token_refuses_is_held_and_delivered_later(rig, world, logged, fault):
    refs = rig.table()
    block = world.pause if fault == "paused" else lambda on: world.blacklist(rig.wallets[refs[0]], on)
    block(True)
    rig.settle(refs)
    rig.run(6)
    assert rig.moves() == [(refs[0], "won", 3, False)]
    assert (rig.summary().undelivered, ledger.payment(rig.db, GAME).delivered[refs[0]]) == (3 * DOLLAR, 0)
    assert {"payment_undelivered", "refund_blocked"} <= set(logged())
    block(False)
    rig.run(4, seconds=3600)
    assert rig.moves() == [(refs[0], "won", 3, False), (refs[0], "won", 3, True)]
    assert (rig.signed()[3:], rig.dollars(*refs)) == (["settle", "refund"], [12, 9, 9])
    assert ledger.payment(rig.db, GAME).delivered[refs[0]] == 3 * DOLLAR


def test_a_prize_that_its_winner_fetched_while_we_were_away_is_still_a_prize(rig, world):
    refs = rig.table()
    world.pause()
    rig.settle(refs)
    rig.tick()
    world.pause(False)
    world.refund(rig.wallets[refs[0]], refs[0])
    rig.run()
    assert [(move.kind, move.delivered) for move in rig.heard(Moved)] == [("won", False), ("won", True)]


def test_a_lost_database_returns_every_open_stake(rig, world):
    refs = rig.table()
    paid_out, pooled = rig.invite(), rig.invite()
    for ref in (paid_out, pooled):
        rig.deposit(ref)
    ledger.give_back(rig.db, paid_out, rig.now)
    rig.run()
    rig.db = connect(rig.folder / "new.sqlite")
    found = recover(rig.db, rig.settings, rig.now, rig.pot)
    assert {key.ref: amount for key, amount in found.items()} == dict.fromkeys([*refs, pooled], DOLLAR)
    rig.run()
    assert (rig.dollars(*rig.wallets), world.balance(world.pot)) == ([10] * 5, 0)


@pytest.mark.parametrize("settled_since", [True, False])
def test_a_restored_database_resumes_no_game_and_pays_nobody_twice(rig, world, settled_since):
    refs = rig.table()
    restored = connect(rig.folder / "restored.sqlite")
    rig.db.backup(restored)
    if settled_since:
        rig.settle(refs)
        rig.run()
    rig.db = restored
    recover(rig.db, rig.settings, rig.now, rig.pot)
    ledger.void(rig.db, GAME, HASH, URL, refs, rig.now)
    rig.run(4)
    assert rig.dollars(*refs) == ([12, 9, 9] if settled_since else [10, 10, 10])
    assert len(rig.published()) == 1
