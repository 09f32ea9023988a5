from dataclasses import replace

import pytest
from eth_abi.abi import encode

from referee.chain import player
from referee.chain.artefact import artefact, immutables
from referee.chain.deploy import deploy
from referee.chain.interface import Call, ChainFault, Fees, Key, SignedTransfer, WrongChain
from referee.chain.key import operator_account
from referee.chain.node import Node, unhex
from referee.chain.operated import OperatedPot
from referee.chain.pot import Pot, Transfer, ending
from referee.chain.signatures import ERC_6492
from referee.money import DOLLAR
from tests.chain.relay import relay_to
from tests.fixtures.chain import refund, use_first_release
from tests.fixtures.memory_chain import digest

URL = f"https://island.example/games/{digest('game')}.json"


@pytest.fixture(params=["embedded", "anvil"])
def local(request):
    return request.getfixturevalue(request.param)


def operate(local, call):
    pot = OperatedPot(local.settings)
    assert pot.simulate(call, pot.block("latest").number) is None
    signed = pot.sign(call, pot.nonce(pot.block("latest").number), Fees(10**10, 1))
    pot.send(signed.raw)
    pot.send(signed.raw)
    return local.node.wait(signed.tx)


def deposit_by_mail(local, seat):
    account, valid_before = local.new_wallet(), local.node.block("latest").time + 3600
    key = Key(account.address, digest(seat))
    signature = player.authorize(account, local.settings.terms, key.ref, valid_before)
    return key, operate(
        local, Call("deposit", (key,), 300_000, valid_before=valid_before, signature=signature)
    )


def test_a_six_seat_game_paid_by_mail_fits_its_gas_and_is_traced_from_one_transaction(local):
    keys, deposits = zip(*(deposit_by_mail(local, seat) for seat in range(6)), strict=True)
    amounts = (3 * DOLLAR, 0, 3 * DOLLAR, 0, 0, 0)
    settled = operate(local, Call("settle", keys, 1_700_000, amounts, digest("game"), digest("text"), URL))
    gas = sum(receipt.gas_used for receipt in (*deposits, settled))
    print(f"gas: {gas} in all; deposit {deposits[-1].gas_used}; settle {settled.gas_used}")
    assert gas <= 1_100_000

    end = ending(local.node, settled.tx)
    pot, token = Pot(local.node, end.pot), local.settings.token
    assert pot.deployment[:3] == (token, local.operator, 14 * 86400)
    assert (end.game_id, end.transcript_hash, end.url, end.cancelled) == (
        digest("game"),
        digest("text"),
        URL,
        False,
    )
    assert end.transfers == tuple(Transfer(token, end.pot, keys[i].wallet, 3 * DOLLAR) for i in (0, 2))
    for move, receipt in zip(end.movements, deposits, strict=True):
        found = pot.deposit(Key(move.wallet, move.ref), move.since)
        assert found == (receipt.tx, (Transfer(token, move.wallet, end.pot, DOLLAR),))
    assert pot.endings(end.game_id, 0, end.block) == [settled.tx]
    assert ending(local.node, deposits[0].tx) is None


@pytest.mark.parametrize("way", ["transfer", "x402", "mail", "gas"])
def test_a_game_paid_in_each_way_fits_its_gas(anvil, way):
    terms, keys, gas = replace(anvil.settings.terms, pot_version=2), [], []
    for seat in range(6):
        account = anvil.new_wallet(gas=True)
        key, address = (
            Key(account.address, digest(seat)),
            terms.deposit_address(account.address, digest(seat)),
        )
        call = Call("deposit", (key,), 400_000)
        if way == "transfer":
            anvil.transfer(account, address, 1)
        elif way == "x402":
            signed = account.sign_typed_data(
                full_message=terms.transfer_data(key.wallet, address, 0, 2**40, key.ref)
            )
            transfer = SignedTransfer(key.wallet, 0, key.ref)
            call = replace(
                call, valid_before=2**40, signature=signed.signature.to_0x_hex(), transfer=transfer
            )
        elif way == "mail":
            call = replace(
                call, valid_before=2**40, signature=player.authorize(account, terms, key.ref, 2**40)
            )
        own = way == "gas" and player.pay_with_gas(anvil.settings.rpc, account, terms, key.ref)
        gas.append((anvil.node.wait(own) if own else operate(anvil, call)).gas_used)
        keys.append(key)
    amounts = (3 * DOLLAR, 0, 3 * DOLLAR, 0, 0, 0)
    settled = operate(
        anvil, Call("settle", tuple(keys), 1_700_000, amounts, digest("game"), digest("text"), URL)
    )
    game = sum(gas) + settled.gas_used
    print(f"{way}: first {gas[0]}, each other {gas[-1]}, settle {settled.gas_used}, game {game}")
    assert game <= (1_500_000 if way == "x402" else 1_300_000)


