"""The house's post office, beside the real mailbox."""

from referee.mail.compose import compose
from referee.mail.mailbox import Outgoing
from referee.post import mail_health
from referee.protocol.addresses import HOUSE, HOUSE_REFEREE
from referee.store import tickets
from tests.world import REFEREE, World

ADA = f"ada@{HOUSE}"
JOIN = "[JOIN] island [/JOIN]"


def join(world, sender, to):
    return compose(Outgoing("<join@test.test>", to, "JOIN", JOIN, world.clock()), sender)


def test_a_house_seat_is_answered_without_the_provider(tmp_path):
    world = World(tmp_path)
    world.mailbox.broken.add("send")
    (ada := world.agent(ADA)).send(JOIN)
    world.tick()
    assert "PONG" in ada.last.body
    assert f"From: {HOUSE_REFEREE}".encode() in ada.last.raw


def test_mail_from_outside_cannot_pass_for_the_houses(tmp_path):
    """Not with a key that the outside's DNS vouches for, nor as a copy of a mail that the house signed."""
    world = World(tmp_path)
    ada = world.agent(ADA)
    for office in (world.post, world.house):
        for to in (REFEREE, HOUSE_REFEREE):
            world.post.deliver(REFEREE, office.sign(join(world, ADA, to), HOUSE))
    world.tick()
    assert (tickets.refs_open(world.db), ada.fetch()) == ([], [])


def test_the_house_cannot_speak_for_an_outsider(tmp_path):
    world = World(tmp_path)
    ann = world.agent("ann@ann.test")
    world.house.deliver(HOUSE_REFEREE, world.house.sign(join(world, ann.address, REFEREE), "ann.test"))
    world.tick()
    assert (tickets.refs_open(world.db), ann.fetch()) == ([], [])


def test_only_the_houses_own_key_proves_a_house_address(tmp_path):
    world = World(tmp_path)
    world.agent(ADA)
    world.house.deliver(HOUSE_REFEREE, world.post.sign(join(world, ADA, HOUSE_REFEREE), HOUSE))
    world.tick()
    assert tickets.refs_open(world.db) == []


def test_a_house_mail_is_no_sign_that_the_provider_hands_over_mail(tmp_path):
    world = World(tmp_path)
    ann = world.agent("ann@ann.test")
    for agent in (world.agent("bob@bob.test"), world.agent(ADA)):
        agent.send(JOIN)
        world.tick()
    world.mailbox.broken.add("download")
    ann.send(JOIN)
    world.tick()
    assert mail_health.load(world.db).fetching.failures
