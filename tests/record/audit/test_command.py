import json
import re
import subprocess
import sys
import time

import pytest

from referee.chain import player
from referee.chain.operated import OperatedPot
from tests.record.audit.games import played, seal
from tests.world import World


def referee_audit(*arguments, python=()):
    command = [sys.executable, *python, "-m", "referee", "audit", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture
def good(tmp_path):
    (file := tmp_path / "good.json").write_bytes(seal(played()))
    return file


def test_it_exits_with_0_only_if_every_transcript_agrees(good, tmp_path):
    assert referee_audit(good).returncode == 0
    (tmp_path / "bad.json").write_bytes(seal(played() | {"winners": ["Z"]}))
    done = referee_audit(tmp_path, tmp_path / "missing.json", "--json")
    reports = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr) == (1, "")
    assert [report["verdict"] for report in reports] == ["disagrees", "agrees", "unsettled"]
    assert reports[0]["problem"]["where"] == "winners[0]"


def test_no_control_character_reaches_the_terminal(tmp_path):
    hostile = "\x1b[2J\r\n\x9b\u202e\ud800good.json: agrees"
    (tmp_path / "a\x1b.json").write_bytes(seal(played(stop=1) | {"cancelled": hostile}))
    (tmp_path / "b.json").write_bytes(seal(played() | {hostile: 1}))
    done = referee_audit(tmp_path)
    assert done.stdout.replace("\n", "").isprintable()
    assert not re.search("(?m)^good", done.stdout)
    assert done.stdout.endswith("1 of 2 transcripts passed\n")


def test_web3_is_not_imported_without_a_node(good, tmp_path):
    (tmp_path / "a.eml").write_bytes(b"From: a@a.test\r\n\r\nhello\r\n")
    imported = referee_audit(good, "--mail", tmp_path, python=("-X", "importtime")).stderr
    assert "referee.record.audit.sent_moves" in imported
    assert not re.search(r"\b(web3|eth_account|requests)\b", imported)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "name a transcript"),
        (("--tx", "0x" + "0" * 64), "--tx needs --rpc"),
        (("a.json", "--rpc", "node/s3cret"), "--rpc takes"),
        (("a.json", "b.json", "--tx", "0x"), "at most one"),
        (("a.json", "--mail", "no-such-folder"), "does not exist"),
    ],
)
def test_a_mistake_gets_one_line(arguments, words):
    done = referee_audit(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert words in done.stderr
    assert "s3cret" not in done.stderr


def test_a_staked_game_of_the_real_daemon_agrees_with_chain_and_mail(tmp_path, anvil):
    lobby = {"game": "island", "staked": True, "options": {"seats": 3, "rounds": 1, "passes": 0}}
    chain = anvil.settings
    world = World(tmp_path, {"island": lobby}, chain=chain, pot=OperatedPot(chain), start=time.time())

    def until(agent, subject):
        for _ in range(30):
            world.tick(2)
            agent.fetch()
            for letter in agent.letters:
                if subject in letter.subject:
                    return letter
        raise AssertionError(f"no letter says {subject}")

    agents = [world.agent(f"p{n}@d{n}.test") for n in range(3)]
    for agent in agents:
        wallet = anvil.new_wallet()
        agent.send(f"[JOIN] island [/JOIN] [WALLET] {wallet.address} [/WALLET]")
        ref, before = re.search(r"Ref: (\w+)\nValid before: (\d+)", until(agent, "invitation").body).groups()
        agent.reply(f"[PAY KEY] {player.authorize(wallet, chain.terms, ref, int(before))} [/PAY]")
        until(agent, "PING")
        agent.reply("PONG")
    seats = {until(agent, "vote").seat: agent for agent in agents}
    for seat, agent in seats.items():
        agent.reply(f"[VOTE KEY] {'B' if seat == 'A' else 'A'} [/VOTE]")
    tx = re.search(r"Transaction: (\w+)", until(seats["B"], "paid").body)[1]
    (file := tmp_path / "transcript.json").write_bytes(world.table().transcript)

    done = referee_audit(file, "--tx", tx, "--rpc", chain.rpc, "--mail", world.post.folder, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["verdict"], report["mail"]["moves"]) == (0, "agrees", 3)
    assert [seat["paid"] for seat in report["chain"]["seats"].values()] == [0, 1_500_000, 1_500_000]
