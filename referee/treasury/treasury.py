"""The treasury's part in a tick: gather, decide, send.

No step remembers another. Each look reads stakes and the operator's nonce at one confirmed block, and what
to sign follows from that and the ledger. The pot lets a stake leave once, so a repeat costs only gas.
"""

import sqlite3
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import structlog

from referee.chain.interface import ChainFault, Lagging, Refused
from referee.chain.key import key_fingerprint, operator_account
from referee.chain.settings import ChainSettings
from referee.durations import HOUR, MINUTE, backoff
from referee.errors import UserError
from referee.log_text import describe, persists
from referee.store import meta
from referee.store.database import MACHINE_FAULTS
from referee.treasury import closing, ledger, sponsoring, theft, watching, x402
from referee.treasury import ledger_rows as rows
from referee.treasury.snapshot import Snapshot, is_due, look
from referee.treasury.stake import Stake
from referee.treasury.transactions import Decision, Transactions

if TYPE_CHECKING:
    from referee.chain.operated import OperatedPot

log = structlog.get_logger()

LONGEST_REST = 120

Facts = Snapshot | UserError | None


def _fault(error: Exception) -> UserError:
    return error if isinstance(error, UserError) else ChainFault(describe(error))


def _earlier_unread(db: sqlite3.Connection, stake: Stake, snapshot: Snapshot, now: float) -> bool:
    """Whether its player, who asked after this look began, may have paid an invitation that it left out."""
    due = (old for old in rows.given_up_by(db, stake.payer) if old.look_at is not None and old.look_at <= now)
    return any(old.key not in snapshot.head_stakes for old in due)


def check_identity(db: sqlite3.Connection, settings: ChainSettings, operator: str | None) -> None:
    """Ties the database to one chain, pot and operator. It opens the key only when that has changed."""
    known = meta.get(db, "chain_identity", {})
    fingerprint = None if operator else key_fingerprint(settings)
    if operator is None:
        same_key = fingerprint == known.get("fingerprint")
        operator = known["operator"] if same_key else operator_account(settings).address
    given = {"chain": settings.chain_id, "pot": settings.terms.pot, "operator": operator}
    if known == given | {"fingerprint": fingerprint}:
        return
    # Until the pot has answered or a player was told of it, a slip in the settings can still be put right.
    in_use = rows.watch(db).looked_at is not None or db.execute("SELECT 1 FROM pot_stakes").fetchone()
    for name, value in given.items():
        if in_use and known.get(name, value) != value:
            raise UserError(
                f"this database belongs to {name} {known[name]}, not {value}: "
                "put the settings back, or move to a new pot with `referee deploy --move`"
            )
    meta.put(db, "chain_identity", given | {"fingerprint": fingerprint})


