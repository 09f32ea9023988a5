"""Nobody is refused for what others have used. All of it with default limits, unless a test sets them."""

from itertools import count

import pytest

from referee.durations import DAY, HOUR
from referee.errors import UserError
from referee.operations.banning import ban
from referee.post import inbox, outbox, overview
from referee.store import tables
from tests.operating.desk import why_lines
from tests.post.crowd import (
    INIT,
    SMALL,
    forge,
    is_invited_at_once,
    kind,
    kinds,
    play_out,
    seated_for_stakes,
    settle,
    staked_world,
    staking,
    troubles,
    write,
)
from tests.world import START, World

JOIN, PRACTICE = "[JOIN] island [/JOIN]", "[JOIN] practice [/JOIN]"


def join_until_unanswered(world, address):
    agent, answers = world.agent(address), 0
    agent.fetch()
    while agent.send(staking(world)) and not world.tick(1) and agent.fetch():
        answers += 1
    return answers


def farm(world, addresses):
    """They join the free lobby and answer the PING, and then say nothing."""
    agents = write(world, addresses, PRACTICE)
    for agent in agents:
        if "invitation" in kinds([agent]):
            agent.reply("PONG")
    world.tick(1)


def sent(world):
    return sum(outbox.sent_by_kind(world.db).values())


def test_heavy_accounts_at_one_provider_keep_no_other_account_there_waiting(tmp_path):
    world = staked_world(tmp_path)
    for n in range(12):
        assert join_until_unanswered(world, f"flood{n}@gmail.com") < 30
        assert is_invited_at_once(world, f"honest{n}@gmail.com")


def test_heavy_players_at_one_provider_keep_no_other_player_there_waiting(tmp_path):
    world = staked_world(tmp_path, limits={"quota": 1000})
    seated_for_stakes(world, [f"p{n}@gmail.com" for n in range(6)])
    play_out(world)
    settle(world)
    for n in range(5):
        assert join_until_unanswered(world, f"p{n}@gmail.com") < 30
    assert is_invited_at_once(world, "p5@gmail.com")


def test_a_flood_from_one_hosts_subdomains_delays_only_itself_and_a_ban_ends_it(tmp_path):
    world = staked_world(tmp_path, limits={"quota": 600})
    flood = write(world, [f"a{n}@x{n % 24}.dedyn.io" for n in range(100)], staking(world))
    assert kinds(flood) == {"invitation": 40}  # a third of the allowance, which is a fifth of the quota
    assert is_invited_at_once(world, "honest@elsewhere.test")
    assert kinds(write(world, ["curious@another.test"], "Hello?")) == {"help": 1}

    world.tick(6 * HOUR)
    assert kinds(flood) == {"invitation": 9}  # the first letters now count for three quarters
    (problem,) = troubles(world, "share")
    assert problem.startswith("letters to dedyn.io wait for their turn: 51 of them, the oldest for 6 h")
    assert "invitation (waits for its turn)" in "".join(why_lines(world.settings, flood[-1].address))

    ban(world.db, "dedyn.io", "", world.clock())
    world.tick(1)
    assert troubles(world, "share") == []
    assert not kinds(flood[49:])  # who never had an invitation is not told that it has ended
    with pytest.raises(UserError, match="public suffix"):
        ban(world.db, "co.uk", "", world.clock())


def test_a_ban_gives_a_provider_back_to_its_other_users_at_once(tmp_path):
    world = staked_world(tmp_path, limits={"quota": 600})
    flood = write(world, [f"a{n}@gmail.com" for n in range(60)], staking(world))
    (honest,) = write(world, ["honest@gmail.com"], staking(world))
    assert not honest.fetch()  # nothing tells it from the other fresh accounts
    for agent in flood:
        ban(world.db, agent.address, "", world.clock())
    world.tick(1)
    assert kinds([honest]) == {"invitation": 1}


