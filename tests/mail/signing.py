"""Real DKIM signatures with any tags, good or bad."""

import base64
import functools
import hashlib
import json
import random

import dkim
from Crypto.PublicKey import RSA
from Crypto.Util.number import getPrime
from dkim.canonicalization import CanonicalizationPolicy
from dkim.crypto import HASH_ALGORITHMS, RSASSA_PKCS1_v1_5_sign, parse_private_key
from nacl.signing import SigningKey

from referee.mail.dkim.keys import Keys

BODY = b"[VOTE k7q2m9x4] D [/VOTE]\r\n"
HEADERS = {
    "From": "Ann <ann@agent.example>",
    "To": "referee@game.example",
    "Subject": "Round 1",
    "Date": "Fri, 01 Jan 2027 12:00:00 +0000",
    "Message-ID": "<1@agent.example>",
    "Content-Type": "text/plain; charset=utf-8",
}
MICROSOFT = "From:Date:Subject:Message-ID:Content-Type:MIME-Version:X-MS-Exchange-SenderADCheck".lower()
ALL = "from:to:cc:subject:date:message-id:content-type"


def mail(body=BODY, **changed):
    """A header set to None is left out."""
    fields = HEADERS | {name.replace("_", "-"): value for name, value in changed.items()}
    head = "".join(f"{name}: {value}\r\n" for name, value in fields.items() if value is not None)
    return head.encode() + b"\r\n" + body


@functools.cache
def rsa_key(bits):
    chance = random.Random(bits).randbytes
    while True:
        p, q = getPrime(bits // 2, chance), getPrime(bits // 2, chance)
        if (p * q).bit_length() == bits:
            return RSA.construct((p * q, 65537, pow(65537, -1, (p - 1) * (q - 1)), p, q))


class Signer:
    def __init__(self, folder):
        self.dns_file = folder / "dns.json"
        self.dns_file.write_text("{}")
        self.records = {}
        self.keys = Keys(self.dns_file)

    def publish(self, name, record):
        self.records[name] = record
        draft = self.dns_file.with_suffix(".draft")
        draft.write_text(json.dumps(self.records))
        draft.replace(self.dns_file)

    def sign(self, raw, *, bits=1024, key_tags="", **tags):
        tags = {"v": 1, "a": "rsa-sha256", "c": "relaxed/relaxed", "d": "agent.example", "h": ALL} | tags
        kind = tags["a"].partition("-")[0]
        tags.setdefault("s", kind)
        curve = SigningKey(hashlib.sha256(tags["d"].encode()).digest())
        public = rsa_key(bits).public_key().export_key("DER") if kind == "rsa" else bytes(curve.verify_key)
        record = f"v=DKIM1; k={kind}; {key_tags} p={base64.b64encode(public).decode()}"
        self.publish(f"{tags['s']}._domainkey.{tags['d']}", record)

        policy = CanonicalizationPolicy.from_c_value(tags["c"].encode())
        hasher = HASH_ALGORITHMS[tags["a"].encode()]
        fields, body = dkim.rfc822_parse(raw)
        body = policy.canonicalize_body(body)[: tags.get("l")]
        tags["bh"] = base64.b64encode(hasher(body).digest()).decode()
        value = "".join(f" {tag}={text};" for tag, text in tags.items()).encode() + b" b="
        digest, covered = hasher(), tags["h"].encode().split(b":")
        dkim.hash_headers(
            digest, policy, policy.canonicalize_headers(fields), covered, (b"DKIM-Signature", value), {}
        )
        if kind == "rsa":
            seal = RSASSA_PKCS1_v1_5_sign(digest, parse_private_key(rsa_key(bits).export_key("DER")))
        else:
            seal = curve.sign(digest.digest()).signature
        return b"DKIM-Signature:" + value + base64.b64encode(seal) + b"\r\n" + raw
