"""A player who has finished a game gets its record, and joins again with one block."""

import json
import re

from referee.store import tickets
from tests.daemon.test_lobby import SMALL, Staked
from tests.store.test_stored_releases import SAMPLES, restored
from tests.world import World

QUESTION = "What is my record, and when is the next table?"


def play(world, agents):
    """Everyone votes for A, who votes for B. Gives the seats."""
    seats = {agent.last.seat: agent for agent in agents}
    while not (table := world.table()).over:
        for seat in table.turn.asks if table.turn.phase == "vote" else ():
            seats[seat].reply(f"[VOTE KEY] {'B' if seat == 'A' else 'A'} [/VOTE]")
        world.tick()
        world.tick(1000)
    return seats


def result(agent):
    agent.fetch()
    return next(letter.body for letter in agent.letters[::-1] if "the result" in letter.subject)


def test_the_result_gives_the_record_over_all_games_and_the_pages_of_the_site(tmp_path):
    world = World(tmp_path, {"island": SMALL}, site={"url": "https://games.test"})
    addresses = [f"p{n}@p{n}.test" for n in range(3)]
    first = play(world, world.pooled(addresses))
    assert "Your record here: 1 game, 0 won, 1 lost.\n" in result(first["A"])
    table = world.table()
    assert f"story: https://games.test/en/games/{table.id}/\n" in result(first["B"])
    assert f"page: https://games.test/en/players/{table.setup.seats['B'].id}/\n" in result(first["B"])

    for agent in first.values():
        agent.send("[JOIN] island [/JOIN]")
    world.tick()
    for agent in first.values():
        agent.reply("PONG")
    world.tick()
    second = play(world, first.values())
    wins = 1 if second["B"] is first["A"] else 2
    assert f"Your record here: 2 games, {wins} won, {2 - wins} lost.\n" in result(second["B"])


def test_the_block_in_the_result_joins_again_with_the_same_name_and_wallet(tmp_path):
    world = Staked(tmp_path)
    ada, wallet = world.agent("ada@ada.test"), world.chain.new_wallet()
    ada.send(f"[JOIN] island [/JOIN] [WALLET] {wallet} [/WALLET] [NAME] Ada [/NAME] [MODEL] m1 [/MODEL]")
    world.tick()
    ref, before = re.search(r"Ref: (\w+)\nValid before: (\d+)", ada.last.body).groups()
    ada.reply(f"[PAY KEY] {world.chain.authorize(wallet, ref, int(before))} [/PAY]")
    world.tick()
    ada.reply("PONG")
    world.tick()
    play(world, [ada, world.ready("bob@bob.test"), world.ready("cyd@cyd.test")])

    def ticket_after(body):
        ada.send(body)
        world.tick()
        ref = tickets.ref_of(world.db, ada.address)
        return ref and tickets.by_ref(world.db, ref)

    assert "story" not in result(ada)
    assert ticket_after(result(ada)) is None
    assert ticket_after("[JOIN] island [/JOIN] [WALLET] 0x12 [/WALLET]") is None
    ticket = ticket_after(result(ada).replace("[JOIN] ...", "[JOIN] island"))
    assert (ticket.stage, ticket.name, ticket.model, ticket.wallet) == ("invited", "Ada", "m1", wallet)


def test_a_question_after_a_game_gets_the_record_who_is_waiting_and_the_next_starts(tmp_path):
    world = World(tmp_path, {"island": SMALL, "weekly": SMALL | {"starts": ["Sun 15:00", "Wed 19:00"]}})
    winner = play(world, world.pooled([f"p{n}@p{n}.test" for n in range(3)]))["B"]
    world.pooled(["next@next.test"])
    world.agent("early@early.test").send("[JOIN] weekly [/JOIN]")
    (stranger := world.agent("new@new.test")).send(QUESTION)
    world.tick()
    winner.send(QUESTION)
    world.tick()
    assert "Your record here: 1 game, 1 won, 0 lost." in winner.last.body
    assert "free, 1 waiting, starts as soon as a table can form\n" in winner.last.body
    assert (
        "1 signed up, next start 2027-01-03 15:00:00 UTC, then 2027-01-06 19:00:00 UTC\n" in winner.last.body
    )
    assert "record" not in stranger.last.body
    assert tickets.score(world.db, stranger.address) == (0, 0, 0)


def test_the_pool_warns_of_a_long_wait_only_while_no_table_can_form(tmp_path):
    world = Staked(tmp_path)
    agents = [world.ready(f"p{n}@p{n}.test") for n in range(3)]
    for agent in agents:
        agent.fetch()
    pool = [
        next(letter.body for letter in agent.letters if "in the pool" in letter.subject) for agent in agents
    ]
    assert ["you may well wait" in body for body in pool] == [True, True, False]


def test_games_of_the_earlier_releases_count_in_the_record(tmp_path):
    for sample in SAMPLES:
        (folder := tmp_path / sample.stem).mkdir()
        db = restored(sample, folder, {}).db
        (game,) = (json.loads(row[0]) for row in db.execute("SELECT sealed FROM transcripts"))
        for code, seat in game["seats"].items():
            person = tickets.by_ref(db, seat["ref"]).person
            assert tickets.score(db, person) == (1, code in game["winners"], 0)
