import shutil
import sqlite3
import stat
import time
from contextlib import closing

import pytest

from referee.chain.node import calldata
from referee.chain.player import pay_with_gas
from referee.chain.pot import ending
from referee.daemon import staleness
from referee.errors import UserError
from referee.operations.recover import Recovered, start_again
from referee.store import database, meta, tables
from referee.table.transcript import transcript_hash
from referee.treasury import ledger, recovery
from tests.chain.relay import relay_to
from tests.operating.desk import refusal, until


def test_a_backup_beside_a_running_daemon_is_whole_private_and_marked(free):
    free.seated()
    with free.running():
        file = free.folder / free.succeed("backup", "copies/").strip()
    assert [path.name for path in file.parent.iterdir()] == [file.name]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    with closing(sqlite3.connect(file)) as copy:
        assert tables.open_ids(copy) == [free.table().id]
        assert staleness.is_marked(copy)
    assert not staleness.is_stale(free.db, free.settings.data)


def test_a_backup_replaces_only_a_backup(free):
    free.tick()
    assert free.succeed("backup", "monday.sqlite") == free.succeed("backup", "monday.sqlite")
    for precious in ("referee.toml", free.file):
        assert "is no backup" in free.refusal("backup", precious)


def test_no_daemon_runs_on_a_backup_that_was_copied_into_place(free):
    seats, waiting = free.seated(), free.pooled(["late@agent.test"])[0]
    free.succeed("backup", "copy.sqlite")
    free.lose_database()
    shutil.copy(free.folder / "copy.sqlite", free.file)
    for words in (["tick"], ["run"], ["drain"], ["cancel", "abcdef"]):
        assert "referee recover" in free.refusal(*words)
    assert [problem["kind"] for problem in free.json("status")["problems"]] == ["recovery"]

    old = free.agent("old@agent.test")
    old.send("[JOIN] island [/JOIN]")
    done = free.json("recover")
    assert (done["games_cancelled"], done["players_told"]) == (1, 4)
    assert all("It was cancelled: the referee lost its records" in seat.last.body for seat in seats.values())
    assert "That place is gone" in waiting.last.body

    new = free.agent("new@agent.test")
    new.send("[JOIN] island [/JOIN]", date=time.time() + 1)
    free.succeed("tick")
    assert (len(old.fetch()), len(new.fetch())) == (0, 1)


@pytest.mark.parametrize("loss", ["an older plain copy", "no database"])
def test_a_database_that_has_gone_back_in_time_is_refused(free, loss):
    free.seated()
    free.db.close()
    shutil.copy(free.file, free.folder / "copy")
    free.agent("ann@agent.test").send("[JOIN] island [/JOIN]")
    free.succeed("tick")
    free.lose_database()
    if loss == "an older plain copy":
        shutil.copy(free.folder / "copy", free.file)
    assert "referee recover" in free.refusal("tick")
    assert free.json("recover")["games_cancelled"] == (loss == "an older plain copy")
    assert free.succeed("status", "--check") == ""


def test_a_sound_database_is_not_given_up_by_accident(free):
    free.seated()
    free.succeed("backup", "copy.sqlite")
    assert "send its 3 players home" in free.refusal("recover")
    assert "--yes" in free.refusal("recover", "--from", "copy.sqlite")
    assert "cannot copy" in free.refusal("recover", "--from", "referee.toml", "--yes")
    assert "no backup at" in free.refusal("recover", "--from", "missing", "--yes")
    assert len(free.json("status")["tables"]) == 1
    assert free.json("recover", "--yes")["games_cancelled"] == 1


def test_a_damaged_database_is_kept_aside(free):
    free.tick()
    free.db.close()
    free.file.write_bytes(b"no database" * 500)
    assert "cannot open the database" in free.refusal("tick")
    kept = free.folder / free.json("recover")["replaced"] / free.file.name
    assert kept.read_bytes() == b"no database" * 500
    assert free.succeed("status", "--check") == ""


