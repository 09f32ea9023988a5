"""The probe: a test letter to ourselves, which shows that the mailbox can send and receive.

A full mailbox, or one whose delivery has stopped, lists as well as any other. So nothing closes on a silent
player until a probe that was sent after the deadline has arrived. One that does not arrive is an outage.
"""

from contextlib import suppress

from referee.log_text import describe
from referee.mail.addresses import domain_of
from referee.mail.mailbox import Listing, Mailbox, MailboxDenied, MailboxDown, MailboxFull, Outgoing
from referee.post.mail_health import MailHealth, Probe

SUBJECT = "The referee tests its mailbox"
TIME_TO_ARRIVE = 120
# As large as a long reply, since a mailbox with room for a few lines only still loses moves.
_BODY = "The referee sent this letter to itself, and will remove it. It has no other meaning.\n" * 400


def send(mailbox: Mailbox, health: MailHealth, token: str, read_until: float, now: float) -> str | None:
    """None if the server took it, else the refusal. `token` is fresh."""
    # Every probe of one outage has the same token in its subject, so that a slow one still ends it.
    probe = health.probe or Probe(token, now - health.skew, now - health.skew, read_until)
    message_id, subject = f"<{token}@{domain_of(mailbox.address)}>", f"{SUBJECT} {probe.token}"
    try:
        (refusal,) = mailbox.send([Outgoing(message_id, mailbox.address, subject, _BODY, now)])
    except (MailboxFull, MailboxDenied):
        raise
    except MailboxDown as fault:
        raise MailboxDown(f"no test letter can be sent: {fault}", fault.retry_after) from None
    except Exception as error:
        refusal = describe(error)
    if refusal is None:
        health.probe, probe.due = probe, read_until + TIME_TO_ARRIVE
    return refusal


def arrival(mailbox: Mailbox, health: MailHealth, listing: Listing, began: float) -> float | None:
    """When the probe came, by the server's clock, if it is in this listing."""
    if not (probe := health.probe):
        return None
    with suppress(Exception):  # then it counts as lost, and is sent again
        for entry in listing.entries:
            likely = entry.claimed == mailbox.address and entry.size < 2 * len(_BODY)
            if likely and probe.token.encode() in (mailbox.download(entry) or b""):
                return entry.received
        probe.missed = began
    return None


def judge(health: MailHealth, arrived: bool, read_until: float, now: float) -> float | None:
    """After each listing. Gives the start of the outage that the probe has ended, if any."""
    probe = health.probe
    if probe and arrived:
        health.probe, health.received_until = None, probe.proves
    elif probe and probe.due is not None and read_until > probe.due:
        probe.due = None
        reason = f"a letter to the referee's own address did not arrive in {TIME_TO_ARRIVE} s"
        health.cannot_receive(MailboxFull(reason), now)
    health.received_until = min(health.received_until, read_until)  # the clock may have gone back
    return health.receiving.worked("receiving", now) if probe and arrived else None
