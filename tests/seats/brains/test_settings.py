import re
from pathlib import Path

import pytest

from referee.errors import UserError
from referee.settings.files import load_toml
from seats.brains.brain import BrainError, OutOfUsage, Question
from seats.brains.factory import make_brain
from seats.brains.settings import PERSONAS, BrainSettings, parse_brain
from seats.simulation.experiment import Experiment
from seats.simulation.run import Run

MANUAL = Path(__file__).parents[3] / "docs" / "reference" / "brains.md"
ENDPOINT = 'kind = "openai"\nmodel = "m"\n'


def function(tmp_path, body):
    (tmp_path / "bot.py").write_text(
        f"import time\nfrom seats.brains.brain import *\ndef play(letter):\n    {body}\n"
    )
    return make_brain(parse_brain(f"{tmp_path}/bot.py:play"))


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ('model = "gpt"', "kind 'scripted' has no setting model"),
        ('kind = "openai"', "needs a model"),
        ('kind = "command"', "either preset or argv"),
        ('kind = "function"', "needs a file"),
        (ENDPOINT + 'base_url = "http://127.0.0.1:80a/v1"', "base_url: must be a URL"),
        (ENDPOINT + 'persona = "pirate"', "the personas are analyst, diplomat"),
        (ENDPOINT + 'key_env = "sk-pasted-secret"', "not its value"),
        (ENDPOINT + 'api_key = "sk-pasted-secret"', "api_key: there is no such setting"),
        (ENDPOINT + 'key_env = "SEATS_WALLET_KEY"', "no brain gets"),
        ('kind = "command"\npreset = "claude"\npass_env = ["REFEREE_MAIL_SECRET"]', "no brain gets"),
    ],
)
def test_a_mistake_is_named_and_a_secret_is_not(tmp_path, table, words):
    (tmp_path / "brain.toml").write_text(table)
    with pytest.raises(UserError, match=words) as caught:
        load_toml(BrainSettings, tmp_path / "brain.toml")
    assert "pasted-secret" not in str(caught.value)


def test_an_unknown_word_gets_the_list():
    with pytest.raises(UserError, match="random, loyal, betrayer, quiet, careless, claude, codex, antig"):
        parse_brain("loyl")


def test_six_personas_ship_and_a_file_of_ones_own_is_found_beside_the_settings(tmp_path):
    assert len(shipped := {file.stem for file in PERSONAS.glob("*.txt")}) == 6 and "quiet" in shipped
    (tmp_path / "pirate.txt").write_bytes(b"\xef\xbb\xbfArr.\r\nAhoy.\r\n")
    (tmp_path / "brain.toml").write_text(ENDPOINT + 'persona_file = "pirate.txt"')
    settings = load_toml(BrainSettings, tmp_path / "brain.toml")
    assert (settings.persona_name, settings.persona_text) == ("pirate", "Arr.\nAhoy.")


def test_a_function_answers(tmp_path):
    assert function(tmp_path, "return letter.upper()").reply(Question(None, "hi"), 30)[:2] == (
        "HI",
        "bot.py:play",
    )


@pytest.mark.parametrize(
    ("body", "seconds", "error", "words"),
    [
        ("return 1 / 0", 30, BrainError, "ZeroDivisionError at line 4 of bot.py"),
        ("raise SystemExit", 30, BrainError, "SystemExit"),
        ("pass", 30, BrainError, "must return a str, not NoneType"),
        ("return Reply(None, None)", 30, BrainError, "must return a str, not NoneType"),
        ("time.sleep(1000)", 0.05, BrainError, "did not answer"),
        ("raise OutOfUsage('spent')", 30, OutOfUsage, "spent"),
    ],
)
def test_a_function_that_fails_is_a_brain_error(tmp_path, body, seconds, error, words):
    with pytest.raises(error, match=words):
        function(tmp_path, body).reply(Question(None, "hi"), seconds)


def test_a_function_that_cannot_be_loaded_is_named_before_any_turn(tmp_path):
    with pytest.raises(UserError, match="there is no Python file"):
        make_brain(parse_brain(f"{tmp_path}/bot.py"))
    with pytest.raises(UserError, match="SyntaxError"):
        function(tmp_path, "return (")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("raise SystemExit(0)", "raised SystemExit"),
        ("async def play(letter): ...", "is async"),
        ("def play(letter, seat): ...", "one argument"),
    ],
)
def test_a_function_that_could_never_reply_is_refused_before_a_dollar_is_paid(tmp_path, code, cause):
    (tmp_path / "bot.py").write_text(code)
    with pytest.raises(UserError, match=cause):
        make_brain(parse_brain(f"{tmp_path}/bot.py"))


def test_the_function_in_the_manual_is_ten_lines_at_most_and_plays_both_games(tmp_path):
    code = re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    assert len(code.splitlines()) <= 10
    (tmp_path / "mybot.py").write_text(code)
    for game in ("island", "mafia"):
        experiment = Experiment(game=game, brains=[parse_brain(f"{tmp_path}/mybot.py:play")])
        report = Run(experiment, tmp_path / game).play()
        assert (report.games, report.repairs) == (1, 0)
