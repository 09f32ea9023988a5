"""What in the status needs the operator. A fault that the referee rides out by itself is not yet one."""

from collections.abc import Iterator
from typing import NamedTuple

from referee.daemon import staleness
from referee.durations import ago
from referee.operations.house_status import house_problems
from referee.operations.lobby_status import lobby_problems
from referee.operations.mail_status import mail_problems
from referee.operations.status import Status
from referee.store.meta import STALE_TICK

LEAST_DISK = 100 * 2**20

KINDS = (
    "recovery",
    "tick",
    "process",
    "credentials",
    "mailbox",
    "outbox",
    "share",
    "delivery",
    "table",
    "lobby",
    "house",
    "chain",
    "aside",
    "disk",
)


class Problem(NamedTuple):
    kind: str
    text: str


def problems(state: Status) -> list[Problem]:
    return list(map(Problem._make, _problems(state)))


def _problems(state: Status) -> Iterator[tuple[str, str]]:
    now, money = state.now, state.money
    if state.needs_recovery:
        yield "recovery", staleness.STALE
    elif state.ticked_at is None:
        yield "tick", "no tick has run: start `referee up`, or run `referee tick` to see what stops it"
    elif now - state.ticked_at > STALE_TICK:
        yield (
            "tick",
            f"the last tick was {ago(now - state.ticked_at)}: run `referee tick` to see what stops it",
        )

    for process in state.processes:
        if process.keeps_stopping:
            yield "process", f"the {process.name} keeps stopping: {process.last_words}"

    yield from mail_problems(state.mail, now)
    yield from (("lobby", text) for text in lobby_problems(state.lobbies, now))
    yield from (("house", text) for text in house_problems(state.house))
    if money:
        yield from (("chain", text) for text in money.problems)
    for item in state.set_aside:
        yield "aside", f"{item.kind} {item.id} was set aside {ago(now - item.since)}: {item.error}"
    if state.disk_free < LEAST_DISK:
        yield "disk", f"the disk has only {state.disk_free >> 20} MB free"
