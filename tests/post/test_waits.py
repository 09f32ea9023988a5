"""No sender can add more than one turn's length to a turn, or void a game."""

import json
import os
import re
import threading
from email import message_from_bytes
from types import SimpleNamespace

import dns.resolver
import pytest

from referee.durations import HOUR
from referee.mail.compose import compose
from referee.mail.mailbox import Outgoing, Usage
from referee.mail.maildir import maildir_of
from referee.operations.banning import ban
from referee.post import inbox
from referee.store import tables
from tests.faults.staked import moves, vote
from tests.operating.desk import why_lines
from tests.post.crowd import SMALL, kinds, seated_for_stakes, settle, staked_world, troubles, write
from tests.world import REFEREE, World

TURN = 900
QUOTA = 20 * 2**20
REPORT = """From: MAILER-DAEMON@game.test
Subject: Delayed Mail (still being retried)
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b
Content-Type: message/delivery-status

Reporting-MTA: dns; mail.game.test

Final-Recipient: rfc822; {to}
Action: {action}
Status: {status}
Diagnostic-Code: smtp; {code} {status} Write to \x1b[31m@evil.test

--b
Content-Type: text/rfc822-headers

Message-ID: {id}

--b--
"""


class Resolver:
    """Answers the names that the post office has published, and hangs on any other until it is released."""

    def __init__(self, world):
        self.file, self.released, self.hanging = world.post.dns_file, threading.Event(), []

    def resolve(self, name, kind, lifetime):
        if record := json.loads(self.file.read_text()).get(name.rstrip(".")):
            return [SimpleNamespace(strings=[record.encode()])]
        self.hanging.append(name)
        self.released.wait(60)
        raise dns.resolver.NXDOMAIN


@pytest.fixture
def world(tmp_path):
    return World(tmp_path, {"island": SMALL})


@pytest.fixture
def slow_dns(world):
    resolver = world._parts["resolver"] = Resolver(world)
    world.restart(mail=world.settings.mail.model_copy(update={"dns_file": None}))
    yield resolver
    resolver.released.set()


def flood(world, address, body, mails):
    """Each mail has five signatures, under selectors that no other has."""
    letter = Outgoing("<x@y>", REFEREE, "Hello", body, world.clock())
    raw = world.post.sign(compose(letter, address), address.partition("@")[2])
    end = re.search(rb"\r\n(?![ \t])", raw).end()
    for _ in range(mails):
        selectors = (b"s=" + os.urandom(8).hex().encode() for _ in range(5))
        world.post.deliver(
            REFEREE, b"".join(raw[:end].replace(b"s=sandbox", s) for s in selectors) + raw[end:]
        )


def give_quota(world):
    box = maildir_of(world.post.folder, REFEREE)
    world.mailbox.usage = lambda: Usage(sum(file.stat().st_size for file in box.glob("*/*.eml*")), QUOTA)


def fill(world, address):
    box, name = maildir_of(world.post.folder, REFEREE), f"{os.urandom(8).hex()}.eml"
    (box / "tmp" / name).write_text(f"From: {address}\r\n\r\n")
    os.truncate(box / "tmp" / name, QUOTA)
    os.utime(box / "tmp" / name, (world.clock.now,) * 2)
    (box / "tmp" / name).rename(box / "new" / name)


def report(agent, action, code, status, message_id=None):
    id = message_id or message_from_bytes(agent.last.raw)["Message-ID"]
    text = REPORT.format(to=agent.address, action=action, code=code, status=status, id=id)
    agent.world.post.deliver(REFEREE, text.replace("\n", "\r\n").encode())


def seconds_until_over(world, step=10):
    began = world.clock.now
    while tables.open_ids(world.db):
        world.tick(step)
    return world.clock.now - began


@pytest.mark.parametrize(("body", "most"), [("Hello", 40), ("[NOTES KEY] x [/NOTES]", 30 + 120 + 20)])
def test_a_seat_whose_name_server_hangs_holds_a_turn_only_with_its_key_and_for_two_minutes(
    world, slow_dns, body, most
):
    seats = world.seated()
    flood(world, seats["A"].address, body.replace("KEY", seats["A"].last.key), 100)
    vote(seats)
    world.tick()
    assert len(slow_dns.hanging) == 8  # at once, and no more from one zone
    assert kinds(write(world, ["new@elsewhere.test"], "[JOIN] island [/JOIN]")) == {"invitation": 1}
    slow_dns.released.set()
    assert seconds_until_over(world) <= most and len(moves(world)) == 3


def test_a_move_waits_for_its_own_slow_lookup(world, slow_dns):
    seats, resolve = world.seated(), slow_dns.resolve
    slow_dns.resolve = lambda *given, **more: slow_dns.released.wait(60) and resolve(*given, **more)
    world.tick(TURN - 1)
    vote(seats)
    world.tick(HOUR)  # the referee was down, so the two minutes are long past
    assert tables.open_ids(world.db) and world.daemon.expects_mail
    slow_dns.released.set()
    seconds_until_over(world, step=0)
    assert len(moves(world)) == 3


