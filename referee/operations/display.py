"""The status as lines for a terminal, and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from referee.durations import ago, roughly
from referee.money import dollars, ether
from referee.operations.house_status import house_lines
from referee.operations.lobby_status import lobby_lines
from referee.operations.mail_status import mail_lines
from referee.operations.problems import problems
from referee.operations.status import Status
from referee.store.tables import TableState
from referee.treasury.ledger import Summary

TABLES_SHOWN = 20
GAMES_SHOWN = 3  # of those whose gas is listed


def as_json(state: Status) -> dict[str, Any]:
    found = [problem._asdict() for problem in problems(state)]
    set_aside = [item._asdict() for item in state.set_aside]
    return {"ok": not found, "problems": found} | asdict(state) | {"set_aside": set_aside}


def as_lines(state: Status) -> Iterator[str]:
    now = state.now
    ticked = "never" if state.ticked_at is None else ago(now - state.ticked_at)
    yield f"Last tick  {ticked}" + ("; draining, so nobody new is seated" if state.draining else "")
    if state.processes:
        names = (f"{one.name} ({f'pid {one.pid}' if one.pid else 'stopped'})" for one in state.processes)
        yield f"Processes  {', '.join(names)}"
    yield from mail_lines(state.mail, state.quota)
    if state.money:
        yield from _money(state.money)
    yield f"Games      {sum(not table.over for table in state.tables)} in play, {state.games_ended} ended"
    yield f"Set aside  {len(state.set_aside)}"
    if state.bans:
        yield f"Bans       {state.bans}, which `referee ban` lists"

    yield ""
    yield from lobby_lines(state.lobbies, now)
    yield from house_lines(state.house)
    for table in state.tables[:TABLES_SHOWN]:
        yield f"Table {table.id[:14]}  {table.lobby}: {_turn(table, now)}"
    if len(state.tables) > TABLES_SHOWN:
        yield f"and {len(state.tables) - TABLES_SHOWN} more tables, which --json lists"

    yield ""
    yield from [f"Problem: {problem.text}" for problem in problems(state)] or ["Nothing needs you."]


def _money(money: Summary) -> Iterator[str]:
    undelivered = f", {dollars(money.undelivered)} of it undelivered" if money.undelivered else ""
    surplus = f", and a surplus of {dollars(money.surplus)}" if money.surplus else ""
    yield (
        f"Pot        {dollars(money.held)} held in {money.open_stakes} stakes{undelivered}{surplus}; "
        f"{money.open_transactions} transactions on their way"
    )
    if money.ether is not None:
        needed = ether(money.ether_needed)
        yield f"Gas        {ether(money.ether)} at {money.operator}; inviting needs {needed}"
        yield f"           {ether(money.ether_wasted)} bought no seat in 24 hours, of {ether(money.budget)}"
    for spent in (*money.gas_by_day, *money.gas_by_game[:GAMES_SHOWN]):
        what = f"for game {spent.what[:14]}" if spent in money.gas_by_game else f"on {spent.what}"
        yield f"           {spent.ether / 10**18:.8f} ETH {what}, in {spent.transactions} transactions"


def _turn(table: TableState, now: float) -> str:
    turn = "the afterword" if table.over else f"turn {table.turn}"
    if table.cancelling:
        return f"{turn}, to be cancelled"
    when = f"in {roughly(table.closes - now)}" if table.closes >= now else ago(now - table.closes)
    return f"{turn} closes {datetime.fromtimestamp(table.closes, UTC):%Y-%m-%d %H:%M:%S} UTC, {when}"
