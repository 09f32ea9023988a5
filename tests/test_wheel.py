"""The wheel, as a user without privileges has it. Installing is slow, so one test has all the stages."""

import json
import os
import re
import signal
import subprocess
import sys
import zipfile
from contextlib import closing
from email import message_from_bytes
from pathlib import Path
from urllib.request import urlopen

from referee.mail.connect import open_mailbox
from referee.settings.writing import create, write_toml
from referee.toml_file import read_toml
from tests.end_to_end.commands import need_real_parts
from tests.end_to_end.unprivileged import unprivileged
from tests.fixtures.chain import anvil_chain
from tests.mail.cyrus import cyrus
from tests.mail.test_mailbox import letter
from tests.operating.desk import until

ROOT = Path(__file__).parents[1]
REFEREE = "referee@wheel.test"
NEEDS = {
    "referee demo": "demo",
    "referee sandbox": "demo",
    "referee site": "site",
    "seats mcp": "seats",
}


def test_from_a_wheel_and_an_empty_folder_to_an_audited_game(tmp_path):
    need_real_parts()
    with unprivileged() as user:
        user.install(whole_wheel(tmp_path))
        the_bare_install_names_its_version_and_extras(user)
        user.install("island-referee[demo]")  # as the message says: with no wheel at hand
        with cyrus(user.folder / "mail") as mail, anvil_chain() as chain:
            cron_line = set_up(user, mail, chain)
            with user.started("sh", "-c", f"exec {cron_line}") as up:
                a_newcomer_practises_while_house_and_site_are_killed(user, mail)
                again = user.run("sh", "-c", cron_line)
                assert again.stdout + again.stderr == ""
                game = outsiders_stake_while_the_referee_is_killed(user, mail, chain)
                a_stranger_audits_the_pot(user, mail, chain, game)
                user.run("referee", "status", "--check")
                last = pids(user)
                up.terminate()
                assert (up.wait(90), up.stdout.read()) == (0, "")
        assert not [pid for pid in last.values() if Path(f"/proc/{pid}").exists()]
        assert sorted(re.findall(r"up: the (\w+) stopped", log(user))) == ["house", "referee", "site"]


def whole_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT], check=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = (
        path for package in ("referee", "seats") for path in (ROOT / package).rglob("*") if path.is_file()
    )
    assert packed == {str(path.relative_to(ROOT)) for path in files if "__pycache__" not in path.parts}
    return wheel


def the_bare_install_names_its_version_and_extras(user):
    installed = dict(file.stem.lower().split("-") for file in user.folder.glob("venv/lib/*/*/*.dist-info"))
    assert "web3" in installed and not installed.keys() & {"openai", "anthropic", "mcp"}
    for program in ("referee", "seats"):
        assert user.run(program, "--version").stdout == f"island-referee {installed['island_referee']}\n"
    for line, extra in NEEDS.items():
        assert user.run(*line.split(), status=1).stderr.endswith(f"pip install 'island-referee[{extra}]'\n")


def set_up(user, mail, chain):
    """`init`, the secret, ether and `deploy`. Gives the command of the crontab line."""
    account, config = mail.account(REFEREE), user.home / "referee.toml"
    assert user.uid != 0 and not list(user.home.iterdir())
    said = user.run(
        "referee", "init", "--address", REFEREE, "--url", account.url, "--rpc", chain.settings.rpc
    ).stdout
    (user.home / "secrets/mail").write_text(account.secret())
    chain.fund(re.search(r"Send ether for gas to (\w+)", said)[1], dollars=0, gas=True)

    # Only where the servers are, and how long a game waits, differ from what `init` wrote.
    settings, short = read_toml(config), {"rounds": 1, "passes": 2, "quiet_seconds": 1}
    settings["mail"]["dns_file"] = account.dns_file
    settings["site"]["port"] = 0
    settings["chain"] |= chain.settings.model_dump(exclude={"pot", "key_file"}, exclude_defaults=True)
    settings["lobbies"]["practice"] |= {"fill_seconds": 1, "options": short}
    settings["lobbies"]["island"] |= {"options": short | {"seats": 3}}
    write_toml(config, settings)
    user.take_files()
    user.run("referee", "deploy")
    return said.splitlines()[-1].removeprefix("* * * * * ")


