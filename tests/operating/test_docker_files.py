"""What the containers of deploy/docker run, with their environment and no file. No Docker is needed."""

import re
import urllib.request
from pathlib import Path

from tests.end_to_end.commands import run, started
from tests.operating.desk import environment, until

ROOT = Path(__file__).parents[2]
DOCKER = ROOT / "deploy/docker"


def variables(name):
    return dict(re.findall(r"(?m)^(\w+)=(.*)", (DOCKER / f"{name}.env.example").read_text()))


def test_the_daemon_the_health_check_and_the_site_run_from_the_environment_alone(tmp_path, shared_cyrus):
    account = shared_cyrus.account("docker@game.test")
    public = variables("public") | {"REFEREE_MAIL__ADDRESS": account.address}
    secret = variables("secret") | {"REFEREE_MAIL__URL": account.url, "REFEREE_MAIL_SECRET": account.secret()}
    daemon = {
        "cwd": tmp_path,
        "env": environment(**public, **secret, REFEREE_MAIL__DNS_FILE=str(account.dns_file)),
    }
    run("referee", "doctor", **daemon)
    with started("referee", "run", **daemon):
        until(lambda: "Last tick  never" not in run("referee", "status", **daemon).stdout)
        run("referee", "status", "--check", **daemon)
    with started("referee", "site", cwd=tmp_path, env=environment(**public, REFEREE_SITE__PORT="0")) as site:
        url = site.stdout.readline().split()[-1].rstrip("/")
        assert account.address in urllib.request.urlopen(f"{url}/skill.md").read().decode()
    assert [path.name for path in tmp_path.iterdir()] == ["data"]


def test_the_build_is_given_all_that_it_copies():
    copied = " ".join(re.findall(r"(?m)^COPY (.*) \S+$", (DOCKER / "Dockerfile").read_text())).split()
    assert copied == re.findall(r"(?m)^!(.*)", (DOCKER / "Dockerfile.dockerignore").read_text())
    assert all((ROOT / name).exists() for name in copied)
