"""House seats, with their trials and reports, at the real referee."""

import json
import time

import pytest

from referee.errors import UserError
from referee.operations.problems import problems
from referee.operations.status import read_status
from referee.store import tables
from referee.store.house_health import read_report
from seats.brains.brain import BrainError, OutOfUsage
from seats.client.lineup import Lineup
from seats.client.memory import MemoryFile, remembering
from seats.client.runner import Runner
from seats.client.seat import Entrant
from seats.client.trial import Trials
from seats.house.hosting import host, seats_of
from seats.house.reporting import Reporting
from seats.house.roster import Roster
from seats.letter import read_turn
from tests.seats.client.rig import Recorded
from tests.world import World

ISLAND = {"seats": 3, "rounds": 2, "passes": 1}
MAFIA = {"seats": 7, "days": 1}


class House:
    def __init__(self, folder, game, options, lineups, games=1, lobby=None, staked=False):
        options = {"quiet_seconds": 0, "turn_seconds": 60} | options
        self.world = World(folder, {game: {"game": game, "options": options, "show": True}})
        roster = Roster(lobby=lobby or game, players={f"p{n}": {"brain": {}} for n in range(len(lineups))})
        self.seats = list(zip(seats_of(roster, self.world.house).items(), lineups, strict=True))
        self.games, self.news, self._trials = games, [], (game, staked)
        self.start()

    def start(self):
        world, self.runners = self.world, []
        for (path, seat), lineup in self.seats:
            entrant = Entrant(seat.mail.address, lineup, seat.name, self.games, Trials(lineup, *self._trials))
            mailbox = world.house.open(seat.mail.address)
            self.runners.append(
                Runner(seat, entrant, mailbox, MemoryFile(path), self.news.append, world.clock)
            )
        self.reporting = Reporting(world.settings.data, self.runners)

    def run(self, until=None, seconds=3000, step=2):
        ends = self.world.clock.now + seconds
        until = until or (lambda: all(runner.done for runner in self.runners))
        while not until() and self.world.clock.now < ends:
            for runner in self.runners:
                runner.step()
            self.reporting.renew(self.world.clock.now)
            self.world.tick(after=step)
        self.world.tick()

    @property
    def records(self):
        ids = [row[0] for row in self.world.db.execute("SELECT id FROM tables ORDER BY rowid")]
        return [json.loads(tables.transcript(self.world.db, game)) for game in ids]

    def in_play(self):
        return tables.open_ids(self.world.db)

    def problems(self):
        return house_problems(self.world.settings, self.world.clock())


def house_problems(settings, now):
    return " ".join(text for kind, text in problems(read_status(settings, now)) if kind == "house")


@pytest.fixture(autouse=True)
def brains_answer_at_once(monkeypatch):
    from seats.brains.background import in_background

    def at_once(work, wake):
        (future := in_background(work, wake)).exception()
        return future

    for module in ("answering", "trial"):
        monkeypatch.setattr(f"seats.client.{module}.in_background", at_once)


class Outage:
    def __init__(self, error=None):
        self.error = error

    def __call__(self, letter):
        if self.error:
            raise self.error


def diarist(name, outage=lambda letter: None):
    def write(letter):
        turn = outage(letter) or read_turn(letter)
        return turn.block("NOTES", f"{name} remembers") if turn.phase == "afterword" else None

    return Recorded(write, name)


def test_a_model_rewrites_its_own_notes_and_its_stand_in_never_does(tmp_path):
    outage = Outage()
    lineups = [Lineup(diarist("p0", outage), [diarist("spare")])]
    lineups += [Lineup(diarist(f"p{number}")) for number in range(1, 7)]
    house = House(tmp_path, "mafia", MAFIA, lineups, games=3)
    house.run(lambda: house.runners[0].seat.played == 1)
    outage.error = OutOfUsage("no credit")
    house.run()
    first, second, third = house.records
    assert not any(seat["memory"] for seat in first["seats"].values())
    assert "spare" in {move["text"] for turn in second["turns"] for move in turn["moves"]}
    assert all(seat["memory"] == f"{seat['name']} remembers" for seat in third["seats"].values())


