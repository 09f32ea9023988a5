"""The mailbox's checks. The test mail is from the referee's own address, so a running daemon ignores it."""

import secrets
import time
from collections.abc import Iterator
from contextlib import closing, suppress

from referee.errors import UserError
from referee.mail.addresses import domain_of
from referee.mail.connect import open_mailbox
from referee.mail.dkim.keys import Keys
from referee.mail.dkim.senders import prove
from referee.mail.mailbox import Entry, Listing, Mailbox, MailboxDenied, MailboxDown, Outgoing
from referee.mail.settings import MailSettings
from referee.operations.doctor.finding import Finding, fail, ok, warn
from referee.operations.doctor.jmap import check_jmap
from referee.operations.problems import CROWDED
from referee.post.mail_health import TOLERATED_SKEW
from referee.settings.referee import Settings
from referee.store import database, meta

BODY = "`referee doctor` sent this mail to test the mailbox. It can be deleted."
DKIM_FIX = "turn on DKIM for the domain at your mail provider"


def check_mailbox(settings: Settings, wait: float) -> Iterator[Finding]:
    mail, check = settings.mail, "mailbox"
    try:
        if mail.kind == "jmap":
            yield from (findings := list(check_jmap(mail)))
            if any(finding.state == "fail" for finding in findings):
                return
        with closing(open_mailbox(mail)) as mailbox:
            began, before = time.time(), mailbox.changes(_daemons_cursor(settings))
            yield ok(check, f"{mail.address} can be read over {mail.kind}")
            if before.server_time is not None:
                yield _clock(before.server_time - began)
            if usage := mailbox.usage():
                found = f"the mailbox holds {usage.used / 2**20:,.1f} of {usage.quota / 2**20:,.1f} MB"
                fix = "raise its quota, or delete the mail that was there before the referee"
                yield warn("room", found, fix) if usage.used > usage.quota * CROWDED else ok("room", found)
            check = "round trip"
            yield from _round_trip(mailbox, mail, before, wait)
    except MailboxDenied as fault:
        fix = "renew the secret, with leave to read and send. Set mail.user for a password, not for a token"
        yield fail(check, fault, fix)
    except MailboxDown as fault:
        yield fail(check, fault, "check the URLs under [mail], and that the server is up")
    except UserError as fault:
        yield fail(check, fault, "do that, or correct the settings under [mail]")


def _daemons_cursor(settings: Settings) -> str | None:
    """It spares listing years of mail. A Maildir has no cursor that is ours alone, so it is listed whole."""
    if settings.mail.kind != "maildir":
        with suppress(UserError), database.reading(settings.data) as db:
            cursor: str | None = meta.get(db, "mail_cursor")
            return cursor
    return None


def _clock(ahead: float) -> Finding:
    if abs(ahead) <= TOLERATED_SKEW:
        return ok("clock", f"within {TOLERATED_SKEW} s of the mail server's")
    found = f"this machine is {abs(ahead):.0f} s {'behind' if ahead > 0 else 'ahead of'} the mail server"
    return fail("clock", found, "keep this machine's time: timedatectl set-ntp true")


def _round_trip(mailbox: Mailbox, mail: MailSettings, before: Listing, wait: float) -> Iterator[Finding]:
    mark, sent_at = secrets.token_hex(12), time.time()
    letter = Outgoing(f"<{mark}@{domain_of(mail.address)}>", mail.address, f"Test {mark}", BODY, sent_at)
    if refusal := mailbox.send([letter])[0]:
        yield fail(
            "round trip", f"the server refused a mail: {refusal}", f"let this account send as {mail.address}"
        )
    elif not (arrived := _await(mailbox, before, mark, wait, relist=mail.kind == "maildir")):
        fix = f"see that mail to {mail.address} reaches this account's Inbox, and that no filter moves it"
        yield fail("round trip", f"a mail to ourselves did not arrive in {wait:g} s", fix)
    else:
        entry, raw = arrived
        yield ok("round trip", f"a mail to ourselves arrived in {time.time() - sent_at:.1f} s")
        if before.server_time is None:
            yield _clock(entry.received - min(max(entry.received, sent_at), time.time()))
        yield _signature(raw, mail)


def _await(
    mailbox: Mailbox, before: Listing, mark: str, wait: float, *, relist: bool
) -> tuple[Entry, bytes] | None:
    """Nothing is acknowledged, so the daemon's view of the mailbox does not change."""
    ends, seen, pause = time.monotonic() + wait, {entry.id for entry in before.entries}, 0.05
    while time.monotonic() < ends:
        time.sleep(pause := min(2 * pause, 2))
        for entry in mailbox.changes(None if relist else before.cursor).entries:
            if entry.id not in seen and entry.claimed == mailbox.address:
                seen.add(entry.id)
                if (raw := mailbox.download(entry)) and mark.encode() in raw:
                    return entry, raw
    return None


def _signature(raw: bytes, mail: MailSettings) -> Finding:
    proof = prove(raw, Keys(mail.dns_file))
    if proof.sender:
        return ok("dkim", f"our mail is signed for {domain_of(mail.address)}, and the signature verifies")
    if proof.rule == "signed":
        found = "the mail was not signed. Some servers sign only what leaves them"
        return warn(
            "dkim", found, f"run `referee authenticate` on a letter sent elsewhere; if need be, {DKIM_FIX}"
        )
    if proof.retry:
        return fail("dkim", "DNS gave no answer for our own key", "check this machine's resolver")
    return fail("dkim", f"our own mail is not proved ({proof.rule}): {proof.reason}", DKIM_FIX)
