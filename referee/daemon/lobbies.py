"""Carrying out the lobby's decisions: tickets are stored, letters posted, and the ledger told."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import structlog

from referee.daemon.context import Context
from referee.durations import DAY
from referee.lobby.joining import Application, is_for_ticket, lapsed, read_join, refusal
from referee.lobby.stages import Outlook, Stages
from referee.lobby.ticket import Ticket
from referee.mail.addresses import registered_domain
from referee.post import inbox, outbox
from referee.post.shares import Purpose
from referee.protocol.blocks import Dropped, read_bodies
from referee.protocol.incoming import Incoming
from referee.protocol.letters import Letter, write
from referee.protocol.reasons import TRY_LATER, Reason
from referee.protocol.vocabulary import LOBBY
from referee.store import bans, draws, journal, meta, tickets
from referee.table.window import Window
from referee.treasury import ledger
from referee.treasury.invoice import invoice

log = structlog.get_logger()

LATEST_PING = 900  # after a set start that the referee slept through; any later, nobody would expect it
TIME_TO_DRAW = 300  # the least that a set start's pool has left when its last PING closes
REVIEWED = "lobbies_reviewed"
NO_INVITATION = Reason(
    TRY_LATER, "the referee has sent you or your domain as many invitations as it can; try again tomorrow"
)


class Lobbies:
    def __init__(self, context: Context) -> None:
        self._context, self._db, self._settings = context, context.db, context.settings
        self.stages = Stages(context.settings.lobbies, self._payment, self._outlook)
        self._wallet = partial(ledger.payable_wallet, context.db)
        self._terms = {  # all that decides whether a waiting ticket still stands
            name: [lobby.terms, lobby.invited, lobby.starts, lobby.zone]
            for name, lobby in context.settings.lobbies.items()
        }

    def receive(self, address: str, ticket: Ticket | None, mail: Incoming, thread: str | None) -> None:
        context = self._context
        if ticket and (why := self._lapsed(ticket)):
            self.dismiss(ticket, why)
            ticket = None
        if ticket is None or ticket.stage == "invited":
            reading = read_bodies(mail.bodies(), ticket.key if ticket else None, vocabulary=LOBBY)
            wish = read_join(reading, address, self._settings.lobbies, self._wallet)
            if ticket is None or not is_for_ticket(reading, wish, ticket):
                if isinstance(wish, Application):
                    return self._invite(address, ticket, wish, thread)
                return self._refuse(address, ticket, wish, thread) if wish or not mail.automatic else None
            ledger.nudge(self._db, ticket.ref, context.now)
        stage = ticket.stage
        letter, signature, asks = self.stages.receive(ticket, mail, context.now)
        if signature:
            ledger.sponsor(self._db, ticket.ref, signature, ticket.pay_by, context.now)
        elif asks:
            ledger.ask(self._db, ticket.ref, context.now)
        self._keep(ticket)
        if letter and ticket.stage == stage:
            context.quota.post(letter, Purpose.LOBBY, thread)
        elif letter:  # not in thread: a new key needs a subject of its own
            extra = ticket.start and ticket.stage == "pooled"  # beyond the letters that a ticket is owed
            context.quota.post(letter, Purpose.LOBBY, prepaid=None if extra else ticket)
        return None

    def remind(self, ticket: Ticket, thread: str | None) -> None:
        """Tells its position, once in a stage, and changes nothing."""
        once = f"position {ticket.ref} {ticket.stage} {ticket.pings}"
        self._context.quota.post(self.stages.position(ticket), Purpose.LOBBY, thread, once=once)

    def bounce(self, ticket: Ticket, dropped: Sequence[Dropped], thread: str | None) -> None:
        letter = self.stages.answer(ticket, dropped)
        self._keep(ticket)
        if letter:
            self._context.quota.post(letter, Purpose.LOBBY, thread)

    def hear(self, news: ledger.News) -> None:
        """News of a stake that is at no table, and of any payment."""
        context, ticket = self._context, self._context.records.ticket(news.ref)
        if ticket is None:
            return
        if isinstance(news, ledger.Moved):
            link = self._settings.chain and self._settings.chain.link(news.tx)
            letter = write("paid", ticket.address, move=news, wallet=ticket.wallet, link=link)
            context.quota.post(letter, Purpose.GAME if news.game_id else Purpose.LOBBY, prepaid=ticket)
        elif ticket.stage in ("seated", "gone"):
            return
        elif isinstance(news, ledger.StakeLost):
            self.dismiss(ticket, news.why)
        elif why := self._lapsed(ticket):
            self.dismiss(ticket, why)
        elif ticket.stage == "invited" and isinstance(news, ledger.Deposited):
            self.post_ping(ticket, self.stages.deposited(ticket, news.unlock_at, context.now))
        elif ticket.stage == "invited" and isinstance(news, ledger.PayRefused | ledger.Seen):
            self.bounce(ticket, [Dropped("PAY", news.cause)] if news.cause else [], None)

    def expire(self, read_until: float, could_receive: Callable[[float], bool]) -> None:
        """Ends each stage that ran out before `read_until`, the time up to which mail is listed."""
        for ref in tickets.refs_behind_pings(self._db, read_until + TIME_TO_DRAW):
            self._context.quarantine.attempt("ticket", ref, partial(self._keep_for_draw, ref))
        for ref in tickets.refs_due(self._db, read_until):
            self._context.quarantine.attempt("ticket", ref, partial(self._expire, ref, could_receive))

    def review(self) -> None:
        """Lets go of all who wait while the referee drains, and of those whose terms the settings changed."""
        draining = meta.get(self._db, meta.DRAINING, False)
        if not draining and meta.get(self._db, REVIEWED) == self._terms:
            return
        review = partial(self.close, why="closed") if draining else self._review
        attempt = self._context.quarantine.attempt
        done = [attempt("ticket", ref, partial(review, ref)) for ref in tickets.refs_waiting(self._db)]
        if all(done) and not draining:
            meta.put(self._db, REVIEWED, self._terms)

    def apply_bans(self) -> None:
        """Lets go of the waiting tickets that a new ban covers. A game in play is left to finish."""
        if bans.any_new(self._db):
            attempt, waiting = self._context.quarantine.attempt, tickets.refs_waiting(self._db)
            done = [attempt("ticket", ref, partial(self._close_if_banned, ref)) for ref in waiting]
            if all(done):
                bans.mark_applied(self._db)

    def pass_over(self, ticket: Ticket) -> None:
        """It answered the PING of a set start, and no table took it."""
        if self.stages.rebook(ticket, self._context.now):
            self._keep(ticket)
        else:
            self.dismiss(ticket, "not drawn")

    def change_window(self, ref: str, change: Callable[[Window, int], None]) -> None:
        """`change` gets the ticket's open PING, if it has one, and its number."""
        ticket = self._context.records.ticket(ref)
        if ticket and ticket.window:
            change(ticket.window, ticket.pings)
            tickets.save(self._db, ticket)

    def close(self, ref: str, why: str) -> None:
        if (ticket := self._context.records.ticket(ref)) and ticket.stage != "gone":
            self.dismiss(ticket, why)

    def dismiss(self, ticket: Ticket, why: str) -> None:
        log.info("dismissed", lobby=ticket.lobby, ref=ticket.ref, why=why)
        outbox.withdraw(self._db, ticket.ref)
        self._context.quota.post(
            self.stages.dismiss(ticket, why, self._context.now), Purpose.LOBBY, prepaid=ticket
        )
        self._keep(ticket)

    def post_ping(self, ticket: Ticket, letter: Letter, thread: str | None = None) -> None:
        """Stores the ticket and posts its letter. If a PING is open, its clock waits for that letter."""
        self._keep(ticket)
        hold = outbox.Hold(ticket.ref, ticket.pings, ticket.window.length) if ticket.window else None
        self._context.quota.post(
            letter, Purpose.LOBBY, thread, hold, prepaid=ticket if ticket.pings <= 1 else None
        )

    def _keep(self, ticket: Ticket) -> None:
        tickets.save(self._db, ticket)
        if ticket.stage == "gone" and ticket.wallet:
            ledger.give_back(self._db, ticket.ref, self._context.now)

    def _lapsed(self, ticket: Ticket) -> str | None:
        lobby = self._settings.lobbies.get(ticket.lobby)
        return lapsed(ticket, lobby, self._settings.person(ticket.address))

    def _review(self, ref: str) -> None:
        ticket = self._context.records.ticket(ref)
        assert ticket
        if why := self._lapsed(ticket):
            self.dismiss(ticket, why)
        elif ticket.terms is None:
            ticket.terms = self._settings.lobbies[ticket.lobby].terms
            self._keep(ticket)

    def _close_if_banned(self, ref: str) -> None:
        ticket = self._context.records.ticket(ref)
        if ticket and bans.covering(self._db, ticket.address, ticket.wallet):
            self.dismiss(ticket, "banned")

    def _keep_for_draw(self, ref: str) -> None:
        """Only our own delays keep a PING open this long, and the draw waits for it."""
        ticket = self._context.records.ticket(ref)
        assert ticket
        ticket.pool_until = int(self._context.now) + 2 * TIME_TO_DRAW
        self._keep(ticket)

    def _expire(self, ref: str, could_receive: Callable[[float], bool]) -> None:
        ticket, now = self._context.records.ticket(ref), self._context.now
        if not ticket or not ticket.due or inbox.holds_up(self._db, [ticket.person], ticket.due, now):
            return
        if ticket.stage == "pinged" and not ticket.house and not could_receive(ticket.due):
            return
        if why := self._lapsed(ticket):
            self.dismiss(ticket, why)
        elif ticket.stage == "booked" and ticket.start:
            if now > ticket.start + LATEST_PING:
                self.dismiss(ticket, "start missed")
            else:
                self.post_ping(ticket, self.stages.ping(ticket, now))
        elif ticket.stage != "invited" or ledger.unpaid(self._db, ref, now):
            self.dismiss(ticket, {"invited": "unpaid", "pinged": "no pong"}.get(ticket.stage, "no table"))

    def _outlook(self, ticket: Ticket) -> Outlook:
        started = draws.tables_since(self._db, ticket.lobby, self._context.now - 7 * DAY)
        return Outlook(tickets.pooled(self._db, ticket.lobby, but=ticket.ref).outsiders, started)

    def _refuse(
        self, address: str, unpaid: Ticket | None, dropped: Sequence[Dropped], thread: str | None
    ) -> None:
        if unpaid:
            self.bounce(unpaid, dropped, thread)
        else:
            ledger.recheck_earlier(self._db, self._settings.person(address), self._context.now)
            self._context.quota.post(
                self.stages.help(address, self._context.now, dropped), Purpose.HELP, thread
            )

    def _invite(self, address: str, unpaid: Ticket | None, wish: Application, thread: str | None) -> None:
        """The new ticket replaces the sender's unpaid one, if it has one."""
        context, lobby = self._context, self._settings.lobbies[wish.lobby]
        person = self._settings.person(address)
        journal.add(self._db, person, context.now, "note", f"JOIN {wish.lobby}", wish.wallet)
        draining = meta.get(self._db, meta.DRAINING, False)
        lock = self._settings.chain.lock_seconds if self._settings.chain else 0
        takes_stakes = lobby.staked and ledger.may_invite(self._db)
        cause = refusal(lobby, context.now, draining=draining, takes_stakes=takes_stakes, lock=lock)
        if not unpaid and tickets.ref_of(self._db, person):  # the settings have just made two spellings one
            cause = Reason(TRY_LATER, "another spelling of your address holds a place; try again later")
        if bans.covering(self._db, address, wish.wallet):
            cause = Reason("banned", "the operator has banned that wallet")
        ref, secret, domain = context.entropy(), context.entropy(), registered_domain(address)
        ticket = Ticket(ref, secret, address, person, domain, wish.lobby, wish.name, wish.model, wish.wallet)
        if not cause and not context.quota.admit(ticket, lobby.letters_for(1)):
            cause = NO_INVITATION
        if cause:
            log.info("join_refused", lobby=wish.lobby, reason=cause)
            return self._refuse(address, unpaid, [Dropped("JOIN", cause)], thread)
        if unpaid:
            unpaid.advance("closed")
            self._keep(unpaid)
        self.post_ping(ticket, self.stages.admit(ticket, context.now, wish.dropped), thread)
        if ticket.wallet:
            ledger.expect(self._db, ref, ticket.wallet, person, context.now, ticket.pay_by)
        log.info("invited", lobby=wish.lobby, ref=ref)
        return None

    def _payment(self, ticket: Ticket) -> dict[str, Any]:
        return invoice(self._db, self._settings, ticket, self._context.now)
