import json

import pytest

from referee.chain.artefact import artefact
from referee.chain.deploy import constructor_arguments
from referee.chain.key import operator_account
from referee.chain.networks import Network
from referee.chain.pot import Pot
from referee.errors import UserError
from referee.operations.deploy import deploy_once, record
from referee.operations.init import Wishes, create_referee
from referee.settings.referee import load_settings
from tests.operating.desk import refusal, succeed

POT = "0x" + "12" * 20


@pytest.fixture
def new(tmp_path, anvil):
    """A configuration as `init` writes it, and its operator."""
    chain = anvil.settings
    network = Network(
        "anvil", chain.chain_id, chain.rpc, "https://explorer.test", chain.token, chain.token_name
    )
    return tmp_path / "referee.toml", create_referee(tmp_path / "referee.toml", Wishes(network)).operator


def test_it_deploys_once_records_the_pot_and_writes_what_an_explorer_needs(tmp_path, anvil, new):
    config, operator = new
    before = config.read_text()
    assert f"{operator} has no ether" in refusal(tmp_path, "deploy")
    anvil.fund(operator, 0, gas=True)
    done = json.loads(succeed(tmp_path, "deploy", "--json"))

    chain = load_settings(config).chain
    assert (done["origin"], done["recorded"], done["pot"]) == ("new", True, chain.pot)
    assert Pot(anvil.node, chain.pot).deployment[:3] == (chain.token, operator, 14 * 86400)
    assert config.read_text().replace(f'pot = "{chain.pot}"\n', "") == before
    assert json.loads((tmp_path / done["standard_json"]).read_text()) == artefact()["input"]
    sent = anvil.rpc("eth_getBlockByNumber", "latest", True)["transactions"][0]["input"]
    assert sent == artefact()["bytecode"] + done["constructor_arguments"]

    assert "already names the pot" in succeed(tmp_path, "deploy")
    with pytest.raises(UserError, match="deploy --move"):
        deploy_once(load_settings(config), config, again=True)
    config.write_text(before)  # as if the first run had died before recording it
    assert deploy_once(load_settings(config), config, again=False).origin == "found"
    assert load_settings(config).chain.pot == chain.pot
    assert anvil.rpc("eth_getTransactionCount", operator, "latest") == "0x1"

    config.write_text(before)
    other = deploy_once(load_settings(config), config, again=True)
    assert other.pot != chain.pot
    assert other.constructor_arguments == constructor_arguments(chain.token, operator, chain.lock_seconds)


def test_it_waits_for_a_transaction_that_may_be_a_deployment(anvil, new):
    config, operator = new
    anvil.fund(operator, 0, gas=True)
    anvil.rpc("evm_setAutomine", False)
    settings = load_settings(config)
    anvil.node.submit(operator_account(settings.chain), operator, "0x", ceiling=10**12)
    with pytest.raises(UserError, match="not yet mined"):
        deploy_once(settings, config, again=False)


def test_recording_keeps_every_other_byte_and_the_mode(tmp_path):
    config = tmp_path / "referee.toml"
    config.write_bytes(b"\xef\xbb\xbfdata = 'd'\r\n[ chain ] # mine\r\nchain_id = 1\r\n")
    config.chmod(0o640)
    assert record(config, POT)
    assert (
        config.read_bytes()
        == b"\xef\xbb\xbfdata = 'd'\r\n[ chain ] # mine\r\npot = \"%s\"\r\nchain_id = 1\r\n" % (POT.encode())
    )
    assert config.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    "text", ["chain = { chain_id = 1 }\n", 'x = """\n[chain]\n"""\n[chain]\n', "data = 'd'\n"]
)
def test_a_file_with_no_plain_place_for_the_pot_is_left_alone(tmp_path, text):
    config = tmp_path / "referee.toml"
    config.write_text(text)
    assert not record(config, POT)
    assert config.read_text() == text
