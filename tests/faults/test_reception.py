"""A mailbox that cannot receive, that must be kept small, or that tells no time."""

import smtplib
import time
from contextlib import closing
from dataclasses import replace

import pytest

from referee.durations import DAY, HOUR
from referee.mail.compose import compose
from referee.mail.connect import open_mailbox
from referee.mail.jmap_client import HttpFailed
from referee.mail.mailbox import Outgoing, Usage
from referee.mail.maildir import maildir_of
from referee.operations.problems import problems
from referee.operations.status import read_status
from referee.post import outbox, removal
from referee.post.probe import TIME_TO_ARRIVE
from tests.faults.test_our_failures import StakedWorld, events
from tests.world import REFEREE, World

ISLAND = {"island": {"game": "island", "options": {"seats": 3, "rounds": 1, "passes": 0}}}
FILLER = "A line of filler, as long as most lines are, give or take a word or two.\n"


@pytest.fixture
def world(tmp_path):
    return World(tmp_path, ISLAND)


def trouble(world):
    found = problems(read_status(world.settings, world.clock()))
    return " ".join(problem.text for problem in found if problem.kind == "mailbox")


def mails(world):
    return sorted(maildir_of(world.post.folder, REFEREE).glob("*/*.eml*"))


def lose_own_letters(world):
    """The server takes letters to ourselves and cannot deliver them. Gives the way to end that."""
    send = world.mailbox.send
    world.mailbox.send = lambda letters: [None if one.to == REFEREE else send([one])[0] for one in letters]
    return lambda: setattr(world.mailbox, "send", send)


def give_quota(world, quota):
    world.mailbox.usage = lambda: Usage(sum(file.stat().st_size for file in mails(world)), quota)
    world.db.execute("DELETE FROM meta WHERE name = 'mail_health'")


def tell_no_time(world):
    world.mailbox.changes = lambda cursor, real=world.mailbox.changes: replace(real(cursor), server_time=None)


def set_clock(world, ahead):
    """The referee's alone. The machine's uptime goes on as the true time does."""
    world.restart()
    world.daemon.clocks.wall, world.daemon.clocks.uptime = lambda: world.clock.now + ahead, world.clock


@pytest.mark.parametrize(("kind", "tells_quota"), [("jmap", True), ("jmap", False), ("imap", True)])
def test_a_seat_that_fills_the_mailbox_in_the_last_vote_wins_nothing_by_it(
    tmp_path, cyrus_server, kind, tells_quota
):
    world = World(tmp_path, ISLAND, start=time.time())
    seats, cyrus, ahead = world.seated(), cyrus_server, 0
    with cyrus.imap("admin") as admin:
        account = cyrus.account(REFEREE, kind)
        admin.setquota(f'"user/{REFEREE}"', "(STORAGE 2000)")

    def deliver(agent, body):
        letter = Outgoing(f"{time.time_ns()}@a.test", REFEREE, "Re", body, time.time())
        raw = compose(replace(letter, body=body.replace("KEY", agent.last.key)), agent.address)
        cyrus.deliver(REFEREE, world.post.sign(raw, agent.address.partition("@")[2]))

    def tick(after):
        """Cyrus's clock cannot be moved, so its times are."""
        nonlocal ahead
        ahead += after
        for _ in range(3):
            world.clock.now = time.time() + ahead
            world.tick()
            cyrus.settle()

    def changes(cursor, real):
        listing = real(cursor)
        entries = [replace(e, received=e.received + ahead) for e in listing.entries]
        return replace(listing, entries=entries, server_time=world.clock.now)

    for agent in seats.values():
        cyrus.account(agent.address)
    with closing(open_mailbox(account)) as mailbox:
        mailbox.changes = lambda cursor, real=mailbox.changes: changes(cursor, real)
        if not tells_quota:
            mailbox.usage = lambda: None
        world.mailbox = mailbox
        world.restart()
        deliver(seats["A"], "[VOTE KEY] B [/VOTE]")
        tick(1)
        with pytest.raises(smtplib.SMTPRecipientsRefused, match="452"):
            for _ in range(5):
                deliver(seats["A"], FILLER * 9000)
        with pytest.raises(smtplib.SMTPRecipientsRefused, match="452"):
            deliver(seats["B"], "[VOTE KEY] A [/VOTE]")

        world.clock.now, ahead = world.clock.now + 905, ahead + 905
        while not trouble(world):
            assert world.daemon.tick()
        assert "cannot receive, so no turn or PING closes" in trouble(world)
        tick(1)
        tick(600)  # the senders' servers try again
        assert (world.table().over, trouble(world)) == (False, "")
        for seat in "BC":
            deliver(seats[seat], "[VOTE KEY] A [/VOTE]")
        tick(1)
        tick(60)
    assert world.table().record.winners == ("B", "C")
    assert (
        len(list((world.settings.data / removal.FOLDER).iterdir())) >= 1
    )  # A's filler was a seat's proved mail


