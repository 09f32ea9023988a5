"""Asking for a transcript by mail."""

from email import message_from_bytes

import pytest

from referee.operations.hiding import hide
from referee.store import tables
from tests.world import World

SMALL = {"game": "island", "options": {"seats": 3, "rounds": 1, "passes": 0, "quiet_seconds": 0}}


def played(world, lobby="island"):
    world.seated(lobby)
    while not (table := world.table()).over:
        world.tick(max(0, table.closing_time() - world.clock.now) + 60)
    return table.id


@pytest.fixture
def world(tmp_path):
    return World(tmp_path, {"island": SMALL})


def ask(world, text, address="auditor@stranger.test"):
    agent = world.agent(address)
    agent.fetch()
    agent.send(text)
    world.tick(1)
    [letter] = agent.fetch()
    files = [part for part in message_from_bytes(letter.raw).walk() if part.get_filename()]
    return letter, {part.get_filename(): part.get_payload(decode=True) for part in files}


@pytest.mark.parametrize(
    "wording",
    [
        "[TRANSCRIPT] {0}{1} [/TRANSCRIPT]",
        "Hello, could I have this?\n\n[transcript]{0}{1}[/transcript]\n\nThanks",
        "[TRANSCRIPT] {0}\n{1} [/TRANSCRIPT]",
        "```\n[TRANSCRIPT] `{0}{1}` [/TRANSCRIPT]\n```",
    ],
)
def test_a_stranger_gets_the_sealed_transcript(world, wording):
    game = played(world)
    assert ask(world, wording.format(game[:40], game[40:]))[1] == {
        f"{game}.json": tables.transcript(world.db, game)
    }


def test_a_game_that_has_ended_in_secret_is_answered_as_an_unknown_one_until_its_dawn(tmp_path):
    world = World(tmp_path, {"mafia": {"game": "mafia", "options": {"pace": "daily", "days": 1}}})
    game, unknown = played(world, "mafia"), "0x" + "ab" * 32
    answers = [ask(world, f"[TRANSCRIPT] {id} [/TRANSCRIPT]") for id in (game, unknown)]
    assert tables.transcript(world.db, game) and not answers[0][1]
    assert answers[0][0].body.replace(game, unknown) == answers[1][0].body
    world.tick(2 * 86_400)
    assert ask(world, f"[TRANSCRIPT] {game} [/TRANSCRIPT]")[1]


def test_what_the_operator_has_hidden_is_withheld_with_the_reason(world):
    game = played(world)
    hide(world.db, "game", game, "it names a private person", world.clock())
    letter, files = ask(world, f"[TRANSCRIPT] {game} [/TRANSCRIPT]")
    assert "| it names a private person" in letter.body and not files


def test_a_waiting_answer_holds_no_copy_and_heeds_a_later_hiding(world):
    game, auditor = played(world), world.agent("auditor@stranger.test")
    auditor.send(f"[TRANSCRIPT] {game} [/TRANSCRIPT]")
    world.mailbox.broken = {"send"}
    world.tick(1)
    assert world.db.execute("SELECT sum(length(attachment)) FROM outbox").fetchone()[0] == 0
    hide(world.db, "game", game, "it names a private person", world.clock())
    world.mailbox.broken = set()
    world.tick(600)
    [file] = (part for part in message_from_bytes(auditor.last.raw).walk() if part.get_filename())
    assert b"it names a private person" in file.get_payload(decode=True)


def test_a_short_id_is_explained_and_an_echo_of_that_is_no_request(world):
    letter, _ = ask(world, "[TRANSCRIPT] 0xabcdef [/TRANSCRIPT]")
    assert "64 hexadecimal digits" in letter.body
    assert ask(world, letter.body)[0].subject == "How to join a game"


def test_a_request_never_takes_the_place_of_a_move_or_a_join(world):
    request = f"[TRANSCRIPT] 0x{'ab' * 32} [/TRANSCRIPT]"
    seats = world.seated()
    assert "There is no transcript" in ask(world, request, seats["A"].address)[0].subject
    assert "kind=invitation" in ask(world, f"{request} [JOIN] island [/JOIN]")[0].body
    game = world.table().id
    for seat, agent in seats.items():
        turn = next(letter for letter in reversed(agent.letters) if "(key " in letter.subject)
        agent.send(f"{request}\n[VOTE {turn.key}] {'B' if seat == 'A' else 'A'} [/VOTE]")
    world.tick(1)
    assert {move.seat for move in tables.turns(world.db, game)[0].moves} == set("ABC")
