"""Fetching a transcript from a URL that a stranger put on chain.

A name is resolved once, and the connection goes to the address that was judged. No proxy, cookie or
stored password is used. One deadline covers every redirect, however slowly a server answers.
"""

import gzip
import io
import socket
import ssl
import time
import zlib
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from threading import Timer
from urllib.parse import SplitResult, quote, urljoin, urlsplit

from referee.record.audit.verdict import Unsettled, clipped, shown
from referee.record.reader import MAX_BYTES, TOO_LARGE

SECONDS = 60.0
CONNECT_SECONDS = 10.0
REDIRECTS = 5

Address = IPv4Address | IPv6Address
Allowed = Callable[[Address], bool]

_PORTS = {"http": 80, "https": 443}
_CARRIES_IPV4 = (IPv6Network("::ffff:0:0/96"), IPv6Network("64:ff9b::/96"))
_ROUTED_IPV6 = IPv6Network("2000::/3")


class _Declined(Exception):
    pass


def is_public(address: Address) -> bool:
    address = _unwrapped(address)
    if isinstance(address, IPv6Address) and (address not in _ROUTED_IPV6 or address.sixtofour):
        return False
    return address.is_global and not address.is_multicast


def allowed_beside(rpc: str) -> Allowed:
    """Local addresses are allowed only if the node is on loopback, as in a sandbox. Link-local never are."""
    host = urlsplit(rpc).hostname or ""
    with suppress(ValueError):
        if host == "localhost" or ip_address(host).is_loopback:
            return lambda address: not (_unwrapped(address).is_link_local or address.is_multicast)
    return is_public


def download(url: str, allowed: Allowed, seconds: float = SECONDS) -> bytes:
    deadline, asked = time.monotonic() + seconds, url
    try:
        for _ in range(REDIRECTS + 1):
            answer = _get(urlsplit(url), allowed, deadline)
            _left(deadline)  # a connection that was cut off looks like one that ended
            if isinstance(answer, bytes):
                return answer
            url = urljoin(url, answer)
        reason = f"it redirects more than {REDIRECTS} times"
    except _Declined as error:
        reason = str(error)
    except (OSError, HTTPException, ValueError, EOFError, zlib.error) as error:
        late = time.monotonic() >= deadline
        reason = f"it took over {seconds:g} s" if late else clipped(str(error)) or type(error).__name__
    raise Unsettled("url", f"cannot fetch {shown(asked)}: {reason}. Get the file, and name it beside --tx")


def _unwrapped(address: Address) -> Address:
    if any(address in network for network in _CARRIES_IPV4):
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address


def _left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return left


def _get(url: SplitResult, allowed: Allowed, deadline: float) -> bytes | str:
    """The body, or where the server redirects to."""
    if url.scheme not in _PORTS or not url.hostname:
        raise _Declined("only http and https addresses are fetched")
    port = url.port or _PORTS[url.scheme]
    with ExitStack() as stack:
        line = stack.enter_context(_connect(url.hostname, port, allowed, deadline))
        timer = Timer(_left(deadline), _cut, [stack.enter_context(line.dup())])
        timer.start()
        stack.callback(timer.cancel)
        if url.scheme == "https":
            line = ssl.create_default_context().wrap_socket(line, server_hostname=url.hostname)
        connection = stack.enter_context(closing(HTTPConnection(url.hostname, port)))
        connection.sock, connection.default_port = line, _PORTS[url.scheme]
        target = quote((url.path or "/") + (f"?{url.query}" if url.query else ""), safe="%/?:@!$&'()*+,;=")
        connection.request("GET", target, headers={"Accept-Encoding": "gzip", "User-Agent": "island-referee"})
        response = stack.enter_context(connection.getresponse())
        if response.status in (301, 302, 303, 307, 308) and (location := response.getheader("Location")):
            return location
        if response.status not in (200, 451):  # with 451 the body says why the transcript is withheld
            raise _Declined(f"the server answered with HTTP {response.status}")
        return _body(response)


def _connect(host: str, port: int, allowed: Allowed, deadline: float) -> socket.socket:
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    for address in addresses:
        if not allowed(ip_address(address)):
            raise _Declined(f"it leads to {address}, which is no public address")
    fault = OSError("its host has no address")
    for address in addresses:
        try:
            line = socket.create_connection((address, port), min(CONNECT_SECONDS, _left(deadline)))
        except OSError as error:
            fault = error
        else:
            line.settimeout(None)
            return line
    raise fault


def _cut(line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)


def _body(response: HTTPResponse) -> bytes:
    # Through a buffer, since the response's own `read` has no bound when a chunk's size is negative.
    body = io.BufferedReader(response).read(MAX_BYTES + 1)
    if len(body) <= MAX_BYTES and response.length:
        raise _Declined("the answer was cut short")
    if len(body) <= MAX_BYTES and response.getheader("Content-Encoding", "").lower() == "gzip":
        body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_BYTES + 1)
    if len(body) > MAX_BYTES:
        raise _Declined(TOO_LARGE)
    return body
