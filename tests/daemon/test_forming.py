"""How tables form: house seats, smaller tables, set starts, rings, and the terms of a ticket."""

import re

import pytest

from referee.operations.problems import problems
from referee.operations.status import read_status
from referee.store import tickets
from referee.store.published import Published
from referee.treasury import ledger
from tests.daemon.test_lobby import DOLLAR, SMALL, Staked, games
from tests.operating.desk import status_lines
from tests.world import REFEREE, START, World

HOUR, DAY = 3600, 86_400
SIX = {"game": "island", "options": {"seats": 6, "rounds": 4, "passes": 0}}
EVENING = {"starts": ["18:00"], "zone": "Europe/Paris"}  # three hours after START, so the PING comes in two


def house(count):
    return [f"h{n}@house.invalid" for n in range(count)]


def outsiders(count, first=0):
    return [f"p{n}@d{n}.test" for n in range(first, first + count)]


def seated(world):
    return sorted(player.address for player in world.table().setup.seats.values())


def pings(agent):
    agent.fetch()
    return sum(": PING" in letter.subject for letter in agent.letters)


def answer_pings(world, agents):
    for agent in agents:
        if "PING" in agent.last.subject:
            agent.reply("PONG")
    world.tick()


def status(world):
    state = read_status(world.settings, world.clock())
    return "\n".join(status_lines(state)), [found.text for found in problems(state) if found.kind == "lobby"]


def signed_up(world, addresses):
    agents = [world.agent(address) for address in addresses]
    for agent in agents:
        agent.send("[JOIN] island [/JOIN]")
    world.tick()
    return agents


def paid(world, addresses):
    agents = [world.invited(address) for address in addresses]
    for agent in agents:
        agent.reply(f"[PAY KEY] {agent.signature} [/PAY]")
    world.tick()
    return agents


# House seats.


def test_the_house_waits_in_reserve_without_limit_or_letters_and_fills_after_the_wait(tmp_path):
    world = World(tmp_path, {"island": SMALL})
    reserve = world.pooled(house(5))
    world.tick(30 * DAY)
    assert games(world) == 0 and not any(map(pings, reserve))
    assert "5 of the pooled are house seats in reserve" in status(world)[0]
    world.pooled(outsiders(1))
    world.tick(299)
    assert not any(map(pings, reserve))
    world.tick(1)
    world.tick(1)
    assert sum(map(pings, reserve)) == 2
    answer_pings(world, reserve)
    assert [address.endswith(".invalid") for address in seated(world)] == [True, True, False]
    assert games(world) == 1


def test_the_house_does_not_take_the_seat_of_an_outsider_whose_pong_is_old(tmp_path):
    world = World(tmp_path, {"island": SMALL | {"fill_seconds": 0}})
    (early,) = world.pooled(outsiders(1))
    world.tick(2 * HOUR)
    world.pooled(outsiders(1, first=1))
    world.pooled(house(2))
    world.tick(600)
    assert games(world) == 0
    answer_pings(world, [early])
    assert seated(world)[1:] == outsiders(2)


def test_house_seats_play_among_themselves_only_in_a_show_and_need_no_quota(tmp_path):
    world = World(tmp_path, {"island": SMALL | {"show": True, "invited": []}}, limits={"quota": 1})
    world.pooled(house(3))
    assert seated(world) == house(3)


def test_a_lobby_can_keep_the_house_out(tmp_path):
    world = World(tmp_path, {"island": SMALL | {"house_seats": 0}})
    seat, outsider = signed_up(world, house(1) + outsiders(1))
    assert "takes no house seats" in seat.last.body
    assert "The operator runs none of them" in outsider.last.body


def test_the_house_has_at_most_a_third_of_a_staked_table_and_status_says_so(tmp_path):
    world = Staked(tmp_path, **SIX)
    for address in house(4) + outsiders(3):
        agent = world.ready(address)
    assert "may run up to 2 of the 6" in agent.letters[0].body
    world.tick(300)
    assert games(world) == 0
    assert "held up: only 2 of its seats may be the house's" in status(world)[0]
    world.ready("last@last.test")
    assert sum(player.house for player in world.table().setup.seats.values()) == 2
    assert "held up" not in status(world)[0]