def test_after_a_lost_database_every_stake_goes_home_and_no_join_is_replayed(staked):
    seats = staked.staked_table()
    _, unpaid = staked.invited("slow@agent.test")
    staked.lose_database()
    assert "referee recover" in staked.refusal("tick")
    assert staked.dollars() == [9, 9, 9, 10]

    done = staked.json("recover")
    assert (done["stakes"], done["amount"], done["still_held"]) == (3, 3_000_000, 0)
    assert staked.dollars() == [10] * 4
    assert staked.succeed("tick") == staked.succeed("status", "--check") == ""
    assert not any(seat.fetch() for seat in seats.values())

    chain = staked.chain.settings
    pay_with_gas(chain.rpc, staked.wallets["slow@agent.test"], chain.terms, unpaid["nonce"])
    assert staked.dollars() == [9, 10, 10, 10]
    staked.reopen()
    staked.tick(recovery.SEARCH_SECONDS + 1)
    recovery.watch(staked.db, staked.settings, staked.clock())
    staked.tick()
    assert staked.dollars() == [10] * 4
    recovery.watch(staked.db, staked.settings, staked.clock() + 3 * 86400)
    assert meta.get(staked.db, recovery.SEARCH) is None


def test_a_restored_game_is_cancelled_on_chain_and_later_stakes_go_home_too(staked):
    seats, game = staked.staked_table(), staked.table().id
    staked.succeed("backup", "copy.sqlite")
    staked.paid("later@agent.test")
    staked.db.close()

    done = staked.json("recover", "--from", "copy.sqlite", "--yes")
    assert (done["games_cancelled"], done["stakes"], done["still_held"]) == (1, 4, 0)
    assert staked.dollars() == [10] * 4
    for seat in seats.values():
        assert [letter.subject for letter in seat.fetch()] == [
            "The Island: the result",
            "Your stake is refunded: $1.00 paid back to you",
        ]
    staked.reopen()
    ended = ending(staked.chain.node, ledger.payment(staked.db, game).tx)
    assert (ended.cancelled, len(ended.movements)) == (True, 3)
    assert ended.transcript_hash == transcript_hash(tables.transcript(staked.db, game))


def test_a_game_that_was_paid_after_the_backup_is_not_called_cancelled(staked):
    seats, game = staked.staked_table(), staked.table().id
    staked.succeed("backup", "copy.sqlite")
    for name, seat in seats.items():
        seat.reply(f"[VOTE KEY] {'B' if name == 'A' else 'A'} [/VOTE]")
    until(lambda: staked.tick() or staked.dollars() == [9, 10.5, 10.5])
    seats["A"].fetch()
    staked.lose_database()

    done = staked.json("recover", "--from", "copy.sqlite")
    assert (done["games_cancelled"], done["games_forgotten"], done["stakes"]) == (0, 1, 0)
    assert staked.dollars() == [9, 10.5, 10.5]
    (letter,) = seats["A"].fetch()
    assert "What the pot has already paid out stands" in letter.body
    staked.reopen()
    assert tables.transcript(staked.db, game) is None


def test_a_recovery_that_cannot_reach_the_chain_leaves_the_daemon_stopped(staked):
    staked.paid("ann@agent.test")
    staked.lose_database()
    assert "chain 31337, not chain 5" in refusal(staked.folder, "recover", REFEREE_CHAIN__CHAIN_ID="5")
    assert "referee recover" in staked.refusal("tick")
    assert staked.json("recover")["stakes"] == 1
    assert staked.dollars() == [10]


def test_a_recovery_waits_out_a_rate_limit_and_keeps_what_it_has_read(staked, monkeypatch):
    for name in "abc":
        staked.paid(f"{name}@{name}.test")
    staked.lose_database()
    staked.db = database.connect(staked.file)
    monkeypatch.setattr("referee.chain.pot.KEYS_A_PAGE", 1)
    monkeypatch.setattr("referee.chain.node.Node._pause", lambda node, state: 0)
    with relay_to(staked.chain.settings.rpc) as relay:
        settings = staked.settings.model_copy(
            update={"chain": staked.chain.settings.model_copy(update={"rpc": relay.url})}
        )
        pages, answer = [], relay.answer

        def limited(request):
            """The second page is throttled twenty times, and the third fails once."""
            if calldata("list", ["uint256"] * 2, 0, 0)[:10] in str(request["params"]):
                pages.append(page := int(request["params"][0]["data"][10:74], 16))
                status, times = {1: (429, 20), 2: (401, 1)}.get(page, (200, 0))
                relay.status = status if pages.count(page) <= times else 200
            return answer(request)

        relay.answer = limited
        with pytest.raises(UserError, match="What was read is kept"):
            start_again(staked.db, settings, time.time(), Recovered())
        relay.status = 200
        assert len(start_again(staked.db, settings, time.time(), Recovered())) == 3
    assert pages == [0, *[1] * 21, 2, 2, 3]
