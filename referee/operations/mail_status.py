"""The post office's part of the status, and what in it needs the operator."""

from collections.abc import Iterator

from referee.durations import MINUTE, ago, roughly
from referee.operations.who import why_command
from referee.post.overview import LongWait, MailState

STUCK_FOR = 15 * MINUTE  # mail may be down, or a letter wait, so long before it is a problem
CROWDED = 0.9  # of the mailbox's quota; the referee keeps its own mail under three quarters
SHOWN = 5  # of each kind; --json lists more


def mail_lines(mail: MailState, quota: int) -> Iterator[str]:
    full = f"; the mailbox is {mail.part_used:.0%} full" if mail.bytes_quota else ""
    yield f"Mail       {mail.unread} to read, {mail.outbox} in the outbox{full}"
    for doing, duty in mail.lines.items():
        if duty.error:
            yield f"           {doing} fails: {duty.error}"
    for backlog in mail.backlogs[:SHOWN]:
        yield f"           {backlog.letters} to {backlog.domain} wait for their turn"
    yield f"Quota      {mail.sent_today} of {quota} sent in 24 hours, {mail.reserved} kept for tables"


def mail_problems(mail: MailState, now: float) -> Iterator[tuple[str, str]]:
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
    yield from (("table", _long_wait(wait, now)) for wait in mail.long_waits[:SHOWN])


def _long_wait(wait: LongWait, now: float) -> str:
    what = f"a turn of game {wait.game[:14]} has" if wait.game else f"{wait.count} of the PINGs have"
    cause = f"; {wait.cause}" if wait.cause else ""
    who = f", because of {_see(wait.who)}" if wait.who else ""
    return f"{what} run long: the deadline was {ago(now - wait.deadline)}{cause}{who}"


def _see(address: str) -> str:
    return f"{address} (see `{why_command(address)}`)"
