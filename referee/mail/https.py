"""HTTP to a mail provider. Credentials go only where they are private, and an error status raises."""

import os
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests

from referee.errors import UserError
from referee.mail.headers import parse_date
from referee.mail.mailbox import MailboxDenied, MailboxDown
from referee.mail.settings import is_loopback, is_private

TIME_OUT = (5.0, 30.0)
LONGEST_RETRY_AFTER = 3600.0


class HttpFailed(MailboxDown):
    def __init__(self, host: str, status: int, retry_after: float | None) -> None:
        super().__init__(f"{host} answered HTTP {status}", retry_after)
        self.status = status


class Http(requests.Session):
    def __init__(self, url: str, ca_file: Path | None) -> None:
        super().__init__()
        self._url = urlsplit(url)
        if ca_file and not ca_file.is_file():
            raise UserError(f"the mailbox's ca_file {ca_file} does not exist")
        # The environment is read once, here: it must not override ca_file, or proxy a plain-HTTP password.
        self.trust_env = False
        self.verify = str(ca_file or os.environ.get("REQUESTS_CA_BUNDLE", "")) or True
        if not is_loopback(self._url.hostname):
            self.proxies = requests.utils.get_environ_proxies(url)
        self.clock_offset: float | None = None
        """The server's clock less `time.monotonic()`. It is never too large."""

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        url, host = request.url or "", self._url.netloc
        if not is_private(url) or (self._url.scheme == "https" and not url.startswith("https:")):
            raise MailboxDenied(f"{host} points to a plain-HTTP address, where no credentials are sent")
        options.update(timeout=TIME_OUT, stream=True)
        response = super().send(request, **options)
        acknowledge_now(getattr(response.raw.connection, "sock", None))
        date = parse_date(response.headers.get("Date", ""))
        self.clock_offset = None if date is None else date - time.monotonic()
        if response.ok:
            return response
        response.close()
        if response.status_code in (401, 403):
            raise MailboxDenied(f"{host} refused the mailbox's credentials (HTTP {response.status_code})")
        raise HttpFailed(host, response.status_code, _retry_after(response, date))


@contextmanager
def failures(host: str, nonsense: str) -> Iterator[None]:
    """Turns every error into MailboxDown. No message holds a URL, as some carry tokens."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError):
        raise MailboxDown(f"{host} {nonsense}") from None
    except requests.exceptions.SSLError:
        raise MailboxDown(f"TLS to {host} failed. A private certificate needs `ca_file`") from None
    except requests.RequestException as error:
        raise MailboxDown(f"cannot reach {host} ({type(error).__name__})") from None


def acknowledge_now(connection: socket.socket | None) -> None:
    """Call as an answer begins. Cyrus holds back all past the first 4 KB until those are acknowledged."""
    if sys.platform == "linux" and connection is not None:
        with suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)


def _retry_after(response: requests.Response, date: float | None) -> float | None:
    text = response.headers.get("Retry-After", "").strip()
    if text.isdecimal():
        return min(float(text), LONGEST_RETRY_AFTER)
    if (until := parse_date(text)) is not None:
        return min(max(until - (date or time.time()), 0.0), LONGEST_RETRY_AFTER)
    return 30.0 if response.status_code == 429 else None
