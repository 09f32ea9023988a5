"""What a mail and one of its signatures must meet, in order, for the sender to be proved.

A reason is mailed to addresses that are not proved, so it never holds text from the mail.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from referee.mail import headers
from referee.mail.addresses import domain_of, public_suffixes
from referee.mail.dkim.keys import DnsFailed
from referee.mail.dkim.signature import Parsed, Signature

FEWEST_RSA_BITS = 1024
Subject = TypeVar("Subject")
_BOUNDARY = re.compile(r';\s*+boundary\s*+=\s*+(?:"([^"\\]++)"|([^\s;"]++))\s*+(?:;|$)', re.IGNORECASE)
_FIRST_DELIMITER = re.compile(rb"(?:[^\[\n]{0,200}+\n){0,8}?--(\S[^\r\n]{0,200}+)\r\n([\w-]++:|\r\n)")


@dataclass(frozen=True)
class Rule(Generic[Subject]):
    name: str
    holds: Callable[[Subject], bool]
    reason: str


def _well_formed(mail: Parsed) -> bool:
    """Every byte of the head is in a field. Readers disagree over a bare CR or a line with no name."""
    return sum(len(name) + 1 + len(value) for name, value in mail.fields) == len(mail.head)


def _aligned(signature: Signature) -> bool:
    sender, signer = domain_of(signature.mail.claimed), signature.domain
    return sender == signer or (sender.endswith(f".{signer}") and public_suffixes().is_private(signer))


def _by_subdomain(signature: Signature) -> bool:
    return signature.domain.endswith(f".{domain_of(signature.mail.claimed)}")


def _no_unsigned_copy(signature: Signature) -> bool:
    copies = Counter(name.lower() for name, _ in signature.mail.fields)
    return all(
        count <= signature.covered.count(name)
        for name, count in copies.items()
        if count > 1 and (name in (b"to", b"subject") or name.startswith(b"content-"))
    )


def _structure_fits(signature: Signature) -> bool:
    """A signature may leave Content-Type out. Then the signed body decides how the mail is cut into parts.

    Otherwise a replayer could name a quoted line as the boundary and hide the rest, or have attachments read.
    """
    kinds = headers.values_of(signature.mail.fields, b"content-type")
    if kinds and b"content-type" in signature.covered:
        return True
    kind, body = "".join(kinds).lower(), signature.mail.body
    first = _FIRST_DELIMITER.match(body)
    boundary = first[1].rstrip() if first else b""
    _, closed, epilogue = body.partition(b"\n--" + boundary + b"--")
    enclosed = bool(first and closed and b"[" not in epilogue)
    if "multipart/" not in kind:
        # Plain text can have ruled lines that look like delimiters, but no MIME header under the first.
        has_parts = enclosed and first is not None and first[2].lower().startswith((b"content-", b"mime-"))
        return not has_parts and "message/" not in kind
    named = _BOUNDARY.search(kinds[0])
    return (
        enclosed
        and kind.startswith("multipart/")
        and len(re.findall(r"boundary\s*+[=*]", kind)) == 1
        and named is not None
        and (named[1] or named[2]).encode() == boundary
    )


def _dns_answers(signature: Signature) -> bool:
    try:
        _ = signature.record
    except DnsFailed:
        return False
    return True


def _key_fits(signature: Signature) -> bool:
    key = signature.key
    identity = signature.tags.get(b"i", signature.tags[b"d"]).rpartition(b"@")[2]
    return (
        signature.tags[b"a"] == key.kind + b"-sha256"
        and b"sha256" in key.listed(b"h", b"sha256")
        and bool(key.listed(b"s", b"*") & {b"*", b"email"})
        and (b"s" not in key.listed(b"t") or identity.lower() == signature.domain.encode())
    )


MAIL_RULES: list[Rule[Parsed]] = [
    Rule(
        "header-size",
        lambda mail: len(mail.head) <= headers.HEAD_BYTES,
        "The mail's headers are over 128 KB. Send it with fewer.",
    ),
    Rule(
        "header-syntax",
        _well_formed,
        "The headers are missing or malformed. Write each as 'Name: value', with no bare carriage return.",
    ),
    Rule("one-from", lambda mail: len(mail.froms) == 1, "The mail must have exactly one From header."),
    Rule(
        "one-address",
        lambda mail: bool(mail.claimed),
        "From must hold exactly one plain ASCII address. Put a display name with punctuation in quotes.",
    ),
    Rule(
        "signed",
        lambda mail: bool(mail.signatures),
        "The mail has no DKIM signature. Turn on DKIM for your domain at your mail provider.",
    ),
]

# The rules that need DNS come last, so that only an aligned signature over this very body costs a lookup.
SIGNATURE_RULES: list[Rule[Signature]] = [
    Rule(
        "signature-syntax",
        lambda signature: bool(signature.tags),
        "The DKIM-Signature header is malformed. Check the program that signs your mail.",
    ),
    Rule(
        "aligned",
        lambda signature: _aligned(signature) or _by_subdomain(signature),
        "The mail is signed with DKIM, but not by the domain in its From address. "
        "Turn on DKIM for your own domain at your mail provider, and do not send through a mailing list.",
    ),
    Rule(
        "aligned",
        _aligned,
        "The mail is signed by a subdomain of the domain in its From address, and a subdomain may be someone "
        "else's. Send from an address at the subdomain that signs (the d= of the DKIM-Signature header), or "
        "add the From domain itself as a sending domain at your mail provider.",
    ),
    Rule(
        "algorithm",
        lambda signature: signature.tags[b"a"] in (b"rsa-sha256", b"ed25519-sha256"),
        "The DKIM signature uses SHA-1. Sign with rsa-sha256 or ed25519-sha256.",
    ),
    Rule(
        "from-signed",
        lambda signature: b"from" in signature.covered,
        "The DKIM signature does not cover From. Add From to the signed headers (h=).",
    ),
    Rule(
        "whole-body",
        lambda signature: b"l" not in signature.tags,
        "The DKIM signature limits how much of the body it covers. Sign without the l= tag.",
    ),
    Rule(
        "no-unsigned-copy",
        _no_unsigned_copy,
        "The mail has a second To, Subject or Content header that is not signed. Send one of each.",
    ),
    Rule(
        "not-expired",
        lambda signature: not signature.expired(),
        "The DKIM signature had expired (x=) when the mail arrived. Check your clock and send a new mail.",
    ),
    Rule(
        "body-intact",
        Signature.body_matches,
        "The body changed after it was signed. Send the mail directly, through nothing that adds a footer.",
    ),
    Rule(
        "structure",
        _structure_fits,
        "Content-Type is not signed and does not fit the body. Add it to the signed headers (h=).",
    ),
    Rule(
        "dns",
        _dns_answers,
        "DNS gave no answer for your DKIM key. Check your domain's name servers and send the mail again.",
    ),
    Rule(
        "key-published",
        lambda signature: signature.record is not None,
        "Your DKIM key is not in DNS. Publish the record that your mail provider gives you.",
    ),
    Rule(
        "key-usable",
        _key_fits,
        "The DKIM key in DNS is revoked, damaged or not meant for this signature. Publish the record again.",
    ),
    Rule(
        "key-size",
        lambda signature: signature.key.kind != b"rsa" or signature.key.bits >= FEWEST_RSA_BITS,
        "The DKIM key is shorter than 1,024 bits. Replace it with one of 2,048.",
    ),
    Rule(
        "key-not-testing",
        lambda signature: b"y" not in signature.key.listed(b"t"),
        "The DKIM key is in test mode. Remove t=y from its DNS record.",
    ),
    Rule(
        "verifies",
        Signature.verifies,
        "The DKIM signature does not verify: a signed header changed on the way, or DNS holds another key. "
        "Send the mail directly, and check the published key.",
    ),
]
