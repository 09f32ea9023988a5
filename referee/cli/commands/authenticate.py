import json
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.shell import printable


def authenticate(
    mails: Annotated[list[Path], typer.Argument(metavar="MAIL...", help="Raw mails, such as .eml files.")],
    dns: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="JSON of DNS names to TXT values. It replaces the resolver."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON a file.")] = False,
) -> None:
    """Say whether the sender of each mail is proved by DKIM, and if not, how to put it right."""
    from referee.errors import UserError
    from referee.mail.dkim.keys import Keys, read_dns_file
    from referee.mail.dkim.senders import prove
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
                proof = prove(raw, keys)
                sender, rule, reason = proof.sender, proof.rule, proof.reason
        if as_json:
            print(json.dumps({"file": str(mail), "sender": sender, "reason": reason, "rule": rule}))
        elif sender:
            print(printable(f"{mail}: proved, from {sender}"))
        else:
            print(printable(f"{mail}: not proved{f' ({rule})' if rule else ''}. {reason}"))
    if unread:
        raise UserError(f"cannot read {', '.join(map(str, unread))}")
