from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.errors import UserError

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
    from referee.cli.output import report
    from referee.mail.dkim.keys import Keys, read_dns_file

    if dns:
        read_dns_file(dns)  # a bad file is the user's mistake, and must not pass for a DNS failure
    keys, unread = Keys(dns), []
    for mail in mails:
        try:
            sender, rule, reason = _verdict(mail, keys, to)
        except OSError as error:
            sender, rule, reason = None, None, f"The file cannot be read: {error.strerror}."
            unread.append(mail)
        facts = {"file": str(mail), "sender": sender, "reason": reason, "rule": rule}
        report("authenticate", facts, as_json, caution=reason == NO_TO)
    if unread:
        raise UserError(f"cannot read {', '.join(map(str, unread))}")


def _verdict(path: Path, keys: "Keys", referee: str | None) -> tuple[str | None, str | None, str]:
    """The sender, the rule that failed, and the reason: in the order of the daemon's own rules."""
    from referee.mail.dkim.proof import UNADDRESSED
    from referee.mail.dkim.senders import prove
    from referee.mail.message import MAX_BYTES, Unreadable, read_mail

    with path.open("rb") as file:
        raw = file.read(MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        return None, None, "The mail is over 1 MB, so the referee refuses it unread."
    if raw.startswith((b"\xff\xfe", b"\xfe\xff")):
        return None, None, "The file was saved as UTF-16. Save the mail's original bytes."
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
