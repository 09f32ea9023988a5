import json
import time

import pytest
from prometheus_client.parser import text_string_to_metric_families

from referee.mail.mailbox import MailboxDenied
from referee.operations.problems import STUCK_FOR, problems
from referee.operations.status import read_status
from referee.store import database
from tests.operating.desk import referee, status_lines


def kinds(desk, later=0):
    return [problem.kind for problem in problems(read_status(desk.settings, desk.clock() + later))]


def test_it_shows_the_state_and_no_secret_while_a_tick_is_open(staked):
    seats, table = staked.staked_table(), staked.table()
    seats["A"].reply("[VOTE KEY] B [/VOTE] [NOTES KEY] a private plan [/NOTES]")
    staked.invited("new@agent.test")
    staked.db.execute("BEGIN IMMEDIATE")
    text, data = staked.succeed("status"), staked.succeed("status", "--json", "--prometheus", "referee.prom")
    metrics = (staked.folder / "referee.prom").read_text()

    for part in ("$3.00 held in 3 stakes", "1 invited, 0 pinged, 0 pooled, 3 seated", "Nothing needs you"):
        assert part in text
    assert f"Table {table.id[:14]}  island: turn 1 closes" in text
    assert [(one["id"], one["closes"]) for one in json.loads(data)["tables"]] == [
        (table.id, table.closing_time())
    ]
    samples = [sample for family in text_string_to_metric_families(metrics) for sample in family.samples]
    values = {(sample.name, *sample.labels.values()): sample.value for sample in samples}
    assert values["referee_held_dollars",] == values["referee_players", "island", "seated"] == 3
    assert values["referee_problems", "tick"] == 0

    secrets = [table.setup.seed[2:], table.setup.secret[2:], "private plan", "agent0.test", "127.0.0.1"]
    secrets += [*map(table.key, seats), staked.chain.operator_key[2:]]
    assert not [secret for secret in secrets if secret in text + data + metrics]


def test_check_is_silent_until_something_needs_the_operator(free):
    free.lose_database()
    done = referee(free.folder, "status", "--check")
    assert (done.returncode, done.stdout[:15]) == (1, "no tick has run")
    assert not free.file.exists()
    free.succeed("tick")
    assert free.succeed("status", "--check") == ""


def test_a_stale_tick_is_a_problem(free):
    free.tick()
    assert (kinds(free, 120), kinds(free, 400)) == ([], ["tick"])


def test_dead_credentials_are_a_problem_at_once(free):
    def refuse(cursor):
        raise MailboxDenied("the server refused the credentials")

    free.mailbox.changes = refuse
    free.tick()
    assert kinds(free) == ["credentials"]


@pytest.mark.parametrize(("broken", "found"), [("changes", ["mailbox"]), ("send", ["mailbox", "outbox"])])
def test_an_outage_is_a_problem_only_once_it_lasts(free, broken, found):
    free.tick()
    free.agent("ann@agent.test").send("[JOIN] island [/JOIN]")
    free.mailbox.broken = {broken}
    free.tick()
    assert kinds(free) == []
    free.tick(STUCK_FOR + 1)
    assert kinds(free) == found
    free.mailbox.broken = set()
    free.tick(60)
    assert kinds(free) == []


def test_low_gas_is_a_problem(staked):
    staked.chain.rpc("anvil_setBalance", staked.chain.operator, "0x1")
    staked.tick()
    done = referee(staked.folder, "status", "--check")
    assert (done.returncode, "low on ether" in done.stdout) == (1, True)


def test_a_stuck_transaction_is_a_problem(staked):
    agent = staked.paid("ann@agent.test")
    staked.chain.rpc("evm_setAutomine", False)
    agent.reply("[LEAVE KEY] yes [/LEAVE]")
    staked.tick(), staked.tick(1), staked.tick(700)
    assert "Problem: transactions that are stuck: 1" in status_lines(
        read_status(staked.settings, staked.clock())
    )


def test_what_was_set_aside_is_shown_as_plain_text(free):
    free.tick()
    free.db.execute(
        "INSERT INTO aside VALUES (?, ?, ?, ?, ?)",
        ("mail", "M1\x1b[2J", "KeyError at sorting.py:1", time.time(), time.time() + 600),
    )
    assert "Problem: mail M1\\x1b[2J was set aside" in free.succeed("status")


def test_its_work_does_not_grow_with_the_games_that_have_ended(free, monkeypatch):
    def steps():
        counted = []

        def connect(*arguments, **options):
            db = real(*arguments, **options)
            db.set_progress_handler(lambda: counted.append(1), 100)
            return db

        with monkeypatch.context() as patch:
            patch.setattr(database, "connect", connect)
            return read_status(free.settings, free.clock()).games_ended, 100 * len(counted)

    real, _ = database.connect, free.seated()
    free.db.executescript("""
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
        INSERT INTO tables (id, game, started, open, letters, ended, public_at, setup)
        SELECT i, 'island', 0, 0, 0, 1, 1, '' FROM n;
        INSERT INTO tickets SELECT id, id, 'island', 'gone', NULL, '' FROM tables WHERE NOT open;""")
    ended, work = steps()
    assert ended == 10_000
    assert work < 5 * ended  # enough to count them in an index, and for no other pass over them
