import json
import time
from contextlib import closing

from referee.sandbox.cast import cast
from referee.sandbox.demo import audited_payouts
from referee.sandbox.world import make_lobby, open_world
from referee.store import database, tables
from referee.treasury import ledger
from tests.end_to_end.commands import need_real_parts, run


def paid_transcript(folder):
    with closing(database.connect(folder / database.FILE_NAME, read_only=True)) as db:
        game = db.execute("SELECT id FROM tables").fetchone()
        return tables.transcript(db, game[0]) if game and ledger.payment(db, game[0]) else None


def test_separate_ticks_alone_drive_a_staked_game_on_cyrus(tmp_path):
    need_real_parts()
    lobby = make_lobby("island", True, {"seats": 4, "rounds": 2, "passes": 1, "quiet_seconds": 0})
    with open_world(tmp_path, lobby, real=True) as world:
        ways = ("gas", "mail", "mail", "mail")
        players = [world.player(*bot, pay=pay) for bot, pay in zip(cast(4).items(), ways, strict=True)]
        with world.bots(players, games=1) as bots:
            sealed, gives_up = None, time.monotonic() + 400
            while not sealed or bots.poll() is None:
                assert time.monotonic() < gives_up, world.bots_log.read_text()
                tick = run("referee", "tick", "--config", world.config, cwd="/")
                assert tick.stdout + tick.stderr == ""
                sealed = paid_transcript(tmp_path)
        assert bots.returncode == 0
        assert sum(audited_payouts(world.chain, sealed).values()) == 4_000_000
    votes = [turn for turn in json.loads(sealed)["turns"] if turn["phase"] == "vote"]
    assert [[m["seat"] for m in turn["moves"] if m["name"] == "VOTE"] for turn in votes] == [
        turn["asked"] for turn in votes
    ]