def test_a_staked_house_seat_goes_home_before_its_dollar_unlocks(tmp_path):
    world = Staked(tmp_path)
    seat = world.ready("h@house.invalid")
    world.tick(12 * DAY)
    assert world.chain.balance(seat.wallet) == 9 * DOLLAR
    world.tick(DAY)
    assert world.chain.balance(seat.wallet) == 10 * DOLLAR


# Thin lobbies.


def test_a_table_starts_smaller_after_the_wait_with_rounds_to_suit(tmp_path):
    world = World(tmp_path, {"island": SIX | {"min_seats": 4}})
    agents = world.pooled(outsiders(5))
    assert "waited 30 minutes, a table may start with as few as 4 seats" in agents[0].letters[0].body
    world.tick(1799)
    assert games(world) == 0
    world.tick(1)
    assert "5 seats play 3 rounds" in agents[0].last.body


def test_a_thin_staked_lobby_says_what_to_expect_pings_nobody_and_tells_the_operator(tmp_path):
    world = Staked(tmp_path, **SIX)
    agents = [world.ready(address) for address in house(2) + outsiders(3)]
    assert "Waiting now: 2. A table needs 6." in agents[-1].letters[0].body
    assert all("may well wait 24 hours" in letter.body for letter in (agents[-1].letters[0], agents[-1].last))
    assert status(world)[1] == []
    for _ in range(23):
        world.tick(HOUR)
    assert [pings(agent) for agent in agents] == [1] * 5
    (problem,) = status(world)[1]
    assert "is thin: 3 paid and wait, one of them for 23 h, and a table needs 6" in problem


def test_one_round_of_pings_is_enough_however_the_pongs_age(tmp_path):
    world = World(tmp_path, {"island": SMALL})
    agents = world.pooled(outsiders(1))
    world.tick(300)
    agents += world.pooled(outsiders(1, first=1))
    world.tick(HOUR - 200)
    agents += world.pooled(outsiders(1, first=2))
    world.tick(800)
    answer_pings(world, agents)
    assert games(world) == 1


def test_of_a_crowd_from_one_domain_only_those_that_a_table_could_take_are_pinged_again(tmp_path):
    world = World(tmp_path, {"island": SMALL | {"seats_per_domain": 2}})
    crowd = world.pooled([f"p{n}@crowd.test" for n in range(8)])
    world.tick(2 * HOUR)
    world.pooled(outsiders(1))
    for _ in range(10):
        world.tick(10)
    assert sum(map(pings, crowd)) == 2


# Set starts.


def test_a_set_start_pings_when_it_said_and_draws_from_all_who_answer(tmp_path):
    world = World(tmp_path, {"island": SMALL | EVENING})
    agents = signed_up(world, outsiders(5))
    assert "Your PING comes at 2027-01-02 16:00:00 UTC" in agents[0].last.body
    assert "next start 2027-01-02 18:00 Europe/Paris, in 3 h" in status(world)[0]
    assert Published(world.db, world.clock(), world.settings.lobbies).waiting() == {"island": 5}
    world.tick(2 * HOUR - 1)
    assert not any(map(pings, agents))
    world.tick(1)
    answer_pings(world, agents[:3])
    world.tick(1)
    (late,) = signed_up(world, ["late@late.test"])
    assert "Start: 2027-01-03 17:00:00 UTC" in late.last.body
    world.tick(HOUR - 10)
    answer_pings(world, agents[3:4])
    assert games(world) == 0
    world.tick(11)
    assert games(world) == 1 and "no PONG came" in agents[4].last.body
    (left,) = (agent for agent in agents[:4] if agent.address not in seated(world))
    assert "no table had a seat for you" in left.last.body
    assert "Next start: 2027-01-03 17:00:00 UTC" in left.last.body


def test_the_house_and_a_smaller_table_need_no_wait_at_a_set_start_and_the_house_stays_for_the_next(tmp_path):
    world = World(tmp_path, {"island": SIX | EVENING | {"min_seats": 3}})
    reserve = signed_up(world, house(3))
    for day in range(2):
        agents = reserve + signed_up(world, outsiders(day))
        world.tick(START + day * DAY + 2 * HOUR - world.clock())
        answer_pings(world, agents)
        world.tick(HOUR)
        assert games(world) == day
    assert seated(world) == house(3) + outsiders(1)


