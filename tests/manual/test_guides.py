"""Each guide's opening path is run as its page gives it, less the lines that install."""

import os
import re
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from referee.settings.writing import write_toml
from tests.operating.desk import environment, until

ROOT = Path(__file__).parents[2]


def opening(guide):
    """The commands of the guide's first task, and the lines that it says they print."""
    page = (ROOT / "docs" / guide).read_text("utf-8")
    task = re.split(r"\n## ", page[page.index("```") :])[0]
    commands, printed = [], []
    for language, block in re.findall(r"(?s)```(\w+)\n(.*?)```", task):
        for line in block.splitlines():
            is_command = language == "sh" or line.startswith("$ ")
            (commands if is_command else printed).append(line.removeprefix("$ "))
    return [line for line in commands if line.startswith(("referee", "seats", "make"))], printed


def shell(folder, **variables):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    return {"cwd": folder, "env": environment(PATH=path, **variables), "text": True, "shell": True}


def run(line, folder, **variables):
    done = subprocess.run(line, capture_output=True, timeout=300, **shell(folder, **variables))
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@contextmanager
def running(line, folder, **variables):
    """Gives a function that reads what the command has printed so far."""
    with (
        (log := folder / f"printed by {line.split()[0]}").open("w") as out,
        subprocess.Popen(
            f"exec {line}", stdout=out, stderr=out, start_new_session=True, **shell(folder, **variables)
        ) as process,
    ):
        try:
            yield log.read_text
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def missing(printed, output):
    """Numbers, seats, paths and what the page leaves out with dots may differ."""

    def pattern(line):
        parts = re.split(r"…|\d[\d,]*|\b[A-H]\b(?:, [A-H]\b)*|/home/you/\S+", line.strip())
        return ".*".join(map(re.escape, parts))

    return [line for line in printed if not re.search(pattern(line), output)]


def test_play(tmp_path):
    (sandbox, play), printed = opening("play.md")
    with running(sandbox, tmp_path) as output:
        until(lambda: "seats play" in output())
        assert missing(printed, run(play, tmp_path)) == []


def test_check(tmp_path):
    (demo, audit, _at_a_real_node), printed = opening("check.md")
    run(demo, tmp_path)
    assert missing(printed, run(audit, tmp_path)) == []


def test_study(tmp_path):
    (simulate, analyze), printed = opening("study.md")
    assert missing(printed, run(simulate, tmp_path)) == []
    assert "mafia" in run(analyze, tmp_path).lower()


def test_show(tmp_path):
    (show,), printed = opening("show.md")
    (tmp_path / "seats").symlink_to(ROOT / "seats")
    with running(f"{show} --port 0 --data {shlex.quote(str(tmp_path / 'data'))}", tmp_path) as output:
        until(lambda: not missing(printed, output()))


def test_host(tmp_path, cyrus_server):
    account = cyrus_server.account("referee@guide.test")
    (init, doctor, up), printed = opening("host.md")
    init = init.replace("https://jmap.your.provider", account.url).replace("your.domain", "guide.test")
    local = {"REFEREE_MAIL__DNS_FILE": str(account.dns_file), "REFEREE_SITE__PORT": "0"}
    assert missing(printed, run(init, tmp_path)) == []
    (tmp_path / "secrets" / "mail").write_text(account.secret())
    run(doctor, tmp_path, **local)
    seat = {"referee": account.address, "lobby": "practice", "mail": cyrus_server.account("new@guest.test")}
    write_toml(tmp_path / "seat.toml", seat)
    with running(up, tmp_path, **local), running("seats play --brain loyal", tmp_path) as output:
        until(lambda: "answered the PING" in output())


def test_develop():
    commands, _ = opening("develop.md")
    assert "pytest" in run(
        " && ".join(line.replace("make", "make --dry-run").partition("#")[0] for line in commands), ROOT
    )
