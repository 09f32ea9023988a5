import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from referee.errors import UserError
from referee.operations.status import read_status
from referee.settings.referee import Settings
from referee.store import database, meta


@pytest.fixture
def file(tmp_path):
    with closing(database.connect(tmp_path / "data" / database.FILE_NAME)) as db:
        meta.put(db, "kept", "yes")
    return tmp_path / "data" / database.FILE_NAME


@pytest.fixture
def later_schema(tmp_path, monkeypatch):
    """Adds scripts to a copy of the schema, as a later release would."""
    folder = shutil.copytree(database.SCHEMA, tmp_path / "schema")
    monkeypatch.setattr(database, "SCHEMA", folder)
    return lambda name, script: (folder / name).write_text(script)


def version(file):
    with closing(sqlite3.connect(file)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def test_migrations_run_in_the_order_of_their_numbers_and_keep_the_rows(file, later_schema):
    later_schema("90-a.sql", "CREATE TABLE later (a);")
    later_schema("100-b.sql", "ALTER TABLE later ADD COLUMN b; INSERT INTO later VALUES (1, 2);")
    with pytest.raises(UserError, match="run `referee tick` to bring it to 100"):
        database.connect(file, read_only=True)
    for _ in range(2):
        with closing(database.connect(file)) as db:
            assert meta.get(db, "kept") == "yes"
            assert [tuple(row) for row in db.execute("SELECT * FROM later")] == [(1, 2)]
    assert version(file) == 100


def test_a_migration_that_fails_changes_nothing(file, later_schema):
    before = version(file)
    later_schema("80-a.sql", "DELETE FROM meta;")
    later_schema("90-a.sql", "CREATE TABLE meta (again);")
    with pytest.raises(UserError, match="already exists"):
        database.connect(file)
    with closing(sqlite3.connect(file)) as db:
        assert (version(file), meta.get(db, "kept")) == (before, "yes")


@pytest.mark.parametrize("read_only", [False, True])
def test_a_newer_database_is_refused(file, read_only):
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 999")
    with pytest.raises(UserError, match=r"has schema 999, and this referee knows up to \d+: upgrade it"):
        database.connect(file, read_only=read_only)
    assert version(file) == 999


def test_another_programs_database_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other")) as db:
        db.execute("CREATE TABLE accounts (name)")
    with pytest.raises(UserError, match="not a referee's database"):
        database.connect(tmp_path / "other")
    assert version(tmp_path / "other") == 0


def test_a_database_that_is_being_made_is_not_there_yet(tmp_path):
    (file := tmp_path / database.FILE_NAME).touch()
    settings = Settings(data=tmp_path, mail={"address": "r@r.test", "kind": "maildir", "folder": tmp_path})
    assert read_status(settings, 0).ticked_at is None
    with closing(sqlite3.connect(file)) as maker:
        maker.executescript("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; CREATE TABLE meta (name);")
        assert read_status(settings, 0).ticked_at is None


def test_it_is_born_unreadable_to_other_users(file):
    assert not any(path.stat().st_mode & 0o027 for path in (file.parent, *file.parent.iterdir()))


def test_a_closed_database_is_whole_in_its_one_file(file, tmp_path):
    with closing(sqlite3.connect(shutil.copy(file, tmp_path / "copy"))) as db:
        assert meta.get(db, "kept") == "yes"


def test_a_user_who_cannot_write_reads_it_while_no_writer_is_up():
    script = """if True:
        import os, pathlib, sys
        from referee.store import database, meta
        scripts = database._migrations()
        database._migrations = lambda: scripts  # the checkout may be closed to the other user
        pathlib.Path.cwd().as_uri()  # and so may the modules that this imports on first use
        if os.geteuid() == 0:  # root writes whatever the modes say
            os.setuid(65534)
        print(meta.get(database.connect(pathlib.Path(sys.argv[1]), read_only=True), "kept"))"""
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        file = Path(folder, database.FILE_NAME)
        with closing(database.connect(file)) as db:
            meta.put(db, "kept", "yes")
        for path in file.parent.iterdir():
            path.chmod(0o444)
        file.parent.chmod(0o555)
        done = subprocess.run([sys.executable, "-c", script, file], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("yes\n", "")


def test_a_part_of_a_transaction_can_fail_alone(file):
    with closing(database.connect(file)) as db:
        with database.transaction(db):
            meta.put(db, "outer", 1)
            with pytest.raises(ZeroDivisionError), database.transaction(db):
                meta.put(db, "inner", 1)
                meta.put(db, "inner", 1 / 0)
        assert (meta.get(db, "outer"), meta.get(db, "inner")) == (1, None)
