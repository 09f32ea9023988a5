"""Whether a JMAP server has every call that the referee makes, and lets it send under its address."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from referee.mail.addresses import domain_of, untagged
from referee.mail.https import HttpFailed
from referee.mail.jmap_client import JmapClient, Json, MethodFailed
from referee.mail.mailbox import MailboxDenied
from referee.mail.settings import MailSettings
from referee.operations.doctor.finding import Finding, fail, ok, warn

# Each with arguments that change nothing.
CALLS: dict[str, Json] = {
    "Mailbox/get": {"ids": []},
    "Email/get": {"ids": [], "properties": ["id"]},
    "Email/query": {"limit": 1},
    "Email/changes": {"sinceState": "0", "maxChanges": 1},
    "Email/import": {"emails": {}},
    "Email/set": {"destroy": []},
    "Identity/get": {},
    "EmailSubmission/set": {"create": {}},
}
_LACKING = ("unknownMethod", "forbidden", "accountNotSupportedByMethod", "accountReadOnly")


def check_jmap(mail: MailSettings) -> Iterator[Finding]:
    """Raises if the login fails, so any later refusal is of one call."""
    with closing(JmapClient(mail)) as client:
        account = client.account_id
        calls: dict[str, Callable[[], object]] = {
            call[0]: partial(client.call, call) for call in CALLS.items()
        }
        calls["upload"] = partial(client.upload, b"Subject: Test\r\n\r\n")
        if lacking := [f"{name} ({cause})" for name, call in calls.items() if (cause := _refusal(call))]:
            fix = "give the secret leave to read, write and send mail; or use IMAP, or another provider"
            yield fail("jmap", f"the server lacks or refuses {', '.join(lacking)}", fix)
        else:
            yield ok("jmap", f"the account {account} answers every call that the referee needs")
            yield _identity(client, mail)


def _refusal(call: Callable[[], object]) -> str | None:
    """An error about the arguments shows that the call exists."""
    try:
        call()
    except MethodFailed as error:
        return error.kind if error.kind in _LACKING else None
    except MailboxDenied:
        return "not allowed"
    except HttpFailed as error:
        if error.status not in (400, 404, 405, 501):
            raise
        return f"HTTP {error.status}"
    return None


def _identity(client: JmapClient, mail: MailSettings) -> Finding:
    listed = client.call(("Identity/get", {}))[0]["list"]
    known = [(identity.get("email") or "").lower() for identity in listed]
    if {mail.address, untagged(mail.address), f"*@{domain_of(mail.address)}"} & set(known):
        return ok("identity", f"the account may send as {mail.address}")
    found = f"the account's sending identities are {', '.join(filter(None, known)) or 'unnamed'}"
    return (warn if listed else fail)(
        "identity", found, f"add {mail.address} as one, or correct mail.address"
    )
