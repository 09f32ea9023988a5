"""DNS: the referee needs it to prove any sender, and players' servers need its records to trust ours."""

from collections.abc import Iterator

import dns.exception
import dns.resolver

from referee.errors import UserError
from referee.mail.addresses import domain_of, registered_domain
from referee.mail.dkim.keys import TIME_OUT, read_dns_file
from referee.mail.settings import MailSettings
from referee.operations.doctor.finding import Finding, fail, ok, warn


def check_dns(mail: MailSettings, resolver: dns.resolver.Resolver | None = None) -> Iterator[Finding]:
    try:
        if mail.dns_file:
            keys = len(read_dns_file(mail.dns_file))
            found = f"mail.dns_file replaces DNS, so only the keys in it ({keys}) prove a sender"
            yield warn("dns", found, "remove that setting, unless this is a test")
        else:
            yield from _published(domain_of(mail.address), resolver or dns.resolver.Resolver())
    except UserError as fault:
        yield fail("dns", fault, "correct or remove mail.dns_file")
    except (dns.exception.DNSException, OSError) as fault:
        found = f"DNS gives no answer ({type(fault).__name__}), so no sender can be proved"
        yield fail("dns", found, "check this machine's resolver, in /etc/resolv.conf")


def _published(domain: str, resolver: dns.resolver.Resolver) -> Iterator[Finding]:
    def records(name: str, kind: str) -> list[str]:
        try:
            answer = resolver.resolve(f"{name}.", kind, lifetime=TIME_OUT)
        except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer):
            return []
        return [record.to_text().strip('"').lower() for record in answer]

    if set(records(domain, "MX")) - {"0 ."}:
        yield ok("dns", f"the resolver answers, and {domain} has an MX record")
    else:
        yield fail(
            "dns", f"{domain} has no MX record for players' mail", "publish the one that your provider gives"
        )
    policies = {f"_dmarc.{name}" for name in (domain, registered_domain(domain))}
    for title, names in (("SPF", {domain}), ("DMARC", policies)):
        start = f"v={title.lower()}1"
        if not any(text.startswith(start) for name in names for text in records(name, "TXT")):
            found = f"{domain} has no {title} record, so players' servers may take letters for spam"
            yield warn("dns", found, "publish the one that your provider gives")
