"""Every domain here signs as Microsoft does: no To and no Cc."""

import pytest

from referee.mail import maildir
from referee.table.open_turn import MAILS_A_TURN
from tests.mail.signing import MICROSOFT
from tests.post.crowd import staked_world
from tests.seats.client.rig import SHORT, Player, play
from tests.world import REFEREE, World

OTHER = "referee@other.test"


@pytest.fixture
def world(tmp_path, monkeypatch):
    monkeypatch.setattr(maildir, "_SIGNED", MICROSOFT.replace(":", " "))
    return World(tmp_path, {name: {"game": "island", "options": SHORT} for name in ("island", "second")})


def tickets(world):
    return [tuple(row) for row in world.db.execute("SELECT * FROM tickets")]


def replay(world, agent, body):
    """The agent writes to someone else, who passes the mail on with another To."""
    other = world.agent(OTHER)
    agent.send(body, to=OTHER)
    world.post.deliver(REFEREE, other.last.raw.replace(f"To: {OTHER}".encode(), f"To: {REFEREE}".encode()))
    world.tick()


def test_a_first_join_gets_its_invitation_and_a_reply_is_read(world):
    (agent,) = world.pooled(["a@a.test"])
    assert b"h=from : date" in agent.last.raw
    assert ["kind=invitation" in agent.letters[0].body, "kind=pool" in agent.last.body] == [True, True]


@pytest.mark.parametrize("text", ["", f"For {OTHER}", f"For x{REFEREE} and {REFEREE}.example"])
def test_a_replayed_join_changes_no_ticket(world, text):
    agent = world.agent("a@a.test")
    agent.send("[JOIN] island [/JOIN]")
    world.tick()
    before = tickets(world)
    replay(world, agent, f"{text}\n[JOIN] second [/JOIN]")
    assert tickets(world) == before
    assert "keep the key of your latest letter" in agent.last.body


def test_after_a_game_only_a_join_that_is_meant_for_us_gives_up_the_seat(world):
    world.restart(lobbies=world.settings.lobbies | {"mafia": {"game": "mafia"}})
    agent = world.seated("mafia")["A"]
    while not world.table().over:
        world.tick(902)
    before = tickets(world)
    replay(world, agent, "[JOIN] second [/JOIN]")
    assert tickets(world) == before
    agent.send(f"For {REFEREE}.\n[JOIN] second [/JOIN]")
    world.tick()
    assert "kind=invitation" in agent.last.body


def test_seats_play_game_after_game(world, tmp_path):
    players = [Player(world, tmp_path, name, games=2) for name in ("ann", "bob", "cat")]
    play(world, players)
    assert [player.home.seat.played for player in players] == [2, 2, 2]
    assert not [news for player in players for news in player.news if news.kind == "trouble"]


def test_a_seat_ignores_a_rivals_letter_that_is_passed_on_to_it(world, tmp_path):
    ann, rival = Player(world, tmp_path, "ann"), world.agent("rival@rival.test")
    ann.step()
    rival.send("[JOIN] island [/JOIN]")
    world.tick()
    world.post.deliver(ann.address, rival.last.raw.replace(rival.address.encode(), ann.address.encode()))
    ann.step()
    assert ann.told("wrote to another address")
    assert ann.at.ponged not in (None, rival.last.key)


def test_joins_that_a_rival_had_quoted_back_use_up_neither_a_ping_nor_a_turn(world):
    def flood(agent):
        for n in range(MAILS_A_TURN):
            replay(world, agent, f"No, thanks.\n\nSent: {n} {world.clock()}\n[JOIN] island [/JOIN] {REFEREE}")

    agent = world.agent("a@a.test")
    agent.send("[JOIN] island [/JOIN]")
    world.tick()
    before = tickets(world)
    flood(agent)
    assert tickets(world) == before
    assert [letter.subject for letter in agent.fetch()] == [agent.last.subject] * 2
    agent.reply("PONG")
    world.pooled(["b@b.test", "c@c.test"])
    world.tick(1)
    flood(agent)
    assert "kind=reminder" in agent.last.body
    agent.reply("[NOTES KEY] Mine. [/NOTES] [THOUGHT KEY] Unclosed.")
    world.tick()
    assert "kind=bounce" in agent.last.body
    assert [move.text for move in world.table().open_turn.moves()] == ["Mine."]


def test_a_late_reply_is_bounced_and_one_with_no_key_is_told_why(world):
    world.restart(lobbies={"island": {"game": "island"}})
    agent = world.seated()["A"]
    first = agent.last
    world.tick(902)
    agent.send(f"[NOTES {first.key}] Too late. [/NOTES]", f"Re: {first.subject}")
    world.tick()
    assert "kind=bounce" in agent.last.body
    agent.send("[NOTES] No key. [/NOTES]")
    world.tick()
    assert "keep the key of your latest letter" in agent.last.body


def test_only_a_reply_to_the_invitation_changes_the_wallet_that_is_about_to_pay(world, tmp_path):
    ours, theirs = ("0x" + digit * 40 for digit in "12")
    world = staked_world(tmp_path / "staked")
    agent = world.agent("a@a.test")
    agent.send(f"[JOIN] island [/JOIN] [WALLET] {ours} [/WALLET]")
    world.tick()
    before = tickets(world)
    replay(world, agent, f"{REFEREE} [JOIN] island [/JOIN] [WALLET] {theirs} [/WALLET]")
    assert ours in agent.last.body
    assert [ref for ref, *_ in tickets(world)] == [ref for ref, *_ in before]
    agent.reply(f"[JOIN] island [/JOIN] [WALLET] {theirs} [/WALLET]")
    world.tick(5)
    assert theirs in agent.last.body