class Treasury:
    def __init__(
        self, db: sqlite3.Connection, settings: ChainSettings, pot: "OperatedPot | None" = None
    ) -> None:
        check_identity(db, settings, pot.operator if pot else None)
        self._db, self._settings, self._pot = db, settings, pot
        if (watch := rows.watch(db)).budget != settings.daily_wei:  # invitations and `status` read it there
            rows.save_watch(db, replace(watch, budget=settings.daily_wei))

    @property
    def chain(self) -> "OperatedPot":
        if self._pot is None:
            # web3 takes longer to import than an idle tick runs.
            from referee.chain.operated import OperatedPot

            self._pot = OperatedPot(self._settings)
        return self._pot

    def gather(self, now: float, data: Path | None = None) -> Facts:
        """Reads the chain if anything is due. A fault is returned, for `decide` to record.

        `data` is the data folder, where the site leaves x402 payments.
        """
        if data:
            x402.take_in(self._db, data, now)
        if not is_due(self._db, now):
            return None
        try:
            snapshot = look(self._db, self.chain, self._settings, now)
            # Now, since this tick's invitations are written before it decides.
            rows.save_terms(self._db, replace(self._settings.terms, pot_version=snapshot.pot.version))
            return snapshot
        except MACHINE_FAULTS:
            raise
        except Exception as error:
            return _fault(error)

    def decide(self, facts: Facts, now: float) -> list[ledger.News]:
        """Runs inside the tick's transaction and uses no network."""
        news = sponsoring.refuse_unread(self._db, now)
        if isinstance(facts, UserError):
            self._rest(facts, now)
        elif facts is not None:
            news += self._act(facts, now)
        if rows.watch(self._db).failures:
            news += sponsoring.answer_without_node(self._db)
        return news

    def send(self, now: float) -> None:
        """Sends, in nonce order, what a committed decision signed."""
        # The first condition only lets SQLite use the index of open transactions.
        where = "state != 'final' AND state = 'pending' AND sent_at IS NULL ORDER BY nonce"
        unsent = rows.transactions(self._db, where)
        if not unsent or rows.watch(self._db).resting(now):
            return
        for one in unsent:
            try:
                self.chain.send(one.raw)
            except Refused as refusal:
                log.warning("transaction_refused", nonce=one.nonce, reason=str(refusal))
                watch = rows.watch(self._db)
                watch.error, watch.error_at = str(refusal), now
                rows.save_watch(self._db, watch)
            except Exception as error:
                self._rest(_fault(error), now)
                return
            one.sent_at = now
            rows.save_transaction(self._db, one)

    def _rest(self, fault: UserError, now: float) -> None:
        watch = rows.watch(self._db)
        watch.failures += 1
        pause = backoff(watch.failures, 2, LONGEST_REST)
        watch.error, watch.error_at, watch.retry_at = str(fault), now, now + pause
        rows.save_watch(self._db, watch)
        event = fault.event if isinstance(fault, ChainFault) else "operator_key_unusable"
        # Behind a load balancer a node is often one block short, which is not worth a mail from cron.
        passing = isinstance(fault, Lagging) and watch.failures == 1
        (log.warning if persists(watch.failures) and not passing else log.info)(
            event, reason=str(fault), failures=watch.failures, retry_in=pause
        )

    def _act(self, snapshot: Snapshot, now: float) -> list[ledger.News]:
        db, settings, watch = self._db, self._settings, rows.watch(self._db)
        if watch.failures:
            log.info("node_back", failures=watch.failures)
        if snapshot.reorganised:
            log.warning("chain_reorganised", at_or_below=watch.confirmed)
        had_ether = not ledger.low_on_ether(db, watch)
        transactions = Transactions(db, self.chain, settings, snapshot, now)
        decision = Decision(db, snapshot, transactions, now)
        failed, deposits = transactions.follow(), transactions.deposits()
        news: list[ledger.News] = []
        for key in snapshot.confirmed_stakes:  # the ledger may have changed since the look
            stake = rows.stake(db, key)
            watching.record(stake, snapshot, key in deposits, now)
            stolen = theft.check(db, stake, snapshot)
            watch.stolen += len(stolen)
            news += stolen + watching.advance(stake, snapshot, now)
            for sweep in transactions.swept:
                news += watching.swept(stake, sweep) if key in sweep.call.keys else []
            rows.save_stake(db, stake)
        if watch.stolen:  # nobody is to get a PING for a stake that goes home
            news = [item for item in news if not isinstance(item, ledger.Deposited)]
            news += theft.give_up_the_rest(db, now)

        stakes = [rows.stake(db, key) for key in snapshot.confirmed_stakes]
        news += sponsoring.report_failures(decision, stakes, failed)
        ending = closing.close(decision, stakes, failed)
        news += sponsoring.sponsor(decision, stakes, settings)
        poll = settings.poll_seconds
        for stake in stakes:
            stake.look_at = watching.next_look(stake, snapshot, stake.game_id in ending, poll, now)
            if stake.asked is not None and _earlier_unread(db, stake, snapshot, now):
                stake.look_at = now
            else:
                news += sponsoring.answer(stake)
            rows.save_stake(db, stake)
        self._note(decision, watch, had_ether)
        return news

    def _note(self, decision: Decision, watch: rows.Watch, had_ether: bool) -> None:
        """Keeps what the next look, the lobby and `status` need of this one."""
        db, snapshot, transactions, now = decision
        if snapshot.head.number > watch.head or now < watch.head_at:
            watch.head, watch.head_at = snapshot.head.number, now
        watch.confirmed, watch.confirmed_hash = snapshot.confirmed.number, snapshot.confirmed.hash
        watch.ether, watch.price, watch.l1_fee = transactions.ether, transactions.fees.most, snapshot.l1_fee
        watch.failures, watch.looked_at, watch.look_at = 0, now, transactions.next_look()
        if transactions.trouble:
            (event, watch.error), watch.error_at = transactions.trouble, now
            if abs(now - watch.warned_at) >= HOUR:  # cron is not to hear of it at each look
                log.warning(event, reason=watch.error)
                watch.warned_at = now
        needed = rows.ether_needed(db, watch.price, watch.l1_fee)
        if watch.ether < needed and had_ether:
            log.warning("gas_low", operator=self.chain.operator, ether=watch.ether, needed=needed)
        watch.surplus = snapshot.surplus - rows.surplus_leaving(db)
        if watch.look_at is None and (watch.ether < needed or rows.locked_keys(db)):
            watch.look_at = now + MINUTE  # for more ether, or a theft
        elif watch.look_at is None and snapshot.pot.version > 1:
            watch.look_at = now + HOUR  # for a surplus
        rows.save_watch(db, watch)
