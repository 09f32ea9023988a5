"""What has happened to a stake since its deposit."""

from collections.abc import Callable

from referee.chain.interface import ChainFault, Key, Movement, PotStake


def history(key: Key, stake: PotStake, movements: Callable[[int], list[Movement]]) -> list[Movement]:
    """Every movement of a stake, oldest first, from events. `movements` gives those of one block."""
    found: list[Movement] = []
    block = stake.changed_in
    while stake.deposited and (here := [m for m in movements(block) if (m.wallet, m.ref) == key]):
        found = here + found
        if here[0].cause == "settle" or here[0].since >= block:
            break
        block = here[0].since
    if stake.deposited and not stake.amount and not found:
        raise ChainFault(f"the node shows a stake closed in block {block}, but not its event")
    return found


def recorded_history(key: Key, stake: PotStake, tx_in: Callable[[int], str]) -> list[Movement]:
    """The closing of a stake and any later delivery, from what a pot of version 2 keeps in its state.

    `tx_in` gives the transaction that moved it in a block, or "" if that is not known.
    """
    if not stake.closed_in:
        return []
    at_once = not stake.amount and stake.changed_in == stake.closed_in
    found = [Movement(*key, stake.payout, at_once, stake.cause, 0, tx_in(stake.closed_in))]
    if not stake.amount and not at_once:
        found.append(Movement(*key, stake.payout, True, "refund", stake.closed_in, tx_in(stake.changed_in)))
    return found
