"""The practice lobby and the roster, exactly as `init` writes them."""

import os
import time

from referee.durations import DAY
from referee.mail import house
from referee.operations.init import Wishes, create_referee
from referee.operations.problems import problems
from referee.operations.status import read_status
from referee.post import outbox
from referee.settings.files import load_toml
from referee.toml_file import read_toml
from seats.house.hosting import sweep
from seats.house.roster import Roster, address_of
from tests.world import World


def test_three_lone_newcomers_each_have_a_turn_within_two_minutes_of_their_pong(tmp_path):
    create_referee(tmp_path / "referee.toml", Wishes(None))
    world = World(tmp_path, read_toml(tmp_path / "referee.toml")["lobbies"])
    roster = load_toml(Roster, tmp_path / "roster.toml")
    assert roster.data == world.settings.data
    seats = world.pooled(map(address_of, roster.players), roster.lobby)
    world.tick(after=3 * DAY)  # the house's PONGs are long stale
    assert outbox.sent_by_kind(world.db) == {}
    for number in range(3):
        [newcomer] = world.pooled([f"new@comer{number}.test"], "practice")
        ponged = world.clock.now
        while "You are seat" not in newcomer.last.body:
            house.note_running(world.settings.data, world.clock.now)
            world.tick(after=5)
            assert world.clock.now - ponged <= 120
            for seat in seats:
                if seat.fetch() and "PING" in seat.last.subject:
                    seat.reply("PONG")


def test_status_says_when_the_house_is_not_running(free):
    def told():
        return [text for kind, text in problems(read_status(free.settings, time.time())) if kind == "house"]

    free.tick()
    assert told() == []
    house.note_running(free.settings.data, when=time.time() - 600)
    assert "seats host" in told()[0]
    house.note_running(free.settings.data)
    assert told() == []


def test_only_old_mail_that_was_read_is_swept(tmp_path):
    for name, days in {"cur/old": 31, "cur/recent": 29, "new/unread": 31}.items():
        (file := tmp_path / "ada@house.invalid" / name).parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        os.utime(file, (time.time() - days * DAY,) * 2)
    sweep(tmp_path, time.time())
    assert sorted(file.name for file in tmp_path.glob("*/*/*")) == ["recent", "unread"]


def test_the_houses_user_can_read_its_roster_whatever_the_umask(tmp_path):
    before = os.umask(0o077)
    try:
        create_referee(tmp_path / "referee.toml", Wishes(None))
    finally:
        os.umask(before)
    assert (tmp_path / "roster.toml").stat().st_mode & 0o777 == 0o644
