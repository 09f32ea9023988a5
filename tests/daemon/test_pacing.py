"""A provider's limits by the minute and the hour, known to the referee or not."""

import pytest

from referee.mail.refusals import refusal
from referee.operations.status import read_status
from tests.operating.desk import status_lines
from tests.world import World

THROTTLE = refusal("452 4.4.5 Rate limit exceeded, try again later.")


def island(**options):
    return {"island": {"game": "island", "options": {"seats": 3, "rounds": 1, "passes": 1} | options}}


def note_times(world):
    times, send = [], world.mailbox.send
    world.mailbox.send = lambda letters: times.extend([world.clock.now] * len(letters)) or send(letters)
    return times


def throttle(world, address):
    """Gives the way to lift it."""
    send = world.mailbox.send
    world.mailbox.send = lambda letters: [
        THROTTLE if one.to == address else send([one])[0] for one in letters
    ]
    return lambda: setattr(world.mailbox, "send", send)


@pytest.mark.parametrize(("limit", "span", "most"), [("per_minute", 60, 4), ("per_hour", 3600, 20)])
def test_no_span_holds_more_letters_than_its_limit_and_every_letter_goes(tmp_path, limit, span, most):
    world = World(tmp_path, island(), limits={limit: most})
    times, strangers = note_times(world), [world.agent(f"s@s{n}.test") for n in range(30)]
    for stranger in strangers:
        stranger.send("Hello")
    for _ in range(80):
        world.tick(span / 4)
    assert all(len(stranger.fetch()) == 1 for stranger in strangers)
    assert max(sum(start <= time < start + span for time in times) for start in times) == most // 2


def test_a_turn_letter_that_waits_for_the_limit_still_gives_its_full_time(tmp_path):
    world = World(tmp_path, island())
    seats = world.seated()
    world.restart(limits={"per_minute": 2})
    times = note_times(world)
    world.tick(902)
    for _ in range(8):
        world.tick(31)
    assert [len(agent.fetch()) for agent in seats.values()] == [1, 1, 1]
    assert all(later - earlier >= 60 for earlier, later in zip(times, times[2:], strict=False))
    assert times[-1] - times[0] >= 120 and world.table().closing_time() >= times[-1] + 900


def test_a_throttled_turn_letter_costs_its_reader_no_time(tmp_path):
    world = World(tmp_path, island())
    agent = world.seated()["A"]
    lift = throttle(world, agent.address)
    for _ in range(12):
        world.tick(902 / 3)
    assert (world.table().number, agent.fetch()) == (2, [])
    lift()
    world.tick(300)
    assert len(agent.fetch()) == 1 and world.table().closing_time() >= world.clock.now + 900


def test_a_throttled_bounce_holds_the_turn_until_it_has_gone(tmp_path):
    world = World(tmp_path, island(passes=0))
    agent = world.seated()["A"]
    lift = throttle(world, agent.address)
    agent.reply("[VOTE KEY] Z [/VOTE]")
    world.tick(800), world.tick(1000)
    lift()
    world.tick(300), world.tick(800)
    assert "kind=bounce" in agent.last.body
    agent.reply("[VOTE KEY] B [/VOTE]")
    world.tick(), world.tick(200)
    assert [move.text for move in world.table().play.closed[0].played.moves] == ["B"]


def test_only_as_many_tables_start_as_the_limits_can_carry(tmp_path):
    world = World(tmp_path, island(turn_seconds=120), limits={"per_minute": 4})
    agents = [world.agent(f"p{n}@d{n}.test") for n in range(6)]
    for agent in agents:
        agent.send("[JOIN] island [/JOIN]")
    open_tables, shown = set(), []
    for _ in range(60):
        world.tick(20)
        for agent in agents:
            if any("kind=invitation" in letter.body for letter in agent.fetch()):
                agent.reply("PONG")
        state = read_status(world.settings, world.clock())
        open_tables.add(len(state.tables))
        shown += status_lines(state)
    assert open_tables == {0, 1} and state.games_ended == 2
    assert any("`limits.per_minute`" in line for line in shown)


def test_strangers_take_only_the_part_of_a_limit_that_tables_in_play_leave(tmp_path):
    world = World(tmp_path, island(passes=7), limits={"per_hour": 20})
    world.seated()
    for n in range(30):
        world.agent(f"s@s{n}.test").send("Hello")
    world.tick(3601)
    first = world.table().number
    for _ in range(3):
        world.tick(902)
    assert world.table().number == first + 3 and world.table().closing_time()
