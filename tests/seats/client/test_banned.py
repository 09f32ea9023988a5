from referee.store import bans
from tests.seats.client.rig import Player
from tests.world import World


def test_a_seat_that_is_banned_stops_and_says_why(tmp_path):
    world = World(tmp_path)
    player = Player(world, tmp_path, "ada")
    for _ in range(3):
        player.step()
        world.tick(1)
    bans.add(world.db, bans.Ban("ada.test", "domain", "", world.clock()))
    world.tick(1)
    player.step()
    assert "the operator has banned" in player.failure
