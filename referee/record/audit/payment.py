"""Checking a replayed game against what its pot did with the stakes.

The ending is found from the stakes, as an operator can emit any number of events under one game id,
but can close a stake only once.
"""

import re
from collections import Counter
from functools import cache

from eth_utils.address import to_checksum_address

from referee.chain.history import history
from referee.chain.interface import Key, Lagging, Movement, Refused, WrongChain
from referee.chain.networks import NETWORKS
from referee.chain.node import Node, reading
from referee.chain.pot import MOVED, TRANSFER, Ending, Pot, ending, events, key_of
from referee.durations import DAY
from referee.money import DOLLAR, dollars
from referee.record.audit.replay import Replayed
from referee.record.audit.verdict import Check, Disagreement, Unsettled, counted

USDC = {(1, "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"): "USDC on Ethereum"} | {
    (n.chain_id, n.token): f"USDC on {n.name}" if n.real else f"test USDC on {n.name}, worth nothing"
    for n in NETWORKS.values()
}


def open_pot(node: Node, address: str) -> Pot:
    pot = Pot(node, to_checksum_address(address))
    try:
        _ = pot.deployment
    except WrongChain as error:
        raise Disagreement("pot.address", str(error)) from None
    return pot


@reading
def ending_behind(node: Node, tx: str) -> Ending:
    """The game's ending that `tx` made, or whose held payment it delivered. The pot must have our code."""
    if found := ending(node, tx):
        open_pot(node, found.pot)
        return found
    for log in events(node.mined(tx), MOVED):
        pot, key = open_pot(node, log["address"]), key_of(log)
        for movement in history(key, pot.stakes([key])[0], pot.movements):
            if found := ending(node, movement.tx, pot.address):
                return found
    raise Unsettled("", "this transaction ended no game, and paid out none")


def check_payment(game: Replayed, node: Node, check: Check, start: Ending | None = None) -> None:
    """`start` is the ending that was named with `--tx`, if one was."""
    if start:
        game.match(start.transcript_hash, "the transaction", check)
    check.facts["staked"] = game.setup.pot is not None
    if (claimed := game.setup.pot) is None:
        if start:
            raise Disagreement("pot", "the transcript is of a game with no stakes, yet a pot ended it")
        check.lines.append("nothing is on chain: the transcript is of a free or simulated game, with no pot")
        return
    if (chain_id := node.number("eth_chainId")) != claimed.chain_id:
        what = f"the game is on chain {claimed.chain_id}, and the node serves chain {chain_id}"
        raise (Disagreement if start else Unsettled)("pot.chain_id", what)
    if start and start.pot.lower() != claimed.address.lower():
        raise Disagreement("pot.address", f"the transaction is of another pot, {start.pot}")
    pot = open_pot(node, claimed.address)
    describe(pot, chain_id, check)
    _Payment(game, pot, check).check(start)


def describe(pot: Pot, chain_id: int, check: Check) -> None:
    token, operator, lock = pot.deployment[:3]
    usdc = USDC.get((chain_id, token))
    check.facts.update(
        chain_id=chain_id,
        pot=pot.address,
        operator=operator,
        lock_seconds=lock,
        token=token,
        known_usdc=bool(usdc),
    )
    check.lines += [
        f"pot {pot.address} on chain {chain_id} has our code, and locks stakes for {lock / DAY:g} days",
        f"operator {operator}",
        f"token {token}: {usdc or 'not a known USDC'}",
    ]
    if not usdc:
        check.cautions.append("the token is not a known USDC, so its dollars may be worth nothing")