def test_a_ping_that_waited_for_its_turn_gives_its_full_time(tmp_path):
    world = World(tmp_path, limits={"quota": 300})
    last = write(world, [f"a{n}@crowd.test" for n in range(21)], JOIN)[-1]
    while not last.fetch():
        world.tick(600)
    assert kind(last.last) == "invitation" and world.clock.now > START + 900
    world.tick(850)
    last.reply("PONG")
    world.tick()
    assert world.db.execute("SELECT person FROM tickets WHERE stage = 'pooled'").fetchone()[0] == last.address


def test_a_domains_waiting_letters_are_bounded_and_gone_in_two_days(tmp_path):
    world = World(tmp_path, limits={"quota": 100})
    for n in range(60):
        write(world, [f"a{n}@flood.test"], JOIN if n % 2 else "Hello")
    assert outbox.size(world.db) == 20
    for _ in range(2 * 24 + 2):
        world.tick(HOUR)
    assert outbox.size(world.db) == 0 and not troubles(world, "share", "outbox")


def test_unproved_mail_under_any_names_takes_turns_as_one_domain(tmp_path):
    world = World(tmp_path, limits={"quota": 600})
    for n in range(100):
        forge(world, f"victim@d{n}.test", JOIN)
    world.tick()
    assert sent(world) == 40
    assert kinds(write(world, ["victim@d99.test"], JOIN))["invitation"] == 1


def test_silent_free_games_leave_room_for_paid_players_and_earn_no_standing(tmp_path):
    world, addresses = staked_world(tmp_path), [f"a{n}@farm{n % 4}.test" for n in range(144)]
    farm(world, addresses)
    assert 10 < len(tables.open_ids(world.db)) < 24
    assert len(seated_for_stakes(world)) == 6
    (newcomer,) = world.pooled(["new@elsewhere.test"], "practice")
    assert kind(newcomer.last) == "turn"

    first = tables.open_ids(world.db)[0]
    while tables.is_open(world.db, first):
        world.tick(902)
    assert not any(overview.is_known(world.db, address) for address in addresses)
    assert is_invited_at_once(world, "other@elsewhere.test") and sent(world) < 4000


def test_on_a_small_quota_free_tables_leave_a_staked_table_its_letters(tmp_path):
    world = staked_world(tmp_path, limits={"quota": 500})
    farm(world, [f"a@farm{n}.test" for n in range(12)])
    assert len(tables.open_ids(world.db)) == 1
    assert len(seated_for_stakes(world)) == 6


def test_a_move_in_a_finished_game_puts_a_player_before_strangers(tmp_path):
    world = World(tmp_path, {"island": SMALL}, limits={"quota": 100})
    seats = world.seated()
    seats["A"].reply("[VOTE KEY] B [/VOTE]")
    play_out(world)
    write(world, [f"a@d{n}.test" for n in range(30)], JOIN)
    kinds(seats.values())
    for seat in "BA":
        seats[seat].send(JOIN)
    world.mailbox.broken = {"download"}
    world.daemon.tick()
    assert inbox.ready(world.db, world.clock() + 60)[0].entry.claimed == seats["A"].address
    world.mailbox.broken = set()
    world.tick(60)
    assert (kinds([seats["A"]]), kinds([seats["B"]])) == ({"invitation": 1}, {})


def test_a_game_in_play_has_its_letters_whatever_the_others_and_its_own_seats_do(tmp_path):
    world = World(tmp_path, limits={"quota": 260})
    seats = world.seated()
    write(world, [f"a@d{n}.test" for n in range(40)], JOIN)
    while not world.table().over:
        for _ in range(3):
            for agent in seats.values():
                agent.send("Nothing to say.")
            world.tick(1)
        world.tick(1000)
    assert sent(world) <= 260
    assert kinds(seats.values())["result"] == 6


def test_one_seat_cannot_use_up_the_bounces_of_the_others_or_hold_a_turn_with_its_own(tmp_path):
    world = World(tmp_path, limits={"quota": 200})
    seats = world.seated()
    for number in range(1, 9):
        assert world.table().number == number
        for _ in range(3):
            seats["A"].send("Nothing to say.")
        world.tick(1), world.tick(902)
    seats["B"].send("Nothing to say.")
    world.tick(1)
    assert kind(seats["B"].last) == "reminder"
    assert kinds([seats["A"]])["reminder"] < 16


