"""Moving to a new pot, and what the first release left on an old one."""

import time

from eth_account import Account

from referee.settings.referee import load_settings
from referee.store import tables
from referee.treasury import ledger
from tests.fixtures.chain import use_first_release
from tests.operating.desk import Desk, referee, until


def play_out(desk):
    seats, game = desk.staked_table(), desk.table().id
    for name, seat in seats.items():
        seat.reply(f"[VOTE KEY] {'B' if name == 'A' else 'A'} [/VOTE]")
    until(lambda: desk.tick() or ledger.payment(desk.db, game))
    (desk.folder / "games").mkdir(exist_ok=True)
    (desk.folder / "games" / f"{game}.json").write_bytes(tables.transcript(desk.db, game))
    return game


def reload(desk):
    desk.chain.settings = load_settings(desk.folder / "referee.toml").chain
    desk.restart(chain=desk.chain.settings)


def test_a_first_release_pot_pays_and_audits_and_its_referee_moves_on_with_its_records(tmp_path, anvil):
    use_first_release(anvil)
    desk, old = Desk(tmp_path, anvil), anvil.settings.pot
    game, players = play_out(desk), {seat.id for seat in desk.table().setup.seats.values()}
    note = (min(players), "island", game, "ann", time.time(), "trust nobody")
    desk.db.execute(
        "INSERT INTO memories (player, kind, game, name, written, text) VALUES (?, ?, ?, ?, ?, ?)", note
    )
    agent, _ = desk.invited("late@agent.test")
    assert "Send to" not in agent.last.body  # that pot could never collect it
    assert "still open: 1" in desk.refusal("deploy", "--move")
    desk.succeed("drain")
    desk.tick()

    anvil.fund((key := Account.create()).address, 0, gas=True)
    anvil.settings.key_file.write_text(key.key.hex())
    assert "referee deploy --move" in desk.refusal("tick")
    moved = desk.json("deploy", "--move")
    assert (moved["moved_from"], moved["recorded"], moved["needs_recovery"]) == (old, True, False)
    assert desk.json("deploy", "--move")["pot"] == moved["pot"]  # running it twice moves once
    desk.succeed("drain", "--off")
    reload(desk)

    assert ledger.payment(desk.db, game).tx
    assert "Send to" in desk.invited("new@agent9.test")[0].last.body
    play_out(desk)
    assert {seat.id for seat in desk.table().setup.seats.values()} == players  # ratings go by these
    assert tables.memory(desk.db, min(players), "island") == "trust nobody"
    assert desk.json("status")["games_ended"] == 2
    for pot in (old, moved["pot"]):
        said = desk.succeed("audit", "games", "--pot", pot, "--rpc", anvil.settings.rpc)
        assert "$3.00 came in, $3.00 went out" in said and "1 found, 1 agrees" in said


def test_a_backup_from_before_a_move_reaches_the_new_pot_by_way_of_a_recovery(staked):
    staked.paid("ann@agent.test")
    staked.succeed("drain")
    until(lambda: staked.tick() or staked.dollars() == [10])
    staked.tick()
    staked.succeed("backup", "before.sqlite")
    config = staked.folder / "referee.toml"
    before = config.read_text()
    staked.succeed("deploy", "--move")
    staked.succeed("drain", "--off")
    reload(staked)
    staked.clock.now = time.time()
    staked.paid("bob@other.test")
    staked.lose_database()

    assert "belongs to pot" in referee(staked.folder, "recover", "--from", "before.sqlite").stderr
    after = config.read_text()
    config.write_text(before)
    staked.succeed("recover")
    config.write_text(after)
    assert staked.json("deploy", "--move")["needs_recovery"]
    assert (staked.json("recover")["stakes"], staked.dollars()) == (1, [10, 10])


def test_a_move_waits_until_the_surplus_has_gone_back(staked):
    sender = staked.chain.new_wallet(gas=True)
    tx = staked.chain.transfer(sender, staked.chain.settings.pot, 1)
    staked.tick(3600)
    assert "$1.00 was sent straight to the pot" in staked.refusal("deploy", "--move")
    staked.succeed("refund", "--tx", tx)
    until(lambda: staked.tick() or staked.chain.balance(sender.address) == 10**7)
    staked.tick(60)
    staked.chain.fund((key := Account.create()).address, 0, gas=True)
    staked.chain.settings.key_file.write_text(key.key.hex())
    assert staked.json("deploy", "--move")["moved_from"]
