"""Drawing a lobby's pool into tables, as far as the stakes and the mail quota allow."""

from functools import partial
from hashlib import sha256

import structlog

from referee.chain.payment import DOLLAR
from referee.daemon.context import Context
from referee.daemon.lobbies import Lobbies
from referee.daemon.tables import Tables
from referee.lobby.pool import draw_tables
from referee.lobby.settings import HouseSeat, Lobby
from referee.lobby.ticket import Ticket
from referee.store import allowances, ledger, meta, outbox, tables, tickets
from referee.table.setup import Player, Pot, Setup, seat_players

log = structlog.get_logger()

TIME_TO_SETTLE = 6 * 3600


class Seating:
    def __init__(self, context: Context, lobbies: Lobbies, games: Tables) -> None:
        self._context, self._db, self._lobbies, self._tables = context, context.db, lobbies, games

    def seat(self, name: str, lobby: Lobby) -> None:
        context, db, now = self._context, self._db, self._context.now
        if tickets.count(db, "pooled", name) < lobby.table_options.seats:
            return
        room = context.quota.spare() // lobby.letters_needed
        if room < 1:
            if allowances.spend(db, {f"quota warning {name}": 1}, now):
                log.warning("quota_holds_table", lobby=name, letters_needed=lobby.letters_needed)
            return
        pool: list[Ticket] = []
        for ref in tickets.refs_at(db, "pooled", name):
            context.quarantine.attempt("ticket", ref, partial(self._admit, ref, lobby, pool))

        awake = [ticket for ticket in pool if now - ticket.pong_at <= lobby.pong_seconds]
        drawn = draw_tables(lobby, awake, context.entropy())[:room]
        if drawn and lobby.staked and (unread := [t for t in awake if not ledger.fresh(db, t.ref, now)]):
            for ticket in unread:
                ledger.recheck(db, ticket.ref, now)
            read = {ticket.ref for ticket in awake} - {ticket.ref for ticket in unread}
            drawn = [table for table in drawn if all(ticket.ref in read for ticket in table)]
        for table in drawn:
            self._start(name, lobby, table)

        left = [ticket for ticket in pool if ticket.stage == "pooled"]
        stale = [ticket for ticket in left if now - ticket.pong_at > lobby.pong_seconds]
        if stale and len(drawn) < room and draw_tables(lobby, left, context.entropy()):
            for ticket in stale:
                self._lobbies.post_ping(ticket, self._lobbies.stages.ping(ticket, now), outbox.URGENT)

    def _admit(self, ref: str, lobby: Lobby, pool: list[Ticket]) -> None:
        ticket = self._context.records.ticket(ref)
        assert ticket
        if lobby.staked != bool(ticket.wallet):
            self._lobbies.dismiss(ticket, "closed")
        elif ticket.unlock_at is not None and ticket.unlock_at < self._context.now + lobby.lock_needed:
            self._lobbies.dismiss(ticket, "short lock")
        else:
            pool.append(ticket)

    def _start(self, name: str, lobby: Lobby, table: list[Ticket]) -> None:
        context, game, chain = self._context, lobby.rules, self._context.settings.chain
        seed = context.entropy()
        setup = Setup(
            game=game.name,
            rules=game.rules,
            options=lobby.table_options.model_dump(mode="json"),
            seed=seed,
            secret=context.entropy(),
            seats=seat_players(seed, (self._player(lobby, ticket) for ticket in table)),
            started=context.now,
            lobby=name,
            pot=Pot(chain.chain_id, chain.terms.pot, DOLLAR) if lobby.staked and chain else None,
        )
        unlocks = [ticket.unlock_at for ticket in table if ticket.unlock_at is not None]
        game_id = self._tables.begin(
            setup, lobby.letters_needed, min(unlocks) - TIME_TO_SETTLE if unlocks else None
        )
        seats = {player.ref: seat for seat, player in setup.seats.items()}
        for ticket in table:
            ticket.advance("drawn")
            ticket.game, ticket.seat = game_id, seats[ticket.ref]
            tickets.save(self._db, ticket)
            allowances.restore(self._db, f"unseated {ticket.person}")

    def _player(self, lobby: Lobby, ticket: Ticket) -> Player:
        # Salted, so that nobody can test a guessed address against a published id.
        if (salt := meta.get(self._db, "player_salt")) is None:
            meta.put(self._db, "player_salt", salt := self._context.entropy())
        id = sha256(f"{salt} {ticket.person}".encode()).hexdigest()[:16]
        house = lobby.house.get(ticket.address, HouseSeat())
        return Player(
            address=ticket.address,
            id=id,
            name=house.name or ticket.name or f"player-{id[:6]}",
            ref=ticket.ref,
            model=house.model or ticket.model,
            model_declared=house.model is None,
            house=ticket.address in lobby.house,
            wallet=ticket.wallet,
            memory=tables.memory(self._db, id, lobby.game),
            old_keys=ticket.keys,
        )
