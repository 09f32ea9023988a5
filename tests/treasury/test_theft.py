"""Someone else has the operator's key."""

import re

import pytest

from referee.chain.interface import Call, Fees, Key
from referee.chain.operated import OperatedPot
from referee.money import DOLLAR
from referee.store.database import connect
from referee.treasury import ledger
from referee.treasury.ledger import Deposited, StakeLost
from referee.treasury.recovery import recover
from tests.fixtures.chain import use_first_release
from tests.fixtures.memory_chain import digest
from tests.operating.desk import Desk, referee
from tests.treasury.rig import GAME, HASH, URL


def operate(chain, function, keys, amounts=()):
    call = Call(function, tuple(keys), 3_000_000, tuple(amounts))
    chain.send(chain.sign(call, chain.nonce(chain.block("latest").number), Fees(9 * 10**9, 1)).raw)


def steal(rig, refs):
    thief = Key(rig.world.new_wallet(1), digest("thief"))
    rig.world.deposit(*thief)
    keys = [thief, *(Key(rig.wallets[ref], ref) for ref in refs)]
    operate(rig.treasury().chain, "settle", keys, [len(keys) * DOLLAR] + [0] * len(refs))
    rig.world.mine()


def test_no_dollar_is_collected_after_a_theft_though_no_stolen_stake_was_due_a_look(rig):
    refs = rig.table()
    rig.finish()
    steal(rig, refs[:1])
    rig.transfer(newcomer := rig.invite())
    rig.run(5)
    assert (rig.signed()[3:], rig.dollars(newcomer), len(rig.heard(Deposited))) == (["sweep"], [10], 3)
    assert [lost.why for lost in rig.heard(StakeLost)] == ["stolen", "robbed", "robbed", "robbed"]
    assert not ledger.may_invite(rig.db)


def test_a_theft_from_a_decided_game_is_no_payment_of_it(rig):
    refs = rig.table()
    rig.settle(refs)
    rig.tick(send=False)
    steal(rig, refs[:1])
    rig.finish()
    assert (rig.dollars(*refs), rig.published()) == ([9, 10, 10], [(GAME, HASH, URL)])
    assert ledger.payment(rig.db, GAME).cancelled and (refs[0], "stolen", 0, True) in rig.moves()


def test_a_theft_of_only_the_losers_stakes_does_not_pass_for_the_signed_settlement(rig):
    """It gives them nothing, just as the referee's own settlement would have."""
    refs = rig.table()
    rig.settle(refs)
    rig.tick(send=False)
    steal(rig, refs[1:])
    rig.finish()
    assert (rig.dollars(*refs), rig.summary().stolen_stakes) == ([10, 9, 9], 2)
    assert ledger.payment(rig.db, GAME).cancelled and not ledger.may_invite(rig.db)


def test_a_cancellation_that_the_referee_did_not_sign_counts_too(rig):
    refs = rig.table()
    operate(rig.treasury().chain, "cancel", [Key(rig.wallets[refs[0]], refs[0])])
    rig.run(3, seconds=61)
    assert (rig.moves(), rig.summary().stolen_stakes) == ([(refs[0], "stolen", 1, True)], 1)


def test_what_a_lost_database_signed_is_no_theft(rig):
    refs = rig.table()
    rig.db.backup(restored := connect(rig.folder / "restored.sqlite"))
    rig.settle(refs)
    rig.run()
    rig.db = restored
    recover(rig.db, rig.settings, rig.now, rig.pot)
    rig.finish()
    assert (ledger.may_invite(rig.db), rig.summary().problems) == (True, ())


@pytest.mark.parametrize("version", [1, 2])
def test_every_player_is_told_the_truth_and_the_problem_stays_until_a_move_to_a_new_key(
    anvil, tmp_path, version
):
    if version == 1:
        use_first_release(anvil)
    desk = Desk(tmp_path, anvil)
    victim, *others = desk.staked_table().values()
    waiting_victim, waiting, (invited, _) = (
        desk.paid("v@v.test"),
        desk.paid("w@w.test"),
        desk.invited("i@i.test"),
    )
    keys = [
        Key(desk.wallets[agent.address].address, re.search(r"Ref: (\w+)", agent.letters[0].body)[1])
        for agent in (victim, waiting_victim)
    ]
    chain = OperatedPot(anvil.settings)
    operate(chain, "settle", keys, [0, 2 * DOLLAR])
    for _ in range(4):
        desk.tick(61)

    def read(agent):
        agent.fetch()
        return "\n".join(letter.body for letter in agent.letters)

    assert desk.dollars() == [9, 10, 10, 10, 10, 11]
    assert "The dollar went to other wallets" in read(victim) and "Your stake, $1.00" not in read(victim)
    assert "That call paid $2.00 to your wallet" in read(waiting_victim)
    assert "Your dollar goes back" not in read(waiting_victim)
    for agent in others:
        assert "cancelled: the operator's key was used" in read(agent) and "$1.00, reached" in read(agent)
    assert "someone has taken stakes" in read(waiting) and "$1.00, reached" in read(waiting)
    assert "Do not pay now" in read(invited)
    invited.send(f"[JOIN] island [/JOIN] [WALLET] {anvil.operator} [/WALLET]")
    desk.tick()
    assert "cannot take new stakes" in invited.last.body

    def robbed():
        return "someone else has the operator's key: 2 stakes" in referee(tmp_path, "status").stdout

    desk.tick(7 * 86400)
    assert robbed()
    assert "set a new key" in desk.refusal("deploy", "--move")
    anvil.settings.key_file.write_text(anvil.new_wallet(0, gas=True).key.to_0x_hex())
    desk.succeed("deploy", "--move")
    assert not robbed()
