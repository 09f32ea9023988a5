"""The owner's mail."""

import pytest

from referee.mail import house
from referee.operations import alerts
from referee.operations.problems import Problem
from referee.store import meta
from tests.operating.desk import succeed
from tests.world import World

OWNER = "me@owner.test"


@pytest.fixture
def minutes(tmp_path, monkeypatch):
    """Runs a referee for so many minutes with these problems, and gives the owner's new letters."""
    world = World(tmp_path, owner=OWNER)
    owner = world.agent(OWNER)

    def run(count, *texts):
        monkeypatch.setattr(alerts, "problems", lambda state: [Problem("mailbox", text) for text in texts])
        world.restart()
        alerts.watch_for_owner(world.daemon)
        for _ in range(count):
            world.tick(60)
            world.daemon.watcher(world.clock())
        world.tick()
        return owner.fetch()

    return run


def test_a_problem_is_mailed_once_as_its_words_change_and_once_when_it_is_over(minutes):
    [first] = minutes(30, "sending mail has failed for 16 min: HTTP 500")
    assert first.subject == "Your referee needs you"
    assert "NEW:\n| sending mail has failed for 16 min: HTTP 500" in first.body
    assert minutes(5) + minutes(30, "sending mail has failed for 3 h: no route") == []
    [second] = minutes(3, "sending mail has failed for 3 h: no route", "the mailbox is 93% full")
    assert "93%" in second.body and "sending" not in second.body and "not over: 1" in second.body
    [last] = minutes(30)
    assert last.subject == "A problem of your referee is over"
    assert "no route" in last.body and "93%" in last.body


def test_a_passing_problem_and_each_new_address_of_a_flood_cost_no_letter(minutes):
    assert minutes(1, "the house seats are not running") + minutes(20) == []
    assert sum(len(minutes(2, f"x{n}y@evil.test has held a turn: see why")) for n in range(5)) == 1


@pytest.mark.parametrize("words", [["tick"], ["run", "--for=0s"]])
def test_the_commands_mail_what_the_status_shows(free, words):
    owner = free.agent(OWNER)
    free.tick()
    house.note_running(free.settings.data, when=0)
    succeed(free.folder, *words, REFEREE_OWNER=OWNER)
    watched = meta.get(free.db, alerts.WATCHED).items()
    meta.put(
        free.db, alerts.WATCHED, {name: [text, first - 60, *rest] for name, (text, first, *rest) in watched}
    )
    succeed(free.folder, *words, REFEREE_OWNER=OWNER)
    [letter] = owner.fetch()
    assert "| the house seats are not running" in letter.body
