"""Paying by a plain transfer or by x402, and money that was never a stake."""

import pytest

from referee.chain.interface import Stray
from referee.money import DOLLAR
from referee.treasury import ledger, ledger_rows, recovery, x402
from referee.treasury.ledger import Deposited, Moved, PayRefused, Seen
from tests.treasury.rig import DAY, GAME


def kinds(rig):
    return [type(item) for item in rig.news]


def extras(rig):
    return [move.amount / DOLLAR for move in rig.heard(Moved) if move.kind == "extra"]


def test_a_transfer_to_the_deposit_address_is_collected_with_no_word_from_the_player(rig):
    ref = rig.invite()
    rig.run(1)
    rig.transfer(ref)
    rig.run(4)
    assert (kinds(rig), rig.signed(), rig.dollars(ref)) == ([Deposited], ["deposit"], [9])


def test_too_little_is_told_once_and_counts_when_the_rest_comes(rig):
    ref = rig.invite()
    rig.transfer(ref, 0.4)
    rig.run(4)
    assert (rig.news, ledger_rows.invited(rig.db, ref).chain.waiting) == ([Seen(ref)], 400_000)
    rig.transfer(ref, 0.6)
    rig.run(4)
    assert (kinds(rig), rig.dollars(ref)) == ([Seen, Deposited], [9])


def test_too_much_and_a_second_payment_go_back_even_weeks_after_the_game(rig, world):
    ref = rig.invite()
    rig.transfer(ref, 1.5)
    rig.run(7)
    assert (extras(rig), rig.dollars(ref)) == ([0.5], [9])
    rig.settle([ref])
    rig.finish()
    rig.run(3, seconds=7 * DAY)
    rig.transfer(ref)
    rig.run(5, seconds=DAY)
    assert (extras(rig), rig.dollars(ref)) == ([0.5, 1], [10])


@pytest.mark.parametrize("dollars", [0.4, 1])
def test_what_comes_too_late_goes_back_and_makes_no_stake(rig, dollars):
    ref = rig.invite()
    rig.run(2, seconds=DAY + 60)
    assert ledger.unpaid(rig.db, ref, rig.now)
    ledger.give_back(rig.db, ref, rig.now)
    rig.transfer(ref, dollars)
    rig.run(5, seconds=DAY)
    assert (rig.signed(), extras(rig), rig.dollars(ref)) == (["sweep"], [dollars], [10])


def test_a_dollar_sent_in_the_last_second_is_collected(rig):
    ref = rig.invite()
    rig.run(1, seconds=DAY + 5)
    rig.transfer(ref)
    rig.tick()
    assert not ledger.unpaid(rig.db, ref, rig.now)
    rig.run()
    assert kinds(rig) == [Deposited]


def test_a_player_who_both_transfers_and_signs_pays_once(rig):
    ref = rig.invite()
    rig.transfer(ref)
    rig.pay(ref)
    rig.run(5)
    assert (kinds(rig), rig.signed(), rig.dollars(ref)) == ([Deposited], ["deposit"], [9])


def test_a_collection_waits_for_a_paused_token(rig, world):
    ref = rig.invite()
    rig.transfer(ref)
    world.pause()
    rig.run(3)
    world.pause(False)
    rig.run(6)
    assert (kinds(rig), rig.signed()) == ([Deposited], ["deposit"])


def test_a_cent_sent_again_and_again_delays_no_settlement_and_costs_little(rig):
    refs = rig.table()
    rig.settings = rig.settings.model_copy(update={"daily_ether": rig.summary().ether_spent * 3 / 1e18})
    for _ in range(25):
        rig.transfer(refs[1], 0.01)
        ledger.recheck(rig.db, refs[1], rig.now)
        rig.run(1)
    assert 1 <= rig.signed().count("sweep") <= 6
    rig.settle(refs)
    rig.run(5, seconds=2)
    assert ledger.payment(rig.db, GAME)


def test_an_x402_payment_is_one_transaction_and_a_refused_one_keeps_its_cause(rig):
    paid, poor = rig.invite(), rig.invite(0.5)
    rig.x402(paid)
    transfer, _, _ = rig.x402(poor)
    rig.run()
    assert (kinds(rig), rig.signed(), rig.dollars(paid)) == ([PayRefused, Deposited], ["deposit"], [9])
    assert x402.refusal(rig.db, poor, transfer.nonce).code == "insufficient-funds"


def test_whoever_asks_is_answered_after_a_new_look_or_told_that_the_node_is_down(rig, world):
    ref = rig.invite()
    ledger.sponsor(rig.db, ref, f"Paid: https://basescan.example/tx/0x{'ab' * 32}.", 0, rig.now)
    rig.tick()
    world.down = True
    ledger.ask(rig.db, ref, rig.now)
    rig.tick()
    assert [seen.cause and seen.cause.code for seen in rig.heard(Seen)] == ["transaction-hash", None]


def test_a_dollar_sent_straight_to_the_pot_is_shown_and_goes_back_once(rig, world):
    refs, sender = rig.table(), world.new_wallet()
    world.transfer(sender, world.pot, 2)
    rig.run(3, seconds=3600)
    assert (rig.summary().surplus, rig.summary().problems[0][:34]) == (
        2 * DOLLAR,
        "$2.00 was sent straight to the pot",
    )
    for amount in (DOLLAR, 2 * DOLLAR):  # the second is more than is left
        ledger_rows.request_stray(rig.db, Stray(sender, amount), None)
    rig.finish()
    assert (world.balance(sender), rig.summary().surplus, rig.summary().held) == (
        9 * DOLLAR,
        DOLLAR,
        3 * DOLLAR,
    )
    assert rig.dollars(*refs) == [9, 9, 9]


def test_less_than_a_cent_costs_no_gas_and_keeps_no_referee_from_moving(rig):
    refs = rig.table()
    rig.settle(refs)
    for ref in refs:
        rig.transfer(ref, 0.009)
    rig.finish()
    assert (rig.signed().count("sweep"), ledger_rows.unfinished(rig.db)) == (0, 0)


def test_a_dollar_is_collected_at_once_after_x402_payments_that_failed(rig, world):
    ref = rig.invite(0)
    for _ in range(8):
        rig.now = max(rig.now, ledger_rows.invited(rig.db, ref).deposit_backoff.until)
        rig.x402(ref)
        rig.tick()
    world.transfer(world.new_wallet(), rig.address(ref), 1)
    rig.run(4)
    assert kinds(rig)[-1] is Deposited


def test_a_restored_backup_does_not_send_a_surplus_back_again(rig, world):
    sender = world.new_wallet()
    world.transfer(world.new_wallet(), world.pot, 1)
    world.mine(3)
    ledger_rows.request_stray(rig.db, Stray(sender, DOLLAR), None)  # carried out since the backup was made
    recovery.recover(rig.db, rig.settings, rig.now, rig.pot)
    rig.run()
    assert world.balance(sender) == 10 * DOLLAR