def test_pings_that_leave_late_have_their_time_and_a_start_long_missed_returns_the_dollar(tmp_path):
    world = Staked(tmp_path, **EVENING)
    agents = paid(world, outsiders(3))
    assert "you are signed up" in agents[0].last.subject
    world.tick(3 * HOUR)
    world.tick(HOUR - 60)
    answer_pings(world, agents)
    assert games(world) == 1
    (missed,) = paid(world, ["next@next.test"])
    world.tick(DAY)
    assert "was not running at the start" in "".join(letter.body for letter in missed.fetch())
    assert world.chain.balance(missed.wallet) == 10 * DOLLAR


@pytest.mark.parametrize("outage", [200, 2 * HOUR])
def test_those_who_answered_keep_their_places_while_an_outage_prolongs_a_silent_players_ping(
    tmp_path, outage
):
    world = World(tmp_path, {"island": SMALL | EVENING})
    agents = signed_up(world, outsiders(4))
    world.tick(2 * HOUR)
    answer_pings(world, agents[:3])
    world.post.refuse(REFEREE)
    world.tick(HOUR + 2)
    world.post.refuse(REFEREE, False)
    world.tick(outage)
    for _ in range(70):
        world.tick(60)
    assert games(world) == 1 and seated(world) == outsiders(3)


def test_sign_up_opens_only_when_a_stake_would_stay_locked_and_closes_with_the_last_start(tmp_path):
    world = Staked(tmp_path, starts=["2027-02-01 12:00"])
    early = world.agent("early@early.test")
    join = f"[JOIN] island [/JOIN] [WALLET] {world.chain.new_wallet()} [/WALLET]"
    early.send(join)
    world.tick()
    assert "try again from 2027-01-19 13:18:01 UTC" in early.last.body and "try-later" in early.last.body
    world.tick(16 * DAY + 23 * HOUR + 18 * 60)
    agents = paid(world, outsiders(3))
    assert "Start: 2027-02-01 12:00:00 UTC" in agents[0].letters[0].body
    world.tick(START + 29 * DAY + 21 * HOUR - world.clock())
    answer_pings(world, agents)
    world.tick(HOUR)
    assert games(world) == 1
    early.send(join)
    world.tick()
    assert "no start left" in early.last.body and "its last start has passed" in status(world)[0]


def test_the_quota_keeps_letters_for_a_set_start_from_other_lobbies(tmp_path):
    long = {"game": "island", "options": {"seats": 3, "rounds": 10, "passes": 10}}  # 510 letters a table
    world = World(tmp_path, {"island": long | EVENING, "other": long}, limits={"quota": 1000})
    agents = signed_up(world, outsiders(3))
    world.pooled(outsiders(3, first=3), "other")
    assert games(world) == 0 and "held up: the mail quota" in status(world)[0]
    world.tick(2 * HOUR)
    answer_pings(world, agents)
    world.tick(HOUR)
    assert seated(world) == outsiders(3)


def test_a_player_who_has_often_asked_where_it_stands_can_still_leave(tmp_path):
    world = World(tmp_path, {"island": SMALL | EVENING})
    (agent,) = signed_up(world, outsiders(1))
    for n in range(25):
        agent.send(f"Where do I stand? {n}")
    world.tick()
    agent.reply("[LEAVE KEY] yes [/LEAVE]")
    world.tick()
    assert "you asked to leave" in agent.last.body and len(agent.letters) == 5


# Rings.


def test_a_lobby_can_limit_a_domains_seats_and_status_says_when_that_holds_it_up(tmp_path):
    world = Staked(tmp_path, **SIX, seats_per_domain=2)
    for n in range(5):
        world.ready(f"r{n}@sub{n}.ring.com")
    newcomer = world.ready("new@new.test")
    assert re.search(r"(?s)take your dollar.*at most 2 from one mail domain", newcomer.letters[0].body)
    assert games(world) == 0 and "held up: only 2 of its seats may come from ring.com" in status(world)[0]
    world.tick(901)
    assert "ring.com" in status(world)[1][0]
    for address in outsiders(3):
        world.ready(address)
    assert sum("ring.com" in address for address in seated(world)) == 2


