"""The one owner of the operator's nonce. It signs and stores; sending comes after the commit."""

import sqlite3
from typing import TYPE_CHECKING, NamedTuple

import structlog

from referee.chain.interface import NO_HASH, Call, Fees, Key
from referee.chain.settings import ChainSettings
from referee.treasury import ledger_rows as rows
from referee.treasury.ledger_rows import TransactionRow
from referee.treasury.snapshot import Snapshot

if TYPE_CHECKING:
    from referee.chain.operated import OperatedPot

log = structlog.get_logger()

RESEND_SECONDS = 15
REPLACE_SECONDS = 45
FINALITY_POLL = 60


class Transactions:
    def __init__(
        self,
        db: sqlite3.Connection,
        chain: "OperatedPot",
        settings: ChainSettings,
        snapshot: Snapshot,
        now: float,
    ) -> None:
        self._db, self._chain, self._settings, self._snapshot, self._now = db, chain, settings, snapshot, now
        self._sent = rows.open_transactions(db)
        self.fees = Fees.going(snapshot.head.base_fee, max(snapshot.tip, 1), settings.max_fee)
        self.trouble: tuple[str, str] | None = None  # the log's event, and the words for `status`
        self.swept: list[TransactionRow] = []  # confirmed in this look

    @property
    def ether(self) -> int:
        """What is left if every pending transaction costs the most that it can."""
        pending = (one for one in self._sent if one.state == "pending")
        return self._snapshot.ether - sum(self._most_cost(one.call, one.most) for one in pending)

    def _most_cost(self, call: Call, price: int) -> int:
        return call.gas * price + self._snapshot.l1_fee

    def busy(self, key: Key) -> bool:
        """Whether a transaction that may change the stake is not yet in what was read."""
        return any(one.on_its_way and key in one.call.keys for one in self._sent)

    def deposits(self) -> list[Key]:
        return [one.call.keys[0] for one in self._sent if one.on_its_way and one.call.function == "deposit"]

    def leaves_reserve(self, call: Call) -> bool:
        """Whether, after this call, there would still be the ether to send every stake home."""
        coming = len(self.deposits()) + (call.function == "deposit")
        reserve = rows.ether_needed(self._db, self.fees.most, self._snapshot.l1_fee, more=coming)
        return self.ether - self._most_cost(call, self.fees.most) >= reserve

    def follow(self) -> list[Call]:
        """Brings each transaction up to date with the chain. Gives the calls that have now failed."""
        failed = []
        for one in self._sent:
            before = dict(vars(one))
            if one.nonce >= self._snapshot.confirmed_nonce:
                self._await(one)
            elif not self._confirm(one):
                failed.append(one.call)
            if vars(one) != before:
                rows.save_transaction(self._db, one)
        # A transaction of a lost database can vanish from under ours, and all of ours would wait for it.
        ours = {one.nonce for one in self._sent if one.state != "final"}
        for nonce in range(self._snapshot.head_nonce, max(ours, default=0)):
            if nonce not in ours:
                log.warning("nonce_gap_filled", nonce=nonce)
                self._store(Call("cancel", (), rows.CALL_GAS), nonce)
        return failed

    def submit(self, call: Call) -> bool:
        """Signs the call under the next nonce, if there is ether for it."""
        if self.ether < self._most_cost(call, self.fees.most):
            self.trouble = "no_gas", f"no ether to {call.function}: send some to {self._chain.operator}"
            return False
        taken = [one.nonce + 1 for one in self._sent if one.state != "final"]
        self._store(call, max([self._snapshot.head_nonce, *taken]))
        return True

    def next_look(self) -> float | None:
        pauses = [
            min(max(abs(self._now - one.signed_at) / 8, self._settings.poll_seconds), FINALITY_POLL)
            if one.on_its_way
            else FINALITY_POLL
            for one in self._sent
            if one.state != "final"
        ]
        return self._now + min(pauses) if pauses else None

    def _store(self, call: Call, nonce: int) -> None:
        game_id = None if call.game_id == NO_HASH else call.game_id
        one = TransactionRow(nonce, call, game_id, self._now)
        one.ref = call.keys[0].ref if call.function in ("deposit", "sweep") else None
        self._sign(one, self.fees)
        rows.save_transaction(self._db, one)
        self._sent.append(one)
        log.info("transaction_signed", call=call.function, nonce=nonce, tx=one.hashes[-1], game=game_id)

    def _sign(self, one: TransactionRow, fees: Fees) -> None:
        tx, one.raw = self._chain.sign(one.call, one.nonce, fees)
        one.hashes = [*one.hashes, tx]
        one.most, one.tip = fees
        one.signed_at, one.signed_in, one.sent_at = self._now, self._snapshot.head.number, None

    def _confirm(self, one: TransactionRow) -> bool:
        """False the first time that it is seen to have failed."""
        newly_failed = False
        if one.nonce in self._snapshot.receipts:
            receipt, before = self._snapshot.receipts[one.nonce], (one.state, one.tx, one.ok)
            if receipt:
                one.tx, one.ok, one.mined_by, one.cost = receipt.tx, receipt.ok, receipt.block, receipt.cost
            elif before != ("confirmed", None, False):
                one.tx, one.ok, one.mined_by = None, False, self._snapshot.confirmed.number
            one.state = "confirmed"
            if before != (one.state, one.tx, one.ok):
                newly_failed = not one.ok
                about = {"call": one.call.function, "nonce": one.nonce, "tx": one.tx, "game": one.game_id}
                if receipt and receipt.ok:
                    log.info("transaction_confirmed", gas_used=receipt.gas_used, **about)
                    if one.call.function == "sweep" and receipt.returned:
                        one.returned = receipt.returned
                        self.swept.append(one)
                elif receipt:  # a sponsored deposit or a sweep fails through its player's doing
                    (log.info if one.ref else log.warning)("transaction_reverted", **about)
                else:
                    log.warning("nonce_taken", **about)
        if one.mined_by <= self._snapshot.final.number:
            one.state, one.raw = "final", ""
        return not newly_failed

    def _await(self, one: TransactionRow) -> None:
        one.tx, one.ok, one.cost, one.returned = None, False, None, 0
        if one.nonce < self._snapshot.head_nonce:
            one.state = "mined"
        elif one.state != "pending":
            log.warning("transaction_dropped", call=one.call.function, nonce=one.nonce, game=one.game_id)
            one.state, one.sent_at, one.signed_at = "pending", None, self._now
        elif one.sent_at is not None:
            if abs(self._now - one.signed_at) >= REPLACE_SECONDS and self._passed_over(one):
                self._replace(one)
            if one.sent_at is not None and abs(self._now - one.sent_at) >= RESEND_SECONDS:
                one.sent_at = None  # a node forgets what it holds when it restarts

    def _passed_over(self, one: TransactionRow) -> bool:
        """A higher fee cannot help while no blocks are made."""
        return self._snapshot.head.number > one.signed_in or self._snapshot.head.base_fee > one.most

    def _replace(self, one: TransactionRow) -> None:
        affordable = (self.ether + one.call.gas * one.most) // one.call.gas
        most = min(max(self.fees.most, one.most * 5 // 4 + 1), self._settings.max_fee, affordable)
        tip = min(max(self.fees.tip, one.tip * 5 // 4 + 1), most)
        if most * 10 > one.most * 11 and tip * 10 > one.tip * 11:  # nodes take a replacement from 10% up
            self._sign(one, Fees(most, tip))
            log.warning("transaction_replaced", nonce=one.nonce, tx=one.hashes[-1], max_fee=most)
        else:
            limit = "the operator's ether" if most == affordable else "chain.max_fee_gwei"
            stuck = f"transaction {one.hashes[-1]} is stuck, and {limit} allows no higher fee"
            one.signed_at, self.trouble = self._now, ("transaction_stuck", stuck)


class Decision(NamedTuple):
    """What each step has to work with, while a tick acts on one look at the chain."""

    db: sqlite3.Connection
    snapshot: Snapshot
    transactions: Transactions
    now: float
