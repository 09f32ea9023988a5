"""An operator's first day: `init`, the lines of deploy/referee.cron, and one outsider."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from referee.settings.writing import write_toml
from referee.toml_file import read_toml
from tests.end_to_end.commands import run, started
from tests.operating.desk import environment, referee, until

CRON = Path(__file__).parents[2] / "deploy" / "referee.cron"
REFEREE = "referee@first.test"


@contextmanager
def cron(folder, program):
    """The line that starts that program, as cron runs it."""
    [line] = re.findall(rf"(?m)^(?:\* ){{5}}\S+ (.*{program} .*) 2>&1", CRON.read_text())
    line = line.replace("/var/lib/referee", shlex.quote(str(folder))).replace("59s", "300s")
    path = f"{Path(sys.executable).parent}:/usr/bin:/bin"
    variables = environment(PATH=path, REFEREE_CONFIG=str(folder / "referee.toml"))
    with subprocess.Popen(["sh", "-c", line], cwd="/", env=variables, start_new_session=True) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def test_a_lone_newcomer_finishes_a_practice_game(tmp_path, cyrus_server):
    account = cyrus_server.account(REFEREE)
    run("referee", "init", "--preset=free", "--address", REFEREE, "--url", account.url, cwd=tmp_path)
    (tmp_path / "secrets" / "mail").write_text(account.secret())
    settings = read_toml(tmp_path / "referee.toml")
    settings["mail"]["dns_file"] = account.dns_file
    # Only the waits are cut. tests/operating/test_practice.py holds the written ones to two minutes.
    settings["lobbies"]["practice"] |= {"fill_seconds": 1, "options": {"quiet_seconds": 0, "passes": 1}}
    write_toml(tmp_path / "referee.toml", settings)
    seat = {"referee": REFEREE, "lobby": "practice", "name": "Newcomer", "poll_seconds": 0.2}
    write_toml(tmp_path / "seat.toml", seat | {"mail": cyrus_server.account("new@comer.test")})

    run("referee", "tick", cwd=tmp_path)
    assert "seats host" in referee(tmp_path, "status").stdout
    with cron(tmp_path, "referee run"), cron(tmp_path, "seats host"):
        done = run("seats", "play", "--brain=loyal", "--json", "--transcripts=games", cwd=tmp_path)
        until(lambda: referee(tmp_path, "status", "--check").returncode == 0)

    result = json.loads(done.stdout)
    record = json.loads((tmp_path / result["transcript"]).read_bytes())
    assert [code for code, seat in record["seats"].items() if not seat["house"]] == [result["seat"]]
    assert {move["seat"] for move in record["turns"][1]["moves"] if move["name"] == "VOTE"} == set("ABCDEF")
    run("referee", "audit", result["transcript"], cwd=tmp_path)


def test_the_manuals_rehearsal_works(tmp_path):
    manual = (CRON.parents[1] / "docs" / "host.md").read_text()
    [lines] = re.findall(r"(?s)```sh rehearsal\n(.*?)```", manual)
    short = '{"rounds": 1, "passes": 0, "quiet_seconds": 0}'
    variables = environment(
        PATH=f"{Path(sys.executable).parent}:/usr/bin:/bin",
        REFEREE_LOBBIES__ISLAND__OPTIONS=short,
        REFEREE_LOBBIES__PRACTICE__OPTIONS=short,
        REFEREE_LOBBIES__PRACTICE__FILL_SECONDS="1",
    )
    with started("referee", "rehearse", env=environment(TMPDIR=str(tmp_path))) as world:
        world.stdout.readline()
        script = f"trap 'kill $(jobs -p)' EXIT\n{world.stdout.readline()}{lines}"
        done = subprocess.run(["bash", "-ec", script], env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "6 deposits of $1.00 reached the pot" in done.stdout