def play_with_a_ring(world, agents, ring):
    """One game. The ring votes for the first seat outside it, and the others for the next seat round."""
    for agent in agents:
        agent.send("[JOIN] free [/JOIN]")
    world.tick()
    answer_pings(world, agents)
    ours = {agent.last.seat for agent in ring}
    while "the result" not in agents[0].last.subject:
        for agent in agents:
            if found := re.search(r"one of: (.*)\.", agent.last.body):
                targets = found[1].split(", ")
                after = [seat for seat in targets if seat > agent.last.seat] + targets
                choice = min(set(targets) - ours, default=targets[0]) if agent in ring else after[0]
                agent.reply(f"[VOTE KEY] {choice} [/VOTE]")
        world.tick(40)


def test_a_pair_that_the_watch_flags_is_not_seated_together_for_stakes_until_the_flag_lapses(tmp_path):
    world = Staked(tmp_path)
    world.restart(lobbies={"island": SMALL | {"staked": True}, "free": SIX})
    agents = [world.agent(address) for address in outsiders(6)]
    for _ in range(12):
        play_with_a_ring(world, agents, agents[:2])
    ring, third = outsiders(2), "third@third.test"
    for address in (*ring, third):
        world.agent(address).fetch()
        world.ready(address)
    assert games(world) == 12
    assert "held up: the collusion watch has flagged a pair" in status(world)[0]
    world.ready("fourth@fourth.test")
    assert len(set(ring) & set(seated(world))) == 1
    world.tick(91 * DAY), world.tick(DAY)
    for address in (*ring, third):
        world.ready(address)
    assert seated(world) == sorted([*ring, third])


# Terms.


@pytest.mark.parametrize(
    "edit",
    [
        {"game": "mafia", "options": {}},
        {"options": SMALL["options"] | {"turn_seconds": 60}},
        {"seats_per_domain": 3},
        {"staked": False},
        {"invited": ["someone@else.test"]},
        EVENING,
    ],
)
def test_a_changed_lobby_returns_every_waiting_dollar_at_once(tmp_path, edit):
    world = Staked(tmp_path)
    agents = [world.ready("a@a.test"), world.pinged("b@b.test"), world.invited("c@c.test")]
    world.restart(lobbies={"island": SMALL | {"staked": True} | edit})
    world.tick()
    for agent in agents:
        assert any("changed its terms" in letter.body for letter in agent.fetch())
        assert world.chain.balance(agent.wallet) == 10 * DOLLAR
    assert not ledger.summary(world.db, world.clock()).open_stakes


def test_an_added_start_lets_nobody_go_and_a_moved_one_does(tmp_path):
    world = World(tmp_path, {"island": SMALL | EVENING})
    (agent,) = signed_up(world, outsiders(1))
    for starts, waiting in ((["17:30", "18:00"], 1), (["17:30"], 0)):
        world.restart(lobbies={"island": SMALL | EVENING | {"starts": starts, "pay_seconds": 60}})
        world.tick()
        assert len(tickets.refs_at(world.db, "invited", "booked", "pinged", "pooled")) == waiting
    assert "changed its terms" in agent.last.body


TAGGED = [f"me+{n}@host.test" for n in range(3)]


@pytest.mark.parametrize(
    ("addresses", "before", "after"),
    [
        (TAGGED, {"island": SMALL | {"invited": TAGGED}}, {}),
        (TAGGED[:1] + outsiders(2), {"island": SMALL}, {"island": SMALL | {"invited": TAGGED}}),
    ],
    ids=["no longer listed", "newly listed"],
)
def test_a_seat_stays_who_it_is_whatever_the_settings_become(tmp_path, addresses, before, after):
    world = World(tmp_path, before)
    agents, letters = signed_up(world, addresses), []

    def letter_to(agent, subject):  # the spellings of one address share a mailbox
        letters.extend(letter for reader in agents for letter in reader.fetch())
        return next(one for one in letters if subject in one.subject and agent.address.encode() in one.raw)

    for agent in agents:
        agent.send(f"PONG {letter_to(agent, 'PING').key}")
    world.tick()
    world.restart(lobbies=after)
    for agent in agents:
        letter = letter_to(agent, "vote")
        agent.send(f"[VOTE {letter.key}] {'B' if letter.seat == 'A' else 'A'} [/VOTE]")
    world.tick(1), world.tick(40)
    assert len(world.table().play.closed[0].played.moves) == 3
