import re
import time

import pytest

from referee.errors import UserError
from referee.money import DOLLAR
from tests.seats.client.rig import SHORT, Player, body_of, play, write_as
from tests.world import REFEREE, World


@pytest.fixture(scope="module")
def chain():
    from referee.sandbox.chain import embedded_chain

    with embedded_chain() as chain:
        yield chain


def staked_world(folder, chain):
    lobbies = {"island": {"game": "island", "staked": True, "options": SHORT}}
    return World(folder, lobbies, chain=chain.settings, start=time.time())


@pytest.fixture
def world(tmp_path, chain):
    return staked_world(tmp_path, chain)


def invitation(world, player):
    """The genuine one, taken out of the mailbox before the seat has read it."""
    player.step()
    world.tick()
    [file] = player.letters()
    body = body_of(file.read_bytes())
    file.unlink()
    return body


def with_line(body, label, value):
    return re.sub(f"(?m)^{label}: .*", f"{label}: {value}", body)


@pytest.mark.parametrize("pay", ["mail", "gas"])
def test_restarts_all_through_a_game_pay_once_and_miss_no_turn(tmp_path, embedded, pay):
    world = staked_world(tmp_path, embedded)
    ada = Player(world, tmp_path, "ada", chain=embedded, wallet={"pay": pay, "cap": 1})
    players = [ada, *(Player(world, tmp_path, name, chain=embedded) for name in ("bob", "cyd"))]
    for reached in (
        lambda: ada.at.stage == "joining",
        lambda: ada.at.stage == "invited",
        lambda: embedded.balance(ada.wallet.address) < 10 * DOLLAR,
        lambda: ada.at.stage == "waiting",
        lambda: ada.at.number == 1,
        lambda: ada.at.number == 2,
    ):
        play(world, players, reached)
        ada.restart()
    play(world, players)
    world.tick(after=5)
    table = world.table()
    [seat] = [seat for seat, player in table.setup.seats.items() if player.address == ada.address]
    assert ada.failure == ""
    assert all(any(move.seat == seat for move in closed.played.moves) for closed in table.play.closed)
    assert embedded.balance(ada.wallet.address) == 9 * DOLLAR + table.record.payouts.get(seat, 0)

    ada.restart()
    ada.step()
    assert "spending cap of $1" in ada.failure


def test_one_join_pays_one_invitation_however_many_come(world, tmp_path, chain):
    ada = Player(world, tmp_path, "ada", chain=chain)
    body = invitation(world, ada)
    for number in range(5):
        write_as(world, REFEREE, ada.address, with_line(body, "Ref", f"0x{number:064x}"))
        ada.step()
    assert len(ada.sent("[PAY")) == 1


def test_a_referee_that_dismisses_and_invites_for_ever_meets_the_cap(world, tmp_path, chain):
    ada = Player(world, tmp_path, "ada", chain=chain, wallet={"cap": 2})
    body = invitation(world, ada)
    for number in range(5):
        write_as(world, REFEREE, ada.address, with_line(body, "Ref", f"0x{number:064x}"))
        ada.step()
        write_as(world, REFEREE, ada.address, "The lobby is closed.\n\nFor programs: kind=dismissed\n")
        ada.step()
        ada.restart()
        ada.step()
    assert len(ada.sent("[PAY")) == 2
    assert "spending cap" in ada.failure


@pytest.mark.parametrize(
    ("label", "value", "cause"),
    [
        ("Pot", "0x" + "12" * 20, "pot is 0x1212"),
        ("Token", "0x" + "12" * 20, "token is 0x1212"),
        ("Chain id", "8453", "chain id is 8453"),
        ("Valid before", "99999999999", "within a week"),
        ("Wallet", "0x" + "12" * 20, "not ours"),
    ],
)
def test_an_invitation_that_differs_from_the_settings_is_not_paid(
    world, tmp_path, chain, label, value, cause
):
    ada = Player(world, tmp_path, "ada", chain=chain)
    write_as(world, REFEREE, ada.address, with_line(invitation(world, ada), label, value))
    ada.step()
    assert cause in ada.failure or ada.told(cause)
    assert not ada.sent("[PAY")


def test_the_typed_data_in_a_letter_is_never_what_is_signed(tmp_path, embedded):
    world = staked_world(tmp_path, embedded)
    ada = Player(world, tmp_path, "ada", chain=embedded)
    body = invitation(world, ada)
    assert '"value": 1000000,' in body
    write_as(world, REFEREE, ada.address, body.replace('"value": 1000000,', '"value": 9000000,'))
    play(world, [ada], lambda: ada.at.stage == "waiting")
    assert embedded.balance(ada.wallet.address) == 9 * DOLLAR


def test_a_payment_that_the_referee_cannot_use_stops_the_seat_with_the_cause(tmp_path, embedded):
    world = staked_world(tmp_path, embedded)
    ada = Player(world, tmp_path, "ada", chain=embedded, wallet={"token_name": "Another Dollar"})
    play(world, [ada])
    assert "did not take the payment" in ada.failure


def test_a_key_file_is_checked_and_never_quoted(world, tmp_path, chain):
    ada = Player(world, tmp_path, "ada", chain=chain)
    file, key = ada.settings.wallet.key_file, ada.wallet.key.hex()
    file.write_text(f"\ufeff0x{key}\r\n")
    ada.restart()
    file.write_text(key[:-1])
    with pytest.raises(UserError, match="64 hexadecimal digits") as error:
        ada.restart()
    assert key[:8] not in str(error.value)
    file.chmod(0o644)
    with pytest.raises(UserError, match="chmod 600"):
        ada.restart()


def test_a_payment_that_is_put_off_ends_no_seat(tmp_path, embedded):
    world = staked_world(tmp_path, embedded)
    ada = Player(world, tmp_path, "ada", chain=embedded, pause_seconds=1)
    embedded.pause()
    play(world, [ada], lambda: ada.told("put off: the token is paused"))
    embedded.pause(False)
    play(world, [ada], lambda: ada.at.stage == "waiting")
    assert (ada.failure, embedded.balance(ada.wallet.address)) == ("", 9 * DOLLAR)
