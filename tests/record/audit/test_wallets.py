"""An operator that stakes a wallet of its own in a player's place."""

from dataclasses import replace

import pytest

from referee.daemon.seating import Seating
from referee.mail.compose import compose
from referee.mail.mailbox import Outgoing
from referee.store import tables
from seats.client.copies import Copies
from tests.faults.staked import StakedWorld, vote
from tests.record.audit.games import finding, said
from tests.world import REFEREE, START

OPERATORS = "0x" + "77" * 20


def audit_as_a_seat(folder, keep=lambda letter: True, joined_as=None):
    """A game is played, and its first player checks it as `seats` does, from its own copies."""
    world = StakedWorld(folder)
    seats = world.seated()
    agent, copies = seats["B"], Copies(folder / "copies")
    join = f"[JOIN] island [/JOIN] [WALLET] {joined_as or world.wallets[agent.address]} [/WALLET]"
    sent = {"JOIN": join, f"Re: {agent.last.subject}": f"[VOTE {agent.last.key}] A [/VOTE]"}
    now = world.clock()
    vote(seats)
    for seconds in (1, 60, 1):
        world.tick(seconds)
    agent.fetch()
    for n, (subject, body) in enumerate(sent.items()):
        if keep(subject):
            copies.keep(
                compose(Outgoing(f"<{n}@a.test>", REFEREE, subject, body, [START, now][n]), agent.address)
            )
    for letter in agent.letters:
        if keep(letter.subject):
            copies.keep(letter.raw)
    game = world.table().id
    return copies.audit(game, tables.transcript(world.db, game))


def test_an_honest_game_says_that_the_wallet_was_checked(tmp_path):
    report = audit_as_a_seat(tmp_path)
    assert finding(report) == ("agrees", None), said(report)
    assert "the wallet of seat B is the one in its JOIN and its invitation" in said(report)


@pytest.mark.parametrize("lost", ["nothing", "JOIN", "invitation"])
def test_another_wallet_under_the_players_ref_disagrees(tmp_path, monkeypatch, lost):
    player = Seating._player

    def swapped(seating, lobby, ticket):
        return replace(player(seating, lobby, ticket), wallet="0x77" + ticket.ref[-38:])

    monkeypatch.setattr(Seating, "_player", swapped)
    assert finding(audit_as_a_seat(tmp_path, lambda subject: lost not in subject)) == (
        "disagrees",
        "seats.B.wallet",
    )


def test_an_invitation_that_fits_the_transcript_and_not_the_join_disagrees(tmp_path):
    assert finding(audit_as_a_seat(tmp_path, joined_as=OPERATORS)) == ("disagrees", "seats.B.wallet")


def test_with_neither_mail_the_report_says_that_the_wallet_was_not_checked(tmp_path):
    report = audit_as_a_seat(tmp_path, lambda subject: "JOIN" not in subject and "invitation" not in subject)
    assert "the wallet of seat B was not checked" in said(report)
