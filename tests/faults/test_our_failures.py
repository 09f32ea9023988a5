"""Our failures never cost a player, and a player's never hold up a game or trouble the operator."""

from dataclasses import replace

import pytest

from referee.mail.mailbox import MailboxDown
from referee.post import outbox
from referee.post.transport import REMEMBERED
from referee.store import tables
from tests.faults.staked import DAY, SMALL, StakedWorld, events, letters, moves, vote
from tests.world import World


@pytest.fixture
def world(tmp_path):
    return World(tmp_path, {"island": SMALL})


def wait(world, minutes):
    """Under cron, so each tick is a new process."""
    for _ in range(minutes):
        world.restart()
        world.tick(after=60)


def is_open(world):
    return bool(tables.open_ids(world.db))


def test_no_move_is_lost_while_only_downloads_fail(world, log):
    vote(world.seated())
    world.mailbox.broken = {"download"}
    wait(world, 60)
    assert is_open(world)
    world.mailbox.broken = set()
    wait(world, 1)
    assert len(moves(world)) == 3
    assert events(log, "warning", "error") == ["mailbox_down"] * 6 + ["mailbox_back"]


def test_one_mail_that_cannot_be_downloaded_holds_up_a_turn_for_minutes_at_most(world, log):
    seats, download = world.seated(), world.mailbox.download
    seats["A"].send("x" * 5000)
    vote(seats)

    def failing(entry):
        if entry.size > 5000:
            raise MailboxDown("HTTP 500")
        return download(entry)

    world.mailbox.download = failing
    wait(world, 12)
    assert len(moves(world)) == 3
    assert events(log, "warning", "error") == ["set_aside"]


@pytest.mark.parametrize("call", ["changes", "download", "send"])
def test_retry_after_is_obeyed_whatever_was_asked(world, call):
    world.pooled(["first@agents.test"])
    (agent := world.agent("second@agents.test")).send("Hello")
    asked = []

    def throttled(*_):
        asked.append(world.clock.now)
        raise MailboxDown("HTTP 429", 600)

    setattr(world.mailbox, call, throttled)
    wait(world, 15)
    assert [time - asked[0] for time in asked] == [0, 600]
    delattr(world.mailbox, call)
    wait(world, 6)
    assert "How to join" in agent.last.subject


def test_a_bounce_that_we_cannot_send_keeps_the_turn_open(world):
    seats = world.seated()
    seats["A"].reply("[VOTE KEY] nobody [/VOTE]")
    world.mailbox.broken = {"send"}
    wait(world, 60)
    world.mailbox.broken = set()
    wait(world, 10)
    vote(seats)
    wait(world, 1)
    assert len(moves(world)) == 3


def test_a_letter_over_which_the_server_hangs_up_blocks_no_other(world, log):
    seats, send = world.seated(), world.mailbox.send

    def touchy(batch):
        if any(letter.to == seats["A"].address for letter in batch):
            raise MailboxDown(f"421 not for {seats['A'].address}")
        return send(batch)

    world.mailbox.send = touchy
    vote(seats)
    wait(world, 30)
    assert all(letters(seats[seat], "the result") for seat in "BC")
    assert outbox.size(world.db) == 0
    assert seats["A"].address not in repr(log)


def test_a_move_that_waited_on_dns_gets_its_second_try_after_downtime(world):
    seats, dns = world.seated(), world.post.dns_file
    world.db.execute("DELETE FROM dkim_keys")
    world.restart()
    vote(seats)
    hidden = dns.rename(dns.with_name("hidden"))
    world.tick()
    hidden.rename(dns)
    moments = iter(range(10**6))  # each reading of the stopwatch ends a slice, so a tick takes one mail
    world._parts["stopwatch"] = lambda: next(moments)
    world.restart()
    world.tick(after=3600)
    assert len(moves(world)) == 3


def test_a_late_copy_that_is_proved_first_does_not_cost_the_move(world):
    seats, dns = world.seated(), world.post.dns_file
    world.db.execute("DELETE FROM dkim_keys")
    world.restart()
    world.clock.now += 890
    seats["B"].reply("[VOTE KEY] A [/VOTE]")
    (raw,) = (world.mailbox.download(entry) for entry in world.mailbox.changes("new").entries)
    hidden = dns.rename(dns.with_name("hidden"))
    world.tick(after=20)
    hidden.rename(dns)
    world.post.deliver(world.settings.mail.address, raw)
    world.tick(after=1)
    world.tick(after=20)
    assert len(moves(world)) == 1


