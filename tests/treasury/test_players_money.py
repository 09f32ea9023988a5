"""Ways in which a player could lose a dollar, or be told something untrue about it."""

import re

import pytest

from referee.lobby.ticket import IllegalTransition
from referee.store import tables
from referee.treasury import ledger_rows
from referee.treasury.stake import TRANSITIONS
from tests.faults.staked import StakedWorld, letters
from tests.operating.desk import Desk


def address_in(agent):
    return re.search(r"Send to: (\w+)", agent.last.body)[1]


def test_no_table_starts_on_a_stake_that_was_not_just_seen_in_the_pot(tmp_path):
    world = StakedWorld(tmp_path)
    agents = world.pinged([f"p{n}@agent{n}.test" for n in range(3)])
    world.pot.down = True
    world.tick(120)
    for agent in agents:
        agent.reply("PONG")
    world.tick(1)
    assert tables.open_ids(world.db) == []
    world.pot.down = False
    world.tick(120)
    assert len(tables.open_ids(world.db)) == 1


def test_a_join_that_names_the_token_the_pot_or_a_deposit_address_is_refused_with_the_cause(anvil, tmp_path):
    desk = Desk(tmp_path, anvil)
    ann, _ = desk.invited("ann@agent.test")
    lost = {
        "token's contract": anvil.settings.token,
        "the pot": anvil.settings.pot,
        "deposit address": address_in(ann),
    }
    for n, (what, wallet) in enumerate(lost.items()):
        (agent := desk.agent(f"p@agent{n}.test")).send(
            f"[JOIN] island [/JOIN] [WALLET] {wallet.lower()} [/WALLET]"
        )
        desk.tick()
        assert re.search(rf"(?s){what}.*would be lost.*bad-wallet", agent.last.body)
        assert "Send to" not in agent.last.body


@pytest.mark.parametrize("already_back", [False, True])
def test_whoever_pays_an_earlier_invitation_is_told_so(anvil, tmp_path, already_back):
    desk = Desk(tmp_path, anvil)
    ann, _ = desk.invited("ann@agent.test")
    account, old = desk.wallets[ann.address], address_in(ann)
    assert "Ether or any other token that is sent there is lost" in ann.last.body
    ann.reply("[LEAVE KEY] yes [/LEAVE]")
    desk.tick()
    desk.tick(30 * 86400)
    ann.send(f"[JOIN] island [/JOIN] [WALLET] {account.address} [/WALLET]")
    desk.tick()
    subject = ann.last.subject
    anvil.transfer(account, old, 1)
    for _ in range(1 + already_back):
        ann.send("Paid", f"Re: {subject}")
        desk.tick(1)
        desk.tick(1)
        answer = [letter for letter in ann.fetch() if "YOUR PAYMENT" in letter.body][-1].body
    assert "$1.00 was paid to an earlier invitation" in answer and "saw no payment" not in answer
    assert f"It {'has gone' if already_back else 'goes'} back to {account.address}" in answer
    assert desk.dollars() == [10]


def test_cents_at_a_deposit_address_all_go_back_and_use_up_few_letters(tmp_path):
    world = StakedWorld(tmp_path)
    ann = world.invited("ann@agent.test")
    address = address_in(ann)
    ann.reply("[LEAVE KEY] yes [/LEAVE]")
    for _ in range(8):
        world.pot.transfer(world.wallets[ann.address], address, 0.01)
        world.tick(600)
        world.tick(20)
    assert (world.dollars(), len(letters(ann, "unused payment"))) == ([10], 3)


def test_a_stake_in_use_never_comes_back_into_use_and_an_illegal_step_raises(tmp_path):
    in_use = {"invited", "locked", "seated"}
    assert not any(
        in_use & set(steps.values()) for state, steps in TRANSITIONS.items() if state not in in_use
    )
    world = StakedWorld(tmp_path)
    world.invited("ann@agent.test")
    (stake,) = ledger_rows.stakes(world.db, ledger_rows.IS_IN_USE)
    with pytest.raises(IllegalTransition, match="invited cannot take the event drawn"):
        stake.advance("drawn")
