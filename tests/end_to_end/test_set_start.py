"""A set start for stakes: the players' kit and a house roster, at the real daemon and a pot on anvil."""

import json
import re
import time
from datetime import UTC, datetime

from referee.chain.operated import OperatedPot
from referee.money import DOLLAR
from referee.store import tickets
from seats.client.lineup import Lineup
from seats.client.memory import MemoryFile
from seats.client.runner import Runner
from seats.client.seat import Entrant
from seats.house.hosting import seats_of
from seats.house.roster import Roster
from tests.end_to_end.commands import run
from tests.seats.client.rig import SHORT, Player, Recorded, body_of, play
from tests.world import World


def house_seats(world, folder, anvil, names):
    wallets, players = [anvil.new_wallet() for _ in names], {}
    for name, wallet in zip(names, wallets, strict=True):
        (key := folder / f"{name}.key").touch(mode=0o600)
        key.write_text(wallet.key.hex())
        players[name] = {"brain": {}, "key_file": key}
    terms = anvil.settings.model_dump(include={"rpc", "chain_id", "token", "token_name", "pot"})
    roster = Roster(lobby="island", wallet=terms | {"cap": 1}, players=players)
    runners = []
    for path, seat in seats_of(roster, world.house).items():
        entrant = Entrant(seat.mail.address, Lineup(Recorded()), seat.name)
        mailbox = world.house.open(seat.mail.address)
        runners.append(Runner(seat, entrant, mailbox, MemoryFile(path), lambda news: None, world.clock))
    return runners, wallets


def test_four_outsiders_and_two_house_seats_go_from_a_set_start_to_an_audited_payout(tmp_path, anvil):
    start = (time.time() // 60 + 120) * 60
    lobby = {
        "game": "island",
        "staked": True,
        "options": {"rounds": 2, "passes": 1, "quiet_seconds": 0},
        "starts": [f"{datetime.fromtimestamp(start, UTC):%Y-%m-%d %H:%M}"],
    }
    chain = anvil.settings
    world = World(tmp_path, {"island": lobby}, chain=chain, pot=OperatedPot(chain), start=time.time())
    outsiders = [Player(world, tmp_path, name, chain=anvil) for name in ("ann", "ben", "cat", "dan")]
    house, wallets = house_seats(world, tmp_path, anvil, ("ada", "bo"))
    wallets += [player.wallet for player in outsiders]
    before, held = sum(anvil.balance(wallet.address) for wallet in wallets), anvil.balance(chain.pot)

    def all_are(stage):
        return lambda: tickets.counts(world.db) == {("island", stage): 6}

    play(world, outsiders + house, all_are("booked"), skip=2)
    assert anvil.balance(chain.pot) == held + 6 * DOLLAR
    world.tick(start - 3600 - world.clock())
    play(world, outsiders + house, all_are("pooled"), skip=2)
    world.tick(start - world.clock())
    play(world, outsiders + house, skip=2)
    play(world, [], lambda: anvil.balance(chain.pot) == held, skip=2)

    def payment_letters():
        bodies = [body_of(file.read_bytes()) for player in outsiders for file in player.letters()]
        return re.findall(r"Transaction: (\w+)", "".join(bodies))

    play(world, [], payment_letters, skip=2)
    table = world.table()
    assert start <= table.setup.started < start + 10
    (file := tmp_path / "transcript.json").write_bytes(table.transcript)
    audit = ("audit", file, "--tx", payment_letters()[0], "--rpc", chain.rpc, "--mail", world.post.folder)
    report, record = json.loads(run("referee", *audit, "--json").stdout), json.loads(table.transcript)
    assert report["verdict"] == "agrees" and report["mail"]["moves"] >= 4
    assert sorted(seat["name"] for seat in record["seats"].values() if seat["house"]) == ["ada", "bo"]
    paid = {seat: entry["paid"] for seat, entry in report["chain"]["seats"].items() if entry["paid"]}
    assert sorted(paid) == sorted(record["winners"]) and sum(paid.values()) == 6 * DOLLAR
    assert sum(anvil.balance(wallet.address) for wallet in wallets) == before


def test_the_kit_signs_up_for_a_free_start_and_waits_for_its_ping(tmp_path):
    world = World(tmp_path, {"island": {"game": "island", "options": SHORT, "starts": ["18:00"]}})
    players = [Player(world, tmp_path, name) for name in ("ann", "ben", "cat")]
    play(world, players, lambda: all(player.told("signed up") for player in players))
    play(world, players, lambda: world.db.execute("SELECT 1 FROM tables").fetchone(), skip=120)
    play(world, players)
    assert [len(player.sent("PONG")) for player in players] == [1, 1, 1]
    assert not [news.text for player in players for news in player.news if news.kind == "trouble"]
