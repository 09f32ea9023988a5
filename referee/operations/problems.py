"""What in the status needs the operator. A fault that the referee rides out by itself is not yet one."""

from collections.abc import Iterator
from typing import NamedTuple

from referee.daemon import staleness
from referee.durations import ago, roughly
from referee.operations.house_status import house_problems
from referee.operations.lobby_status import lobby_problems
from referee.operations.status import Status
from referee.post.accounts import Shortage
from referee.store.meta import STALE_TICK

PATIENCE = 900  # seconds for which mail may be down, a letter wait, or a turn stay open past its time
SHORTAGES_SHOWN = 5
CROWDED = 0.9  # of the mailbox's quota; the referee keeps its own mail under three quarters
LEAST_DISK = 100 * 2**20

KINDS = (
    "recovery",
    "tick",
    "process",
    "credentials",
    "mailbox",
    "outbox",
    "share",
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
    now, mail, money = state.now, state.mail, state.money
    if state.needs_recovery:
        yield "recovery", staleness.STALE
    elif state.ticked_at is None:
        yield "tick", "no tick has run: start `referee up`, or run `referee tick` to see what stops it"
    elif now - state.ticked_at > STALE_TICK:
        yield (
            "tick",
            f"the last tick was {ago(now - state.ticked_at)}: run `referee tick` to see what stops it",
        )
    elif late := sum(table.closes is not None and now - table.closes > PATIENCE for table in state.tables):
        yield "table", f"turns that should have closed over {roughly(PATIENCE)} ago: {late}"

    for process in state.processes:
        if process.keeps_stopping:
            yield "process", f"the {process.name} keeps stopping: {process.last_words}"

    for doing, line in mail.lines.items():
        if line.denied:
            yield "credentials", f"{line.error}: renew the mailbox's password or token"
            break
        if doing == "receiving" and line.error:  # senders give up in the end, so this cannot wait
            yield "mailbox", f"the mailbox cannot receive, so no turn or PING closes: {line.error}"
        elif line.down_since is not None and now - line.down_since > PATIENCE:
            yield "mailbox", f"{doing} mail has failed for {roughly(now - line.down_since)}: {line.error}"
    if (full := mail.part_used) > CROWDED:
        yield "mailbox", f"the mailbox is {full:.0%} full of mail that the referee may not remove: make room"
    if mail.untried_since is not None and now - mail.untried_since > PATIENCE:
        yield "outbox", f"the outbox is stuck: its oldest letter was written {ago(now - mail.untried_since)}"

    yield from (("share", _shortage(short)) for short in state.shortages[:SHORTAGES_SHOWN])
    if len(state.shortages) > SHORTAGES_SHOWN:
        yield "share", "more addresses and domains have had their part of a share: --json lists them"

    yield from (("lobby", text) for text in lobby_problems(state.lobbies, now))
    yield from (("house", text) for text in house_problems(state.house))
    if money:
        yield from (("chain", text) for text in money.problems)
    for item in state.set_aside:
        yield "aside", f"{item.kind} {item.id} was set aside {ago(now - item.since)}: {item.error}"
    if state.disk_free < LEAST_DISK:
        yield "disk", f"the disk has only {state.disk_free >> 20} MB free"


def _shortage(short: Shortage) -> str:
    users = ", ".join(f"{user} ({letters})" for user, letters in short.users.items())
    if short.who:
        found = f'{short.who} has had its part of the share "{short.share}"'
        cure = f"see `referee why {short.who}`"
    else:
        found, cure = f'the share "{short.share}" is used up', "raise [limits] if your provider allows"
    most = f"; most letters went to {users}" if users and short.who not in short.users else ""
    return f"{found}; letters refused: {short.refused}{most}; {cure}"
