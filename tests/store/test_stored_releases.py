"""What each released schema stored still opens, whole, and plays on."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from referee.durations import DAY
from referee.operations.status import read_status
from referee.post import outbox, overview
from referee.record.audit.auditor import Auditor
from referee.store import database, tables, tickets
from tests.operating.desk import SMALL
from tests.world import World

SAMPLES = sorted(Path(__file__).parent.glob("schema-*.sql"))
STORED_AT = 1_798_901_107.0
LOBBIES = {"island": {"game": "island"}, "mafia": {"game": "mafia"}}


def test_every_earlier_schema_has_a_sample():
    """The newest may still change, so its sample is made when it is released."""
    versions = {int(file.name.partition("-")[0]) for file in database.SCHEMA.glob("*.sql")}
    assert {int(file.stem.removeprefix("schema-")) for file in SAMPLES} >= versions - {max(versions)}


def restored(sample, folder, lobbies):
    (folder / "data").mkdir()
    with closing(sqlite3.connect(folder / "data" / database.FILE_NAME)) as db:
        db.executescript(sample.read_text("utf-8"))
    return World(folder, lobbies, start=STORED_AT)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda file: file.stem)
def test_a_stored_database_gets_todays_schema(sample, tmp_path):
    shape = "SELECT name, sql FROM sqlite_schema ORDER BY name"
    world = restored(sample, tmp_path, LOBBIES)
    with closing(database.connect(tmp_path / "new.sqlite")) as new:
        assert list(map(tuple, world.db.execute(shape))) == list(map(tuple, new.execute(shape)))


def test_letters_that_the_second_release_held_back_cost_their_readers_no_time(tmp_path):
    """Its provider was throttling a turn's letters, a bounce and a PING, and strangers had had their help."""
    lobby = {"game": "island", "options": {"seats": 3, "rounds": 1, "passes": 1}}
    world = restored(SAMPLES[1], tmp_path, dict.fromkeys(("first", "second", "third"), lobby))
    readers = ("p1@second1.test", "pinged@agent9.test", *(f"p{n}@third{n}.test" for n in range(3)))
    agents, turns = [world.agent(address) for address in readers], "SELECT count(*) FROM turns"
    assert [row[0] for row in world.db.execute("SELECT person FROM known")] == ["p2@first2.test"]  # seat A
    assert read_status(world.settings, STORED_AT).mail.sent_today == 39
    assert outbox.ever_written(world.db) == 41
    (closed,) = world.db.execute(turns).fetchone()
    world.mailbox.broken = {"send"}
    world.tick(500)
    world.mailbox.broken = set()
    world.tick(60), world.tick(590)  # the bounced seat had 597 s left
    assert [len(agent.fetch()) for agent in agents] == [1] * 5
    assert world.db.execute(turns).fetchone()[0] == closed and tickets.refs_at(world.db, "pinged")
    assert tickets.pooled(world.db, "first").outsiders == 1
    while tables.open_ids(world.db):
        world.tick(902)
    sealed = [row[0] for row in world.db.execute("SELECT sealed FROM transcripts")]
    assert [Auditor().audit(transcript).verdict for transcript in sealed] == ["agrees"] * 3
    assert sum(b"Stay calm." in transcript for transcript in sealed) == 1


def test_a_game_of_the_first_release_goes_on(tmp_path):
    """The sample holds a finished game, one in mid-turn with a bounce unsent, and a player in a pool."""
    world = restored(SAMPLES[0], tmp_path, LOBBIES)
    (sealed,) = world.db.execute("SELECT sealed FROM transcripts").fetchone()
    assert not overview.is_known(world.db, "p0@island0.test")  # it finished a game, but without a move

    agents = [world.agent(player.address) for player in world.table().setup.seats.values()]
    world.tick(60)
    assert sum("DROPPED" in letter.body for agent in agents for letter in agent.fetch()) == 1
    assert tickets.pooled(world.db, "island").outsiders == 1
    while not world.table().over:
        world.tick(902)
    first, second = (row[0] for row in world.db.execute("SELECT sealed FROM transcripts ORDER BY rowid"))
    assert first == sealed
    assert b"Stay calm." in second
    assert b"I am next." in second
    assert [Auditor().audit(transcript).verdict for transcript in (first, second)] == ["agrees", "agrees"]


def restore_chain(local, sample):
    """Starts anvil again from nothing, and mines the sample's transactions at their own times."""
    local.rpc("anvil_reset")
    local.rpc("evm_setTime", sample["blocks"][0][0] - 60)
    local.rpc("anvil_setBalance", sample["banker"], hex(10**27))
    for time, raw in sample["blocks"]:
        local.rpc("evm_setNextBlockTimestamp", time)
        assert local.node.wait(local.rpc("eth_sendRawTransaction", raw))
    local.settings.token, local.settings.pot = sample["token"], sample["pot"]
    local.settings.key_file.write_text(f"0x{sample['operator_key']:064x}")


def test_a_staked_game_of_the_first_release_is_finished_and_paid_from_its_pot(anvil, tmp_path):
    """A has voted against C. One more player has paid and waits, and one is invited and never pays."""
    sample = json.loads(Path(__file__).with_name("staked-1.json").read_bytes())
    restore_chain(anvil, sample)
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data" / database.FILE_NAME)) as db:
        db.executescript(Path(__file__).with_name("staked-1.sql").read_text("utf-8"))
    lobby = {"game": "island", "staked": True, "options": SMALL}
    world = World(tmp_path, {"island": lobby}, chain=anvil.settings, start=sample["stored_at"] + 60)
    table, agents = world.table(), {address: world.agent(address) for address in sample["wallets"]}
    a, b, c = (player.address for _, player in sorted(table.setup.seats.items()))

    agents[b].send(f"[VOTE {table.key('B')}] C [/VOTE]")
    for seconds in (1, 1000, 5, 5, 5, DAY, 5, 5, 5):
        world.tick(seconds)
    dollars = {address: anvil.balance(wallet) / 10**6 for address, wallet in sample["wallets"].items()}
    assert dollars == {a: 10.5, b: 10.5, c: 9, "pooled@agent8.test": 10, "invited@agent9.test": 10}
    assert "Your winnings" in agents[a].last.subject
    assert "Your stake" in agents["pooled@agent8.test"].last.subject
    assert "no deposit came in time" in agents["invited@agent9.test"].last.body
    assert Auditor().audit(tables.transcript(world.db, table.id)).verdict == "agrees"
