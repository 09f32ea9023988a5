"""The post office as lobbies and tables see it: they hand it letters, and ask whether a wait may close.

All of it writes inside the tick's transaction, and none of it touches the network.
"""

from collections.abc import Callable, Iterable
from sqlite3 import Connection

from referee.durations import DAY
from referee.lobby.settings import Lobby
from referee.mail.addresses import domain_of, registered_domain
from referee.mail.dkim.proof import Proof
from referee.post import inbox, mail_health, outbox, overview, pacing, queue, sent, waits
from referee.post.outbox import Account, Rank
from referee.protocol.addresses import is_house
from referee.protocol.letters import Letter
from referee.settings.referee import Settings
from referee.store import bans, journal, meta
from referee.table.window import PROOF_GRACE, Window

__all__ = ["Post", "Rank"]

UNPROVED, BANNED = "(unproved)", "(banned)"  # lanes that many domains share
_LABELLED = """SELECT (SELECT count(*) FROM sent_letters WHERE person = ?1 AND label = ?2 AND at > ?3)
                    + (SELECT count(*) FROM outbox WHERE person = ?1 AND label = ?2)"""


class Post:
    def __init__(
        self,
        db: Connection,
        settings: Settings,
        now: Callable[[], float],
        entropy: Callable[[], str],
        person: Callable[[str], str],
    ) -> None:
        self.db, self.settings, self.entropy, self.person, self._now = db, settings, entropy, person, now
        self._listed = {a for lobby in settings.lobbies.values() for a in lobby.invited or ()}
        self.health = mail_health.load(db)
        self.wants_probe = False

    # Letters.

    def send(
        self,
        letter: Letter,
        thread: str | None = None,
        *,
        rank: Rank | None = None,
        about: str | None = None,
        most: int | None = None,
        label: str | None = None,
        proved: bool = True,
    ) -> None:
        """Queues the letter, by default at the rank of its reader's standing.

        `about` is a table's id or a ticket's ref, whose open wait gets back any time that the letter is late.
        An address gets at most `most` letters of a `label`, by default their kind, in 24 hours. Anyone can
        cause a letter that is not `proved`, so all those take turns as if they went to one domain.
        """
        db, now, label = self.db, self._now(), label or letter.kind
        account = self._account(letter.to, rank)
        if is_house(letter.to):  # it goes by the local post office, and needs no quota
            if not proved:
                return
            account, most = account._replace(rank=Rank.FREE), None
        elif not proved and rank is None:
            account = Account(Rank.STRANGER, account.person, UNPROVED)
        refusal = None
        if most and db.execute(_LABELLED, (account.person, label, now - DAY)).fetchone()[0] >= most:
            refusal = f"an address gets {most} of these in 24 hours"
        elif most and not self._has_room(account):
            refusal = "too many letters to its domain are waiting"
        if rank not in (Rank.STAKED, Rank.FREE):
            told = f"{letter.kind} ({'; '.join(letter.causes)})" if letter.causes else letter.kind
            kind: journal.Kind = "answer" if thread or most or rank is Rank.ANSWER else "letter"
            journal.add(db, account.person, now, kind, f"{told}, not sent: {refusal}" if refusal else told)
        if refusal:
            return
        # Its reader's earlier letters outside games move up with it, so that each reader gets those in order.
        query = """UPDATE outbox SET rank = min(rank, ?), retry = iif(tries, retry, 0)
                   WHERE person = ? AND rank >= ? AND (deferred OR rank > ?1)"""
        db.execute(query, (account.rank, account.person, Rank.KNOWN))
        query = """INSERT INTO outbox (rank, person, lane, label, kind, written, about, wait, message_id,
                       in_reply_to, recipient, subject, body, attachment_name, attachment)
                   VALUES (?,?,?,?,?,?,?, (SELECT number FROM waits WHERE id = ?7), ?,?,?,?,?,?,?)"""
        message_id = f"<{self.entropy()[2:34]}@{domain_of(self.settings.mail.address)}>"
        content = (letter.to, letter.subject, letter.body, *(letter.attachment or (None, None)))
        db.execute(query, (*account, label, letter.kind, now, about, message_id, thread, *content))

    def has_room_for(self, address: str) -> bool:
        """False only for a stranger whose domain already has more letters waiting than a day can send."""
        return self._has_room(self._account(address, None))

    def withdraw(self, id: str, address: str = "") -> bool:
        """Ends the wait, and drops all unsent letters about it. True if that address got none at all."""
        waits.end(self.db, id)
        dropped = outbox.withdraw(self.db, id, only_deferred=False)
        had = "SELECT 1 FROM sent_letters WHERE person = ? AND about = ?"
        return bool(dropped) and not self.db.execute(had, (self.person(address), id)).fetchone()

    def is_new(self, proof: Proof, received: float) -> bool:
        """Records a proved mail. False if a copy of it came no later."""
        return inbox.first_sight(self.db, proof.fingerprints, proof.date, received)

    def start_again(self) -> None:
        """After a backup is restored: no earlier mail is read, and only letters that are still true leave."""
        self.db.execute("DELETE FROM outbox WHERE kind NOT IN ('result', 'paid', 'recovered')")
        self.db.execute("DELETE FROM inbox")
        meta.put(self.db, "mail_floor", self._now())

    # Waits.

    def expect(self, id: str, window: Window, grace: float) -> None:
        """Opens the wait of a turn or PING. Senders may add `grace` seconds to it, all together."""
        waits.begin(self.db, id, window.length, window.closes, grace)

    def end(self, id: str) -> None:
        """The turn or stage is over, so letters about it that still wait for their turn are out of date."""
        waits.end(self.db, id)
        outbox.withdraw(self.db, id, only_deferred=True)

    def may_close(self, id: str, addresses: Iterable[str], closing: float) -> bool:
        """Whether these players have had their letters, and all that they sent by `closing` has been read."""
        db, people, wait = self.db, list(map(self.person, addresses)), waits.of(self.db, id)
        tries_until = wait.within_grace(closing + PROOF_GRACE) if wait else closing + PROOF_GRACE
        if who := inbox.holding(db, people, closing, tries_until):
            if wait:
                waits.blame(db, wait, "mail that came in time has yet to be read", who)
            return False
        if wait is None:
            return True
        if waits.lacks_letter(db, wait):
            return False
        return closing < wait.closes or all(map(is_house, people)) or self.could_receive(closing)

    def could_receive(self, time: float) -> bool:
        """Whether the mailbox has been seen to receive since then. If not, a probe is sent."""
        self.wants_probe |= self.health.received_until < time
        return self.health.received_until >= time

    def give_back(self, id: str, since: float) -> None:
        """The referee could not attend to this table or ticket since then."""
        if wait := waits.of(self.db, id):
            waits.extend(self.db, wait, wait.restored(since, self._now()), "it was set aside after an error")
            self.db.execute("UPDATE waits SET moved = 1 WHERE id = ?", (id,))
        inbox.wake(self.db, "table")

    def moved(self) -> list[tuple[str, float]]:
        """Each wait whose closing has changed since the last call, with that closing."""
        return [(wait.id, wait.closes) for wait in waits.take_moved(self.db, self._now())]

    # The quota.

    def spare(self) -> int:
        """The letters of today's quota that are neither sent nor kept for a table in play."""
        return queue.spare(self.db, self.settings, self._now())

    def can_carry(self, lobby: Lobby, outsiders: int) -> bool:
        return pacing.can_carry(self.db, self.settings, lobby, outsiders)

    def least_served(self, addresses: Iterable[str]) -> set[str]:
        """Those of them who are known, or whose domain has had no free game in 24 hours."""
        query = """SELECT lane FROM sent_letters WHERE at > ?1 AND rank = ?2
                   UNION SELECT lane FROM outbox WHERE rank = ?2"""
        busy = {lane for (lane,) in self.db.execute(query, (self._now() - DAY, Rank.FREE))}
        return {one for one in addresses if self._lane(one) not in busy or self.is_known(one)}

    def is_known(self, address: str) -> bool:
        """It has paid or really played, or a lobby lists it."""
        return address in self._listed or overview.is_known(self.db, self.person(address))

    def know(self, address: str, *, played: bool) -> None:
        """Letters that have led to a game played count against nobody."""
        self.db.execute("INSERT OR IGNORE INTO known VALUES (?)", (self.person(address),))
        if played:
            sent.forgive(self.db, self.person(address))

    def apply_bans(self) -> None:
        """What banned senders have had, or are still owed, no longer counts against their domains."""
        readers = "SELECT person FROM sent_letters WHERE at > ? AND charged UNION SELECT person FROM outbox"
        for (person,) in self.db.execute(readers, (self._now() - DAY,)).fetchall():
            if bans.covering(self.db, person):
                sent.forgive(self.db, person)
                query = "UPDATE outbox SET lane = ? WHERE person = ? AND rank >= ?"
                self.db.execute(query, (BANNED, person, Rank.KNOWN))
        outbox.wake(self.db)

    def _lane(self, address: str) -> str:
        return self.person(address) if address in self._listed else registered_domain(self.person(address))

    def _account(self, address: str, rank: Rank | None) -> Account:
        if rank is None:
            rank = Rank.KNOWN if self.is_known(address) else Rank.STRANGER
        return Account(rank, self.person(address), self._lane(address))

    def _has_room(self, account: Account) -> bool:
        most = self.settings.limits.quota * queue.ALLOWANCE
        backlog = "SELECT count(*) FROM outbox WHERE deferred AND lane = ?"
        return account.rank < Rank.STRANGER or self.db.execute(backlog, (account.lane,)).fetchone()[0] < most
