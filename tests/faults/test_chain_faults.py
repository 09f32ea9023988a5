"""A chain, a node and a token that fail, in a staked game with real processes on Cyrus and anvil."""

import pytest

from referee.money import DOLLAR
from tests.faults.stage import DAY, FINALITY


def head(stage):
    return stage.chain.node.block("latest").number


def test_a_dead_node_stops_no_turn_and_payment_follows_its_return(stage):
    stage.set_up().seat()
    stage.node.status = 503
    for player in stage.players[1:]:
        player.answer()
    stage.skip(DAY + 60)
    stage.players[0].unanswered.clear()
    stage.until(lambda: stage.logged("node_fault") and all(p.got("the result") for p in stage.players))
    assert stage.chain.balance(stage.chain.settings.pot) == 3 * DOLLAR
    stage.node.status = 200
    stage.play_out()
    assert stage.logged("node_back")
    assert stage.warnings() == {"node_fault"}


def test_a_lagging_node_is_not_believed(stage):
    stage.set_up().seat()
    stage.node.lag = head(stage) - 3  # from before any deposit
    stage.mining = False
    stage.move()
    stage.until(lambda: "node_lagging" in stage.warnings(), hurry=True)
    stage.node.lag, stage.mining = 0, True
    stage.play_out()
    assert stage.warnings() == {"node_lagging"}


@pytest.mark.parametrize("sponsored", [True, False], ids=["sent by the referee", "sent by the player"])
def test_a_deposit_that_a_reorganisation_drops_is_sent_again_or_voids_the_game(stage, sponsored):
    stage.set_up().start()
    *early, last = stage.players
    for player in stage.players:
        player.join()
    stage.until(lambda: all(p.got("pool") for p in early) and last.unanswered, answering=early)
    stage.chain.mine(FINALITY + 1)
    stage.mining, last.pays_own_gas, before = False, not sponsored, head(stage)
    last.answer()
    stage.until(lambda: head(stage) > before)
    stage.chain.mine()
    stage.until_seated()
    stage.chain.rpc("anvil_reorg", head(stage) - before, [])
    stage.mining = True
    stage.until_logged("chain_reorganised", hurry=True)

    if sponsored:
        stage.play_out()
        assert stage.logged("transaction_dropped")
    else:
        stage.until(lambda: all(player.got("the result") for player in stage.players), hurry=True)
        assert "no longer in the pot" in stage.play_out((10, 10, 10))["cancelled"]
        assert stage.warnings() >= {"deposit_dropped", "stake_lost", "game_cancelled"}


def test_a_settlement_that_a_reorganisation_drops_is_sent_again(stage):
    stage.set_up().seat()
    stage.chain.mine(FINALITY + 1)
    stage.mining, before = False, head(stage)
    stage.move()
    stage.until(lambda: head(stage) > before)
    stage.chain.mine()
    stage.until(lambda: all(player.got(" paid") for player in stage.players[1:]), hurry=True)
    stage.stop()
    stage.chain.rpc("anvil_reorg", 2, [])
    assert stage.chain.balance(stage.chain.settings.pot) == 3 * DOLLAR
    stage.mining = True
    stage.start()
    stage.until(lambda: len([e for e in stage.logged("transaction_confirmed") if e["game"]]) == 2, hurry=True)
    stage.play_out()
    assert stage.warnings() == {"chain_reorganised", "transaction_dropped"}


def test_a_stuck_settlement_is_replaced_at_a_higher_fee(stage):
    stage.set_up().seat()
    chain, stage.mining = stage.chain, False
    chain.rpc("evm_setAutomine", False)
    stage.move()
    stage.until(lambda: int(chain.rpc("txpool_status")["pending"], 16))
    chain.rpc("anvil_setNextBlockBaseFeePerGas", hex(20 * 10**9))
    chain.mine()
    assert chain.balance(chain.settings.pot) == 3 * DOLLAR
    stage.until_logged("transaction_replaced", hurry=True)
    stage.mining = True
    stage.play_out()
    assert stage.warnings() <= {"transaction_replaced", "transaction_refused"}


def test_with_no_gas_payment_waits_and_nobody_is_invited(stage):
    stage.set_up().seat()
    chain = stage.chain
    chain.rpc("anvil_setBalance", chain.operator, "0x0")
    chain.mine()
    stage.move()
    stage.until_logged("no_gas")
    stage.players[0].join()
    stage.until(lambda: stage.players[0].got("You have not joined"))
    chain.rpc("anvil_setBalance", chain.operator, hex(10**18))
    stage.play_out()
    assert stage.warnings() == {"no_gas", "gas_low"}


def test_prizes_in_a_paused_token_are_held_and_then_delivered(stage):
    stage.set_up().seat()
    stage.chain.pause()
    stage.move()
    stage.until(lambda: all(player.got("held for you") for player in stage.players[1:]), hurry=True)
    stage.chain.pause(False)
    stage.play_out()
    assert "payment_undelivered" in stage.warnings() <= {"payment_undelivered", "refund_blocked"}


def test_a_blacklisted_winner_holds_up_no_other(stage):
    stage.set_up().seat()
    chain, (_, barred, other) = stage.chain, stage.players
    chain.blacklist(barred.account.address)
    stage.move()
    stage.until(lambda: barred.got("held for you") and other.got(" paid"), hurry=True)
    stage.until_logged("refund_blocked", hurry=True)
    assert chain.balance(chain.settings.pot) == 1.5 * DOLLAR
    chain.blacklist(barred.account.address, False)
    stage.play_out()
    assert stage.warnings() == {"payment_undelivered", "refund_blocked"}
