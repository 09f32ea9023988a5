"""Starting the tables that a lobby's pool allows, as far as the stakes and the mail quota allow too."""

from functools import partial
from hashlib import sha256

import structlog

from referee.daemon import rings
from referee.daemon.context import Context
from referee.daemon.lobbies import Lobbies
from referee.daemon.tables import Tables
from referee.lobby.pool import Draw, Pool
from referee.lobby.settings import Lobby
from referee.lobby.ticket import Ticket
from referee.money import DOLLAR
from referee.post import pacing
from referee.store import draws, meta, tables, tickets
from referee.table.setup import Player, Pot, Setup, seat_players
from referee.treasury import ledger

log = structlog.get_logger()

TIME_TO_SETTLE = 6 * 3600


class Seating:
    def __init__(self, context: Context, lobbies: Lobbies, games: Tables) -> None:
        self._context, self._db, self._lobbies, self._tables = context, context.db, lobbies, games

    def seat(self, name: str, lobby: Lobby) -> None:
        holdups = self._seat(name, lobby, waiting) if (waiting := self._waiting(name, lobby)) else []
        if draws.note_holdup(self._db, name, holdups, self._context.now) and "quota" in holdups:
            log.warning("quota_holds_table", lobby=name, letters_needed=lobby.letters_needed)

    def _waiting(self, name: str, lobby: Lobby) -> list[Ticket]:
        """Those to draw from. A set start is drawn once its time has come and its last PING has closed."""
        pooled, waiting = tickets.pooled(self._db, name), list[Ticket]()
        if not (pooled.outsiders or (pooled.house and (lobby.show or lobby.starts))):
            return []
        for ref in tickets.refs_to_draw(self._db, name, self._context.now):
            self._context.quarantine.attempt("ticket", ref, partial(self._admit, ref, lobby, waiting))
        return [] if lobby.starts and any(ticket.stage == "pinged" for ticket in waiting) else waiting

    def _admit(self, ref: str, lobby: Lobby, waiting: list[Ticket]) -> None:
        ticket = self._context.records.ticket(ref)
        assert ticket
        if ticket.unlock_at is not None and ticket.unlock_at < self._context.now + lobby.lock_needed:
            self._lobbies.dismiss(ticket, "short lock")
        elif not (ticket.house and self._context.house.is_down(ticket.address)):
            waiting.append(ticket)

    def _seat(self, name: str, lobby: Lobby, waiting: list[Ticket]) -> list[str]:
        """Gives what holds up a further table."""
        quota = self._context.quota
        spare = quota.spare(for_lobby=name)
        short = spare - quota.kept_for_regulars() < lobby.letters_needed
        pool = Pool(
            lobby, self._context.now, {t.ref for t in waiting if short and quota.is_regular(t.address)}
        )
        drawn = self._draw(pool, waiting, most=max(spare, 0) // lobby.letters_for(1) + 1)
        if lobby.starts and not drawn.tables:
            for ticket in waiting:
                self._lobbies.pass_over(ticket)
            return []
        unread = self._unread_stakes(pool, waiting) if lobby.staked and drawn.tables else set()
        for table in drawn.tables:
            letters = lobby.letters_for(outsiders := sum(not ticket.house for ticket in table))
            more = letters - quota.promised_to(table)
            for_regular = any(quota.is_regular(ticket.address) for ticket in table if not ticket.house)
            if letters and more > spare - (0 if for_regular else quota.kept_for_regulars()):
                return ["quota"]
            if outsiders and not pacing.can_carry(self._db, self._context.settings, lobby, outsiders):
                return ["pace"]
            spare -= more
            if all(pool.is_ready(ticket) and ticket.ref not in unread for ticket in table):
                self._start(name, lobby, table, letters)
                continue
            for ticket in pool.to_call(table):
                self._lobbies.post_ping(ticket, self._lobbies.stages.ping(ticket, pool.now))
        return drawn.holdups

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
            context.quota.seated(ticket)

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
        )


def _player_id(salt: str, ticket: Ticket) -> str:
    """Salted, so that nobody can test a guessed address against a published id."""
    return sha256(f"{salt} {ticket.person}".encode()).hexdigest()[:16]
