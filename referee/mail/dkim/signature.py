"""One DKIM signature on one mail: what it says, what it covers, and whether it verifies.

dkimpy does the canonical forms and the cryptography. Some of its patterns take quadratic time, and it
accepts keys of any size, so all that it is given is bounded here first.
"""

import base64
import hashlib
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import dkim
from dkim.canonicalization import CanonicalizationPolicy, Relaxed, Simple
from dkim.crypto import RSASSA_PKCS1_v1_5_verify
from dkim.util import parse_tag_value
from nacl.exceptions import CryptoError

from referee.mail import headers
from referee.mail.dkim.keys import LONGEST_RECORD, Keys

LONGEST_SIGNATURE = 4096
MOST_RSA_BITS = 8192
_DNS_NAME = re.compile(rb"[\w-]{1,63}(?:\.[\w-]{1,63})*")
_LONG_GAP = re.compile(rb"\s{100}")
_BLANKS = re.compile(rb"[ \t]{2,}|\t")
_IDENTIFYING = (b"from", b"to", b"cc", b"subject", b"date", b"message-id")


class Parsed:
    """A mail, cut once for all of its signatures."""

    def __init__(self, raw: bytes) -> None:
        self.head, self.body = headers.split(raw)
        self.fields = headers.fields_of(self.head)
        self.froms = headers.values_of(self.fields, b"from")
        self.claimed = headers.claimed(self.froms)
        self.signatures = [field for field in self.fields if field[0].lower() == b"dkim-signature"]

    @cached_property
    def simple_hash(self) -> bytes:
        return hashlib.sha256(Simple.canonicalize_body(self.body)).digest()

    @cached_property
    def relaxed_hash(self) -> bytes:
        body = _BLANKS.sub(b" ", self.body).replace(b" \r\n", b"\r\n").removesuffix(b" ")
        body = Simple.canonicalize_body(body)
        return hashlib.sha256(b"" if body == b"\r\n" else body).digest()


@dataclass(frozen=True)
class Key:
    public: Any
    bits: int
    kind: bytes
    tags: dict[bytes, bytes]

    def listed(self, tag: bytes, default: bytes = b"") -> set[bytes]:
        return {item.strip().lower() for item in self.tags.get(tag, default).split(b":")}


@lru_cache(maxsize=1024)
def _parse_key(record: str) -> Key | None:
    if len(record) > LONGEST_RECORD:
        return None
    try:
        public, bits, kind, _ = dkim.evaluate_pk("", record)
        if kind == b"rsa" and not (bits <= MOST_RSA_BITS and 3 <= public["publicExponent"] < 2**64):
            return None
        return Key(public, bits, kind, parse_tag_value(record.encode()))
    except Exception:  # dkimpy lets errors of many types out of a damaged record
        return None


class Signature:
    def __init__(self, mail: Parsed, field: headers.Field, keys: Keys) -> None:
        self.mail = mail
        self._field = field
        self._keys = keys
        self.tags = _parse_tags(field[1])
        self.domain = self.tags.get(b"d", b"").decode().lower()
        self.covered = [name.strip().lower() for name in self.tags.get(b"h", b"").split(b":")]

    @cached_property
    def signed(self) -> list[headers.Field]:
        """The covered fields, in the order signed. Of several copies of one, the lowest comes first."""
        copies: dict[bytes, list[headers.Field]] = {}
        for field in self.mail.fields:
            copies.setdefault(field[0].lower(), []).append(field)
        return [copies[name].pop() for name in self.covered if copies.get(name)]

    @cached_property
    def record(self) -> str | None:
        return self._keys.record(self.tags[b"s"].decode(), self.domain)

    @cached_property
    def key(self) -> Key:
        """A missing or damaged record gives an empty key, which the rule `key-usable` refuses."""
        return _parse_key(self.record or "") or Key(None, 0, b"", {})

    def expired(self) -> bool:
        """Judged at arrival, so that neither our downtime nor a late audit spoils a good mail."""
        if b"x" not in self.tags:
            return False
        arrived = headers.arrival(headers.values_of(self.mail.fields, b"received"))
        return int(self.tags[b"x"]) < (self._keys.clock() if arrived is None else arrived)

    def body_matches(self) -> bool:
        relaxed = _policy(self.tags).body_algorithm is Relaxed
        return base64.b64decode(self.tags[b"bh"]) == (
            self.mail.relaxed_hash if relaxed else self.mail.simple_hash
        )

    def verifies(self) -> bool:
        policy, digest = _policy(self.tags), hashlib.sha256()
        for name, value in policy.canonicalize_headers(self.signed):
            digest.update(name + b":" + value)
        dkim.hash_headers(digest, policy, [], [], self._field, self.tags)
        seal = base64.b64decode(self.tags[b"b"])
        try:
            if self.key.kind == b"rsa":
                return bool(RSASSA_PKCS1_v1_5_verify(digest, seal, self.key.public))
            self.key.public.verify(digest.digest(), seal)
        except (CryptoError, AssertionError):
            return False
        return True

    def fingerprint(self) -> str:
        """A hash of the signed content in DKIM's relaxed form, so a replayer cannot change it."""
        fields = sorted(
            Relaxed.canonicalize_headers([f for f in self.signed if f[0].lower() in _IDENTIFYING])
        )
        if not any(name in (b"date", b"message-id") for name, _ in fields):
            fields.append((b"t", self.tags.get(b"t", b"")))
        return hashlib.sha256(self.mail.relaxed_hash + b"".join(map(b":".join, fields))).hexdigest()


def _policy(tags: dict[bytes, bytes]) -> Any:
    return CanonicalizationPolicy.from_c_value(tags.get(b"c", b"simple").lower())


def _parse_tags(value: bytes) -> dict[bytes, bytes]:
    """Empty if the signature is malformed."""
    if len(value) > LONGEST_SIGNATURE or _LONG_GAP.search(value):
        return {}
    try:
        tags: dict[bytes, bytes] = parse_tag_value(value)
        # dkimpy would hold t= and x= against the wall clock.
        dkim.validate_signature_fields({tag: text for tag, text in tags.items() if tag not in (b"t", b"x")})
        _policy(tags)
        base64.b64decode(tags[b"b"])
        base64.b64decode(tags[b"bh"])
    except Exception:  # dkimpy lets errors of many types out of a damaged signature
        return {}
    named = _DNS_NAME.fullmatch(tags[b"d"]) and _DNS_NAME.fullmatch(tags[b"s"])
    return tags if named and tags.get(b"x", b"0").isdigit() else {}
