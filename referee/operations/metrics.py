"""The status as a text file for Prometheus's node exporter."""

from collections import Counter
from pathlib import Path

from prometheus_client import CollectorRegistry, Gauge, write_to_textfile

from referee.errors import UserError
from referee.money import DOLLAR
from referee.operations.problems import KINDS, problems
from referee.operations.status import Status


def write_metrics(state: Status, file: Path) -> None:
    """The file is replaced in one step, so a reader never sees a part of it."""
    mail, registry = state.mail, CollectorRegistry()
    ticked_at = 0 if state.ticked_at is None else state.ticked_at - state.skew
    waited = 0 if mail.untried_since is None else state.now - mail.untried_since
    values: dict[str, tuple[float, str]] = {
        "last_tick_timestamp_seconds": (ticked_at, "When the last tick ran; 0 if none has"),
        "clock_skew_seconds": (state.skew, "How far the mail server's clock is ahead, if over 30 s"),
        "draining": (state.draining, "1 while nobody new is seated"),
        "games_in_play": (sum(not table.over for table in state.tables), "Games that are not yet decided"),
        "games_ended": (state.games_ended, "Games that were decided or cancelled"),
        "inbox_mails": (mail.unread, "Mails that are listed and not yet acted on"),
        "outbox_letters": (mail.outbox, "Letters that are not yet sent"),
        "outbox_wait_seconds": (waited, "The age of the oldest letter that was never tried"),
        "quota_letters": (state.quota, "Letters that the provider allows in 24 hours"),
        "quota_used_letters": (mail.sent_today, "Letters sent in 24 hours"),
        "set_aside": (len(state.set_aside), "Mails, tickets and tables that raised"),
        "disk_free_bytes": (state.disk_free, "Free space under the data directory"),
    }
    if money := state.money:
        values |= {
            "held_dollars": (money.held / DOLLAR, "Open stakes in the pot"),
            "undelivered_dollars": (money.undelivered / DOLLAR, "Payments that the token refused"),
            "surplus_dollars": (money.surplus / DOLLAR, "What was sent straight to the pot"),
            "gas_spent_ether": (money.ether_spent / 10**18, "What gas has cost in 24 hours"),
            "open_transactions": (money.open_transactions, "Transactions that are not yet confirmed"),
            "stuck_transactions": (money.stuck_transactions, "Those of them that are overdue"),
            "gas_needed_ether": (money.ether_needed / 10**18, "Below this, invitations stop"),
        }
        if money.ether is not None:
            values["gas_ether"] = money.ether / 10**18, "The operator's ether, as last seen"
    for name, (value, meaning) in values.items():
        Gauge(f"referee_{name}", meaning, registry=registry).set(value)

    players = Gauge("referee_players", "Players by lobby and stage", ["lobby", "stage"], registry=registry)
    for lobby in state.lobbies:
        for stage, count in lobby.players.items():
            players.labels(lobby.name, stage).set(count)
    found = Counter(problem.kind for problem in problems(state))
    by_kind = Gauge("referee_problems", "What `referee status --check` reports", ["kind"], registry=registry)
    for kind in KINDS:
        by_kind.labels(kind).set(found[kind])
    try:
        write_to_textfile(str(file), registry)
    except OSError as error:
        raise UserError(f"cannot write the metrics to {file}: {error.strerror}") from None
