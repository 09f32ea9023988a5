"""Seeded runs of everything at once, on the chain in memory."""

import random
from collections import Counter

import pytest

from referee.money import DOLLAR
from referee.treasury import ledger
from referee.treasury.ledger import Deposited, Moved, StakeLost
from tests.fixtures.memory_chain import GWEI, MemoryChain, digest
from tests.treasury.rig import CONFIRMATIONS, FINALITY, HASH, URL, Rig


def storm(seed, folder):
    dice, world = random.Random(seed), MemoryChain(confirmations=CONFIRMATIONS, finality=FINALITY)
    rig = Rig(world, folder)
    rig.db.execute("PRAGMA synchronous = OFF")
    refs = [rig.invite() for _ in range(12)]
    world.mine(FINALITY + 1)
    unpaid, seated, playing, prizes = list(refs), set(), {}, {}

    def pay():
        if unpaid:
            dice.choice([rig.pay, rig.deposit])(unpaid.pop())

    def start():
        pool = {n.ref for n in rig.heard(Deposited)} - {n.ref for n in rig.heard(StakeLost)} - seated
        for ref in pool:
            ledger.recheck(rig.db, ref, rig.now)
        rig.tick()
        if len(table := sorted(ref for ref in pool if ledger.fresh(rig.db, ref, rig.now))[:3]) == 3:
            playing[digest(table)] = table
            seated.update(table)
            ledger.seat(rig.db, digest(table), table)

    def end():
        if playing:
            game, table = playing.popitem()
            prizes[game] = dict(zip(table, [3 * DOLLAR, 0, 0], strict=True))
            ledger.settle(rig.db, game, HASH, URL, prizes[game], rig.now)

    faults = [
        lambda: world.reorg(dice.randint(1, FINALITY)),
        world.drop,
        lambda: world.pause(dice.random() < 0.3),
        lambda: world.blacklist(rig.wallets[dice.choice(refs)]),
        lambda: world.set_ether(dice.choice([0, 10**20, 10**20])),
        lambda: setattr(world, "down", dice.random() < 0.3),
        lambda: setattr(world, "lag", dice.choice([0, 0, 3])),
        lambda: setattr(world, "automine", dice.random() < 0.5),
        lambda: setattr(world, "base_fee", dice.choice([1, 1, 30, 300]) * GWEI),
        lambda: ledger.give_back(rig.db, dice.choice(refs), rig.now),
    ]
    for _ in range(120):
        dice.choice(
            [pay, pay, start, end, world.mine, world.mine, dice.choice(faults), dice.choice(faults)]
        )()
        rig.now += dice.choice([1, 20, 70])
        rig.tick(send=dice.random() < 0.8)

    world.down, world.lag, world.base_fee = False, 0, GWEI
    world.pause(False)
    world.set_ether(10**20)
    for ref in refs:
        world.blacklist(rig.wallets[ref], False)
        ledger.give_back(rig.db, ref, rig.now)
    while playing:
        end()
    rig.run(4 * FINALITY, seconds=3600)

    assert world.balance(world.pot) == rig.summary().held == rig.summary().open_transactions == 0
    assert Counter(call.game_id for call in world.ended) == Counter(list(prizes))
    owed = dict.fromkeys(refs, 10 * DOLLAR)
    told = {(n.ref, n.kind, n.amount) for n in rig.heard(Moved) if n.delivered}
    for game, payouts in prizes.items():
        if ledger.payment(rig.db, game).cancelled:
            assert any(lost.game_id == game for lost in rig.heard(StakeLost))
            continue
        for ref, amount in payouts.items():
            owed[ref] += amount - DOLLAR
            assert not amount or (ref, "won", amount) in told
    assert {ref: world.balance(rig.wallets[ref]) for ref in refs} == owed
    assert len(set(rig.moves())) == len(rig.moves())
    rig.db.close()
    return len(prizes)


@pytest.mark.parametrize("seed", range(12))
def test_every_dollar_ends_with_its_depositor_or_a_winner(seed, tmp_path, logged):
    storm(seed, tmp_path)
