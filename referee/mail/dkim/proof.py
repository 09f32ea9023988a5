"""What checking a mail's sender found."""

from dataclasses import dataclass

from referee.mail.addresses import untagged

UNADDRESSED = "The referee's address must be in a To or Cc header that your DKIM signature covers."
NO_SIGNED_RECIPIENT = (
    "Your provider signs no To header, so anyone could have passed this mail on. While you are in a lobby or "
    "a game, keep the key of your latest letter in each mail, as a reply does. After a game, a JOIN needs "
    "no key if the referee's address is in its text."
)


@dataclass(frozen=True)
class Proof:
    claimed: str | None  # the one well-formed From address, proved or not, in lower case
    fingerprint: str  # the same for every copy of a mail. An unproved mail cannot have a proved one's
    reason: str  # fixed words, with no text from the mail
    rule: str | None = None  # the name of the rule that failed
    recipients: frozenset[str] = frozenset()  # from the signed To and Cc only
    date: float | None = None  # the signed Date only
    fingerprints: frozenset[str] = frozenset()
    """`fingerprint`, and any other that this mail would have with some of its signatures taken off.

    There are others only if good signatures cover different headers. A mail is a replay if any has been seen.
    """

    @property
    def sender(self) -> str | None:
        """None unless proved."""
        return None if self.rule else self.claimed

    @property
    def retry(self) -> bool:
        """DNS failed and no key is remembered: a later try may prove it."""
        return self.rule == "dns"

    def is_addressed_to(self, *mailboxes: str) -> bool:
        return not set(map(untagged, self.recipients)).isdisjoint(map(untagged, mailboxes))
