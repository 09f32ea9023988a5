import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli.shell import printable

if TYPE_CHECKING:
    from referee.mail.dkim.keys import Keys

NO_TO = "It signs no To header, so after your JOIN keep the latest key in each mail, as a reply does."


def authenticate(
    mails: Annotated[list[Path], typer.Argument(metavar="MAIL...", help="Raw mails, such as .eml files.")],
    dns: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="JSON of DNS names to TXT values. It replaces the resolver."),
    ] = None,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="The referee's address. Also check that the mail was sent to it."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON a file.")] = False,
) -> None:
    """Say whether the sender of each mail is proved by DKIM, and if not, how to put it right."""
    from referee.errors import UserError
    from referee.mail.dkim.keys import Keys, read_dns_file
    from referee.mail.message import MAX_BYTES

    if dns:
        read_dns_file(dns)  # a bad file is the user's mistake, and must not pass for a DNS failure
    keys = Keys(dns)
    unread = []
    for mail in mails:
        sender = rule = None
        try:
            with mail.open("rb") as file:
                raw = file.read(MAX_BYTES + 1)
        except OSError as error:
            reason = f"The file cannot be read: {error.strerror}."
            unread.append(mail)
        else:
            if len(raw) > MAX_BYTES:
                reason = "The mail is over 1 MB, so the referee refuses it unread."
            elif raw.startswith((b"\xff\xfe", b"\xfe\xff")):
                reason = "The file was saved as UTF-16. Save the mail's original bytes."
            else:
                sender, rule, reason = _verdict(raw, keys, to)
        if as_json:
            print(json.dumps({"file": str(mail), "sender": sender, "reason": reason, "rule": rule}))
        elif sender:
            print(printable(f"{mail}: proved, from {sender}{f'. {reason}' if reason == NO_TO else ''}"))
        else:
            print(printable(f"{mail}: not proved{f' ({rule})' if rule else ''}. {reason}"))
    if unread:
        raise UserError(f"cannot read {', '.join(map(str, unread))}")


def _verdict(raw: bytes, keys: "Keys", referee: str | None) -> tuple[str | None, str | None, str]:
    """The sender, the rule that failed, and the reason: in the order of the daemon's own rules."""
    from referee.mail.dkim.proof import UNADDRESSED
    from referee.mail.dkim.senders import prove
    from referee.mail.message import Unreadable, read_mail

    try:
        mail, proof = read_mail(raw), prove(raw, keys)
    except Unreadable as limit:
        return None, "readable", f"The referee refuses it unread: {limit}."
    if mail.report:
        cure = "Send it as an ordinary mail, with your own address as the envelope's sender."
        return None, "not-a-report", f"The referee takes it for a delivery report, and ignores it. {cure}"
    if proof.sender and not proof.recipients:
        return proof.sender, None, NO_TO
    if proof.sender and referee and not proof.is_addressed_to(referee):
        return None, "addressed", UNADDRESSED
    return proof.sender, proof.rule, proof.reason
