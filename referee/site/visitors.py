"""Telling visitors apart without keeping their addresses, and refusing what they should not send."""

import hmac
import secrets
import threading
from collections import Counter
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from werkzeug import Request

from referee.durations import MINUTE


def visitor(request: Request, proxies: Sequence[IPv4Network | IPv6Network]) -> bytes:
    """The IPv4 address or IPv6 /64. Only a proxy's own entry counts: a visitor can write those before it."""
    address = _address(request.remote_addr or "")
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    while address and any(address in proxy for proxy in proxies) and forwarded:
        if (earlier := _address(forwarded.pop())) is None:
            break
        address = earlier
    return address.packed[:8] if address else b""


def _address(text: str) -> IPv4Address | IPv6Address | None:
    """Some proxies add the port."""
    text = text.strip()
    try:
        has_port = text.startswith("[") or text.count(":") == 1
        address = ip_address((urlsplit(f"//{text}").hostname or "") if has_port else text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_cross_site(request: Request, site_url: str | None) -> bool:
    """Browsers say where a post comes from. One that bears neither header is not from another site's page."""
    if fetched_from := request.headers.get("Sec-Fetch-Site"):
        return fetched_from not in ("same-origin", "none")
    if (origin := request.headers.get("Origin")) is None:
        return False
    ours = {request.host, urlsplit(site_url or "").netloc} - {""}
    return origin.partition("://")[2] not in ours


class RateLimit:
    """Counts in memory, under a key that is dropped with the counts each minute."""

    def __init__(self, per_minute: int) -> None:
        self._most, self._lock = per_minute, threading.Lock()
        self._minute, self._key = -1.0, b""
        self._counts: Counter[bytes] = Counter()

    def admits(self, visitor: bytes, now: float) -> bool:
        with self._lock:
            if now // MINUTE != self._minute:
                self._minute, self._key, self._counts = now // MINUTE, secrets.token_bytes(32), Counter()
            mark = hmac.digest(self._key, visitor, "sha256")
            self._counts[mark] += 1
            return self._counts[mark] <= self._most
