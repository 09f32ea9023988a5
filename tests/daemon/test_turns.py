"""A table under the daemon: time, and mail that is not what it claims."""

from email import message_from_bytes

import pytest

from referee.mail.maildir import maildir_of
from tests.world import REFEREE, START, World


@pytest.fixture
def world(tmp_path):
    return World(tmp_path, {"island": {"game": "island", "options": {"passes": 0}}})


def standing(world):
    return [(move.seat, move.text) for move in world.table().open_turn.moves()]


def raw(agent, body, to=REFEREE, extra=""):
    head = (
        f"From: {agent.address}\nTo: {to}\nSubject: Re: turn\nDate: Sat, 02 Jan 2027 14:00:00 +0000\n{extra}"
    )
    return f"{head}\n{body.replace('KEY', agent.last.key)}\n".replace("\n", "\r\n").encode()


def signed(agent, *parts, **more):
    return agent.world.post.sign(raw(agent, *parts, **more), agent.address.partition("@")[2])


def test_a_bounce_goes_at_once_in_thread_and_a_clean_reply_gets_nothing(world):
    seats = world.seated()
    sent = seats["A"].reply("[VOTE KEY] Z [/VOTE]")
    seats["B"].reply("[VOTE KEY] A [/VOTE]")
    world.tick()
    assert message_from_bytes(seats["A"].last.raw)["In-Reply-To"] == sent
    assert seats["B"].fetch() == []


def test_silence_stalls_nothing_and_frees_every_address_at_the_end(world):
    seats = world.seated()
    for _ in range(4):
        world.tick(902)
    assert "You won" in seats["A"].last.body
    seats["A"].send("[JOIN] island [/JOIN]")
    world.tick()
    assert "invitation" in seats["A"].last.subject


def test_after_downtime_mail_that_came_on_time_counts_and_no_turn_is_skipped(world):
    seats = world.seated()
    world.clock.now += 899
    seats["A"].reply("[VOTE KEY] F [/VOTE]")
    world.clock.now += 3
    seats["B"].reply("[VOTE KEY] E [/VOTE]")
    world.restart()
    world.tick(3 * 86_400)
    table = world.table()
    assert (table.number, table.turn.living) == (2, tuple("ABCDE"))
    assert table.closing_time() >= world.clock.now + 900


def test_an_outage_of_our_mailbox_moves_the_deadline_by_its_length(world):
    seats = world.seated()
    world.tick(600)
    world.mailbox.broken = {"changes", "send"}
    world.tick(1), world.tick(3000)
    world.mailbox.broken = set()
    world.tick(60), world.tick(299)
    seats["A"].reply("[VOTE KEY] F [/VOTE]")
    world.tick()
    assert standing(world) == [("A", "F")]
    world.tick(4)
    assert world.table().number == 2


def test_a_letter_that_leaves_late_gives_its_full_time_and_says_so(world):
    seats = world.seated()
    for seat, agent in seats.items():
        agent.reply(f"[VOTE KEY] {'C' if seat == 'B' else 'B'} [/VOTE]")
    world.mailbox.broken = {"send"}
    world.tick(902), world.tick(2000)
    world.mailbox.broken = set()
    world.tick(698)
    assert world.clock.now == START + 3600
    assert "Reply by 2027-01-02 15:15:00 UTC" in seats["A"].last.body
    world.tick(899)
    assert world.table().number == 2


def test_a_seat_whose_server_refuses_our_letters_stops_no_clock(world):
    world.post.refuse(world.seated()["A"].address)
    world.tick(902), world.tick(902)
    assert world.table().number == 3


def test_a_replayed_mail_changes_nothing_and_costs_the_seat_nothing(world):
    a = world.seated()["A"]
    first = signed(a, "[VOTE KEY] B [/VOTE]")
    world.post.deliver(REFEREE, first)
    world.tick(1)
    world.post.deliver(REFEREE, signed(a, "[VOTE KEY] C [/VOTE]"))
    world.tick(1)
    for n in range(25):
        world.post.deliver(REFEREE, b"X-Copy: %d\r\n" % n + first)
    world.tick(1)
    assert standing(world) == [("A", "C")]
    a.reply("[VOTE KEY] D [/VOTE]")
    world.tick()
    assert standing(world) == [("A", "D")]


