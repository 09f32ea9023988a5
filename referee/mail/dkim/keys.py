"""DKIM keys: from DNS, or from a file that stands in for it."""

import json
import threading
import time
from collections.abc import Callable, MutableMapping
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from referee.errors import UserError
from referee.mail.addresses import public_suffixes
from referee.protocol.addresses import HOUSE

if TYPE_CHECKING:
    from dns.resolver import Resolver

DNS_FILE = "dns.json"  # in a post office
TIME_OUT = 3.0
FOUND_FOR = 300.0
MISSING_FOR = 30.0
FAILED_FOR = 30.0
MOST_KEYS = 10_000
LONGEST_RECORD = 4096
MOST_LOOKUPS, MOST_IN_A_ZONE = 64, 8  # under way at once

Value = TypeVar("Value")
Lookup = Future[str | None]


class DnsFailed(Exception):
    """DNS gave no answer, which is not the same as the answer that there is no key."""


class DnsHung(DnsFailed):
    pass


class _NotAsked(DnsFailed):
    """Too many lookups are under way."""


class _Pending(_NotAsked):
    """The answer is still to come."""


def read_dns_file(file: Path) -> dict[str, str]:
    try:
        records = json.loads(file.read_bytes())
    except OSError as error:
        raise UserError(f"cannot read {file}: {error.strerror}") from None
    except ValueError as error:
        raise UserError(f"{file} is not JSON: {error}") from None
    if not isinstance(records, dict) or not all(isinstance(value, str) for value in records.values()):
        raise UserError(f"{file} must be a JSON object that maps each DNS name to its TXT value, a string")
    return {name.lower().removesuffix("."): value for name, value in records.items()}


class Keys:
    def __init__(
        self,
        dns_file: Path | None = None,
        remembered: MutableMapping[str, str] | None = None,
        clock: Callable[[], float] = time.time,
        resolver: "Resolver | None" = None,
        house: Path | None = None,
    ) -> None:
        """`house` is the house's post office, the only source of keys for the house's domain."""
        self.clock = clock
        self._house = house and Keys(house / DNS_FILE)
        self._dns_file = dns_file
        self._remembered = {} if remembered is None else remembered
        self._resolver = resolver
        self._answers: dict[str, tuple[float, str | None]] = {}
        self._failed: dict[str, float] = {}
        self._hung: dict[str, float] = {}
        self._file_records: dict[str, str] = {}
        self._file_version: tuple[int, ...] = ()

    def record(self, selector: str, domain: str) -> str | None:
        """The TXT record, or None if there is none. Raises DnsFailed only if none is remembered either."""
        if self._house and domain.lower() == HOUSE:
            return self._house.record(selector, domain)
        name = f"{selector}._domainkey.{domain}".lower()
        try:
            record = self._from_file(name, self._dns_file) if self._dns_file else self._from_dns(name, domain)
        except DnsFailed as fault:
            if name in self._remembered and not isinstance(fault, _Pending):
                return self._remembered[name]
            raise
        if record is None or len(record) > LONGEST_RECORD:
            self._remembered.pop(name, None)
        elif self._remembered.get(name) != record:
            _put(self._remembered, name, record)
        return record

    def _from_file(self, name: str, file: Path) -> str | None:
        try:
            stat = file.stat()
            if (version := (stat.st_ino, stat.st_mtime_ns, stat.st_size)) != self._file_version:
                self._file_records, self._file_version = read_dns_file(file), version
        except (OSError, UserError) as error:
            raise DnsFailed from error
        return self._file_records.get(name)

    def _from_dns(self, name: str, domain: str) -> str | None:
        now = self.clock()
        until, record = self._answers.get(name, (now, None))
        if now < until:
            return record
        if now < self._failed.get(name, now) or (self._hung and now < self._hung.get(_zone(domain), now)):
            raise DnsFailed
        try:
            record = self._look_up(name, domain)
        except DnsHung:
            _put(self._hung, _zone(domain), self.clock() + FAILED_FOR)
            raise
        except _NotAsked:
            raise
        except DnsFailed:
            _put(self._failed, name, self.clock() + FAILED_FOR)
            raise
        _put(self._answers, name, (now + (MISSING_FOR if record is None else FOUND_FOR), record))
        return record

    def _look_up(self, name: str, domain: str) -> str | None:
        import dns.exception
        import dns.name
        import dns.resolver

        began = time.monotonic()
        try:
            self._resolver = self._resolver or dns.resolver.Resolver()
            answer = self._resolver.resolve(f"{name}.", "TXT", lifetime=TIME_OUT)
        except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer, dns.name.NameTooLong):
            return None
        except (dns.exception.DNSException, OSError) as error:
            # A slow SERVFAIL is a time-out too: the resolver gave up on the domain before we did.
            hung = isinstance(error, dns.exception.Timeout) or time.monotonic() - began > TIME_OUT / 3
            raise (DnsHung if hung else DnsFailed) from error
        records = sorted(b"".join(text.strings).decode(errors="replace") for text in answer)
        return max(records, key=lambda record: ("DKIM1" in record, "p=" in record))


class BackgroundKeys(Keys):
    """Never waits for DNS. A lookup runs in a thread, and `record` fails until it is done.

    Whoever asks finds the unfinished lookups in `awaited`, and asks again when they are done.
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.awaited: list[Lookup] = []
        self._lookups: dict[str, tuple[float, Lookup]] = {}
        self._running: list[tuple[str, Lookup]] = []  # each with its zone

    def _look_up(self, name: str, domain: str) -> str | None:
        began, lookup = self._lookups.get(name, (0, None))
        if lookup is None or abs(self.clock() - began) > FOUND_FOR:
            lookup = self._begin(name, domain)
        elif lookup.done():
            del self._lookups[name]
            return lookup.result()
        self.awaited.append(lookup)
        raise _Pending

    def _begin(self, name: str, domain: str) -> Lookup:
        zone, lookup, resolve = _zone(domain), Lookup(), super()._look_up
        self._running = running = [(where, one) for where, one in self._running if not one.done()]
        if len(running) >= MOST_LOOKUPS or sum(where == zone for where, _ in running) >= MOST_IN_A_ZONE:
            raise _NotAsked

        def run() -> None:
            try:
                lookup.set_result(resolve(name, domain))
            except Exception as error:
                lookup.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        running.append((zone, lookup))
        _put(self._lookups, name, (self.clock(), lookup))
        return lookup


def _zone(domain: str) -> str:
    """The name that a time-out is noted under. All subdomains share one, which is not their parent's."""
    registered = public_suffixes().privatesuffix(domain)
    return domain.lower() if registered in (None, domain.lower()) else f"*.{registered}"


def _put(table: MutableMapping[str, Value], name: str, value: Value) -> None:
    """Any sender can add names, so a full table drops its oldest."""
    if name not in table and len(table) >= MOST_KEYS:
        del table[next(iter(table))]
    table[name] = value
