"""The stakes of a released referee, in whatever state, migrate and end where they should."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from referee.chain.node import calldata
from referee.durations import DAY
from referee.store import database
from referee.treasury import ledger
from tests.operating.desk import SMALL
from tests.store.test_stored_releases import restore_chain
from tests.world import World

HERE = Path(__file__).parent


def store(folder, name, *changes):
    (folder / "data").mkdir()
    with closing(sqlite3.connect(folder / "data" / database.FILE_NAME)) as db:
        db.executescript(";".join([(HERE / name).read_text("utf-8"), *changes]))


def states(db):
    return {
        payer.partition("@")[0]: state for payer, state in db.execute("SELECT payer, state FROM pot_stakes")
    }


def test_the_second_releases_stakes_get_their_states_and_every_dollar_its_owner(anvil, tmp_path):
    """One game is paid but for a blacklisted winner, one is in play, and one is decided. Its settlement, two
    returns and a deposit are signed and not sent. In the game in play, seated0 has voted against seated1."""
    sample = json.loads((HERE / "staked-2.json").read_bytes())
    restore_chain(anvil, sample)
    store(tmp_path, "staked-2.sql")
    lobby = {"game": "island", "staked": True, "options": SMALL}
    world = World(tmp_path, {"island": lobby}, chain=anvil.settings, start=sample["stored_at"] + 5)
    assert states(world.db) == {
        **dict.fromkeys(["invited", "short", "arriving"], "invited"),
        "pooled": "locked",
        **dict.fromkeys(["seated0", "seated1", "seated2"], "seated"),
        **dict.fromkeys(["decided0", "decided1", "decided2"], "decided"),
        **dict.fromkeys(["closed", "swept", "leaving", "late"], "returning"),
        **dict.fromkeys(["paid0", "paid1", "paid2", "left"], "closed"),
    }
    wallets = {address.partition("@")[0]: wallet for address, wallet in sample["wallets"].items()}
    told = world.agent("paid1@paid1.test")
    anvil.rpc("anvil_impersonateAccount", sample["banker"])
    unblock = calldata("setBlacklisted", ["address", "bool"], wallets["paid2"], False)
    anvil.rpc("eth_sendTransaction", {"from": sample["banker"], "to": sample["token"], "data": unblock})
    for seconds in (1, 5, 5, 1000, 5, 5, 1000, 5, DAY, 5, 20, 20, 3600, 20, 20):
        world.tick(seconds)

    winners = dict.fromkeys(["paid1", "paid2", "decided1", "decided2", "seated0", "seated2"], 10.5)
    losers = dict.fromkeys(["paid0", "decided0", "seated1"], 9)
    dollars = {name: anvil.balance(wallet) / 10**6 for name, wallet in wallets.items()}
    assert dollars == dict.fromkeys(wallets, 10) | winners | losers
    assert (anvil.balance(sample["pot"]), ledger.summary(world.db, world.clock()).problems) == (0, ())
    assert told.fetch() == []


@pytest.mark.parametrize(
    ("payer", "flags", "state"),
    [
        ("seated0", "lost = 1, back = 1", "lost"),
        ("seated0", "back = 1", "seated"),
        ("pooled", "lost = 1, back = 1", "returning"),
        ("decided0", "lost = 1", "lost"),
    ],
)
def test_flags_that_only_a_mishap_sets_have_their_states_too(tmp_path, payer, flags, state):
    store(tmp_path, "staked-2.sql", f"UPDATE pot_stakes SET {flags} WHERE payer LIKE '{payer}@%'")
    with closing(database.connect(tmp_path / "data" / database.FILE_NAME)) as db:
        assert states(db)[payer] == state
