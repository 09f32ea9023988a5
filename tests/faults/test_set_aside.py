"""A mail, ticket or table that raises is set aside and reported, and all else goes on."""

import pytest

from referee.chain.interface import NO_HASH
from referee.daemon.quarantine import QUARANTINE_SECONDS
from referee.post import intake
from referee.store import aside, tables, tickets
from referee.table.table import Table
from referee.treasury.treasury import Treasury
from tests.faults.staked import DAY, SMALL, StakedWorld, events, letters, moves, vote
from tests.world import World


@pytest.fixture
def world(tmp_path):
    return World(tmp_path, {"island": SMALL, "other": SMALL})


def raising(*_, **__):
    raise ValueError("a secret")


def damage(world, game):
    """Gives the repair."""
    (setup,) = world.db.execute("SELECT setup FROM tables WHERE id = ?", (game,)).fetchone()
    world.db.execute("UPDATE tables SET setup = '{' WHERE id = ?", (game,))
    world.restart()
    return lambda: world.db.execute("UPDATE tables SET setup = ? WHERE id = ?", (setup, game))


def kinds_aside(world):
    return [item.kind for item in aside.everything(world.db)]


def wait(world, seconds):
    for _ in range(seconds // QUARANTINE_SECONDS):
        world.tick(after=QUARANTINE_SECONDS)


@pytest.fixture
def poisoned(monkeypatch):
    read_mail = intake.read_mail
    monkeypatch.setattr(intake, "read_mail", lambda raw: raising() if b"poison" in raw else read_mail(raw))


def test_a_mail_that_raises_holds_up_nothing_and_is_reported_once(world, log, poisoned):
    seats = world.seated()
    seats["A"].send("poison")
    vote(seats)
    world.tick(after=31)
    assert len(moves(world)) == 3
    assert kinds_aside(world) == ["mail"]

    wait(world, DAY + QUARANTINE_SECONDS)
    assert events(log, "warning", "error") == ["set_aside", "mail_given_up"]
    assert kinds_aside(world) == []
    assert "a secret" not in repr(log)


def test_a_mail_that_was_set_aside_is_read_after_a_repair(world, poisoned, monkeypatch):
    (agent := world.agent("new@agents.test")).send("[JOIN] island [/JOIN] poison")
    world.tick()
    assert not agent.fetch()
    monkeypatch.undo()
    wait(world, QUARANTINE_SECONDS)
    assert "invitation" in agent.last.subject
    assert kinds_aside(world) == []


def test_an_unreadable_table_stops_no_other_and_loses_no_move_if_it_is_repaired(world, log):
    seats = world.seated()
    repair = damage(world, game := world.table().id)
    others = world.seated("other")
    vote(seats)
    vote(others)
    world.tick(after=31)
    assert "the result" in others["A"].last.subject
    wait(world, 6 * 3600)
    assert [(item.kind, item.id) for item in aside.everything(world.db)] == [("table", game)]
    assert events(log, "warning", "error") == ["set_aside"]

    repair()
    wait(world, 2 * QUARANTINE_SECONDS)
    assert len(moves(world, game)) == 3
    assert kinds_aside(world) == []


def test_a_table_that_was_unreadable_while_its_letters_left_is_not_stuck(world):
    agents = [world.agent(f"p{n}@d{n}.test") for n in range(3)]
    for agent in agents:
        agent.send("[JOIN] island [/JOIN]")
    world.tick()
    for agent in agents:
        agent.reply("PONG")
    world.mailbox.broken = {"send"}
    world.tick()
    repair = damage(world, game := world.table().id)
    world.mailbox.broken = set()
    world.tick(after=60)
    repair()
    wait(world, 4 * QUARANTINE_SECONDS)
    assert tables.transcript(world.db, game)


def test_a_table_that_cannot_close_its_turn_is_cancelled_after_a_day(tmp_path, log, monkeypatch):
    world = StakedWorld(tmp_path)
    seats = world.seated()
    monkeypatch.setattr(Table, "close", raising)
    vote(seats)
    wait(world, DAY + 3 * QUARANTINE_SECONDS)
    assert "It was cancelled: the referee failed" in letters(seats["A"], "the result")[0].body
    assert world.dollars() == [10, 10, 10]
    assert events(log, "warning", "error") == ["set_aside", "game_cancelled"]
    assert kinds_aside(world) == []


@pytest.mark.parametrize("asked", [True, False], ids=["when the operator cancels", "after a day"])
def test_an_unreadable_table_returns_its_dollars_and_frees_its_players(tmp_path, log, asked):
    world = StakedWorld(tmp_path)
    seats = world.seated()
    damage(world, game := world.table().id)
    if asked:
        wait(world, 2 * QUARANTINE_SECONDS)
        assert tables.request_cancel(world.db, game, "it is broken")
    wait(world, QUARANTINE_SECONDS * 3 + DAY * (not asked))

    assert world.dollars() == [10, 10, 10]
    assert [(call.game_id, call.transcript_hash) for call in world.pot.ended] == [(game, NO_HASH)]
    assert all(letters(agent, "no longer") and letters(agent, " paid") for agent in seats.values())
    assert events(log, "warning", "error") == ["set_aside", "table_abandoned"]
    assert kinds_aside(world) == []
    assert len(world.seated()) == 3


def test_an_unreadable_ticket_stops_no_lobby_and_no_recovery_and_its_dollar_goes_home(tmp_path, log):
    world = StakedWorld(tmp_path)
    world.pooled(["pooled@x.test"])
    world.pinged(["pinged@y.test"])
    world.db.execute("UPDATE tickets SET ticket = '{'")
    world.mailbox.broken = {"changes"}
    world.tick()
    world.mailbox.broken = set()
    world.tick(after=5)
    vote(world.seated())
    wait(world, DAY + 3 * QUARANTINE_SECONDS)
    assert sorted(world.dollars()) == [9, 10, 10, 10.5, 10.5]
    assert events(log).count("ticket_abandoned") == 2
    assert tickets.refs_at(world.db, "invited", "booked", "pinged", "pooled") == []
    wait(world, DAY + QUARANTINE_SECONDS)
    assert kinds_aside(world) == []


@pytest.mark.parametrize("step", ["look", "decide"])
def test_a_treasury_that_raises_stops_no_turn(tmp_path, log, monkeypatch, step):
    world = StakedWorld(tmp_path)
    seats = world.seated()
    if step == "look":
        monkeypatch.setattr(world.pot, "stakes", raising)
    else:
        monkeypatch.setattr(Treasury, "decide", raising)
    vote(seats)
    world.tick(after=31)
    assert len(moves(world)) == 3
    assert events(log, "warning", "error") == ["node_fault" if step == "look" else "set_aside"]
    monkeypatch.undo()
    wait(world, 2 * QUARANTINE_SECONDS)
    assert sorted(world.dollars()) == [9, 10.5, 10.5]


def test_a_listing_that_raises_is_an_outage_and_stops_no_payment(tmp_path, log):
    world = StakedWorld(tmp_path)
    vote(world.seated())
    world.pot.down = True
    world.tick(after=31)
    world.pot.down, world.mailbox.changes = False, raising
    wait(world, 2 * QUARANTINE_SECONDS)
    assert sorted(world.dollars()) == [9, 10.5, 10.5]
    assert "mailbox_down" in events(log)
    assert "a secret" not in repr(log)
