"""What befalls the referee's own process and machine, in a staked game on Cyrus and anvil."""

import os
import random
import resource
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

from tests.faults.stage import DAY


def test_fifty_kills_in_one_game_lose_no_move_and_no_cent(stage):
    stage.set_up(mail="jmap", seats=4, rounds=2, passes=3)
    dice, launcher, players = random.Random(4), stage.start("--again"), stage.players
    child, kills = int(launcher.stdout.readline()), 0

    def kill(lines):
        """Mostly just after the referee has logged something, since it is then about to commit and send."""
        nonlocal child, kills
        ends = time.monotonic() + (1 if dice.random() < 0.75 else dice.random() * 0.1)
        while len(stage.lines) == lines and time.monotonic() < ends:
            time.sleep(0.001)
        time.sleep(dice.random() * dice.choice([0.003, 0.03, 0.15]))
        os.kill(child, signal.SIGKILL)
        child, kills = int(launcher.stdout.readline()), kills + 1

    for player in players:
        lines = len(stage.lines)
        player.join()
        kill(lines)
    answers = 4 + 4 + 4 * 4 + 4 * 3  # PAY, PONG, and each round's turns
    for answer in range(answers):
        stage.until(lambda: any(player.unanswered for player in players))
        lines = len(stage.lines)
        while not any(player.answer() for player in players):
            stage.until(lambda: any(player.unanswered for player in players))
            lines = len(stage.lines)
        kill(lines)
        if answer in (3, 7, 23):  # while deposits are confirmed, the table is drawn, and a seat is put out
            kill(len(stage.lines))
    while kills < 50:  # while it is settled
        stage.chain.mine(kills % 2)
        kill(len(stage.lines))

    assert stage.play_out((9, 9, 11, 11), hurry=False)["winners"] == ["C", "D"]
    assert stage.logged("payment_delivered")
    assert not stage.warnings()


def test_of_ticks_at_once_one_does_the_work(stage):
    stage.set_up().seat().stop()
    stage.move()
    stage.gateway.open.clear()
    asked, first = stage.gateway.requests, stage.launch("tick")
    stage.until(lambda: stage.gateway.requests > asked)
    assert stage.tick() == 0
    assert len(stage.logged("tick_skipped")) == 1
    others = [stage.launch("tick"), stage.launch("tick")]
    stage.gateway.open.set()
    assert [stage.finish(process) for process in (first, *others)] == [0, 0, 0]

    stage.start()
    stage.play_out()
    assert len(stage.logged("game_ended")) == 1
    assert [entry["call"] for entry in stage.logged("transaction_signed")].count("settle") == 1
    assert stage.query("SELECT count(*) FROM sent_letters WHERE kind = 'result'") == [(3,)]
    assert not stage.warnings()


@contextmanager
def full(folder, process):
    """A tmpfs is filled up. Where none could be mounted, the process may write to no file."""
    if folder.is_mount():
        with suppress(OSError), (folder / "filler").open("wb", buffering=0) as filler:
            while True:
                filler.write(bytes(65536))
        yield
        (folder / "filler").unlink()
    else:
        limits = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
        yield
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, limits)


def test_on_a_full_disk_nothing_is_sent_and_nothing_is_lost(stage):
    stage.data.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m,mode=750", "tmpfs", stage.data]
    if shutil.which("mount") and subprocess.run(mount, capture_output=True).returncode == 0:
        stage.callback(subprocess.run, ["umount", stage.data], check=True)
    stage.set_up().seat().stop()
    process = stage.start()  # a new write-ahead log, which has no room of its own to use again
    asked = stage.gateway.requests
    stage.until(lambda: stage.gateway.requests > asked + 3)
    with full(stage.data, process):
        stage.until_logged("database_unwritable")
        stage.move()
        stage.skip(2 * DAY)
        failures = len(stage.logged("database_unwritable"))
        stage.until(lambda: len(stage.logged("database_unwritable")) > failures)
        assert not any(player.got("the result") for player in stage.players)
    stage.play_out()
    assert stage.warnings() == {"database_unwritable"}


def test_a_clock_that_jumps_either_way_closes_no_turn_and_stalls_none(stage):
    stage.set_up(mail="jmap", passes=1, turn_seconds=900).seat()
    stage.skip(30 * DAY)
    stage.until_logged("clock_skew")
    assert not stage.logged("turn_closed")
    stage.move()
    stage.until(lambda: all(player.got("vote") for player in stage.players))
    stage.skip(-60 * DAY)
    stage.until(lambda: len(stage.logged("clock_skew")) > 1)
    stage.play_out(hurry=False)
    assert [round(entry["mail_server_ahead_by"] / DAY) for entry in stage.logged("clock_skew")] == [-30, 30]