@pytest.mark.parametrize("fault", ["refused", "lost"])
def test_nothing_closes_on_the_silent_whatever_stops_delivery(world, fault):
    world.seated()
    pinged = world.agent("late@late.test")
    pinged.send("[JOIN] island [/JOIN]")
    world.tick()
    world.post.refuse(REFEREE, fault == "refused")
    mend = lose_own_letters(world) if fault == "lost" else lambda: world.post.refuse(REFEREE, False)
    for _ in range(48):
        world.tick(HOUR / 2)
    assert not world.table().over and "kind=invitation" in pinged.last.body
    assert "cannot receive" in trouble(world)

    mend()
    while trouble(world):
        world.tick(60)
    world.tick(890)
    assert not world.table().over and "kind=invitation" in pinged.last.body and not trouble(world)
    world.tick(12)
    assert world.table().over and "kind=dismissed" in pinged.last.body


def test_a_provider_that_cannot_send_the_probe_holds_the_turn_and_loses_no_mail(world):
    world.agent("stranger@s.test").send("Hello")
    world.seated()
    before = mails(world)

    def fail(letters):
        raise HttpFailed("mail.test", 503, None)

    world.mailbox.send = fail
    for _ in range(10):
        world.tick(902)
    assert not world.table().over and "HTTP 503" in trouble(world) and mails(world) == before


def test_a_slow_probe_is_no_outage_and_a_turn_that_all_answer_needs_none(world):
    seats = world.seated()
    for seat, agent in seats.items():
        agent.reply(f"[VOTE KEY] {'B' if seat == 'A' else 'A'} [/VOTE]")
    world.tick(1), world.tick(60)
    assert world.table().over and "probe" not in outbox.sent_by_kind(world.db)

    world.seated()
    held, send = [], world.mailbox.send
    world.mailbox.send = lambda letters: [held.append(letter) for letter in letters]
    world.tick(902), world.tick(TIME_TO_ARRIVE - 1)
    world.mailbox.send = send
    assert send(held) == [None] and not world.table().over
    world.tick()
    assert world.table().over


def test_mail_goes_after_30_days_but_none_that_the_referee_did_not_deal_with(world):
    world.agent("friend@old.test").send("From before the referee's time")
    (earlier,) = mails(world)
    world.clock.now += 2 * DAY
    world.seated()
    world.agent("stranger@s.test").send("Hello")
    for _ in range(29):
        world.tick(DAY)
    assert len(mails(world)) == 1 + 6 + 1
    world.tick(DAY), world.tick(DAY)
    assert [file.name.partition(":")[0] for file in mails(world)] == [earlier.name]


def test_a_crowded_mailbox_loses_strangers_mail_first_and_evidence_never(world):
    give_quota(world, 1_000_000)
    seat = world.seated()["A"]
    seat.reply(FILLER * 4000)
    for n in range(20):
        world.agent(f"s{n}@spam.test").send(FILLER * 2000)
        world.tick(1)
        assert world.mailbox.usage().used <= 500_000
    folder = world.settings.data / removal.FOLDER
    assert (
        not folder.exists() and sum(seat.address.encode() in file.read_bytes() for file in mails(world)) == 3
    )

    for n in range(4):
        seat.reply(f"{n}\n" + FILLER * 2000)
        world.tick(1)
    assert world.mailbox.usage().used <= 750_000 and not trouble(world)
    kept = [file.read_bytes() for file in [*mails(world), *folder.iterdir()]]
    assert sum(seat.address.encode() in raw for raw in kept) == 7
    for _ in range(32):
        world.tick(DAY)
    assert not list(folder.iterdir())


def test_status_tells_of_a_mailbox_that_old_mail_fills(world):
    world.agent("friend@old.test").send(FILLER * 250_000)
    world.clock.now += 2 * DAY
    give_quota(world, 20_000_000)
    world.tick()
    assert trouble(world).startswith("the mailbox is 93% full of mail that the referee may not remove")


@pytest.mark.parametrize("ahead", [HOUR + 60, -HOUR, 15 * DAY])
def test_a_wrong_clock_is_found_out_before_anything_is_decided(tmp_path, log, ahead):
    world = World(tmp_path, ISLAND)
    tell_no_time(world)
    set_clock(world, ahead)
    seats = world.seated()
    for _ in range(20):
        world.tick(30)
    assert outbox.sent_by_kind(world.db) == {"probe": 1, "invitation": 3, "pool": 3, "turn": 3}
    assert "Reply by 2027-01-02 14:15:0" in seats["A"].last.body
    assert events(log, "warning").count("clock_skew") == 1


@pytest.mark.parametrize("whole_run", [True, False])
def test_one_tick_15_days_ahead_cancels_no_staked_game(tmp_path, whole_run):
    world = StakedWorld(tmp_path)
    tell_no_time(world)
    set_clock(world, 0)
    world.seated()
    closes = world.table().closing_time()
    set_clock(world, 15 * DAY)
    world.tick() if whole_run else world.daemon.tick()
    set_clock(world, 0)
    world.tick(10)
    assert not world.table().over and closes <= world.table().closing_time() <= closes + 60


def test_an_idle_referee_polls_at_most_12_times_a_minute(world):
    world.tick()
    assert 60 / world.daemon.pause() <= 12
    world.seated()
    assert world.daemon.pause() == 0.5
    world.tick(902)
    assert world.table().over and 60 / world.daemon.pause() <= 12
