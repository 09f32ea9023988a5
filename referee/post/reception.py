"""Proving that the mailbox can receive, with a test letter to ourselves: a probe.

A full mailbox, or one whose delivery has stopped, lists as well as any other. So nothing closes on a silent
player until a probe that was sent after the deadline has arrived. One that does not arrive is an outage.
"""

from contextlib import suppress

from referee.daemon.context import Context
from referee.log_text import describe
from referee.mail.addresses import domain_of
from referee.mail.mailbox import Listing, Mailbox, MailboxDenied, MailboxDown, MailboxFull, Outgoing
from referee.post import outbox
from referee.post.mail_health import MailHealth, Probe
from referee.post.pacing import Pace
from referee.post.sending import PROBE

PATIENCE = 120  # seconds for a probe to arrive
# As large as a long reply, since a mailbox with room for a few lines only still loses moves.
_BODY = "The referee sent this letter to itself, and will remove it. It has no other meaning.\n" * 400


class Reception:
    def __init__(self, context: Context, mailbox: Mailbox) -> None:
        self._context, self._mailbox = context, mailbox
        self.wanted = False  # something waits for a probe

    def worked_at(self, health: MailHealth, time: float) -> bool:
        """Whether the mailbox has been seen to receive since then. If not, a probe is sent."""
        self.wanted |= health.received_until < time
        return health.received_until >= time

    def arrival(self, health: MailHealth, listing: Listing, began: float) -> float | None:
        """When the probe came, by the server's clock, if it is in this listing."""
        if not (probe := health.probe):
            return None
        with suppress(Exception):  # then it counts as lost, and is sent again
            for entry in listing.entries:
                likely = entry.claimed == self._mailbox.address and entry.size < 2 * len(_BODY)
                if likely and probe.token.encode() in (self._mailbox.download(entry) or b""):
                    return entry.received
            probe.missed = began
        return None

    def judge(self, health: MailHealth, arrived: bool, read_until: float, now: float) -> bool:
        """After each listing. True if an outage has ended."""
        probe = health.probe
        if probe and arrived:
            health.probe, health.received_until = None, probe.proves
        elif probe and probe.due is not None and read_until > probe.due:
            probe.due = None
            reason = f"a letter to the referee's own address did not arrive in {PATIENCE} s"
            health.cannot_receive(MailboxFull(reason), now)
        health.received_until = min(health.received_until, read_until)  # the clock may have gone back
        return bool(probe and arrived) and health.receiving.worked("receiving", now) is not None

    def send_probe(self, health: MailHealth, read_until: float, now: float) -> bool:
        """If one is needed and none is on its way. True if it tried."""
        context, wanted, self.wanted = self._context, self.wanted, False
        if not (wanted or health.receiving.failures or not health.clock_known):
            return False
        if health.awaits_probe or health.receiving.resting(now) or health.full:
            return False
        if not Pace(context.db, context.settings, now).take(outbox.URGENT):
            return False
        # Every probe of one outage has the same token, so that a slow one still ends it.
        probe = health.probe or Probe(
            context.entropy()[2:34], now - health.skew, now - health.skew, read_until
        )
        message_id = f"<{context.entropy()[2:34]}@{domain_of(self._mailbox.address)}>"
        fault = self._send(Outgoing(message_id, self._mailbox.address, f"{PROBE} {probe.token}", _BODY, now))
        with context.deciding(now):
            if fault:
                health.cannot_receive(fault, now)
            else:
                health.probe, probe.due = probe, read_until + PATIENCE
                outbox.count_sent(context.db, "probe", outbox.URGENT, now)
            health.save(context.db)
        return True

    def _send(self, probe: Outgoing) -> MailboxDown | None:
        try:
            (refusal,) = self._mailbox.send([probe])
        except (MailboxFull, MailboxDenied) as fault:
            return fault
        except MailboxDown as fault:
            return MailboxDown(f"no test letter can be sent: {fault}", fault.retry_after)
        except Exception as error:
            refusal = describe(error)
        return None if refusal is None else MailboxFull(f"a letter to ourselves was refused: {refusal}")