def test_a_newcomer_is_read_and_answered_before_the_rest_of_a_flood(tmp_path):
    world, order = World(tmp_path), []
    for address in (*(f"a{n}@mx{n}.flood.test" for n in range(40)), "new@elsewhere.test"):
        world.agent(address).send(JOIN)
    world.mailbox.broken = {"download"}
    world.daemon.tick()
    assert inbox.ready(world.db, world.clock() + 60)[1].entry.claimed == "new@elsewhere.test"
    world.mailbox.broken = {"send"}
    world.tick(60)
    world.mailbox.broken = set()
    world.mailbox.send = lambda letters: [order.append(letter.to) for letter in letters]
    world.tick(60)
    assert order.index("new@elsewhere.test") <= 1


def test_the_house_is_charged_nothing(tmp_path):
    world = World(tmp_path, {"island": SMALL | {"show": True, "invited": []}}, limits={"quota": 1})
    world.pooled([f"h{n}@house.invalid" for n in range(3)])
    play_out(world)
    assert world.table().over and sent(world) == 0


def test_a_filled_table_ends_once_its_outsiders_are_silent_and_status_names_them_meanwhile(tmp_path):
    lobby = INIT["practice"] | {"options": {"seats": 3, "rounds": 1, "passes": 3, "turn_seconds": 1200}}
    world = World(tmp_path, {"practice": lobby})
    world.pooled([f"h{n}@house.invalid" for n in range(4)], "practice")
    (hog,) = world.pooled(["x&id&y@evil.test"], "practice")
    world.tick(31)
    (slow,) = world.pooled(["slow@elsewhere.test"], "practice")
    world.tick(31)
    world.pooled(["new@third.test"], "practice")
    world.tick(1000)
    (problem,) = troubles(world, "lobby")
    assert "plays with x&id&y@evil.test, slow@" in problem and "`referee why 'x&id&y@evil.test'`" in problem

    world.tick(202)
    slow.reply("[VOTE KEY] nobody [/VOTE]")  # it has missed one turn, and a faulty answer is an answer
    world.tick(1202)
    assert "It was cancelled: no player from outside answered its last 2 turns" in hog.last.body
    assert kind(slow.last) == "turn" and len(tables.open_ids(world.db)) == 1


def test_an_agent_that_plays_all_day_is_never_slowed(tmp_path):
    world = World(tmp_path, {"island": SMALL}, limits={"quota": 500})
    agents = [world.agent(f"p{n}@gmail.com") for n in range(3)]
    for _ in range(20):
        for step in ("[JOIN] island [/JOIN]", "PONG", "[NOTES KEY] Hello [/NOTES]"):
            for agent in agents:
                agent.send(step) if "JOIN" in step else agent.reply(step)
            world.tick(1)
        world.tick(DAY / 30)
    assert kinds(agents)["result"] == 3 and tables.count_ended(world.db) == 20


def test_the_database_works_no_harder_for_each_join_of_a_flood(tmp_path):
    def steps(joins):
        counted, slices = count(), count(step=0.01)  # so a slice takes 30 mails, on any machine
        parts = {"stopwatch": lambda: next(slices)}
        world = World(tmp_path / str(joins), parts=parts, limits={"quota": 100})
        world.db.set_progress_handler(lambda: next(counted) < 0, 100)
        write(world, [f"a{n}@d{n % 5}.test" for n in range(joins)], JOIN)
        assert inbox.size(world.db) == 0
        return next(counted)

    assert steps(1000) < 2.2 * steps(500)


def test_a_flood_of_sign_ups_delays_a_set_start_by_15_minutes_at_most(tmp_path):
    world = World(tmp_path, {"island": SMALL | {"starts": ["16:00"]}}, limits={"quota": 200})
    honest = write(world, [f"p@d{n}.test" for n in range(3)], JOIN)
    write(world, [f"a{n}@flood.test" for n in range(40)], JOIN)
    world.tick(HOUR)
    for agent in honest:
        agent.reply("PONG")
    while not tables.open_ids(world.db):
        world.tick(60)
    assert world.clock.now <= START + 2 * HOUR + 17 * 60
