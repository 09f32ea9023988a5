"""What each released schema stored still opens, whole, and plays on."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from referee.record.audit.auditor import Auditor
from referee.store import database, tickets
from tests.world import World

SAMPLES = sorted(Path(__file__).parent.glob("schema-*.sql"))
STORED_AT = 1_798_901_107.0
LOBBIES = {"island": {"game": "island"}, "mafia": {"game": "mafia"}}


def test_every_earlier_schema_has_a_sample():
    """The newest may still change, so its sample is made when it is released."""
    versions = {int(file.name.partition("-")[0]) for file in database.SCHEMA.glob("*.sql")}
    assert {int(file.stem.removeprefix("schema-")) for file in SAMPLES} >= versions - {max(versions)}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda file: file.stem)
def test_a_stored_database_has_todays_schema_and_its_game_goes_on(sample, tmp_path):
    """A sample holds a finished game, one in mid-turn with a bounce unsent, and a player in a pool."""
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data" / database.FILE_NAME)) as db:
        db.executescript(sample.read_text("utf-8"))
        (sealed,) = db.execute("SELECT sealed FROM transcripts").fetchone()
    world = World(tmp_path, LOBBIES, start=STORED_AT)
    shape = "SELECT name, sql FROM sqlite_schema ORDER BY name"
    with closing(database.connect(tmp_path / "new.sqlite")) as new:
        assert list(map(tuple, world.db.execute(shape))) == list(map(tuple, new.execute(shape)))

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
