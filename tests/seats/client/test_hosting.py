import json

import pytest

from referee.protocol.blocks import read_blocks
from referee.store import tables
from seats.brains.brain import OutOfUsage, Reply
from seats.client.lineup import Lineup
from seats.client.memory import MemoryFile
from seats.client.replies import bodies
from seats.client.runner import Runner
from seats.client.seat import Entrant
from seats.house.hosting import seats_of
from seats.house.roster import Roster
from seats.letter import read_turn
from tests.seats.client.rig import Recorded, play
from tests.world import World

KEY = "k7q2m9x4"


def host(folder, game, options, lineups, games):
    options = {"quiet_seconds": 0, "turn_seconds": 60} | options
    world = World(folder, {game: {"game": game, "options": options, "show": True}})
    roster = Roster(lobby=game, players={f"p{n}": {"brain": {}} for n in range(len(lineups))})
    runners = []
    for (path, seat), lineup in zip(seats_of(roster, world.house).items(), lineups, strict=True):
        entrant, mailbox = (
            Entrant(seat.mail.address, lineup, seat.name, games),
            world.house.open(seat.mail.address),
        )
        runners.append(Runner(seat, entrant, mailbox, MemoryFile(path), lambda news: None, world.clock))
    play(world, runners, skip=4)
    ids = [row[0] for row in world.db.execute("SELECT id FROM tables ORDER BY rowid")]
    return [json.loads(tables.transcript(world.db, game)) for game in ids]


def spent(letter):
    raise OutOfUsage("no credit")


def test_each_players_notes_come_back_to_it_in_the_next_game(tmp_path):
    def diarist(name):
        def write(letter):
            turn = read_turn(letter)
            return turn.block("NOTES", f"{name} remembers") if turn.phase == "afterword" else None

        return Recorded(write)

    brains = [diarist(f"p{number}") for number in range(7)]
    first, second = host(tmp_path, "mafia", {"seats": 7, "days": 1}, list(map(Lineup, brains)), games=2)
    assert not any(seat["memory"] for seat in first["seats"].values())
    assert all(seat["memory"] == f"{seat['name']} remembers" for seat in second["seats"].values())
    assert all(f"| p{number} remembers" in brain.letters[-2] for number, brain in enumerate(brains))


def test_the_bench_plays_the_rest_of_the_day_and_is_credited(tmp_path):
    own = Recorded(lambda letter: spent(letter) if len(own.letters) == 2 else None)
    bench = [Recorded(spent, "also-spent"), Recorded(model="spare")]
    lineups = [
        Lineup(own, bench),
        Lineup(Recorded(silent := lambda text: read_turn(text).block("NOTES", "Hm"))),
    ]
    lineups.append(Lineup(Recorded(silent)))
    [record] = host(tmp_path, "island", {"seats": 3, "rounds": 2, "passes": 2}, lineups, games=1)
    credits = [
        [move["text"] for move in turn["moves"] if move["name"] == "MODEL"] for turn in record["turns"]
    ]
    assert credits == [[], ["spare"], ["spare"], [], [], []]


def test_with_every_model_spent_the_own_one_is_tried_in_the_next_turn():
    own = Recorded(lambda letter: spent(letter) if len(own.letters) == 1 else "back")
    lineup = Lineup(own, [Recorded(spent)])
    with pytest.raises(OutOfUsage):
        lineup.reply("letter", 5, day=1)
    assert lineup.reply("letter", 5, day=1) == (Reply("back", "recorded"), False)


@pytest.mark.parametrize(
    "text",
    [
        f"[VOTE {KEY}] B [/VOTE]",
        f"[VOTE {KEY}] B [/VOTE] [NOTES {KEY}] cut o",
        f"<think> cut off [VOTE {KEY}] B [/VOTE]",
        f"musing </think> [VOTE {KEY}] B [/VOTE]",
        f"[VOTE {KEY}] B [/VOTE] [MODEL {KEY}] someone else [/MODEL]",
        "[/MODEL] ``` prose",
        "",
    ],
)
def test_the_model_block_survives_whatever_the_brain_writes(text):
    read = [block for body in bodies(text, KEY, "spare[1m]") for block in read_blocks(body, KEY).blocks]
    assert [block.text for block in read if block.name == "MODEL"][-1] == "spare(1m)"
    assert set(read_blocks(text, KEY).blocks) <= set(read)