def test_each_turn_is_credited_to_whoever_played_it(tmp_path):
    own = Recorded(
        lambda letter: Outage(BrainError("HTTP 401"))(letter) if read_turn(letter).phase == "vote" else None
    )
    silent = lambda letter: read_turn(letter).block("NOTES", "Hm")  # noqa: E731
    bench = [Recorded(Outage(OutOfUsage("no credit")), "also-spent"), Recorded(silent, "spare")]
    house = House(tmp_path, "island", ISLAND, [Lineup(own, bench), *(Lineup(Recorded(silent)) for _ in "12")])
    house.run()
    turns = house.records[0]["turns"]
    credits = [[move["text"] for move in turn["moves"] if move["name"] == "MODEL"] for turn in turns]
    assert credits[:2] == [[], ["spare"]] and credits[-1] == ["spare"]


@pytest.mark.parametrize(("game", "options", "begun"), [("island", ISLAND, 1), ("mafia", MAFIA, 3)])
def test_a_show_waits_out_an_outage_of_every_model_and_loses_no_move(tmp_path, game, options, begun):
    outage = Outage()
    lineups = [Lineup(Recorded(outage, f"m{number}")) for number in range(options["seats"])]
    house = House(tmp_path, game, options, lineups)
    house.run(lambda: house.in_play() and house.world.table().number == begun)
    outage.error = BrainError("the connection failed")
    house.run(seconds=600, step=10)
    assert house.world.table().number == begun
    assert "m0 is failing: for " in house.problems() and "the connection failed" in house.problems()

    outage.error = None
    house.run(step=10)
    for turn in house.records[0]["turns"]:
        assert {move["seat"] for move in turn["moves"]} == set(turn["asked"])
    assert not house.problems()


@pytest.mark.parametrize("fault", [Outage(BrainError("HTTP 401")), lambda letter: "I cannot help with that."])
def test_a_player_whose_brains_fail_their_trial_joins_nothing_until_one_works(tmp_path, fault):
    faults = [fault]
    broken = Recorded(lambda letter: faults[0](letter) if faults else None, "broken")
    house = House(tmp_path, "island", ISLAND, [Lineup(broken), Lineup(Recorded()), Lineup(Recorded())])
    house.run(seconds=400, step=10)
    assert house.runners[0].seat.at.stage == "idle"
    assert sum("broken failed a trial turn" in news.text for news in house.news) == 1
    assert "no brain works for p0" in house.problems()
    faults.clear()
    house.run(step=10)
    assert len(house.records) == 1


def test_models_that_pass_trials_and_fail_games_are_tried_ever_less_often_and_become_a_problem(tmp_path):
    def too_long(letter):
        if "Still in: A, B, C.\n" in letter:
            raise BrainError("the prompt is too long")

    house = House(tmp_path, "island", ISLAND, [Lineup(Recorded(too_long)) for _ in range(3)])
    house.run(seconds=600, step=10)
    assert house.world.table().number == 1
    house.run(house.problems, seconds=200, step=10)
    assert "the prompt is too long" in house.problems()


def test_a_seat_that_stakes_answers_no_ping_while_its_model_is_down(tmp_path):
    outage = Outage()
    house = House(tmp_path, "island", ISLAND, [Lineup(Recorded(outage))], staked=True)
    house.run(lambda: house.runners[0].seat.at.stage == "joining")
    house.world.clock.now += 300
    outage.error = BrainError("HTTP 401")
    house.run(seconds=60)
    assert not any("answered the PING" in news.text for news in house.news)
    outage.error = None
    house.run(seconds=120)
    assert any("answered the PING" in news.text for news in house.news)


def test_a_mistyped_lobby_stays_in_the_status_while_the_house_is_started_again_and_again(tmp_path):
    house = House(tmp_path, "island", ISLAND, [Lineup(Recorded())], lobby="iland")
    for _ in range(2):
        house.run()
        assert "names no lobby" in house.problems()
        house.start()
        house.reporting.renew(house.world.clock.now)
        assert "names no lobby" in house.problems()


def test_a_house_that_cannot_start_says_why_unless_another_has_its_seats(tmp_path):
    world = World(tmp_path)
    data, missing = world.settings.data, {"kind": "command", "argv": ["no-such-program"]}
    (data / "house" / "seats").mkdir(parents=True)
    with remembering(data / "house" / "seats" / "ada"), pytest.raises(UserError, match="another process"):
        host(Roster(data=data, lobby="island", players={"ada": {"brain": {}}}), 1, print)
    assert read_report(data, "ada@house.invalid") is None
    with pytest.raises(UserError, match="was not found"):
        host(Roster(data=data, lobby="island", players={"ada": {"brain": missing}}), 1, print)
    assert "(ada): the program no-such-program was not found" in house_problems(world.settings, time.time())
