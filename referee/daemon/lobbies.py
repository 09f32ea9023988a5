"""Carrying out the lobby's decisions: tickets are stored, letters posted, and the ledger told."""

from collections.abc import Callable, Sequence
from functools import partial

import structlog

from referee.daemon.context import Context
from referee.durations import DAY
from referee.lobby.joining import Application, is_for_ticket, lapsed, read_join, sign_up
from referee.lobby.stages import Outlook, Stages
from referee.lobby.ticket import WAITING, Ticket
from referee.mail.addresses import registered_domain
from referee.post.office import Rank
from referee.protocol.blocks import Dropped, read_bodies
from referee.protocol.incoming import Incoming
from referee.protocol.letters import Letter, write
from referee.protocol.reasons import TRY_LATER, Reason
from referee.protocol.vocabulary import LOBBY
from referee.store import bans, journal, meta, tables, tickets
from referee.store.published import Published
from referee.treasury import ledger
from referee.treasury.invoice import invoice

log = structlog.get_logger()

LATEST_PING = 900  # seconds after a set start; any later, nobody would expect a PING or wait for one
TIME_TO_DRAW = 300  # the least that a set start's pool has left when its last PING closes
EXTRAS_TOLD = 3  # returns from deposit addresses, to one player in a day
REVIEWED = "lobbies_reviewed"
HELP_A_DAY = 3  # to one address, which ends any loop of mail