@pytest.mark.parametrize("banned", [True, False])
def test_mail_that_waits_on_dns_cannot_keep_the_mailbox_full(world, slow_dns, banned):
    give_quota(world)
    world.seated()
    if banned:
        ban(world.db, "slow0.test", "", world.clock())
    for n in range(22):
        flood(world, f"s@slow{0 if banned else n}.test", ("x" * 70 + "\n") * 13_000, 1)
    world.tick()
    assert world.mailbox.usage().used <= QUOTA / 2 + 2**20 and not troubles(world, "mailbox")
    assert not (banned and (slow_dns.hanging or inbox.size(world.db)))
    assert seconds_until_over(world, step=100) <= TURN + 100


def test_a_loser_who_fills_the_mailbox_again_and_again_still_loses_its_dollar(tmp_path):
    world = staked_world(tmp_path, {"island": SMALL | {"staked": True}})
    give_quota(world)
    seats = seated_for_stakes(world, [f"p{n}@player{n}.test" for n in range(3)])
    for seat in "BC":
        seats[seat].reply("[VOTE KEY] A [/VOTE]")
    began, ended, told = world.clock.now, None, []
    while tables.open_ids(world.db):
        fill(world, seats["A"].address)
        world.tick(1)
        for _ in range(14):
            world.tick(60)
            told += troubles(world, "table")
            ended = world.clock.now if tables.open_ids(world.db) else ended
        assert world.clock.now < began + HOUR
    assert TURN < ended - began <= 2 * TURN
    assert "the mailbox could not receive, because of " + seats["A"].address in told[-1]
    settle(world)
    assert [world.chain.balance(agent.wallet) / 10**6 for agent in seats.values()] == [9, 10.5, 10.5]


def test_a_long_outage_costs_no_move_though_a_flood_has_used_up_the_grace(world):
    give_quota(world)
    seats = world.seated()
    for _ in range(2):
        world.tick(TURN - 5)
        fill(world, "x@anon.test")
        world.tick(1)
    world.post.refuse(REFEREE)
    world.tick(30), world.tick(HOUR)
    world.post.refuse(REFEREE, False)
    while troubles(world, "mailbox"):
        world.tick(30)
    world.tick(600)  # the senders' servers try again
    vote(seats)
    seconds_until_over(world)
    assert len(moves(world)) == 3


def test_a_delayed_letter_holds_its_readers_clock_once_and_why_and_status_tell(world):
    seats = world.seated()
    world.tick(60)
    for agent in (*seats.values(), seats["A"]):
        report(agent, "delayed", "421", "4.7.28")
    world.tick(TURN + 500)
    told = "\n".join(why_lines(world.settings, seats["A"].address))
    assert told.count("turn, delayed by its reader's mail server: 421 4.7.28") == 1 and "evil" not in told
    assert "delays our letters: 421 4.7.28" in troubles(world, "delivery")[0]
    assert f"a mail server delayed a letter, because of {seats['A'].address}" in troubles(world, "table")[0]
    vote({seat: seats[seat] for seat in "AB"})
    assert seconds_until_over(world) <= TURN - 560 + 10 and len(moves(world)) == 2

    world.tick(HOUR)
    assert troubles(world, "delivery") == []  # the results had no report


@pytest.mark.parametrize(("status", "problems"), [("5.7.1", 1), ("5.1.1", 0)])
def test_a_failure_holds_nothing_and_troubles_the_operator_only_if_it_is_about_us(world, status, problems):
    seat = world.seated()["A"]
    world.tick(1)
    report(seat, "failed", "550", status)
    world.tick(1)
    assert f"refused by its reader's mail server: 550 {status}" in why_lines(world.settings, seat.address)[-1]
    assert len(troubles(world, "delivery")) == problems
    assert seconds_until_over(world) <= TURN + 10


def test_a_report_about_no_letter_of_ours_changes_nothing(world):
    report(world.seated()["A"], "delayed", "421", "4.7.28", f"<{'0' * 32}@game.test>")
    assert seconds_until_over(world) <= TURN + 10 and not troubles(world, "delivery")


def test_a_late_letters_view_has_the_deadline_that_holds(world):
    agents = write(
        world, [f"p@d{n}.test" for n in range(3)], "[JOIN] island [/JOIN] [ATTACH] turn.json [/ATTACH]"
    )
    for agent in agents:
        agent.reply("PONG")
    world.mailbox.broken = {"send"}
    world.tick(), world.tick(HOUR)
    world.mailbox.broken = set()
    world.tick(60)
    (view,) = (part for part in message_from_bytes(agents[0].last.raw).walk() if part.get_filename())
    assert json.loads(view.get_payload(decode=True))["deadline"] == world.clock.now + TURN
    assert world.table().open_turn.window.closes == world.clock.now + TURN
