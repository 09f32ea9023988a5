"""`referee up` on a post office in a folder. tests/test_wheel.py runs it on real servers."""

import json
import os
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from referee.mail import house
from referee.operations import up
from referee.operations.supervisor import Child, Program
from referee.settings.referee import Settings
from referee.settings.writing import write_toml
from referee.site.configuration import Configuration
from tests.operating.desk import command, environment, referee, refusal, succeed, until

SECRETS = {
    "MAIL_TOKEN": "hush-mail",
    "REFEREE_OPERATOR_KEY": "hush-key",
    "REFEREE_KEYSTORE_PASSWORD": "hush-password",
}


@pytest.fixture
def home(tmp_path, post_office):
    mail = post_office.account("referee@up.test").model_copy(update={"secret_env": "MAIL_TOKEN"})
    lobbies = {"practice": {"game": "island"}}
    write_toml(tmp_path / "referee.toml", {"mail": mail, "site": {"port": 0}, "lobbies": lobbies})
    write_toml(tmp_path / "roster.toml", {"lobby": "practice", "players": {"Ada": {"brain": {"seed": 1}}}})
    return tmp_path


@contextmanager
def started(home, **variables):
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command("up"), cwd=home, env=environment(**variables), **output) as process:
        try:
            yield process
        finally:
            process.terminate()


def pids(home):
    """By name, once all three have been started."""
    file = home / "data/up.json"
    found = (
        {one["name"]: one["pid"] for one in json.loads(file.read_bytes())["processes"]}
        if file.exists()
        else {}
    )
    return found if len(found) == 3 and all(found.values()) else None


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_only_the_referee_gets_its_secrets_and_nothing_outlives_a_killed_supervisor(home):
    with started(home, **SECRETS, MODEL_KEY="for-the-house") as first:
        running = until(lambda: pids(home))
        given = {name: Path(f"/proc/{pid}/environ").read_text() for name, pid in running.items()}
        assert all(secret in given["referee"] for secret in SECRETS.values())
        assert "hush" not in given["house"] + given["site"]
        assert "for-the-house" in given["house"] and "for-the-house" not in given["site"]

        second = referee(home, "up")
        assert (second.returncode, second.stdout + second.stderr, pids(home)) == (0, "", running)
        assert f"referee (pid {running['referee']})" in succeed(home, "status")
        first.kill()
        until(lambda: not any(map(is_alive, running.values())))
    assert succeed(home, "up", "--stop") == "It was not running.\n"


def test_a_site_that_cannot_start_is_reported_and_stops_nothing_else(home):
    (home / "roster.toml").unlink()
    house.note_running(home / "data", when=0)  # a house that has been given up is no problem
    with socket.create_server(("127.0.0.1", 0)) as taken:
        with started(home, REFEREE_SITE__PORT=str(taken.getsockname()[1])) as process:
            log = home / "data/up.log"
            until(lambda: log.exists() and log.read_text().count("the site stopped") >= 3, 120)
            [problem] = until(lambda: json.loads(succeed(home, "status", "--json"))["problems"])
            assert problem["text"].startswith("the site keeps stopping: cannot listen on 127.0.0.1")
            assert succeed(home, "up", "--stop") == "Stopped.\n"
            assert (process.wait(10), process.stdout.read()) == (0, "")
        assert "the referee stopped" not in log.read_text()


def test_what_no_restart_would_cure_is_said_at_once(tmp_path):
    succeed(tmp_path, "init", "--preset=free")
    assert "set `address` and `url`" in refusal(tmp_path, "up")
    mailbox = {"REFEREE_MAIL__ADDRESS": "referee@up.test", "REFEREE_MAIL__URL": "http://127.0.0.1"}
    assert refusal(tmp_path, "up", **mailbox).startswith("referee: put the mailbox's password or token")


def test_the_pause_before_a_restart_grows_to_a_minute_and_a_steady_run_resets_it(home):
    heard, now = [], 0
    child = Child(
        Program("site", "referee", ["--version"], environment()), lambda name, line: heard.append(line)
    )
    child.stops = 5
    for pause in (32, 60):
        child.tend(now)
        child.process.wait()
        child.tend(now)
        assert heard[-1] == f"the site stopped, and starts again in {pause} s"
        child.tend(now + pause - 1)
        assert child.process is None
        now += pause
    child.tend(now)
    os.kill(child.process.pid, signal.SIGSTOP)
    child.tend(now + 61)
    child.end(deadline=0)
    assert (child.stops, child.last_words) == (0, "it ended on signal 9")


def test_the_log_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(up, "LOG_BYTES", 1000)
    with up.open_log(tmp_path, lambda line: None) as hear:
        for number in range(500):
            hear("house", f"100% of line {number}")
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= 2000
    assert (tmp_path / "up.log").read_text().endswith(" house: 100% of line 499\n")


def test_the_site_is_given_every_chain_setting_that_it_reads_and_no_other(tmp_path, monkeypatch):
    chain = {"chain_id": 5, "rpc": "http://127.0.0.1:1/secret", "token": "0x" + "11" * 20, "token_name": "T"}
    chain |= {"pot": "0x" + "22" * 20, "explorer": "https://explorer.test", "lock_days": 3}
    settings = Settings(mail={"address": "referee@up.test", "url": "http://127.0.0.1:1"}, chain=chain)
    given = up.site_program(tmp_path / "referee.toml", settings).environment
    assert not [value for value in given.values() if "secret" in value]
    for name, value in given.items():
        monkeypatch.setenv(name, value)
    assert Configuration().chain.model_dump() == {name: chain[name] for name in chain.keys() - {"rpc"}}