class Lobbies:
    def __init__(self, context: Context) -> None:
        self._context, self._db, self._settings = context, context.db, context.settings
        payment = partial(invoice, context.db, context.settings)
        self.stages = Stages(context.settings.lobbies, lambda t: payment(t, context.now), self._outlook)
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
            played = partial(tickets.last_played, self._db, self._settings.person(address))
            wish = read_join(reading, address, self._settings.lobbies, self._wallet, played)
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
        if ticket.stage != stage:
            context.post.end(ticket.ref)
        if letter:  # a new stage has a new key, which needs a subject of its own and so no thread
            self._send(ticket, letter, thread if ticket.stage == stage else None)
        return None

    def remind(self, ticket: Ticket, thread: str | None) -> None:
        """Tells its position, once in a stage, and changes nothing."""
        once = f"position {ticket.ref} {ticket.stage} {ticket.pings}"
        self._context.post.send(self.stages.position(ticket), thread, most=1, label=once)

    def bounce(self, ticket: Ticket, dropped: Sequence[Dropped], thread: str | None) -> None:
        letter = self.stages.answer(ticket, dropped)
        self._keep(ticket)
        if letter:
            self._send(ticket, letter, thread)

    def hear(self, news: ledger.News) -> None:
        """News of a stake that is at no table, and of any payment."""
        context, ticket = self._context, self._context.ticket(news.ref)
        if ticket is None:
            return
        if isinstance(news, ledger.Moved):
            link = self._settings.chain and self._settings.chain.link(news.tx)
            letter = write("paid", ticket.address, move=news, wallet=ticket.wallet, link=link)
            if news.kind == "extra":  # anyone can cause these, a cent at a time
                context.post.send(letter, most=EXTRAS_TOLD, label="extra")
            else:
                context.post.send(letter, rank=Rank.STAKED if news.game_id else Rank.KNOWN)
        elif ticket.stage in ("seated", "gone"):
            return
        elif isinstance(news, ledger.StakeLost):
            self.dismiss(ticket, news.why)
        elif why := self._lapsed(ticket):
            self.dismiss(ticket, why)
        elif ticket.stage == "invited" and isinstance(news, ledger.Deposited):
            context.post.know(ticket.address, played=False)
            self.post_ping(ticket, self.stages.deposited(ticket, news.unlock_at, context.now))
        elif ticket.stage == "invited" and isinstance(news, ledger.PayRefused | ledger.Seen):
            self.bounce(ticket, [Dropped("PAY", news.cause)] if news.cause else [], None)

    def expire(self, read_until: float) -> None:
        """Ends each stage that ran out before `read_until`, the time up to which mail is listed."""
        each_ticket = self._context.each_ticket
        each_ticket(tickets.refs_behind_pings(self._db, read_until + TIME_TO_DRAW), self._keep_for_draw)
        each_ticket(tickets.refs_due(self._db, read_until), self._expire)

    def review(self) -> None:
        """Lets go of all who wait while the referee drains, and of those whose terms the settings changed."""
        if meta.get(self._db, meta.DRAINING, False):
            self._each_waiting(partial(self.dismiss, why="closed"))
        elif meta.get(self._db, REVIEWED) != self._terms and self._each_waiting(self._review):
            meta.put(self._db, REVIEWED, self._terms)

    def apply_bans(self) -> None:
        """Lets go of the waiting tickets that a new ban covers. A game in play is left to finish."""
        if self._db.execute("SELECT 1 FROM bans WHERE NOT applied").fetchone():
            if self._each_waiting(self._close_if_banned):
                self._db.execute("UPDATE bans SET applied = 1")
            self._context.post.apply_bans()

    def pass_over(self, ticket: Ticket) -> None:
        """It answered the PING of a set start, and no table took it."""
        if self.stages.rebook(ticket, self._context.now):
            self._keep(ticket)
        else:
            self.dismiss(ticket, "not drawn")

    def move_deadline(self, ref: str, closes: float) -> None:
        ticket = self._context.ticket(ref)
        if ticket and ticket.window:
            ticket.window.move(closes)
            tickets.save(self._db, ticket)

    def dismiss(self, ticket: Ticket, why: str) -> None:
        log.info("dismissed", lobby=ticket.lobby, ref=ticket.ref, why=why)
        post = self._context.post
        never_invited = post.withdraw(ticket.ref, ticket.address) and ticket.unlock_at is None
        letter = self.stages.dismiss(ticket, why, self._context.now)
        self._keep(ticket)
        if not never_invited:
            post.send(letter)

    def post_ping(self, ticket: Ticket, letter: Letter, thread: str | None = None) -> None:
        """Stores a ticket that has reached a new stage, in which a PING may be open, and posts its letter."""
        self._keep(ticket)
        self._context.post.end(ticket.ref)
        if window := ticket.window:
            awaited = ticket.start or ticket.pings > 1  # by others, whose table it holds up
            self._context.post.expect(ticket.ref, window, min(window.length, LATEST_PING) if awaited else DAY)
        self._send(ticket, letter, thread)

    def _send(self, ticket: Ticket, letter: Letter, thread: str | None) -> None:
        self._context.post.send(letter, thread, about=None if ticket.stage == "gone" else ticket.ref)

    def _keep(self, ticket: Ticket) -> None:
        tickets.save(self._db, ticket)
        if ticket.stage == "gone" and ticket.wallet:
            ledger.give_back(self._db, ticket.ref, self._context.now)

    def _lapsed(self, ticket: Ticket) -> str | None:
        lobby = self._settings.lobbies.get(ticket.lobby)
        return lapsed(ticket, lobby, self._settings.person(ticket.address))

    def _each_waiting(self, act: Callable[[Ticket], None]) -> bool:
        return self._context.each_ticket(tickets.refs_at(self._db, *WAITING), act)

    def _review(self, ticket: Ticket) -> None:
        if why := self._lapsed(ticket):
            self.dismiss(ticket, why)
        elif ticket.terms is None:
            ticket.terms = self._settings.lobbies[ticket.lobby].terms
            self._keep(ticket)

    def _close_if_banned(self, ticket: Ticket) -> None:
        if bans.covering(self._db, ticket.address, ticket.wallet):
            self.dismiss(ticket, "banned")

    def _keep_for_draw(self, ticket: Ticket) -> None:
        """The draw waits for a PING that mail has kept open. Those who have answered keep their places."""
        ticket.pool_until = int(self._context.now) + 2 * TIME_TO_DRAW
        self._keep(ticket)

    def _expire(self, ticket: Ticket) -> None:
        ref, now = ticket.ref, self._context.now
        if not (ticket.due and self._context.post.may_close(ref, [ticket.address], ticket.due)):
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
        started = tables.started_since(self._db, ticket.lobby, self._context.now - 7 * DAY)
        pooled = tickets.pooled(self._db, ticket.lobby, but=ticket.ref)
        return Outlook(pooled.outsiders, started, pooled.house)

    def _refuse(
        self, address: str, unpaid: Ticket | None, dropped: Sequence[Dropped], thread: str | None
    ) -> None:
        if unpaid:
            self.bounce(unpaid, dropped, thread)
        else:
            person, now = self._settings.person(address), self._context.now
            ledger.recheck_earlier(self._db, person, now)
            waiting = Published(self._db, now, self._settings.lobbies).waiting
            letter = self.stages.help(address, now, dropped, tickets.score(self._db, person), waiting)
            self._context.post.send(letter, thread, most=HELP_A_DAY)

    def _invite(self, address: str, unpaid: Ticket | None, wish: Application, thread: str | None) -> None:
        """The new ticket replaces the sender's unpaid one, if it has one."""
        context, lobby = self._context, self._settings.lobbies[wish.lobby]
        person = self._settings.person(address)
        journal.add(self._db, person, context.now, "note", f"JOIN {wish.lobby}", wish.wallet)
        draining = meta.get(self._db, meta.DRAINING, False)
        lock = self._settings.chain.lock_seconds if self._settings.chain else 0
        takes_stakes = lobby.staked and ledger.may_invite(self._db)
        cause = sign_up(lobby, context.now, draining=draining, takes_stakes=takes_stakes, lock=lock).refusal()
        if not unpaid and tickets.ref_of(self._db, person):  # the settings have just made two spellings one
            cause = Reason(TRY_LATER, "another spelling of your address holds a place; try again later")
        if bans.covering(self._db, address, wish.wallet):
            cause = Reason("banned", "the operator has banned that wallet")
        if not (cause or unpaid or context.post.has_room_for(address)):
            cause = Reason(TRY_LATER, "too many letters to your domain are waiting; try again later")
        if cause:
            log.info("join_refused", lobby=wish.lobby, reason=cause)
            return self._refuse(address, unpaid, [Dropped("JOIN", cause)], thread)
        if unpaid:
            unpaid.advance("closed")
            self._keep(unpaid)
            context.post.withdraw(unpaid.ref)
        ref, secret, domain = context.entropy(), context.entropy(), registered_domain(address)
        ticket = Ticket(ref, secret, address, person, domain, wish.lobby, wish.name, wish.model, wish.wallet)
        ticket.wants_view = wish.wants_view
        self.post_ping(ticket, self.stages.admit(ticket, context.now, wish.dropped), thread)
        if ticket.wallet:
            ledger.expect(self._db, ref, ticket.wallet, person, context.now, ticket.pay_by)
        log.info("invited", lobby=wish.lobby, ref=ref)
        return None