class _Payment:
    def __init__(self, game: Replayed, pot: Pot, check: Check) -> None:
        self._game, self._pot, self._check = game, pot, check
        self._token = pot.deployment.token
        self._keys: dict[str, Key] = {}
        for seat, player in game.setup.seats.items():
            if not re.fullmatch("0x[0-9a-f]{64}", player.ref):
                raise Disagreement(f"seats.{seat}.ref", "it is not 0x and 64 lower-case hexadecimal digits")
            self._keys[seat] = Key(to_checksum_address(player.wallet or ""), player.ref)
        self._stakes = dict(zip(self._keys, pot.stakes(list(self._keys.values())), strict=True))
        movements = cache(pot.movements)
        self._moves = {seat: history(key, self._stakes[seat], movements) for seat, key in self._keys.items()}

    def check(self, start: Ending | None) -> None:
        game, check = self._game, self._check
        end = start or self._find_ending()
        check.facts.update(tx=end.tx, block=end.block, cancelled=end.cancelled, url=end.url, seats={})
        closed = {(move.wallet, move.ref) for move in end.movements}
        if any(key in closed and not self._moves[seat] for seat, key in self._keys.items()):
            raise Lagging("the node has the transaction, but not yet its effect on the pot")
        if end.game_id != game.play.id:
            raise Disagreement("id", f"transaction {end.tx} ended another game, {end.game_id}")
        game.match(end.transcript_hash, f"transaction {end.tx}", check)
        verb = "cancelled" if end.cancelled else "settled"
        check.lines.append(f"{verb} under this transcript's hash in block {end.block}, by {end.tx}")
        self._same_outcome(end)
        self._no_other_money(end)
        for seat in self._keys:
            self._follow(seat, end)
        deposits = sum(facts["deposit"] is not None for facts in check.facts["seats"].values())
        check.lines.append(f"{counted(deposits, 'deposit')} of {dollars(DOLLAR)} reached the pot")
        self._finality(end)

    def _find_ending(self) -> Ending:
        pot, game_id = self._pot, self._game.play.id
        txs = dict.fromkeys(move.tx for moves in self._moves.values() for move in moves)
        ends = [end for tx in txs if (end := ending(pot.node, tx, pot.address))]
        if ends:
            return next((end for end in ends if end.game_id == game_id), ends[0])
        stakes = self._stakes.values()
        if not any(stake.amount for stake in stakes):
            # If every stake was already returned, the cancellation moved none, so it has to be searched for.
            first = min(
                (moves[0].since for moves in self._moves.values() if moves), default=pot.deployment.block
            )
            for tx in pot.endings(game_id, first, pot.node.block("latest").number):
                if end := ending(pot.node, tx, pot.address):
                    return end
        if not any(stake.deposited for stake in stakes):
            raise Disagreement("seats", "the pot has never held a stake of any of these wallets and refs")
        if txs and not self._game.record.cancelled:
            what = f"they were not paid, and now cannot be: {next(iter(txs))} sent a stake back instead"
            raise Disagreement("payouts", what)
        left = sum(bool(stake.amount) for stake in stakes)
        raise Unsettled(
            "payouts",
            f"the game has not ended on chain, and the pot holds {left} of its {len(stakes)} stakes",
        )

    def _same_outcome(self, end: Ending) -> None:
        if self._game.record.cancelled:
            if not end.cancelled:
                raise Disagreement("cancelled", "the game was cancelled, yet the pot settled it")
        elif end.cancelled:
            returned = {(move.wallet, move.ref) for move in end.movements}
            gone = [seat for seat, key in self._keys.items() if key not in returned]
            cause = f" (it found no stake of {', '.join(gone)})" if gone else ""
            raise Disagreement(
                "payouts",
                "they were not paid: the game was decided, but cancelled on chain, which sends stakes back"
                f"{cause}. A referee must do that if a stake is lost or unlocks before the settlement",
            )

    def _no_other_money(self, end: Ending) -> None:
        for move in end.movements:
            if (move.wallet, move.ref) not in self._keys.values():
                raise Disagreement(
                    "seats", f"the transaction also closed a stake of {move.wallet}, at no seat"
                )
        said = Counter((move.wallet, move.amount) for move in end.movements if move.delivered and move.amount)
        done = Counter(
            (t.receiver, t.amount) for t in end.transfers if t[:2] == (self._token, self._pot.address)
        )
        for wallet, amount in (said - done) + (done - said):
            what = f"the pot's events and the token's transfers differ over {dollars(amount)} to {wallet}"
            raise Disagreement("payouts", what)

    def _follow(self, seat: str, end: Ending) -> None:
        """One stake, from its deposit to where its money is now."""
        check, key, moves = self._check, self._keys[seat], self._moves[seat]
        where, due = f"payouts.{seat}", self._game.record.payouts.get(seat, 0)
        facts = check.facts["seats"][seat] = {"wallet": key.wallet, "deposit": None, "paid": 0, "held": 0}
        if end.cancelled and not self._stakes[seat].deposited:
            check.cautions.append(f"the chain has no deposit for seat {seat}, so nothing went back to it")
            return
        if not moves:
            if end.cancelled and self._stakes[seat].changed_in > end.block:
                raise Unsettled(
                    where, "this seat's deposit came after the cancellation, and is still in the pot"
                )
            raise Disagreement(where, f"transaction {end.tx} did not close this seat's stake")
        # A cancellation skips a stake that was already returned.
        if moves[0].tx != end.tx and (moves[0].cause == "settle" or not end.cancelled):
            raise Disagreement(where, f"this seat's stake was closed by another transaction, {moves[0].tx}")
        if (moves[0].cause == "settle") == end.cancelled or moves[0].amount != due:
            what = f"it is {dollars(due)}, but the pot's {moves[0].cause} gave {dollars(moves[0].amount)}"
            raise Disagreement(where, what)
        facts["deposit"] = self._deposit(seat)
        last = moves[-1]
        if not last.delivered:
            facts["held"] = due
            check.cautions.append(
                f"{dollars(due)} for seat {seat} is NOT delivered: the token refused it. The pot holds it "
                f"for {key.wallet} alone, and anyone can call refund with ref {key.ref}"
            )
        elif due:
            if last.tx != end.tx and not self._transferred(last, self._stakes[seat].changed_in):
                raise Disagreement(where, f"the token shows no transfer of it in transaction {last.tx}")
            facts["paid"] = due
            apart = "" if last.tx == end.tx else f", by {last.tx}"
            check.lines.append(f"{seat}: {dollars(due)} reached {key.wallet}{apart}")

    def _deposit(self, seat: str) -> str:
        found = self._pot.deposit(self._keys[seat], self._moves[seat][0].since)
        if found is None:
            raise Unsettled(f"seats.{seat}", "the node does not show the event of this seat's deposit")
        tx, transfers = found
        dollar = (self._token, self._pot.address, DOLLAR)
        if not any((t.token, t.receiver, t.amount) == dollar for t in transfers):
            raise Disagreement(f"seats.{seat}", f"its deposit {tx} brought the pot no dollar of the token")
        return tx

    @reading
    def _transferred(self, move: Movement, block: int) -> bool:
        parties = (f"0x{int(address, 16):064x}" for address in (self._pot.address, move.wallet))
        logs = self._pot.node.block_logs(self._token, [TRANSFER, *parties], block)
        return any((log["transactionHash"], int(log["data"], 16)) == (move.tx, move.amount) for log in logs)

    def _finality(self, end: Ending) -> None:
        try:
            final = self._pot.node.block("finalized").number >= end.block
        except Refused:
            final = False
        self._check.facts["final"] = final
        if not final:
            self._check.cautions.append(f"the node does not yet call block {end.block} final")
