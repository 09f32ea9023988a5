"""A treasury with its database and clock, on anvil or on the chain in memory."""

import time
from dataclasses import replace

from referee.chain import player
from referee.chain.interface import NO_HASH, Key, SignedTransfer
from referee.chain.node import calldata, unhex
from referee.chain.pot import ENDED, Pot, ending
from referee.money import DOLLAR
from referee.store.database import connect, transaction
from referee.treasury import ledger, ledger_rows
from referee.treasury.treasury import Treasury
from tests.fixtures.chain import refund
from tests.fixtures.memory_chain import MemoryChain, digest

CONFIRMATIONS, FINALITY = 2, 8
GAME, HASH, URL = digest("game"), digest("transcript"), "https://island.example/t/1.json"
DAY = 86400


class AnvilWorld:
    """MemoryChain's controls, for anvil behind a relay."""

    def __init__(self, local, relay):
        self.local, self.relay, self.accounts = local, relay, {}
        self.settings = local.settings.model_copy(update={"rpc": relay.url})
        self.pot = local.settings.pot
        self.terms = replace(local.settings.terms, pot_version=Pot(local.node, self.pot).deployment.version)
        self.stranger = local.new_wallet(0, gas=True)
        self.balance, self.pause, self.blacklist, self.mine = (
            local.balance,
            local.pause,
            local.blacklist,
            local.mine,
        )
        self.mine(FINALITY)

    down = property(fset=lambda self, on: setattr(self.relay, "status", 403 if on else 200))
    lag = property(fset=lambda self, blocks: setattr(self.relay, "lag", blocks))
    automine = property(fset=lambda self, on: self.local.rpc("evm_setAutomine", on))
    base_fee = property(fset=lambda self, wei: self.local.rpc("anvil_setNextBlockBaseFeePerGas", hex(wei)))
    time = property(lambda self: self.local.node.block("latest").time)

    @property
    def ended(self):
        node = self.local.node
        logs = node.logs(self.pot, [ENDED], 0, node.block("latest").number)
        return [ending(node, log["transactionHash"]) for log in logs]

    def new_wallet(self, dollars=10):
        account = self.local.new_wallet(dollars, gas=True)
        self.accounts[account.address] = account
        return account.address

    def authorize(self, wallet, ref, valid_before):
        return player.authorize(self.accounts[wallet], self.terms, ref, valid_before)

    def x402(self, wallet, ref, valid_before):
        nonce, to = digest("nonce", ref, valid_before), self.terms.deposit_address(wallet, ref)
        data = self.terms.transfer_data(wallet, to, 0, valid_before, nonce)
        signature = self.accounts[wallet].sign_typed_data(full_message=data).signature.to_0x_hex()
        return SignedTransfer(wallet, 0, nonce), signature

    def transfer(self, wallet, to, dollars):
        return self.local.transfer(self.accounts[wallet], to, dollars)

    def _send(self, account, to, data):
        self.local.node.wait(self.local.node.submit(account, to, data, ceiling=10**15))

    def deposit(self, wallet, ref, signature="0x", valid_before=0):
        if signature == "0x":
            player.pay_with_gas(self.local.settings.rpc, self.accounts[wallet], self.terms, ref)
        else:
            types = ["address", "bytes32", "uint256", "bytes"]
            data = calldata("deposit", types, wallet, unhex(ref), valid_before, unhex(signature))
            self._send(self.stranger, self.pot, data)

    def refund(self, wallet, ref):
        refund(self.local.settings.rpc, self.stranger, self.terms, Key(wallet, ref))

    def spend(self, wallet):
        data = calldata("transfer", ["address", "uint256"], self.terms.token, self.balance(wallet))
        self._send(self.accounts[wallet], self.terms.token, data)

    def set_ether(self, wei):
        self.local.rpc("anvil_setBalance", self.local.operator, hex(wei))
        self.mine()

    def warp(self, seconds):
        self.local.rpc("evm_increaseTime", seconds)
        self.mine()

    def drop(self):
        self.local.rpc("anvil_dropAllTransactions")

    def reorg(self, depth):
        self.local.rpc("anvil_reorg", depth, [])


class Rig:
    """Every tick gets a new Treasury, as under cron. Its clock starts a year away from the chain's."""

    def __init__(self, world, folder):
        self.world, self.folder, self.settings = world, folder, world.settings
        self.pot = world if isinstance(world, MemoryChain) else None
        self.db = connect(folder / "referee.sqlite")
        self.now, self.news, self.wallets = time.time() - 365 * DAY, [], {}

    def treasury(self):
        return Treasury(self.db, self.settings, self.pot)

    def tick(self, send=True):
        treasury = self.treasury()
        facts = treasury.gather(self.now)
        with transaction(self.db):
            self.news += treasury.decide(facts, self.now)
        if send:
            treasury.send(self.now)

    def run(self, ticks=3, seconds=20):
        for _ in range(ticks):
            self.tick()
            self.world.mine()
            self.now += seconds

    def finish(self):
        """Runs past finality."""
        self.run(FINALITY + 5, seconds=61)

    def heard(self, kind):
        return [item for item in self.news if isinstance(item, kind)]

    def invite(self, dollars=10, payer=None, wallet=None):
        ref = digest("ref", len(self.wallets))
        self.wallets[ref] = wallet or self.world.new_wallet(dollars)
        payer = payer or f"{len(self.wallets)}@agents.example"
        ledger.expect(self.db, ref, self.wallets[ref], payer, self.now, self.now + DAY)
        return ref

    def pay(self, ref, lasts=DAY):
        valid_before = self.world.time + lasts
        signature = self.world.authorize(self.wallets[ref], ref, valid_before)
        ledger.sponsor(self.db, ref, signature, valid_before, self.now)
        return signature, valid_before

    def deposit(self, ref):
        self.world.deposit(self.wallets[ref], ref)

    def address(self, ref):
        return self.world.terms.deposit_address(self.wallets[ref], ref)

    def transfer(self, ref, dollars=1):
        self.world.transfer(self.wallets[ref], self.address(ref), dollars)

    def x402(self, ref):
        valid_before = self.world.time + 600
        transfer, signature = self.world.x402(self.wallets[ref], ref, valid_before)
        ledger_rows.authorize(self.db, ledger_rows.Authorization(ref, signature, valid_before, transfer))
        ledger.nudge(self.db, ref, self.now)
        return transfer, signature, valid_before

    def table(self, seats=3):
        """Stakes that are seated, and final."""
        refs = [self.invite() for _ in range(seats)]
        for ref in refs:
            self.pay(ref)
        self.run()
        ledger.seat(self.db, GAME, refs)
        self.world.mine(FINALITY)
        return refs

    def settle(self, refs):
        """The first seat wins it all."""
        payouts = dict.fromkeys(refs, 0) | {refs[0]: len(refs) * DOLLAR}
        ledger.settle(self.db, GAME, HASH, URL, payouts, self.now)

    def dollars(self, *refs):
        return [self.world.balance(self.wallets[ref]) / DOLLAR for ref in refs]

    def moves(self):
        return sorted((m.ref, m.kind, m.amount // DOLLAR, m.delivered) for m in self.heard(ledger.Moved))

    def signed(self):
        return [
            row[0] for row in self.db.execute("SELECT json_extract(call, '$.function') FROM pot_transactions")
        ]

    def published(self):
        return [
            (end.game_id, end.transcript_hash, end.url) for end in self.world.ended if end.game_id != NO_HASH
        ]

    def summary(self):
        return ledger.summary(self.db, self.now)
