import re
from pathlib import Path

import pytest

from referee.chain.networks import NETWORKS
from referee.errors import UserError
from referee.operations.init import Wishes, configuration
from referee.settings.referee import load_settings

ROOT = Path(__file__).parents[2]
EXAMPLE = (ROOT / "deploy/referee.example.toml").read_text()


@pytest.fixture
def load(tmp_path):
    def loaded(text=EXAMPLE):
        (tmp_path / "referee.toml").write_bytes(text.encode())
        return load_settings(tmp_path / "referee.toml")

    return loaded


def refusal(load, text=EXAMPLE):
    with pytest.raises(UserError) as raised:
        load(text)
    return str(raised.value)


def test_the_example_is_what_init_writes(monkeypatch):
    for name in ("REFEREE_OPERATOR_KEY", "REFEREE_MAIL_SECRET"):
        monkeypatch.delenv(name, raising=False)
    assert configuration(Wishes(NETWORKS["base-sepolia"])) == EXAMPLE


def test_every_line_that_is_commented_out_works(load):
    settings = load(re.sub(r"(?m)^# (\w+ = |\[lobbies)", r"\1", EXAMPLE))
    assert settings.lobbies["mafia"].table_options.pace == "daily"
    assert settings.site.url == "https://games.example.org"


def test_a_file_saved_on_windows_reads_the_same(load):
    assert load("\ufeff" + EXAMPLE.replace("\n", "\r\n")) == load()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("quota =", "qouta =", "limits.qouta: there is no such setting (did you mean quota?)"),
        ("[limits]", "[limit]", "limit: there is no such setting (did you mean limits?)"),
        ("lock_days", "Lock-Days", "chain.Lock-Days: there is no such setting (did you mean lock_days?)"),
        ("staked =", "stake =", "lobbies.island.stake: there is no such setting (did you mean staked?)"),
        ("lock_days = 14", "quota = 9", "chain.quota: there is no such setting (it belongs under [limits])"),
        (
            "staked = true",
            'data = "x"',
            "data: there is no such setting (it belongs above the first section)",
        ),
        ("staked = true", "rounds = 2", "island.rounds: there is no such setting (it belongs in the lobby's"),
        (
            "staked = true",
            "options = { turn_second = 5 }",
            "lobbies.island.options.turn_second: there is no such setting (did you mean turn_seconds?)",
        ),
        ("staked = true", "options = { seats = 99 }", "lobbies.island.options.seats: Input should be less"),
        ("quota = 4000", 'quota = "many"', "limits.quota: Input should be a valid integer"),
        ("[lobbies.island]", "[lobbies.Island]", "lobbies.Island: a lobby's name is up to 40 lower-case"),
        ("[lobbies.island]", "[lobbies]", "lobbies.game: this must be a [section] of settings"),
        ('\ngame = "island"', '\ngame = "iland"', "lobbies.island.game: the games are island, mafia"),
        ('kind = "jmap"', "kind = “jmap”", "(at line 12, column 8), which is a left double quotation mark"),
        ('data = "data"', 'data =\xa0"data"', "(at line 4, column 7), which is a no-break space"),
    ],
)
def test_a_mistake_in_the_file_is_named(load, old, new, said):
    assert said in refusal(load, EXAMPLE.replace(old, new))


@pytest.mark.parametrize(
    ("variable", "said"),
    [
        ("REFEREE_CHAIN__RCP", "REFEREE_CHAIN__RCP: there is no such setting (did you mean rpc?)"),
        ("REFEREE_CHIAN__RPC", "there is no such setting (did you mean REFEREE_CHAIN__RPC?)"),
        ("REFEREE_CHAIN_RPC", "there is no such setting (did you mean REFEREE_CHAIN__RPC?)"),
        ("REFEREE_POLL_SECOND", "there is no such setting (did you mean REFEREE_POLL_SECONDS?)"),
        (
            "REFEREE_LOBBIES__ISLAND__OPTIONS__SEAT",
            "OPTIONS__SEAT: there is no such setting (did you mean seats?)",
        ),
        ("REFEREE_CHAIN__RPC", "chain.rpc, from the environment's REFEREE_CHAIN__RPC: String should match"),
        ("REFEREE_MAIL", "must hold JSON"),
    ],
)
def test_a_mistake_in_the_environment_is_named_without_its_value(load, monkeypatch, variable, said):
    monkeypatch.setenv(variable, "wss://node.test/secret")
    assert said in refusal(load)
    assert "secret" not in refusal(load).partition("referee.toml")[2]


def test_the_environment_overrides_the_file_and_may_hold_other_things(load, monkeypatch):
    monkeypatch.setenv("REFEREE_CHAIN__RPC", "https://node.test/key")
    monkeypatch.setenv("REFEREE_LOBBIES__ISLAND__OPTIONS__SEATS", "4")
    for name in ("CONFIG", "MAIL_SECRET", "OPERATOR_KEY", "KEYSTORE_PASSWORD", "HOME"):
        monkeypatch.setenv(f"REFEREE_{name}", "x")
    settings = load()
    assert (settings.chain.rpc, settings.lobbies["island"].table_options.seats) == (
        "https://node.test/key",
        4,
    )


@pytest.mark.parametrize(
    ("line", "said"),
    [
        pytest.param("data = " + "[" * 5000 + "]" * 5000, "nested more than 20 deep", id="deep lists"),
        pytest.param("site" + ".a" * 500 + " = 1", "nested more than 20 deep", id="deep keys"),
        (r'data = "C:\Users\me\data"', "Windows path between single quotes"),
        (r'data = "D:\data"', "Windows path between single quotes"),
        (r'data = "C:\new\temp"', "Windows path between single quotes"),
    ],
)
def test_a_slip_in_the_toml_is_told_its_cause(load, line, said):
    assert said in refusal(load, line + '\n[mail]\naddress = "r@r.test"\nurl = "https://r.test"')


@pytest.mark.parametrize("dawn", ['"6:00"', '"06:00"', "06:00:00", '"06:00:00"'])
def test_dawn_is_read_as_people_write_it(load, dawn):
    settings = load(EXAMPLE + f'[lobbies.m]\ngame = "mafia"\noptions = {{ dawn = {dawn} }}')
    assert settings.lobbies["m"].table_options.dawn == "06:00"


@pytest.mark.parametrize("dawn", ['"6 pm"', '"24:00"', "6"])
def test_an_unclear_dawn_is_shown_the_form(load, dawn):
    text = EXAMPLE + f'[lobbies.m]\ngame = "mafia"\noptions = {{ dawn = {dawn} }}'
    assert 'dawn: write a time on the 24-hour clock, such as "06:00"' in refusal(load, text)


def test_the_environment_alone_will_do(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in {
        "MAIL__ADDRESS": "referee@gmail.com",
        "MAIL__KIND": "imap",
        "MAIL__URL": "imaps://imap.gmail.com",
        "LOBBIES__ISLAND__GAME": "island",
        "LOBBIES__ISLAND__OPTIONS__SEATS": "4",
    }.items():
        monkeypatch.setenv(f"REFEREE_{name}", value)
    with pytest.raises(UserError, match=r"^the environment: mail: `smtp_url` must be"):
        load_settings(Path("referee.toml"))
    monkeypatch.setenv("REFEREE_MAIL__SMTP_URL", "smtps://smtp.gmail.com")
    settings = load_settings(Path("referee.toml"))
    assert (settings.data, settings.limits.quota) == (tmp_path / "data", 500)
    assert settings.lobbies["island"].table_options.seats == 4
    with pytest.raises(UserError, match="there is no configuration"):
        load_settings(Path("refree.toml"))