def test_a_player_pays_with_gas_once_and_takes_it_back_when_the_operator_is_gone(local):
    account, rpc, terms = local.new_wallet(gas=True), local.settings.rpc, local.settings.terms
    key = Key(account.address, digest(1))
    assert player.pay_with_gas(rpc, account, terms, key.ref)
    assert player.pay_with_gas(rpc, account, terms, key.ref) is None
    assert Pot(local.node, terms.pot).stakes([key])[0].amount == DOLLAR
    assert local.balance(key.wallet) == 9 * DOLLAR
    with pytest.raises(ChainFault, match="revert"):
        refund(rpc, account, terms, key)
    local.rpc("evm_increaseTime", 14 * 86400 + 60)
    local.mine()
    refund(rpc, account, terms, key)
    assert local.balance(key.wallet) == 10 * DOLLAR


def test_a_first_release_pot_is_listed_from_logs_in_ranges_that_the_provider_allows(anvil):
    use_first_release(anvil)
    keys = [deposit_by_mail(anvil, seat)[0] for seat in range(3)]
    anvil.mine(30)
    keys.append(deposit_by_mail(anvil, 3)[0])
    with relay_to(anvil.settings.rpc) as relay:
        relay.widest = 5
        assert [page for page, _ in Pot(Node(relay.url), anvil.settings.pot).listed()] == [keys]
    assert relay.asked.count("eth_getLogs") < 16


def test_code_that_differs_in_any_byte_or_in_one_copy_of_the_operator_is_not_ours(embedded):
    code = unhex(embedded.rpc("eth_getCode", embedded.settings.pot, "latest"))
    assert immutables(code)["operator"] == int(embedded.operator, 16)
    for place in (0, len(code) - 1, artefact()["immutables"]["operator"][1] + 31):
        assert immutables(code[:place] + bytes([code[place] ^ 1]) + code[place + 1 :]) is None
    assert immutables(code + b"\0") is immutables(code[:100]) is None


def test_settings_that_do_not_fit_the_chain_are_named(embedded, monkeypatch):
    monkeypatch.setenv("REFEREE_OPERATOR_KEY", "5a" * 32)
    wrong = {
        "serves chain 31337": {"chain_id": 8453},
        "no contract": {"pot": embedded.operator},
        "not this referee's pot": {"pot": embedded.settings.token},
        "holds token": {"token": embedded.operator},
        "operator is": {"key_file": None},
        "name is 'Test Dollar'": {"token_name": "USDC"},
    }
    for words, change in wrong.items():
        with pytest.raises(WrongChain, match=words):
            OperatedPot(embedded.settings.model_copy(update=change)).verify()
    with pytest.raises(ChainFault, match="no ether"):
        deploy(embedded.settings.model_copy(update={"key_file": None}))


def test_the_explorers_input_ships_in_the_package():
    assert "contract Pot {" in artefact()["input"]["sources"]["Pot.sol"]["content"]


def test_a_wrapper_around_no_signature_does_not_stake_the_operators_own_dollar(anvil):
    terms, pot = anvil.settings.terms, OperatedPot(anvil.settings)
    anvil.fund(anvil.operator)
    approval = (operator_account(anvil.settings), terms.token, terms.approve_calldata())
    anvil.node.wait(anvil.node.submit(*approval, ceiling=10**15))
    empty = encode(["address", "bytes", "bytes"], [terms.pot, b"", b""]) + ERC_6492
    key = Key(anvil.new_wallet(0).address, digest("ref"))
    call = Call("deposit", (key,), 400_000, valid_before=2**40, signature="0x" + empty.hex())
    assert pot.simulate(call, pot.block("latest").number)
