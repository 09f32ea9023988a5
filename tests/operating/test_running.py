import json
import os
import signal
import subprocess
import sys
import time

import pytest

from referee.daemon import running
from referee.daemon.lock import locked
from referee.post import mail_health
from referee.store import tables, votes
from tests.operating.desk import command, environment, referee, until


def test_a_quiet_tick_prints_nothing(free):
    done = referee(free.folder, "tick")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert mail_health.load(free.db).ticked_at


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_the_daemon_cleanly(free, number):
    with free.running() as daemon:
        daemon.send_signal(number)
        assert (daemon.wait(30), daemon.stderr.read()) == (0, "")


def test_an_overlapping_run_takes_over_in_silence(free):
    agent = free.agent("ann@agent.test")
    with locked(free.settings, 0):
        words = command("run", "--for", "59s")
        second = subprocess.Popen(
            words, cwd=free.folder, env=environment(), stderr=subprocess.PIPE, text=True
        )
        agent.send("[JOIN] island [/JOIN]")
        for words in (["tick"], ["run", "--for", "1s"]):
            done = referee(free.folder, *words)
            assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
        assert not agent.fetch()
    with second:
        try:
            until(agent.fetch)
        finally:
            second.terminate()
        assert (second.wait(30), second.stderr.read()) == (0, "")


def test_a_holder_that_has_stopped_ticking_is_reported(free):
    with locked(free.settings, 0):
        os.utime(free.settings.data / "referee.started", (time.time() - 600,) * 2)
        for words in (["tick"], ["run", "--for", "0s"]):
            assert "last ticked 10 min ago: it is stuck" in free.refusal(*words)
        free.tick()
        assert free.succeed("tick") == ""


def test_a_tick_that_hangs_ends_its_process_and_frees_the_lock(free):
    script = """if True:
        import time
        from referee.cli.main import main
        from referee.daemon import running, tick
        running.HUNG, tick.Daemon.tick = 0.1, lambda self: time.sleep(600)
        main()"""
    words = [sys.executable, "-c", script, "run"]
    done = subprocess.run(
        words, cwd=free.folder, env=environment(), capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stderr.split()[0]) == (1, "Timeout")
    free.succeed("tick")
    assert mail_health.load(free.db).ticked_at


def test_the_daemon_counts_the_sites_votes(free, monkeypatch):
    monkeypatch.setattr(running, "Daemon", lambda *parts, tally: tally)
    votes.prepare(free.settings.data)
    votes.cast(free.settings.data, "0xabc", 4, time.time() + 60, b"visitor", "C")
    with running.open_daemon(free.settings) as tally:
        assert tally("0xabc", 4) == {"C": 1}


def test_cancel_ticks_itself_and_returns_the_stakes(staked):
    seats, game = staked.staked_table(), staked.table().id
    assert game in staked.succeed("cancel", game[2:10].upper(), "--reason", "The mail server is moving.")
    assert all(
        "It was cancelled: The mail server is moving.\n" in seat.fetch()[0].body for seat in seats.values()
    )
    until(lambda: staked.tick() or staked.dollars() == [10] * 3)
    assert "already ended" in staked.refusal("cancel", game)


def test_cancel_leaves_the_work_to_a_running_daemon(free):
    free.seated()
    game = free.table().id
    with free.running():
        assert "six or more" in free.refusal("cancel", "%")
        assert "no game has an id" in free.refusal("cancel", "0" * 20)
        assert "one line" in free.refusal("cancel", game, "--reason", "two\nlines")
        assert free.json("cancel", game) == {"game": game, "cancelled": True}
    assert json.loads(tables.transcript(free.db, game))["cancelled"] == "the operator stopped it"


def test_draining_seats_nobody_new_and_lets_the_game_end(free):
    seats, waiting = free.seated(), free.pooled(["waiting@agent.test"])[0]
    assert "tables 1, players 4" in free.succeed("drain")
    late = free.agent("late@agent.test")
    late.send("[JOIN] island [/JOIN]")
    for name, seat in seats.items():
        seat.reply(f"[VOTE KEY] {'B' if name == 'A' else 'A'} [/VOTE]")
    until(lambda: free.tick() or "You lost" in seats["A"].last.body)
    assert "taking no new players" in late.last.body
    assert "no longer in the lobby" in waiting.last.subject
    assert free.json("drain")["drained"]

    free.succeed("drain", "--off")
    late.send("[JOIN] island [/JOIN]")
    free.tick()
    assert "PONG" in late.last.body
