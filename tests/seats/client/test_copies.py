"""A seat keeps its mail, and holds each result to it."""

import pytest

from referee.record.audit.auditor import Auditor
from referee.table.open_turn import OpenTurn
from seats.client import copies
from tests.seats.client.rig import SHORT, Player, play
from tests.world import World


@pytest.fixture
def world(tmp_path):
    return World(tmp_path, {"island": {"game": "island", "options": SHORT}})


def verdicts(player):
    return [news.letter.audit for news in player.news if news.kind == "result"]


def test_each_game_is_audited_from_a_folder_of_its_own_and_old_ones_that_agreed_go(
    world, tmp_path, monkeypatch
):
    monkeypatch.setattr(copies, "GAMES_KEPT", 1)
    ada, *_ = players = [Player(world, tmp_path, name, games=2) for name in ("ada", "bob", "cyd")]
    play(world, players)
    assert (verdicts(ada), ada.told("AUDIT")) == (["agrees", "agrees"], [])
    [folder] = (tmp_path / "ada.mail").glob("0x*")
    report = Auditor(mail=folder).audit(folder / "transcript.json")
    assert (folder.name, report.verdict) == (world.table().id, "agrees")
    assert report.checks["mail"].facts["moves"] > 0


def test_a_seat_says_loudly_that_the_referee_changed_its_move(world, tmp_path, monkeypatch):
    moves = OpenTurn.moves

    def crooked(turn):
        return [m._replace(text="I surrender") if (m.seat, m.name) == ("A", "TO") else m for m in moves(turn)]

    players = [Player(world, tmp_path, name) for name in ("ada", "bob", "cyd")]
    with monkeypatch.context() as patched:
        patched.setattr(OpenTurn, "moves", crooked)
        play(world, players, lambda: all(player.at.number == 2 for player in players))
    play(world, players)
    [victim] = (player for player in players if verdicts(player) == ["disagrees"])
    [alarm] = (news for news in victim.news if "AUDIT DISAGREES" in news.text)
    assert (alarm.kind, '"I surrender"' in alarm.text) == ("trouble", True)
    assert len(list(tmp_path.glob("*.mail/0x*/audit.txt"))) == 1
