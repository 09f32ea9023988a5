"""Nothing about a night's length shows who has a role."""

import pytest

from referee.mail.mailbox import MailboxDown
from tests.world import REFEREE, World


def before_night(folder):
    """A game of Mafia whose vote is about to close, and an agent of each role."""
    options = {"seats": 7, "days": 1, "visitors": False}
    world = World(folder, {"mafia": {"game": "mafia", "options": options}})
    seats = world.seated("mafia")
    while (table := world.table()).turn.phase != "vote":
        world.tick(1000)
    return world, {role: seats[seat] for seat, role in table.play.game.roles(table.play.state).items()}


@pytest.mark.parametrize("role", ["citizen", "cop"])
def test_unread_mail_holds_up_a_night_whatever_the_role_of_its_claimed_sender(tmp_path, role):
    world, agents = before_night(tmp_path)
    world.tick(1000)
    world.clock.now = world.table().closing_time() - 2
    world.post.deliver(REFEREE, f"From: {agents[role].address}\r\nSubject: Unsigned\r\n\r\nHi".encode())
    download = world.mailbox.download

    def all_but_that_mail(entry):
        if entry.claimed == agents[role].address:
            raise MailboxDown("not this one")
        return download(entry)

    world.mailbox.download = all_but_that_mail
    world.tick()
    world.tick(10)
    assert world.table().turn.phase == "night"
    del world.mailbox.download
    world.tick(30)
    assert world.table().over


@pytest.mark.parametrize("role", ["citizen", "cop"])
def test_a_letter_that_is_slow_to_leave_does_not_lengthen_a_night(tmp_path, role):
    world, agents = before_night(tmp_path)
    send = world.mailbox.send

    def slowly(letters):
        world.clock.now += 30 * any(letter.to == agents[role].address for letter in letters)
        return send(letters)

    world.mailbox.send, opened = slowly, world.clock.now + 1000
    world.tick(1000)
    assert (world.table().turn.phase, world.table().closing_time() - opened) == ("night", 901)
