"""Those who make the operator buy gas that buys no seat, on anvil, and what honest players then notice."""

import pytest

from referee.chain.interface import SignedTransfer
from referee.chain.node import GAS_PRICE_ORACLE
from referee.treasury import ledger, ledger_rows
from referee.treasury.ledger import Deposited, PayRefused
from tests.fixtures.memory_chain import digest
from tests.treasury.rig import DAY, GAME

pytestmark = pytest.mark.parametrize("world", ["anvil"], indirect=True)

# ERC-1271's yes at a gas price of zero, as in a simulation. On chain it burns all the gas.
TWO_FACED = "0x3a601257631626ba7e60e01b5f5260205ff35bfe"
REGULAR = "regular@agents.example"


@pytest.fixture
def rig(rig):
    """One player has had a seat. The budget is the price of five signed deposits."""
    rig.world.base_fee = 1
    rig.world.mine()
    ref = rig.invite(payer=REGULAR)
    rig.pay(ref)
    rig.run()
    rig.deposit_cost = rig.summary().ether_spent
    rig.settings = rig.settings.model_copy(update={"daily_ether": 5 * rig.deposit_cost / 1e18})
    rig.settle([ref])
    rig.run()
    return rig


def two_faced_wallet(rig):
    wallet = rig.world.new_wallet()
    rig.world.local.rpc("anvil_setCode", wallet, TWO_FACED)
    return wallet


def pay_from(rig, ref, signer):
    transfer = SignedTransfer(signer, 0, digest(ref, rig.now))
    ledger_rows.authorize(rig.db, ledger_rows.Authorization(ref, "0x01", rig.world.time + 600, transfer))
    ledger.nudge(rig.db, ref, rig.now)


def crowd(rig, count):
    wallet = rig.world.new_wallet(50)
    return [rig.invite(payer=f"a{n}@greedy.example", wallet=wallet) for n in range(count)]


def fail_on_chain(rig):
    for ref in crowd(rig, 6):
        pay_from(rig, ref, two_faced_wallet(rig))
    rig.run(8)


def send_cents(rig):
    for ref in crowd(rig, 24):
        ledger.give_back(rig.db, ref, rig.now)
        rig.transfer(ref, 0.01)
    rig.run(16, seconds=300)


def sign_and_leave(rig):
    for n in range(6):
        rig.pay(ref := rig.invite(payer=f"b{n}@greedy.example"))
        rig.run(2)
        ledger.give_back(rig.db, ref, rig.now)
        rig.run(2)


def refund_before_each_collection(rig):
    refs = crowd(rig, 6)
    for _ in range(3):
        for ref in refs:
            rig.transfer(ref)
        rig.now += 600
        rig.tick(send=False)
        for ref in refs:
            rig.world.refund(rig.wallets[ref], ref)
        rig.run(3)
    assert rig.signed().count("deposit") == 1 + len(refs)  # the regular's, and one try for each
    sign_and_leave(rig)


@pytest.mark.parametrize("waste", [fail_on_chain, send_cents, sign_and_leave, refund_before_each_collection])
def test_waste_ends_at_the_budget_and_stops_no_regular_newcomer_or_payout(rig, waste):
    waste(rig)
    summary = rig.summary()
    assert 5 * rig.deposit_cost <= summary.ether_wasted <= 8 * rig.deposit_cost
    assert ledger.may_invite(rig.db)
    assert "Most was spent by greedy.example" in summary.problems[0]

    regular, sender, caller, signer = rig.invite(payer=REGULAR), rig.invite(), rig.invite(), rig.invite()
    rig.pay(regular)
    rig.transfer(sender)
    rig.deposit(caller)
    rig.pay(signer)
    rig.news.clear()
    rig.run()
    assert {item.ref for item in rig.heard(Deposited)} == {regular, sender, caller}
    assert "pay by a plain transfer or with your own gas" in rig.heard(PayRefused)[0].cause
    ledger.void(rig.db, digest("next"), GAME, "", [regular, sender], rig.now)
    ledger.give_back(rig.db, caller, rig.now)
    rig.run()
    assert rig.dollars(regular, sender, caller) == [10, 10, 10]


def test_one_signer_that_pays_many_invitations_is_stopped_and_no_newcomer_notices(rig):
    signer, refs = two_faced_wallet(rig), crowd(rig, 10)
    for _ in range(3):
        for ref in refs:
            pay_from(rig, ref, signer)
        rig.run(3)
    assert rig.signed() == ["deposit", "settle", "deposit"]
    assert signer in [spent.what for spent in rig.summary().wasted_by]
    rig.x402(newcomer := rig.invite())
    rig.run()
    assert (rig.heard(Deposited)[-1].ref, rig.summary().problems) == (newcomer, ())


def test_withheld_cents_go_back_the_next_day_and_a_late_dollar_at_once(rig):
    send_cents(rig)
    wallet, late = list(rig.wallets.values())[-1], rig.invite()
    ledger.give_back(rig.db, late, rig.now)
    rig.transfer(late)
    rig.run(4)
    assert (rig.dollars(late), rig.world.balance(wallet) < 50_000_000) == ([10], True)
    rig.settings = rig.settings.model_copy(update={"daily_ether": 10 * rig.deposit_cost / 1e18})
    rig.now += DAY
    rig.run(12, seconds=60)
    assert rig.world.balance(wallet) == 50_000_000


def test_nobody_can_use_up_the_share_of_another_by_naming_its_wallet_or_sending_it_cents(rig):
    (first,), wallet = rig.wallets, next(iter(rig.wallets.values()))
    for _ in range(3):
        rig.world.transfer(rig.world.new_wallet(), rig.address(first), 0.01)
        ledger.recheck(rig.db, first, rig.now)
        rig.run()
    pay_from(rig, rig.invite(payer="a@greedy.example", wallet=wallet), two_faced_wallet(rig))
    rig.run()
    rig.pay(again := rig.invite(payer=REGULAR, wallet=wallet))
    rig.run()
    assert rig.heard(Deposited)[-1].ref == again


def test_a_crowd_that_pays_at_once_and_waits_for_seats_spends_none_of_the_budget(rig):
    refs = [rig.invite() for _ in range(10)]
    for ref in refs:
        rig.pay(ref)
    rig.run(12)
    assert (len(rig.heard(Deposited)), rig.heard(PayRefused), rig.summary().ether_wasted) == (11, [], 0)


def test_the_reserve_counts_the_fee_for_the_chain_below(rig, world):
    world.set_ether(10**17)
    ref = rig.invite()
    rig.run(1)
    assert ledger.may_invite(rig.db)
    world.local.rpc("anvil_setCode", GAS_PRICE_ORACLE, f"0x7f{10**17:064x}5f5260205ff3")
    world.mine()
    rig.pay(ref)
    rig.run(1)
    assert not ledger.may_invite(rig.db)
    assert "cannot pay for gas" in rig.heard(PayRefused)[0].cause
