"""Starting the tables that a lobby's pool allows, as far as the stakes and the mail quota allow too."""

from functools import partial
from hashlib import sha256

import structlog

from referee.daemon import rings
from referee.daemon.context import Context
from referee.daemon.lobbies import Lobbies
from referee.daemon.tables import Tables
from referee.durations import DAY
from referee.lobby.pool import Draw, Pool
from referee.lobby.settings import Lobby
from referee.lobby.ticket import Ticket
from referee.money import DOLLAR
from referee.store import meta, tables, tickets
from referee.table.setup import Player, Pot, Setup, seat_players
from referee.treasury import ledger

log = structlog.get_logger()

TIME_TO_SETTLE = 6 * 3600


class Seating:
    def __init__(self, context: Context, lobbies: Lobbies, games: Tables) -> None:
        self._context, self._db, self._lobbies, self._tables = context, context.db, lobbies, games

    def seat(self, name: str, lobby: Lobby) -> None:
        holdups = self._seat(name, lobby, waiting) if (waiting := self._waiting(name, lobby)) else []
        if tables.note_holdup(self._db, name, holdups, self._context.now) and "quota" in holdups:
            log.warning("quota_holds_table", lobby=name, letters_needed=lobby.letters_needed)

    def _waiting(self, name: str, lobby: Lobby) -> list[Ticket]:
        """Those to draw from. A set start is drawn once its time has come and its last PING has closed."""
        pooled, waiting = tickets.pooled(self._db, name), list[Ticket]()
        if not (pooled.outsiders or (pooled.house and (lobby.show or lobby.starts))):
            return []
        refs = tickets.refs_to_draw(self._db, name, self._context.now)
        self._context.each_ticket(refs, partial(self._admit, lobby, waiting))
        return [] if lobby.starts and any(ticket.stage == "pinged" for ticket in waiting) else waiting

    def _admit(self, lobby: Lobby, waiting: list[Ticket], ticket: Ticket) -> None:
        if ticket.unlock_at is not None and ticket.unlock_at < self._context.now + lobby.lock_needed:
            self._lobbies.dismiss(ticket, "short lock")
        elif not ticket.house or self._context.house_works_for(ticket.address) is not None:
            waiting.append(ticket)

    def _seat(self, name: str, lobby: Lobby, waiting: list[Ticket]) -> list[str]:
        """Gives what holds up a further table."""
        post, quota = self._context.post, self._context.settings.limits.quota
        spare = post.spare()
        room = partial(_room, lobby, quota, self._kept_for_others(name, lobby))
        short = room(spare, False) < lobby.letters_needed and not lobby.staked
        first = post.least_served(t.address for t in waiting if not t.house) if short else set()
        pool = Pool(lobby, self._context.now, {ticket.ref for ticket in waiting if ticket.address in first})
        drawn = self._draw(pool, waiting, most=max(spare, 0) // lobby.letters_for(1) + 1)
        if lobby.starts and not drawn.tables:
            for ticket in waiting:
                self._lobbies.pass_over(ticket)
            return []
        unread = self._unread_stakes(pool, waiting) if lobby.staked and drawn.tables else set()
        for table in drawn.tables:
            letters = lobby.letters_for(outsiders := sum(not ticket.house for ticket in table))
            if letters and letters > room(spare, any(ticket.address in first for ticket in table)):
                return ["quota"]
            if outsiders and not post.can_carry(lobby, outsiders):
                return ["pace"]
            spare -= letters
            if all(pool.is_ready(ticket) and ticket.ref not in unread for ticket in table):
                self._start(name, lobby, table, letters)
                continue
            for ticket in pool.to_call(table):
                self._lobbies.post_ping(ticket, self._lobbies.stages.ping(ticket, pool.now))
        return drawn.holdups

    def _kept_for_others(self, name: str, lobby: Lobby) -> int:
        """Letters for other lobbies' set starts in the next 24 hours. A free lobby leaves a staked table's.

        Signing up is cheap, so one domain counts for one table at most, and all this for half the quota.
        """
        settings, kept, largest = self._context.settings, 0, 0
        for other_name, other in settings.lobbies.items():
            if other.starts and other_name != name and other.staked >= lobby.staked:
                until, seats = self._context.now + DAY, other.table_options.seats
                kept += other.letters_for(tickets.signed_up(self._db, other_name, until, seats))
                largest = max(largest, other.letters_needed)
        staked = (other.letters_needed for other in settings.lobbies.values() if other.staked > lobby.staked)
        half = settings.limits.quota // 2
        return max(min(kept, max(half, largest)), min(max(staked, default=0), half))

    def _draw(self, pool: Pool, waiting: list[Ticket], most: int) -> Draw:
        """The watch is slow, so it is brought up to date only when a staked table would otherwise form."""
        chance = self._context.entropy()
        if not pool.lobby.staked:
            return pool.draw(waiting, chance, most, {})
        salt = self._salt()
        refs = {_player_id(salt, ticket): ticket.ref for ticket in waiting}
        drawn = pool.draw(waiting, chance, most, rings.kept_apart(self._db, refs, pool.now))
        if drawn.tables and rings.update_flags(self._db, pool.now):
            return pool.draw(waiting, chance, most, rings.kept_apart(self._db, refs, pool.now))
        return drawn

    def _unread_stakes(self, pool: Pool, waiting: list[Ticket]) -> set[str]:
        """The ready tickets whose stakes were not seen just now. The treasury is asked to look at them."""
        unread = {t.ref for t in waiting if pool.is_ready(t) and not ledger.fresh(self._db, t.ref, pool.now)}
        for ref in unread:
            ledger.recheck(self._db, ref, pool.now)
        return unread

    def _start(self, name: str, lobby: Lobby, table: list[Ticket], letters: int) -> None:
        context, game, chain = self._context, lobby.rules, self._context.settings.chain
        seed = context.entropy()
        setup = Setup(
            game=game.name,
            rules=game.rules,
            options=lobby.sizes[len(table)].model_dump(mode="json"),
            seed=seed,
            secret=context.entropy(),
            seats=seat_players(seed, (self._player(lobby, ticket) for ticket in table)),
            started=context.now,
            lobby=name,
            pot=Pot(chain.chain_id, chain.terms.pot, DOLLAR) if lobby.staked and chain else None,
        )
        unlocks = [ticket.unlock_at for ticket in table if ticket.unlock_at is not None]
        game_id = self._tables.begin(setup, letters, min(unlocks) - TIME_TO_SETTLE if unlocks else None)
        seats = {player.ref: seat for seat, player in setup.seats.items()}
        for ticket in table:
            ticket.advance("drawn")
            ticket.game, ticket.seat = game_id, seats[ticket.ref]
            tickets.save(self._db, ticket)
            context.post.end(ticket.ref)

    def _salt(self) -> str:
        if (salt := meta.get(self._db, "player_salt")) is None:
            meta.put(self._db, "player_salt", salt := self._context.entropy())
        return str(salt)

    def _player(self, lobby: Lobby, ticket: Ticket) -> Player:
        id = _player_id(self._salt(), ticket)
        return Player(
            address=ticket.address,
            id=id,
            name=ticket.name or f"player-{id[:6]}",
            ref=ticket.ref,
            model=ticket.model,
            model_declared=not (ticket.house and ticket.model),
            house=ticket.house,
            wallet=ticket.wallet,
            memory=tables.memory(self._db, id, lobby.game),
            old_keys=ticket.keys,
            wants_view=ticket.wants_view,
            score=tickets.score(self._db, ticket.person),
        )


def _room(lobby: Lobby, quota: int, kept: int, spare: int, least_served: bool) -> float:
    """The letters that a new table may take. A free one leaves a part of what has been used today, so the
    first of the day always fits, and a quota is never all spent on games that cost their players nothing."""
    part = 0 if lobby.staked else 1 / 6 if least_served else 1 / 3
    return spare - max(kept, (quota - spare) * part)


def _player_id(salt: str, ticket: Ticket) -> str:
    """Salted, so that nobody can test a guessed address against a published id."""
    return sha256(f"{salt} {ticket.person}".encode()).hexdigest()[:16]
