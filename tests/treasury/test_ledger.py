import pytest

from referee.money import DOLLAR
from referee.store.database import connect
from referee.treasury import ledger

A, B, STRANGER, GAME, OTHER, HASH = ("0x" + digit * 64 for digit in "abcdef")


@pytest.fixture
def db(tmp_path):
    db = connect(tmp_path / "referee.sqlite")
    for ref in (A, B):
        ledger.expect(db, ref, ref[:42], "a@agents.example", 0, 100)
    db.execute("UPDATE pot_stakes SET state = 'locked'")
    ledger.seat(db, GAME, [A, B])
    yield db
    db.close()


@pytest.mark.parametrize(
    ("game", "payouts", "words"),
    [
        (GAME, {A: 2 * DOLLAR, B: 1}, "add up"),
        (GAME, {A: 3 * DOLLAR, B: -DOLLAR}, "add up"),
        (GAME, {A: DOLLAR}, "leave out"),
        (GAME, {A: 3 * DOLLAR, B: 0, STRANGER: 0}, "unknown"),
        (OTHER, {A: 2 * DOLLAR, B: 0}, "another game"),
        ("game 7", {A: 2 * DOLLAR, B: 0}, "hexadecimal"),
    ],
)
def test_a_settlement_that_the_pot_would_refuse_fails_its_own_table(db, game, payouts, words):
    with pytest.raises(ValueError, match=words):
        ledger.settle(db, game, HASH, "", payouts, 0)


def test_a_ledger_that_has_seen_no_chain_has_a_summary(db):
    summary = ledger.summary(db, 0)
    assert (summary.held, summary.ether, summary.problems, summary.may_invite) == (0, None, (), False)
    assert not ledger.fresh(db, A, 0)
