import stat
import tomllib

import pytest

from referee.chain.key import operator_account
from referee.chain.networks import NETWORKS
from referee.errors import UserError
from referee.operations.init import Wishes, create_referee
from referee.settings.referee import load_settings
from tests.operating.desk import refusal, succeed

BASE = NETWORKS["base"]


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize(
    ("words", "chain"),
    [
        ([], (84532, "0x036CbD53842c5426634e7929541eC2318f3dCF7e", "USDC")),
        (["--preset", "base"], (8453, "0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913", "USD Coin")),
    ],
)
def test_a_preset_names_its_chain_and_its_dollar_and_keeps_the_key_private(tmp_path, words, chain):
    said = succeed(tmp_path, "init", *words)
    settings = load_settings(tmp_path / "referee.toml")
    assert (settings.chain.chain_id, settings.chain.token, settings.chain.token_name) == chain
    assert settings.lobbies["island"].staked
    account = operator_account(settings.chain)
    assert account.address in said
    assert account.key.hex() not in said + (tmp_path / "referee.toml").read_text()
    assert (mode(settings.chain.key_file), mode(settings.mail.secret_file)) == (0o600, 0o600)
    assert mode(tmp_path / "secrets") == 0o700


def test_the_free_preset_has_no_chain_and_no_key(tmp_path):
    mail = ["--address", "games@mail.test", "--url", "imaps://mail.test", "--smtp-url", "smtps://mail.test"]
    succeed(tmp_path, "init", "--preset", "free", "--config", "a/b/referee.toml", *mail, "--user", 'é "x" \\')
    settings = load_settings(tmp_path / "a/b/referee.toml")
    assert (settings.chain, settings.mail.kind, settings.mail.user) == (None, "imap", 'é "x" \\')
    assert not list(tmp_path.rglob("operator.*"))


def test_no_file_is_ever_replaced(tmp_path):
    config = tmp_path / "referee.toml"
    first = create_referee(config, Wishes(BASE))
    first.mail_secret.write_text("token")
    assert "exists" in refusal(tmp_path, "init")
    config.unlink()
    with pytest.raises(UserError, match="already a key"):
        create_referee(config, Wishes(BASE, keystore=True))
    second = create_referee(config, Wishes(BASE))
    assert (second.operator, second.key_is_new) == (first.operator, False)
    assert first.mail_secret.read_text() == "token"


def test_a_keystore_needs_its_password(tmp_path, monkeypatch):
    assert "REFEREE_KEYSTORE_PASSWORD" in refusal(tmp_path, "init", "--keystore")
    assert not list(tmp_path.iterdir())
    monkeypatch.setenv("REFEREE_KEYSTORE_PASSWORD", "a long password")
    made = create_referee(tmp_path / "referee.toml", Wishes(BASE, keystore=True))
    assert load_settings(tmp_path / "referee.toml").chain.keystore == made.key
    assert mode(made.key) == 0o600
    assert "ciphertext" in made.key.read_text()


def test_secrets_in_the_environment_stay_there(tmp_path):
    said = succeed(tmp_path, "init", REFEREE_OPERATOR_KEY="0x" + "0" * 63 + "1", REFEREE_MAIL_SECRET="token")
    assert "0x7E5F4552091A69125d5DfCb7b8C2659029395Bdf" in said
    assert {path.name for path in tmp_path.iterdir()} == {"referee.toml", "roster.toml", "data"}


def test_a_bad_option_writes_nothing(tmp_path):
    assert "mail.address: must be a bare mail address" in refusal(tmp_path, "init", "--address", "nobody")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("servers", "limits"),
    [
        (["--url", "imaps://imap.gmail.com", "--smtp-url", "smtps://smtp.gmail.com"], {"quota": 500}),
        (["--url", "https://api.fastmail.com"], {"quota": 4000, "per_hour": 2000, "per_minute": 100}),
        (["--url", "https://notgmail.com"], {"quota": 4000}),
    ],
)
def test_a_known_host_gets_its_own_limits(tmp_path, servers, limits):
    succeed(tmp_path, "init", "--preset", "free", *servers)
    assert tomllib.loads((tmp_path / "referee.toml").read_text())["limits"] == limits