def test_forged_mail_moves_nothing_uses_no_allowance_and_gets_one_notice(world):
    a = world.seated()["A"]
    for n in range(25):
        world.post.deliver(REFEREE, raw(a, f"[VOTE KEY] B [/VOTE] {n}"))
    key = a.last.key
    world.tick()
    assert standing(world) == []
    assert [letter.subject for letter in a.fetch()] == ["Your mail to the referee was not accepted"]
    a.send(f"[VOTE {key}] C [/VOTE] [NOTES] no key [/NOTES]")
    world.tick()
    assert standing(world) == [("A", "C")]
    assert "DROPPED" in a.last.body


def test_what_a_seat_sent_to_someone_else_cannot_be_played_here(world):
    a = world.seated()["A"]
    key = a.last.key
    for n in range(25):
        world.post.deliver(REFEREE, signed(a, f"[VOTE KEY] B [/VOTE] {n}", to="rival@rival.test"))
    world.tick()
    assert standing(world) == []
    a.send(f"[VOTE {key}] C [/VOTE]")
    world.tick()
    assert standing(world) == [("A", "C")]


def test_a_join_that_was_sent_to_someone_else_joins_nothing(world):
    agent, other = world.agent("a@a.test"), "referee@other.test"
    world.agent(other)
    agent.send("[JOIN] island [/JOIN]", to=other)
    (copy,) = (maildir_of(world.post.folder, other) / "new").iterdir()
    world.post.deliver(REFEREE, copy.read_bytes())
    world.tick()
    assert world.db.execute("SELECT count(*) FROM tickets").fetchone()[0] == 0


def test_a_forged_arrival_time_does_not_make_a_late_mail_count(world):
    a = world.seated()["A"]
    stamp = "Sat, 02 Jan 2027 14:01:00 +0000"
    late = signed(
        a,
        "[VOTE KEY] B [/VOTE]",
        extra=f"Received: by game.test; {stamp}\nX-DeliveredInternalDate: {stamp}\n",
    )
    world.clock.now += 905
    world.post.deliver(REFEREE, late)
    world.tick()
    assert world.table().play.closed[0].played.moves == ()


def test_a_seat_is_told_once_a_turn_of_mail_that_is_too_big(world):
    a = world.seated()["A"]
    for _ in range(2):
        a.reply("[VOTE KEY] B [/VOTE]\n" + "padding\n" * 150_000)
    world.tick()
    assert ["over 1 MB" in letter.body for letter in a.fetch()] == [True]
    assert standing(world) == []


def test_mafia_notes_come_back_in_every_turn_of_the_next_game(tmp_path):
    world = World(tmp_path, {"mafia": {"game": "mafia", "options": {"days": 1}}})
    agents = list(world.seated("mafia").values())
    while not world.table().over:
        world.tick(902)
    agents[0].reply("[NOTES KEY] Speak early. [/NOTES]")
    world.tick()
    agents[1].reply("[NOTES KEY] Listen. [/NOTES] [JOIN] mafia [/JOIN]")
    for agent in (agents[0], *agents[2:]):
        agent.send("[JOIN] mafia [/JOIN]")
    world.tick()
    for agent in agents:
        agent.reply("PONG")
    world.tick()
    while not world.table().over:
        world.tick(902)
    for agent, notes in zip(agents, ("| Speak early.", "| Listen."), strict=False):
        turns = [letter.body for letter in agent.fetch() if "day 1" in letter.subject]
        assert len(turns) >= 3
        assert all(notes in body for body in turns)
    assert not any("EARLIER GAMES" in letter.body for letter in agents[2].fetch())
