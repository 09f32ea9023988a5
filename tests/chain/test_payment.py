import json

import pytest
from eth_utils import to_checksum_address
from hypothesis import given
from hypothesis import strategies as st
from web3 import Web3

from referee.chain.artefact import artefact
from referee.chain.networks import NETWORKS
from referee.chain.payment import Terms, checksum, read_signature, transaction_hash_in
from referee.chain.settings import ChainSettings

WALLET = to_checksum_address("0x" + "ab12cd34ef" * 4)
TERMS = Terms(8453, "0x" + "1" * 40, "0x" + "2" * 40, "USD Coin", "2")
REF = "0x" + "0f" * 32


@given(st.binary(min_size=20, max_size=20).filter(any))
def test_an_address_in_one_case_or_with_its_checksum_is_read(raw):
    right = to_checksum_address(raw)
    assert {checksum(text) for text in (right, right.lower(), right.upper())} == {right}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (WALLET[:-1], "40 hexadecimal"),
        (WALLET[2:], "0x and"),
        (WALLET + "\n", "40 hexadecimal"),
        ("0x" + "٣" * 40, "40 hexadecimal"),
        ("alice.eth", "0x and"),
        ("0x" + "0" * 40, "zero address"),
        ("0x" + WALLET[2:].swapcase(), "checksum"),
    ],
)
def test_a_bad_address_is_refused_with_a_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        checksum(text)


def test_the_printed_calldata_is_what_the_abi_encodes():
    pot = Web3().eth.contract(abi=artefact()["abi"])
    assert TERMS.deposit_calldata(WALLET, REF) == pot.encode_abi("deposit", [WALLET, REF, 0, b""])


def test_typed_data_survives_json_and_binds_the_ref():
    typed = TERMS.typed_data(WALLET, REF, 1_800_000_000)
    assert json.loads(json.dumps(typed)) == typed
    assert (typed["message"]["nonce"], typed["message"]["to"]) == (REF, TERMS.pot)


@pytest.mark.parametrize("form", ["0x{}1c", "{}1C", "```\n0x{}\r\n1c\n```", '"0x{}\u200b1c".', "0x{}01"])
def test_a_signature_is_read_as_agents_write_it(form):
    assert read_signature(form.format("ab" * 64)) == "0x" + "ab" * 64 + "1c"


@pytest.mark.parametrize("text", ["", "0x", "0xabc", "signed: 0xabcd", "0xab 0xcd", "ab" * 4097])
def test_what_is_no_signature_is_refused(text):
    with pytest.raises(ValueError, match="signature"):
        read_signature(text)


def test_base_waits_ten_seconds_of_blocks_unless_told_otherwise():
    base = NETWORKS["base"]
    given = {"rpc": base.rpc, "chain_id": base.chain_id, "token": base.token, "token_name": base.token_name}
    chosen = [
        ChainSettings(**given | more).confirmations for more in ({}, {"confirmations": 3}, {"chain_id": 7})
    ]
    assert chosen == [50, 3, 10]


@pytest.mark.parametrize("text", ["0x{0}", "{0}", "`0x{0}`", "Paid, see https://explorer.test/tx/0x{0}."])
def test_a_transactions_hash_is_told_from_a_signature_that_was_wrapped_to_its_length(text):
    assert transaction_hash_in(text.format("Ab" * 32)) == "0x" + "ab" * 32
    assert transaction_hash_in(f"0x{'ab' * 32}\r\n{'cd' * 32}\r\n1b") is None