def a_newcomer_practises_while_house_and_site_are_killed(user, mail):
    with playing(user, seat_file(user, mail, "new", "practice")) as newcomer:
        kill_in_a_game(user, "practice", "house", "site")
        [result] = results(newcomer)
    record = json.loads((user.home / result["transcript"]).read_bytes())
    assert [code for code, seat in record["seats"].items() if not seat["house"]] == [result["seat"]]
    assert voters(record) == set("ABCDEF")
    site = until(lambda: re.search(r"(?s)the site stopped.*site: Serving (\S+)", log(user)))[1]
    with urlopen(f"{site}games/{record['id']}.json", timeout=60) as page:
        assert json.load(page) == record


def outsiders_stake_while_the_referee_is_killed(user, mail, chain):
    terms = read_toml(user.home / "referee.toml")["chain"]
    terms = {name: terms[name] for name in ("chain_id", "token", "token_name", "pot")}
    wallets = {name: chain.new_wallet(dollars=1) for name in ("ann", "ben", "cat")}
    files = []
    for name, wallet in wallets.items():
        create(key := user.folder / f"{name}.key", wallet.key.hex(), 0o600)
        files.append(seat_file(user, mail, name, "island", wallet=terms | {"cap": 1, "key_file": key}))
    with playing(user, *files) as players:
        kill_in_a_game(user, "island", "referee")
        result = results(players)[0]
    record = json.loads((user.home / result["transcript"]).read_bytes())
    assert voters(record) == set("ABC")
    owed = {seat["wallet"]: record["payouts"].get(code, 0) for code, seat in record["seats"].items()}
    assert sum(owed.values()) == 3_000_000
    until(lambda: {wallet.address: chain.balance(wallet.address) for wallet in wallets.values()} == owed)
    return record["id"]


def a_stranger_audits_the_pot(user, mail, chain, game):
    """It knows the pot and a node. The audit tells it the rest."""
    pot = read_toml(user.home / "referee.toml")["chain"]["pot"]
    audit = ("referee", "audit", "--pot", pot, "--rpc", chain.settings.rpc)
    said = user.run(*audit, status=1).stdout
    request = re.search(r"\[TRANSCRIPT\].*?\[/TRANSCRIPT\]", said)[0]
    assert game in request and REFEREE in said
    with closing(open_mailbox(mail.account("auditor@stranger.test"))) as mailbox:
        assert mailbox.send([letter(REFEREE, request)]) == [None]
        [answer] = until(lambda: mailbox.changes(None).entries)
        [file] = (part for part in message_from_bytes(mailbox.download(answer)).walk() if part.get_filename())
    (user.home / "asked.json").write_bytes(file.get_payload(decode=True))
    user.take_files()
    assert "agrees" in user.run(*audit, "asked.json").stdout


def seat_file(user, mail, name, lobby, **more):
    seat = {"referee": REFEREE, "lobby": lobby, "poll_seconds": 0.3, "brain": {"strategy": "loyal"}}
    file = write_toml(
        user.folder / f"{name}.toml", seat | more | {"mail": mail.account(f"{name}@{name}.test")}
    )
    user.take_files()
    return file


def playing(user, *files):
    return user.started("seats", "play", *files, "--json", "--quiet", "--transcripts=games")


def results(players):
    said = players.communicate(timeout=300)[0]
    assert players.returncode == 0, said
    return list(map(json.loads, said.splitlines()))


def voters(record):
    return {move["seat"] for turn in record["turns"] for move in turn["moves"] if move["name"] == "VOTE"}


def kill_in_a_game(user, lobby, *names):
    def is_in_play():
        tables = json.loads(user.run("referee", "status", "--json").stdout)["tables"]
        return any(table["lobby"] == lobby and not table["over"] for table in tables)

    until(is_in_play, 200)
    before = pids(user)
    for name in names:
        os.kill(before[name], signal.SIGKILL)
    until(lambda: all(pids(user)[name] not in (None, before[name]) for name in names))


def pids(user):
    return {
        one["name"]: one["pid"] for one in json.loads((user.home / "data/up.json").read_bytes())["processes"]
    }


def log(user):
    return (user.home / "data/up.log").read_text()
