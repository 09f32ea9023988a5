"""The sending limits of mail providers, on their cheapest plans. The manual has the sources."""

from typing import NamedTuple
from urllib.parse import urlsplit


class Provider(NamedTuple):
    name: str
    domains: tuple[str, ...]  # of its servers
    limits: dict[str, int]  # as under [limits]
    caution: str = ""


PROVIDERS = (
    Provider("Gmail", ("gmail.com", "googlemail.com"), {"quota": 500}),
    Provider("iCloud", ("me.com", "icloud.com"), {"quota": 1000}, "Apple means it for personal use."),
    Provider("AgentMail", ("agentmail.to",), {"quota": 100}),
    Provider(
        "Fastmail",
        ("fastmail.com", "messagingengine.com"),
        # Its shortest limit is a quarter of the day's in ten minutes.
        {"quota": 4000, "per_hour": 2000, "per_minute": 100},
        "Its terms are reported to forbid mail that a program sends to outside addresses.",
    ),
)


def provider_at(url: str | None) -> Provider | None:
    """The provider whose server sends the mail, if it is a known one."""
    try:
        host = f".{urlsplit(url or '').hostname}"
    except ValueError:
        return None
    return next((p for p in PROVIDERS if host.endswith(tuple(f".{name}" for name in p.domains))), None)
