"""Mail addresses, read strictly: a header that two programs could read differently holds no address."""

import functools
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

LONGEST_ADDRESS = 254
LONGEST_FROM = 2000
_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]++"
_LABEL = r"[A-Za-z0-9][A-Za-z0-9-]{0,62}+"
_ADDRESS = rf"{_ATOM}(?:\.{_ATOM})*+@{_LABEL}(?:\.{_LABEL})++"
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_COMMENT = r"\((?:[^()\\]|\\.)*+\)"
_NAME = rf'(?:[^"()<>@,;:\\]++|{_QUOTED}|{_COMMENT})*+'
_GAP = rf"(?:[ \t]++|{_COMMENT})*+"
_BARE = re.compile(_ADDRESS)
_MAILBOX = re.compile(
    rf"(?:{_GAP}({_ADDRESS})|{_NAME}<[ \t]*+({_ADDRESS})[ \t]*+>|[ \t]*+({_ADDRESS})[ \t]*+<(?i:\3)>){_GAP}"
)
_LIST_ITEM = re.compile(rf'(?:[^"(,;:]++|{_QUOTED}|{_COMMENT})++|["(].*+')


def is_address(text: str) -> bool:
    # An encoded word is not allowed in an address, yet some readers decode one into another address.
    return len(text) <= LONGEST_ADDRESS and "=?" not in text and bool(_BARE.fullmatch(text))


def sole_address(value: str) -> str | None:
    """The address, in lower case, if an unfolded header value holds exactly one and it is well formed."""
    found = _MAILBOX.fullmatch(value) if len(value) <= LONGEST_FROM else None
    address = (found[1] or found[2] or found[3]) if found else ""
    return address.lower() if is_address(address) else None


def listed_addresses(value: str) -> set[str]:
    """The well-formed addresses in a To or Cc header, groups included."""
    return {address for item in _LIST_ITEM.findall(value) if (address := sole_address(item))}


def domain_of(address: str) -> str:
    return address.rpartition("@")[2].lower()


def untagged(address: str) -> str:
    """The mailbox to which a +tag spelling delivers."""
    return f"{address.rpartition('@')[0].partition('+')[0].lower()}@{domain_of(address)}"


@functools.cache
def public_suffixes(*, with_hosts: bool = True) -> "PublicSuffixList":
    """`with_hosts` adds the names under which a host, such as dedyn.io, gives subdomains to its users."""
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(only_icann=not with_hosts)


def registered_domain(address: str) -> str:
    """An address's domain as a registry sold it. Subdomains are free, so they all count as one."""
    domain = domain_of(address)
    return public_suffixes(with_hosts=False).privatesuffix(domain) or domain
