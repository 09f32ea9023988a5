"""What in the status needs the operator. A fault that the referee rides out by itself is not yet one."""

from collections.abc import Iterator
from typing import NamedTuple

from referee.daemon import staleness
from referee.durations import HOUR, MINUTE, ago, roughly
from referee.operations.status import HouseState, LobbyState, Status
from referee.operations.who import why_command
from referee.post.overview import MailState
from referee.store.meta import STALE_TICK

STUCK_FOR = (
    15 * MINUTE
)  # mail may be down, a letter wait or a table be held up so long before it is a problem
THIN_FOR = HOUR
CROWDED = 0.9  # of the mailbox's quota; the referee keeps its own mail under three quarters
LEAST_DISK = 100 * 2**20
SHOWN = 5  # of each kind; --json lists more
PLAYERS_NAMED = 3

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
    now, cure = state.now, "run `referee tick` to see what stops it"
    if state.needs_recovery:
        yield "recovery", staleness.STALE
    elif state.ticked_at is None:
        yield "tick", f"no tick has run: start `referee up`, or {cure}"
    elif now - state.ticked_at > STALE_TICK:
        yield "tick", f"the last tick was {ago(now - state.ticked_at)}: {cure}"
    for process in state.processes:
        if process.keeps_stopping:
            yield "process", f"the {process.name} keeps stopping: {process.last_words}"
    yield from _mail(state.mail, now)
    yield from (("lobby", text) for lobby in state.lobbies for text in _lobby(lobby, now))
    yield from (("house", text) for text in _house(state.house))
    if state.money:
        yield from (("chain", text) for text in state.money.problems)
    for item in state.set_aside:
        yield "aside", f"{item.kind} {item.id} was set aside {ago(now - item.since)}: {item.error}"
    if state.disk_free < LEAST_DISK:
        yield "disk", f"the disk has only {state.disk_free >> 20} MB free"


def _mail(mail: MailState, now: float) -> Iterator[tuple[str, str]]:
    for doing, duty in mail.lines.items():
        if duty.denied:
            yield "credentials", f"{duty.error}: renew the mailbox's password or token"
            break
        if doing == "receiving" and duty.error:  # senders give up in the end, so this cannot wait
            sender = (
                f"; most of its new mail is in the name of {_see(mail.filled_by)}" if mail.filled_by else ""
            )
            yield "mailbox", f"the mailbox cannot receive, so no turn or PING closes: {duty.error}{sender}"
        elif duty.down_since is not None and now - duty.down_since > STUCK_FOR:
            yield "mailbox", f"{doing} mail has failed for {roughly(now - duty.down_since)}: {duty.error}"
    if (full := mail.part_used) > CROWDED:
        yield "mailbox", f"the mailbox is {full:.0%} full of mail that the referee may not remove: make room"
    if mail.untried_since is not None and now - mail.untried_since > STUCK_FOR:
        yield "outbox", f"the outbox is stuck: its oldest letter was written {ago(now - mail.untried_since)}"
    for backlog in [one for one in mail.backlogs if now - one.since > STUCK_FOR][:SHOWN]:
        waiting = f"{backlog.letters} of them, the oldest for {roughly(now - backlog.since)}"
        most = f"the most are for {_see(backlog.heaviest)}"
        yield "share", f"letters to {backlog.domain} wait for their turn: {waiting}; {most}"
    for refusal in mail.refusals[:SHOWN]:
        does = "delays" if refusal.report == "delayed" else "refuses"
        yield (
            "delivery",
            f"the mail server of {refusal.domain} {does} our letters: {refusal.status or 'no code given'}. "
            "Its report in the mailbox says why",
        )
    for wait in mail.long_waits[:SHOWN]:
        what = f"a turn of game {wait.game[:14]} has" if wait.game else f"{wait.count} of the PINGs have"
        cause = f"; {wait.cause}" if wait.cause else ""
        who = f", because of {_see(wait.who)}" if wait.who else ""
        yield "table", f"{what} run long: the deadline was {ago(now - wait.deadline)}{cause}{who}"


def _see(address: str) -> str:
    return f"{address} (see `{why_command(address)}`)"


def _lobby(lobby: LobbyState, now: float) -> Iterator[str]:
    waited = 0 if lobby.waiting_since is None else now - lobby.waiting_since
    outsiders = lobby.players["pooled"] - lobby.house_pooled
    wait = f"{outsiders} {'paid and ' * lobby.staked}wait, one of them for {roughly(waited)}"
    if lobby.held_up_since is not None and (held_up := now - lobby.held_up_since) > STUCK_FOR:
        causes = "; ".join(lobby.holdups)
        yield f"a table in the lobby {lobby.name} has been held up for {roughly(held_up)}: {causes}"
    elif lobby.house_taken_by and waited > lobby.fill_seconds + STUCK_FOR:
        yield (
            f"the house's seats in the lobby {lobby.name} are busy: {wait}, while the house plays with "
            f"{', '.join(lobby.house_taken_by[:PLAYERS_NAMED])}. Add house seats, or see "
            f"`{why_command(lobby.house_taken_by[0])}`"
        )
    elif waited > THIN_FOR:
        yield (
            f"the {'staked' if lobby.staked else 'free'} lobby {lobby.name} is thin: {wait}, and a table "
            f"needs {lobby.seats}. Add house seats, `min_seats` or `starts`"
        )


def _house(state: HouseState) -> Iterator[str]:
    for reason, players in state.stopped.items():
        yield f"house seats have stopped, and take no new seat ({', '.join(players)}): {reason}"
    if state.silent is not None and state.silent > STALE_TICK:
        yield "the house seats are not running: they take no new seat until `seats host roster.toml` runs"
    yield from (str(model) for model in state.failing if model.lasts)
