import subprocess
import sys
import time

import pytest

from referee.chain import player
from referee.errors import UserError
from referee.money import DOLLAR
from referee.treasury import ledger
from referee.treasury.treasury import Treasury
from tests.treasury.rig import GAME, Rig


@pytest.fixture
def demo(embedded, tmp_path):
    return Rig(embedded, tmp_path)


def test_a_game_is_paid_with_nobody_mining_and_the_clock_standing_still(demo, embedded):
    accounts, valid_before = [embedded.new_wallet() for _ in range(3)], 2**40
    refs = [demo.invite(wallet=account.address) for account in accounts]
    for account, ref in zip(accounts, refs, strict=True):
        signature = player.authorize(account, demo.settings.terms, ref, valid_before)
        ledger.sponsor(demo.db, ref, signature, valid_before, demo.now)
    demo.tick()
    demo.tick()
    assert all(ledger.fresh(demo.db, ref, demo.now) for ref in refs)
    demo.settle(refs)
    demo.tick()
    demo.tick()
    assert ledger.payment(demo.db, GAME).delivered[refs[0]] == 3 * DOLLAR
    assert demo.treasury().gather(demo.now) is None


def test_an_idle_tick_imports_no_web3(demo):
    demo.now = time.time()
    demo.tick()
    script = """
import pathlib, sys, time
from referee.chain.settings import ChainSettings
from referee.treasury.treasury import Treasury
from referee.store.database import connect
treasury = Treasury(connect(pathlib.Path(sys.argv[1])), ChainSettings.model_validate_json(sys.argv[2]))
treasury.decide(treasury.gather(time.time()), time.time())
treasury.send(time.time())
print(sorted({"web3", "eth_account", "requests"} & set(sys.modules)))
"""
    command = [sys.executable, "-c", script, demo.folder / "referee.sqlite", demo.settings.model_dump_json()]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "[]\n"


def test_an_unpaid_invitation_is_looked_at_ever_more_rarely(rig):
    rig.invite()
    looks = 0
    for _ in range(120):
        rig.tick()
        looks += rig.summary().looked_at == rig.now
        rig.now += 60
    assert 10 < looks < 35


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"chain_id": 1}, "chain 31337"),
        ({"pot": "0x" + "1" * 40}, "to pot"),
        ({"key_file": None}, "operator"),
    ],
)
def test_a_database_refuses_another_chain_pot_or_operator_without_asking_a_node(
    demo, monkeypatch, change, words
):
    monkeypatch.setenv("REFEREE_OPERATOR_KEY", "5a" * 32)
    demo.tick()
    with pytest.raises(UserError, match=words):
        Treasury(demo.db, demo.settings.model_copy(update=change))


def test_a_slip_in_the_first_settings_invites_nobody_and_can_be_put_right(demo, logged):
    right = demo.settings
    demo.settings = right.model_copy(update={"pot": "0x" + "1" * 40})
    demo.tick()
    assert (logged(), ledger.may_invite(demo.db)) == (["wrong_chain"], False)
    demo.settings, demo.now = right, demo.now + 5
    demo.tick()
    assert ledger.may_invite(demo.db)
