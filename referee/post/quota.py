"""The one way into the outbox. Each letter is charged to a share of the provider's quota, or is not sent.

Invariants:
- A table's letters are reserved before it starts, and a ticket's before it is invited. Nothing else may use
  them, so a letter that a game or a stake depends on is never refused.
- A letter to a house seat goes by the local post office, and is charged to nothing.
"""

from collections.abc import Callable
from sqlite3 import Connection

import structlog

from referee.durations import DAY
from referee.lobby.ticket import Ticket
from referee.mail.addresses import domain_of, registered_domain
from referee.post import accounts as shares
from referee.post import outbox
from referee.post.accounts import Reader
from referee.post.shares import TICKET_LETTERS, Purpose, Share, Shares
from referee.protocol.addresses import is_house
from referee.protocol.letter_reader import LetterText
from referee.protocol.letters import Letter
from referee.settings.referee import Settings
from referee.store import journal, tables, tickets

log = structlog.get_logger()

BOUNCE_RESERVE = 1 / 3  # of a table's reserved letters; its turn letters need the rest


class Quota:
    def __init__(
        self,
        db: Connection,
        settings: Settings,
        now: Callable[[], float],
        entropy: Callable[[], str],
        person: Callable[[str], str],
    ) -> None:
        self._db, self._settings, self._now, self._entropy, self._person = db, settings, now, entropy, person
        self._shares = Shares.of(settings.limits)
        self._listed = {a for lobby in settings.lobbies.values() for a in lobby.invited or ()}

    def spare(self, for_lobby: str | None = None) -> int:
        """What the quota leaves after tables in play, waiting tickets and other lobbies' set starts."""
        db = self._db
        kept = tables.letters_reserved(db) + shares.promised(db) + self._booked(for_lobby)
        return self._settings.limits.quota - outbox.used(db, self._now() - DAY) - kept

    def kept_for_regulars(self) -> int:
        """The part of what is spare that strangers cannot have, as letters or as tables of their own.

        It grows with the day's games, so that it never holds up the first table on a small quota.
        """
        games = shares.used(self._db, self._shares.games.name) + tables.letters_reserved(self._db)
        return min(games // 2, self._settings.limits.quota // 5)

    def is_regular(self, address: str) -> bool:
        """An address that a lobby lists is one from the start."""
        return address in self._listed or shares.is_regular(self._db, self._person(address))

    def post(
        self,
        letter: Letter,
        purpose: Purpose,
        thread: str | None = None,
        hold: outbox.Hold | None = None,
        *,
        prepaid: Ticket | None = None,
        once: str | None = None,
    ) -> None:
        """Queues the letter, if its share allows.

        `prepaid` is the ticket that is owed this letter. Of the letters with the same `once`, an address gets
        one in 24 hours. A letter with a `hold` always goes, since a clock waits for it.
        """
        db, now, person = self._db, self._now(), self._person(letter.to)
        priority, refusal = outbox.GAME, None
        if not is_house(letter.to):
            share, reader = self._account(letter.to, purpose)
            if not (prepaid and shares.use_prepaid(db, prepaid.ref, now)):
                if purpose is not Purpose.GAME and not hold:
                    refusal = self._refusal(share, reader, once or purpose, 1 if once else None)
                if not refusal:
                    shares.charge(db, share.name, once or purpose, reader, 1, now)
            priority = self._priority(share, reader)
        elif once or purpose is Purpose.NOTICE:
            return  # only mail from outside, in a house seat's name, causes these
        if purpose is not Purpose.GAME:
            answers = thread or purpose is not Purpose.LOBBY
            journal.add(db, person, now, "answer" if answers else "letter", _summary(letter, refusal))
        if not refusal:
            message_id = f"<{self._entropy()[2:34]}@{domain_of(self._settings.mail.address)}>"
            outbox.add(db, letter, priority, message_id, now, thread, hold)

    def admit(self, ticket: Ticket, seat_letters: int) -> bool:
        """Charges for all the letters that a new ticket will be owed, if its share allows. `seat_letters` is
        what its game would send it."""
        if is_house(ticket.address):
            return True
        db, now = self._db, self._now()
        share, reader = self._account(ticket.address, Purpose.INVITATION)
        refusal = self._refusal(share, reader, Purpose.INVITATION, letters=TICKET_LETTERS)
        if not refusal and ticket.address not in self._listed:
            games, booked = self._shares.games, shares.seat_letters(db, reader.domain)
            refusal = self._refusal(games, reader, Purpose.GAME, booked=booked)
        if refusal:
            journal.add(db, reader.person, now, "note", f"no invitation: {refusal}")
            return False
        shares.charge(db, share.name, Purpose.INVITATION, reader, TICKET_LETTERS, now)
        shares.prepay(db, ticket.ref, reader.domain, TICKET_LETTERS, seat_letters, now)
        return True

    def promised_to(self, waiting: list[Ticket]) -> int:
        """The letters that are kept for these tickets, and come free when they are seated."""
        return sum(shares.prepaid(self._db, ticket.ref) for ticket in waiting)

    def seated(self, ticket: Ticket) -> None:
        """Its table's reserve takes over. A regular who really plays gets its invitations back."""
        shares.drop_prepaid(self._db, ticket.ref)
        shares.refund(self._db, self._shares.regulars.name, Purpose.INVITATION, ticket.person)

    def _booked(self, but_for: str | None) -> int:
        """Kept for the set starts of the next 24 hours. Signing up is cheap, so there are limits to it: a
        table's worth for one domain, and half the quota in all, unless one table needs more."""
        kept, most = 0, self._settings.limits.quota // 2
        for name, lobby in self._settings.lobbies.items():
            if lobby.starts and name != but_for:
                players = tickets.signed_up(self._db, name, self._now() + DAY, lobby.table_options.seats)
                kept, most = kept + lobby.letters_for(players), max(most, lobby.letters_needed)
        return min(kept, most)

    def _account(self, address: str, purpose: Purpose) -> tuple[Share, Reader]:
        """An address that a lobby lists does not answer for its domain."""
        person, listed = self._person(address), address in self._listed
        share = self._shares.pick(purpose, regular=self.is_regular(address))
        return share, Reader(person, person if listed else registered_domain(person))

    def _priority(self, share: Share, reader: Reader) -> int:
        """Outside games, the domain that has had the fewest letters from a share goes first.

        A prepaid letter adds nothing to that count, so each that is still waiting counts as a ticket.
        """
        if share.priority <= outbox.GAME:
            return share.priority
        had = shares.used_by_domain(self._db, share.name, reader.domain)
        waiting = outbox.waiting_outside_games(self._db, reader.domain)
        return share.priority + min(had + waiting * TICKET_LETTERS, outbox.RANKS)

    def _refusal(
        self,
        share: Share,
        reader: Reader,
        label: str,
        most: int | None = None,
        *,
        letters: int = 1,
        booked: int = 0,
    ) -> str | None:
        db, now = self._db, self._now()
        shares.expire(db, now)
        most = most or self._shares.per_address.get(label)
        if most and shares.times_charged(db, label, reader.person) >= most:
            return f"an address gets {most} of these in 24 hours"
        if (who := self._exhausted(share, reader, letters, booked)) is None:
            shares.end_shortages(db, share.name, reader)
            return None
        log.info("share_used_up", share=share.name)
        shares.note_shortage(db, share.name, who, now)
        name = f'the share "{share.name}"'
        return f"{who} has had its part of {name}" if who else f"{name} is used up"

    def _exhausted(self, share: Share, reader: Reader, letters: int, booked: int) -> str | None:
        """Who can have no more: the address, its domain, or everybody (an empty string)."""
        db, left = self._db, float(self.spare())
        if share is self._shares.bounces:
            left += tables.letters_reserved(db) * BOUNCE_RESERVE + self._booked(None)
        if share.priority >= outbox.NEWCOMER:
            left = min(left - self.kept_for_regulars(), share.size - shares.used(db, share.name))
        if left < letters:
            return ""
        if shares.used_by_person(db, share.name, reader.person) >= max(left * share.address, share.least):
            return reader.person
        if shares.used_by_domain(db, share.name, reader.domain) + booked >= max(
            left * share.domain, share.least
        ):
            return reader.domain
        return None


def _summary(letter: Letter, refusal: str | None) -> str:
    """For the journal: the letter's kind and its causes."""
    text = LetterText(letter.body)
    causes = [f"{cause.block}: {cause.words}" for cause in text.dropped] or text.reasons
    said = f"{letter.kind} ({'; '.join(causes)})" if causes else letter.kind
    return f"{said}, not sent: {refusal}" if refusal else said
