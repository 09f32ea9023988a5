"""DKIM keys: from DNS, or from a file that stands in for it."""

import json
import time
from collections.abc import Callable, MutableMapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from referee.errors import UserError
from referee.mail.addresses import public_suffixes
from referee.protocol.addresses import HOUSE

if TYPE_CHECKING:
    from dns.resolver import Resolver

DNS_FILE = "dns.json"  # in a post office
TIME_OUT = 3.0
FOUND_FOR = 300.0
MISSING_FOR = 30.0  # and a failure
MOST_KEYS = 10_000
LONGEST_RECORD = 4096
MOST_LOOKUPS, MOST_IN_A_ZONE = 64, 8  # under way at once

Value = TypeVar("Value")
Lookup = Future[str | None]


class DnsFailed(Exception):
    """DNS gave no answer, which is not the same as the answer that there is no key."""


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
        *,
        blocking: bool = True,
    ) -> None:
        """`house` is the house's post office, the only source of keys for the house's domain.

        Unless `blocking`, a lookup that is not done counts as failed. The caller finds it in `awaited`, and
        asks again when it is done.
        """
        self.clock, self._blocking = clock, blocking
        self.awaited: list[Lookup] = []
        self._house = house and Keys(house / DNS_FILE)
        self._dns_file = dns_file
        self._remembered = {} if remembered is None else remembered
        self._resolver = resolver
        self._lookups: dict[str, tuple[float, Lookup]] = {}  # each with the time at which it is too old
        self._running: list[tuple[str, Lookup]] = []  # each with its zone
        self._threads = ThreadPoolExecutor(MOST_LOOKUPS)
        self._file_records: dict[str, str] = {}
        self._file_version: tuple[int, ...] = ()

    def record(self, selector: str, domain: str) -> str | None:
        """The TXT record, or None if there is none. Raises DnsFailed only if none is remembered either."""
        if self._house and domain.lower() == HOUSE:
            return self._house.record(selector, domain)
        name = f"{selector}._domainkey.{domain}".lower()
        try:
            record = self._from_file(name, self._dns_file) if self._dns_file else self._from_dns(name, domain)
        except DnsFailed:
            if name in self._remembered:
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
        until, lookup = self._lookups.get(name, (now, None))
        if lookup is None or until <= now:
            until, lookup = now + FOUND_FOR, self._begin(name, _zone(domain))
            _put(self._lookups, name, (until, lookup))
        if not (self._blocking or lookup.done()):
            self.awaited.append(lookup)
            raise DnsFailed
        if lookup.exception() or lookup.result() is None:
            self._lookups[name] = min(until, now + MISSING_FOR), lookup
        if lookup.exception():
            raise DnsFailed
        return lookup.result()

    def _begin(self, name: str, zone: str) -> Lookup:
        """In a thread of its own. No zone can take more than a few of the threads."""
        self._running = running = [(where, lookup) for where, lookup in self._running if not lookup.done()]
        if len(running) >= MOST_LOOKUPS or sum(where == zone for where, _ in running) >= MOST_IN_A_ZONE:
            raise DnsFailed
        running.append((zone, lookup := self._threads.submit(self._resolve, name)))
        return lookup

    def _resolve(self, name: str) -> str | None:
        import dns.name
        import dns.resolver

        try:
            self._resolver = self._resolver or dns.resolver.Resolver()
            answer = self._resolver.resolve(f"{name}.", "TXT", lifetime=TIME_OUT)
        except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer, dns.name.NameTooLong):
            return None
        records = sorted(b"".join(text.strings).decode(errors="replace") for text in answer)
        return max(records, key=lambda record: ("DKIM1" in record, "p=" in record))


def _zone(domain: str) -> str:
    """All subdomains share one zone, which is not their parent's."""
    registered = public_suffixes().privatesuffix(domain)
    return domain.lower() if registered in (None, domain.lower()) else f"*.{registered}"


def _put(table: MutableMapping[str, Value], name: str, value: Value) -> None:
    """Any sender can add names, so a full table drops its oldest."""
    if name not in table and len(table) >= MOST_KEYS:
        del table[next(iter(table))]
    table[name] = value
