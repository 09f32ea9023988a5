"""A seat plays from `turn.json`, and from the letter's text where there is none."""

import json
import shutil
from pathlib import Path

import pytest

from referee.store import tables
from seats.letter import view_of
from tests.seats.brains.letters import new_table
from tests.seats.client.rig import SHORT, Player, Recorded, play
from tests.world import World


class Watching(Recorded):
    def __init__(self):
        super().__init__()
        self.questions = []

    def reply(self, question, seconds):
        self.questions.append(question)
        return super().reply(question, seconds)


def test_a_seat_asks_for_the_view_and_has_it_in_every_turn_and_the_afterword(tmp_path):
    options = {"seats": 7, "days": 1, "quiet_seconds": 0, "turn_seconds": 20}
    world = World(tmp_path, {"island": {"game": "mafia", "options": options}})
    players = [Player(world, tmp_path, f"p{n}", Watching()) for n in range(7)]
    play(world, players, skip=2)
    record = json.loads(tables.transcript(world.db, world.table().id))
    for player in players:
        first, *_, last = views = [question.view for question in player.brain.questions]
        assert {view.game for view in views} == {"mafia"}
        assert first.events[0].facts == {"seat": first.seat, "role": record["seats"][first.seat]["role"]}
        assert (last.phase, list(last.winners)) == ("afterword", record["winners"])
        assert last.key in player.brain.letters[-1] and player.sent(f"[NOTES {last.key}]")


def test_a_state_file_of_the_second_release_goes_on_with_its_repair(tmp_path):
    shutil.copy(Path(__file__).with_name("state-0.2.0.json"), tmp_path / "ada.state.json")
    world = World(tmp_path, {"island": {"game": "island", "options": SHORT}})
    ada = Player(world, tmp_path, "ada", Watching())
    play(world, [ada], lambda: ada.sent("[VOTE x9n2m5v6]"))
    [question] = ada.brain.questions
    assert question.view.forms["VOTE"].targets == question.view.living[1:] == ("B", "C")
    assert question.faults == ["VOTE: it must name one of these seats: B, C"]
    for words in ("I have your back", "| [VOTE x9n2m5v6] A", "it must name one of"):
        assert words in question.prompt().text


@pytest.mark.parametrize("change", [(b"{", b""), (b'"island"', b'"chess"'), (b'"rules": 1', b'"rules": 99')])
def test_a_turn_json_that_this_version_cannot_use_gives_way_to_the_letter(change):
    table = new_table()
    letter, whole = table.begin(0)[0], table.view("A")
    assert view_of(letter.body, whole.to_json().replace(b"{", b'{"later": 1, ', 1)) == whole
    bare = view_of(letter.body, whole.to_json().replace(*change, 1))
    assert (bare.game, bare.forms, bare.key, bare.deadline) == ("", whole.forms, whole.key, whole.deadline)
