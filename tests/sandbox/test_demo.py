import json
import threading
import time
import tomllib

import pytest

from referee.daemon import running
from referee.errors import UserError
from referee.mail.mailbox import Outgoing
from referee.mail.maildir import MaildirMailbox
from referee.post import outbox
from referee.sandbox.demo import audited_payouts
from referee.sandbox.folder import REFEREE
from referee.sandbox.refereeing import run_referee
from referee.sandbox.world import make_lobby, open_world


def test_a_transcript_that_differs_from_the_chain_fails_the_demo(tmp_path):
    lobby = make_lobby("island", True, {"seats": 3, "rounds": 1, "passes": 0, "quiet_seconds": 0})
    with open_world(tmp_path, lobby) as world:
        players = [world.player(name, {"strategy": "random"}) for name in ("Ada", "Bo", "Cleo")]
        with world.bots(players, games=1) as bots:
            [file] = run_referee(world, print, threading.Event(), games=1, bots=bots, patience=120)
        record = json.loads(sealed := file.read_bytes())
        assert audited_payouts(world.chain, sealed) == record["payouts"]
        for change in ({"payouts": {"A": 3_000_000}}, {"winners": []}, {"id": "0x" + "11" * 32}):
            with pytest.raises(UserError, match="the audit does not agree"):
                audited_payouts(world.chain, json.dumps(record | change).encode())


def test_a_folder_holds_one_sandbox_at_a_time_and_keeps_an_authors_brain(tmp_path):
    lobby = make_lobby("island", False, {})
    with open_world(tmp_path, lobby) as world:
        config = world.player("You")
        config.write_text(config.read_text() + '[brain]\nstrategy = "quiet"\n[[bench]]\nseed = 2\n')
        with pytest.raises(UserError, match="another sandbox"), open_world(tmp_path, lobby):
            pass
    with open_world(tmp_path, lobby) as world:
        text = world.player("You").read_text()
    assert 'strategy = "quiet"' in text
    assert tomllib.loads(text)["bench"] == [{"seed": 2}]


def test_a_sandbox_starts_in_a_folder_where_the_operators_commands_have_ticked(tmp_path):
    lobby = make_lobby("island", False, {})
    with open_world(tmp_path, lobby) as world, running.open_daemon(world.settings) as daemon:
        join = Outgoing("<1@ada.test>", REFEREE, "Hello", "[JOIN] island [/JOIN]", time.time())
        MaildirMailbox(world.post.account("ada@ada.test")).send([join])
        running.catch_up(daemon, threading.Event())
        assert outbox.ever_written(daemon.db) == 1
    with open_world(tmp_path, lobby) as world, running.open_daemon(world.settings) as daemon:
        assert outbox.ever_written(daemon.db) == 0