def test_a_deposit_made_in_time_counts_though_our_node_was_down(tmp_path):
    world = StakedWorld(tmp_path)
    agent = world.invited("p@agents.test")
    world.pot.down = True
    world.deposit(agent)
    world.tick(after=DAY + 60)
    world.pot.down = False
    world.tick(after=60)
    assert "PING" in agent.last.subject


def test_a_deposit_in_the_last_second_is_given_time_to_be_confirmed(tmp_path):
    world = StakedWorld(tmp_path, confirmations=5)
    agent, idle = world.invited("p@agents.test"), world.invited("idle@agents.test")
    world.pot.mine(5)
    world.tick(after=DAY - 1)
    world.deposit(agent)
    world.tick(after=2)
    assert "no deposit came in time" in idle.last.body
    world.pot.mine(5)
    world.tick(after=10)
    assert "PING" in agent.last.subject


def test_a_refused_pay_is_bounced_three_times_and_no_more(tmp_path):
    world = StakedWorld(tmp_path)
    agent = world.invited("p@agents.test")
    for _ in range(10):
        agent.reply("[PAY KEY] 0x1234 [/PAY]")
        world.tick(after=1)
    assert len(letters(agent, "")) == 1 + 3


def off_by(world, seconds):
    """The referee's clock, but not the mail server's."""
    world.daemon.clocks.wall = lambda: world.clock.now + seconds


def test_a_slow_clock_makes_no_move_late_where_the_server_tells_no_time(world, log):
    world.mailbox.changes = lambda cursor, real=world.mailbox.changes: replace(real(cursor), server_time=None)
    seats = world.seated()
    off_by(world, -3600)
    world.tick()
    vote(seats)
    world.tick(after=1)
    world.tick(after=31)
    assert len(moves(world)) == 3
    assert "clock_skew" in events(log)


def test_a_clock_that_leaps_in_mid_tick_runs_nothing_out(world):
    seats, dns, changes = world.seated(), world.post.dns_file, world.mailbox.changes
    world.db.execute("DELETE FROM dkim_keys")
    world.restart()
    vote(seats)
    hidden = dns.rename(dns.with_name("hidden"))

    def leaping(cursor):
        off_by(world, DAY)
        return replace(changes(cursor), server_time=world.clock.now)

    world.mailbox.changes = leaping
    world.tick()
    hidden.rename(dns)
    world.tick(after=60)
    assert len(moves(world)) == 3


def test_a_turn_opened_on_a_fast_clock_does_not_wait_for_the_error_to_pass(world, log):
    world.tick()
    off_by(world, 10 * DAY)
    world.mailbox.changes = lambda cursor, real=world.mailbox.changes: replace(
        listing := real(cursor),
        entries=[replace(e, received=world.daemon.clocks.wall()) for e in listing.entries],
        server_time=world.daemon.clocks.wall(),
    )
    world.seated()
    off_by(world, 0)
    wait(world, 17)
    assert not is_open(world)
    assert "clock_set_back" in events(log)


def test_a_server_whose_clock_leaps_takes_no_time_from_a_turn(world):
    seats, changes = world.seated(), world.mailbox.changes
    world.mailbox.changes = lambda cursor: replace(changes(cursor), server_time=world.clock.now)
    off_by(world, -DAY)
    world.tick(after=DAY)
    vote(seats)
    world.tick(after=31)
    assert len(moves(world)) == 3


def test_marks_and_counts_do_not_grow_for_ever_and_old_mail_still_counts_once(world, log):
    agent = world.agent("p@agents.test")
    agent.send("Hello")
    (first,) = (world.mailbox.download(entry) for entry in world.mailbox.changes(None).entries)
    for _ in range(100):
        world.tick(after=DAY)
        agent.send("Hello")

    def size(table):
        return world.db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    assert size("seen") <= 3 * (REMEMBERED // DAY + 1)
    assert size("kept_mail") <= 33
    assert size("sent_letters") <= 2 * 8
    assert size("journal") <= 3 * 9
    assert outbox.sent_by_kind(world.db)["help"] == 8

    world.db.execute("DELETE FROM meta WHERE name = 'mail_cursor'")
    world.post.deliver(world.settings.mail.address, first)
    log.clear()
    world.tick()
    assert sorted(e["outcome"] for e in log if e["outcome"] != "from ourselves") == [
        "to the lobby",
        "too old",
    ]


def test_cron_hears_hourly_and_not_at_each_look_that_gas_is_wanted(tmp_path, log):
    world = StakedWorld(tmp_path)
    vote(world.seated())
    world.pot.set_ether(0)
    wait(world, 90)
    assert sorted(events(log, "warning", "error")) == ["gas_low", "no_gas", "no_gas"]
