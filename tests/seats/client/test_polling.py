from tests.seats.client.rig import Player
from tests.world import World


def test_a_seat_looks_often_only_around_its_own_mail(tmp_path):
    world = World(tmp_path)
    ann = Player(world, tmp_path, "ann")
    for _ in range(3):
        ann.step()
        world.tick()
    assert (ann.at.stage, ann.home.pause) == ("waiting", 1)
    world.tick(after=61)
    ann.step()
    assert 60 / ann.home.pause <= 12
