"""Auditing a whole pot: its books, and the way from its stakes to every game that it has ended."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from referee.chain.history import history
from referee.chain.interface import ChainFault, Key, Movement, PotStake
from referee.chain.pot import Ending, Pot, balance, ending
from referee.money import DOLLAR, dollars
from referee.record.audit.verdict import Check, Disagreement, Report, Unsettled, Verdict, counted

Progress = Callable[[str], None]
SHOWN = 10  # of each list, and of the things that were left unchecked
LISTS = {
    "held_for": "held for",
    "undelivered": "NOT delivered, and held for",
    "cancelled": "sent back under no game to",
    "surplus_sent": "of surplus sent to",
}


class Entry(NamedTuple):
    wallet: str
    amount: int
    ref: str = ""
    tx: str = ""


@dataclass
class PotReport(Report):
    """Its one check is of the books. Each game has a report of its own, and here only a count."""

    games: dict[Verdict, int] = field(default_factory=lambda: {"agrees": 0, "unsettled": 0, "disagrees": 0})
    unchecked: list[str] = field(default_factory=list)
    lists: dict[str, list[Entry]] = field(default_factory=dict)  # by a key of LISTS

    @property
    def verdict(self) -> Verdict:
        if self.games["disagrees"] or super().verdict == "disagrees":
            return "disagrees"
        return "unsettled" if self.games["unsettled"] or self.unchecked else super().verdict

    def as_json(self) -> dict[str, Any]:
        lists = {name: [entry._asdict() for entry in entries] for name, entries in self.lists.items()}
        return super().as_json() | {"games": self.games, "unchecked": self.unchecked} | lists

    def as_lines(self) -> list[str]:
        tally = "".join(f", {count} {verdict}" for verdict, count in self.games.items() if count)
        lines = [*super().as_lines(), f"  {'games':8}{sum(self.games.values())} found{tally}"]
        for name, entries in self.lists.items():
            for wallet, amount, ref, tx in entries[:SHOWN]:
                which = f"by {tx}" if tx else f"ref {ref}"
                lines.append(f"  {dollars(amount)} {LISTS[name]} {wallet}, {which}")
            if rest := entries[SHOWN:]:
                total = dollars(sum(entry.amount for entry in rest))
                lines.append(f"  {total} {LISTS[name]} {len(rest)} more, which --json lists")
        lines += [f"  NOT checked: {what}" for what in self.unchecked[:SHOWN]]
        if more := self.unchecked[SHOWN:]:
            lines.append(f"  NOT checked: {len(more)} more, which --json lists")
        return lines


class WholePot:
    def __init__(self, pot: Pot, unchecked: list[str], progress: Progress) -> None:
        self._pot, self._unchecked, self._progress = pot, unchecked, progress
        self._stakes: dict[Key, PotStake] = {}
        self._cursor = 0
        self._closings: dict[Key, Movement] = {}
        self._gameless: set[str] = set()  # the transactions that cancelled stakes under no game's id
        self._movements = cache(pot.movements)

    def read(self) -> bool:
        """Reads the stakes made since it last did. False if the node gave out before the end."""
        try:
            for keys, cursor in self._pot.listed(self._cursor):
                self._stakes.update(zip(keys, self._pot.stakes(keys), strict=True))
                self._cursor = cursor
                self._progress(f"read {counted(len(self._stakes), 'stake')}")
        except ChainFault as fault:
            self._unchecked.append(f"the books, and any stake after the first {len(self._stakes)}: {fault}")
            return False
        return True

    def check_books(self, check: Check) -> None:
        """A closed stake never changes, so only the open ones and the totals must be of one block."""
        pot, stakes = self._pot, self._stakes
        block = pot.node.block("latest").number
        if not self.read():
            return
        # A backend that is behind shows a listed stake as never made.
        unsure = [key for key, s in stakes.items() if s.amount or not s.deposited or s.changed_in > block]
        stakes.update(zip(unsure, pot.stakes(unsure, block), strict=True))
        has = balance(pot.node, pot.deployment.token, pot.address, block)
        made = [s for s in stakes.values() if s.deposited]
        if (missed := pot.total("count", block) - len(made)) > 0:
            raise Unsettled("node", f"it did not list {counted(missed, 'stake')} of the pot")
        came, held = DOLLAR * len(made), sum(stake.amount for stake in made)
        check.facts.update(stakes=len(made), paid_in=came, held=held, balance=has, books_block=block)
        if has < held:
            raise Disagreement("balance", f"the pot owes {dollars(held)}, and has only {dollars(has)}")
        if has > held:
            check.cautions.append(f"{dollars(has - held)} more is in the pot, sent to it by plain transfer")
        if (left := self._paid_out(block)) is None:
            return
        check.facts["paid_out"] = left
        books = f"{dollars(came)} came in, {dollars(left)} went out and {dollars(held)} is held"
        if came != left + held:
            raise Disagreement("books", f"{books}, which does not add up")
        check.lines.append(f"{counted(len(made), 'stake')} by block {block}: {books}")

    def _paid_out(self, block: int) -> int | None:
        closed = {key: s for key, s in self._stakes.items() if s.deposited and not s.amount}
        if self._pot.deployment.version > 1:
            return sum(stake.payout for stake in closed.values())
        try:  # the first version keeps a payout only in its event
            return sum(history(key, stake, self._movements)[-1].amount for key, stake in closed.items())
        except ChainFault as fault:
            self._unchecked.append(f"the dollars that went out by block {block}: {fault}")
            return None

    def endings(self) -> Iterator[Ending]:
        """Every ending that moved a stake, in the order of the deposits."""
        pot, seen, failed = self._pot, set(), set()
        unrecorded = pot.deployment.version == 1  # that version's state does not show a closing
        moved = {key: s for key, s in self._stakes.items() if s.deposited and (s.closed_in or unrecorded)}
        for done, (key, stake) in enumerate(moved.items(), 1):
            if (block := stake.closed_in or stake.changed_in) in failed:
                continue
            try:
                for move in history(key, stake, self._movements)[:1]:
                    self._closings[key] = move
                    if move.cause != "refund" and move.tx not in seen:
                        seen.add(move.tx)
                        if end := ending(pot.node, move.tx, pot.address):
                            self._progress(f"at stake {done} of {len(moved)}")
                            yield end
                        else:
                            self._gameless.add(move.tx)
            except ChainFault as fault:
                failed.add(block)
                self._unchecked.append(f"any game that ended in block {block}: {fault}")

    def lists(self, check: Check) -> dict[str, list[Entry]]:
        """Whose money the pot holds, and what left it outside any game. It follows `endings`."""
        found: dict[str, list[Entry]] = {name: [] for name in LISTS}
        for key, stake in self._stakes.items():
            move = self._closings.get(key)
            if stake.amount:
                name = "undelivered" if move or stake.closed_in else "held_for"
                found[name].append(Entry(key.wallet, stake.amount, key.ref))
            elif move and move.tx in self._gameless:
                found["cancelled"].append(Entry(key.wallet, move.amount, key.ref, move.tx))
        try:
            found["surplus_sent"] = [Entry(*stray, tx=tx) for stray, tx in self._pot.surplus_sent()]
        except ChainFault as fault:  # no stake is at risk, so this leaves the verdict alone
            del found["surplus_sent"]
            check.cautions.append(f"surplus that was sent out is NOT listed, as only logs show it: {fault}")
        return found
