"""Who sent a mail, proved by DKIM on its raw bytes. The rules are in `sender_rules`."""

import hashlib
from typing import Any

from referee.mail import headers
from referee.mail.addresses import listed_addresses
from referee.mail.dkim.keys import Keys
from referee.mail.dkim.proof import Proof
from referee.mail.dkim.sender_rules import MAIL_RULES, SIGNATURE_RULES, Rule
from referee.mail.dkim.signature import Parsed, Signature

MOST_SIGNATURES = 5


def prove(raw: bytes, keys: Keys) -> Proof:
    """Never raises."""
    mail = Parsed(raw)
    for rule in MAIL_RULES:
        if not rule.holds(mail):
            return _unproved(raw, mail, rule)
    good, failed = [], []
    for field in mail.signatures[:MOST_SIGNATURES]:
        signature = Signature(mail, field, keys)
        if broken := next((rule for rule in SIGNATURE_RULES if not rule.holds(signature)), None):
            failed.append(broken)
        else:
            good.append(signature)
    if not good:
        # Report a DNS failure first, since a retry may prove the mail; else the latest rule reached.
        return _unproved(raw, mail, max(failed, key=lambda r: (r.name == "dns", SIGNATURE_RULES.index(r))))
    widest = max(good, key=lambda signature: (len(signature.signed), sorted(signature.covered)))
    signed = [field for signature in good for field in signature.signed]
    named = headers.values_of(signed, b"to") + headers.values_of(signed, b"cc")
    dates = headers.values_of(signed, b"date")
    prints = {signature: signature.fingerprint() for signature in good}
    return Proof(
        claimed=mail.claimed,
        reason="A DKIM signature of the sender's domain verifies.",
        recipients=frozenset(address for value in named for address in listed_addresses(value)),
        date=headers.parse_date(dates[0]) if dates else None,
        fingerprint=prints[widest],
        fingerprints=frozenset(prints.values()),
    )


def _unproved(raw: bytes, mail: Parsed, rule: Rule[Any]) -> Proof:
    mark = f"unproved-{hashlib.sha256(raw).hexdigest()}"
    return Proof(mail.claimed or None, mark, rule.reason, rule.name, fingerprints=frozenset([mark]))
