"""The lobbies' part of the status: who waits, for what, and whether that needs the operator."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from sqlite3 import Connection
from zoneinfo import ZoneInfo

from referee.durations import HOUR, MINUTE, roughly
from referee.lobby.settings import Lobby
from referee.lobby.ticket import WAITING
from referee.operations.who import why_command
from referee.store import draws, tickets

HELD_UP_FOR = 15 * MINUTE  # before it is a problem
THIN_FOR = HOUR
SHOWN = 3


@dataclass(frozen=True)
class LobbyState:
    name: str
    game: str
    staked: bool
    seats: int
    players: dict[str, int]  # by stage
    zone: str
    set_starts: bool
    next_start: float | None
    house_pooled: int = 0
    waiting_since: float | None = None  # of the outsider who has been longest in the pool
    fill_seconds: int = 0
    house_taken_by: list[str] = field(default_factory=list)  # the outsiders at tables with house seats
    holdups: list[str] = field(default_factory=list)
    held_up_since: float | None = None


def read_lobbies(db: Connection | None, lobbies: dict[str, Lobby], now: float) -> list[LobbyState]:
    counts, states = tickets.counts(db) if db else {}, []
    for name, lobby in lobbies.items():
        players: dict[str, int] = {stage: counts.get((name, stage), 0) for stage in (*WAITING, "seated")}
        start, seats = lobby.next_start(now), lobby.table_options.seats
        state = LobbyState(
            name, lobby.game, lobby.staked, seats, players, lobby.zone, bool(lobby.starts), start
        )
        if db:
            pooled = tickets.pooled(db, name)
            since = pooled.first_due - lobby.pool_seconds if pooled.first_due and not lobby.starts else None
            state = replace(
                state,
                house_pooled=pooled.house,
                waiting_since=since,
                fill_seconds=lobby.fill_seconds,
                house_taken_by=tickets.seated_with_house(db, name),
            )
        if db and (holdup := draws.holdup(db, name)):
            causes = [_in_words(cause, lobby) for cause in holdup.causes]
            state = replace(state, holdups=causes, held_up_since=holdup.since)
        states.append(state)
    return states


def _in_words(cause: str, lobby: Lobby) -> str:
    seats = lobby.table_options.seats
    match cause.split():
        case ["domain", domain]:
            return (
                f"only {lobby.domain_limit(seats)} of its seats may come from {domain} (`seats_per_domain`)"
            )
        case ["house"]:
            return f"only {lobby.house_limit(seats)} of its seats may be the house's (`house_seats`)"
        case ["flagged"]:
            return "the collusion watch has flagged a pair of those who wait"
        case ["pace"]:
            return "letters could not keep up with another table (`limits.per_hour`, `limits.per_minute`)"
        case ["twice"]:
            return "two of those who wait have one wallet or address"
    return f"the mail quota leaves too few of the {lobby.letters_needed} letters it needs (`limits.quota`)"


def lobby_lines(lobbies: list[LobbyState], now: float) -> Iterator[str]:
    width = max((len(lobby.name) for lobby in lobbies), default=0)
    indent = " " * (width + 8)
    for lobby in lobbies:
        stages = (stage for stage in lobby.players if stage != "booked" or lobby.set_starts)
        players = ", ".join(f"{lobby.players[stage]} {stage}" for stage in stages)
        kind = "staked" if lobby.staked else "free"
        yield f"Lobby {lobby.name:{width}}  {players}  ({lobby.game}, {kind}, {lobby.seats} seats)"
        if lobby.house_pooled:
            yield f"{indent}{lobby.house_pooled} of the pooled are house seats in reserve"
        if lobby.next_start:
            start = datetime.fromtimestamp(lobby.next_start, ZoneInfo(lobby.zone))
            when = f"{start:%Y-%m-%d %H:%M} {lobby.zone}, in {roughly(lobby.next_start - now)}"
            yield f"{indent}next start {when}"
        elif lobby.set_starts:
            yield f"{indent}its last start has passed, so it takes no players"
        for cause in lobby.holdups:
            yield f"{indent}a table is held up: {cause}"


def lobby_problems(lobbies: list[LobbyState], now: float) -> Iterator[str]:
    for lobby in lobbies:
        if lobby.held_up_since is not None and now - lobby.held_up_since > HELD_UP_FOR:
            waited = roughly(now - lobby.held_up_since)
            causes = "; ".join(lobby.holdups)
            yield f"a table in the lobby {lobby.name} has been held up for {waited}: {causes}"
        elif lobby.waiting_since is not None:
            yield from _long_wait(lobby, now - lobby.waiting_since)


def _long_wait(lobby: LobbyState, waited: float) -> Iterator[str]:
    outsiders = lobby.players["pooled"] - lobby.house_pooled
    wait = f"{outsiders} {'paid and ' * lobby.staked}wait, one of them for {roughly(waited)}"
    if lobby.house_taken_by and waited > lobby.fill_seconds + HELD_UP_FOR:
        yield (
            f"the house's seats in the lobby {lobby.name} are busy: {wait}, while the house plays with "
            f"{', '.join(lobby.house_taken_by[:SHOWN])}. Add house seats, or see "
            f"`{why_command(lobby.house_taken_by[0])}`"
        )
    elif waited > THIN_FOR:
        yield (
            f"the {'staked' if lobby.staked else 'free'} lobby {lobby.name} is thin: {wait}, and a table "
            f"needs {lobby.seats}. Add house seats, `min_seats` or `starts`"
        )
