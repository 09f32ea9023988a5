"""What format 2 adds: each turn's slips, and where a "what if" came from."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from referee.record.audit.auditor import Auditor
from referee.store import database, tables
from referee.table.play import Origin
from referee.table.setup import seat_players
from referee.table.table import Table
from tests.table.bench import START, Bench

STORED = Path(__file__).parents[1] / "store"


def clumsy_vote(**setup):
    bench = Bench(seats=3, rounds=1, passes=0)
    drawn = sorted(bench.table.setup.seats.values(), key=lambda player: player.ref)
    bench.table = Table(
        replace(bench.table.setup, seats=seat_players(bench.table.setup.seed, drawn), **setup)
    )
    bench.table.begin(START)
    bench.send("A", "I think I shall vote for B.")
    bench.send("A", "[MODEL KEY] stand-in [/MODEL]")
    bench.send("A", "[VOTE KEY] Z [/VOTE]")
    bench.send("A", "[VOTE KEY] B [/VOTE]")
    bench.send("A", "[VOTE KEY] C [/VOTE]")
    bench.send("B", "Out of office", automatic=True)
    bench.send("C", "[VOTE KEY] B [/VOTE]")
    bench.table.close(START)
    return bench.table


def test_a_turn_counts_bounces_and_repairs_and_names_the_stand_in():
    table = clumsy_vote()
    assert json.loads(table.transcript)["turns"][0]["slips"] == {"A": {"bounces": 2, "repairs": 2, "cut": 0}}
    assert table.record.turns[0].models == {"A": "stand-in"}
    assert Auditor().audit(table.transcript).problem is None


def test_slips_outlive_the_process(tmp_path):
    table, db = clumsy_vote(lobby="open"), database.connect(tmp_path / "db")
    tables.add(db, table, 0, None)
    tables.add_turn(db, table.id, 1, table.play.closed[0], START)
    assert tables.load(db, table.id).transcript == table.transcript
    db.close()


def test_a_game_begun_under_format_1_ends_under_it():
    sealed = clumsy_vote(format=1).transcript
    assert sealed.startswith(b'{"format": 1,') and b"slips" not in sealed and b"origin" not in sealed
    assert Auditor().audit(sealed).problem is None


@pytest.mark.parametrize("sample", sorted(STORED.glob("schema-[12].sql")), ids=lambda file: file.stem)
def test_a_table_that_an_earlier_release_drew_keeps_format_1(sample, tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as db:
        db.executescript(sample.read_text("utf-8"))
    with closing(database.connect(tmp_path / "db")) as db:
        assert {tables.load(db, game).setup.format for game in tables.open_ids(db)} == {1}


def test_a_what_if_has_an_id_of_its_own_and_audits():
    first = clumsy_vote()
    one, other = (clumsy_vote(origin=Origin(first.id, 1, branch)) for branch in "ab")
    assert len({first.id, one.id, other.id}) == 3
    assert json.loads(one.transcript)["origin"] == {"game": first.id, "turn": 1, "branch": "a"}
    assert Auditor().audit(one.transcript).problem is None


@pytest.mark.parametrize(
    ("old", "new", "where"),
    [
        (b'"slips": {"A"', b'"slips": {"Z"', "turns[0].slips.Z"),
        (b'"cut": 0', b'"cut": -1', "turns[0].slips.A.cut"),
        (b'"format": 2', b'"format": 1', "turns[0].slips"),
        (b'"origin": null', b'"origin": {"game": "0x1", "turn": 1, "branch": ""}', "id"),
    ],
)
def test_the_audit_names_a_new_field_that_cannot_be(old, new, where):
    assert Auditor().audit(clumsy_vote().transcript.replace(old, new)).problem.where == where
