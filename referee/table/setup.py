"""What is fixed when a table is drawn."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from referee.games.rules import code_names
from referee.table.play import Origin, draw

FORMAT = 2  # of the transcript. Format 1 has no origin and no slips


class Score(NamedTuple):
    """A player's finished games with this referee."""

    games: int
    wins: int
    draws: int


@dataclass(frozen=True, slots=True)
class Player:
    address: str  # never published
    id: str  # the same in every game; says nothing of the address
    name: str
    ref: str
    model: str | None = None
    model_declared: bool = True  # the player's word, not the operator's
    house: bool = False  # run by the operator
    wallet: str | None = None
    persona: str | None = None
    memory: str = ""  # long-term notes, as they stood when the game began
    old_keys: tuple[str, ...] = ()  # from the lobby
    wants_view: bool = False  # its turns come with turn.json
    score: Score | None = None  # before this game


@dataclass(frozen=True, slots=True)
class Pot:
    chain_id: int
    address: str
    stake: int


@dataclass(frozen=True, slots=True)
class Setup:
    game: str
    rules: int
    options: dict[str, Any]  # every option, defaults too
    seed: str  # published when the game ends
    secret: str  # makes the keys; never published
    seats: dict[str, Player]
    started: float
    lobby: str | None = None
    pot: Pot | None = None
    experiment: dict[str, Any] | None = None
    origin: Origin | None = None
    format: int = FORMAT  # a game keeps the one that it began under


def seating(seed: str, refs: Iterable[str]) -> dict[str, str]:
    """The ref that sits under each code name."""
    order = draw(seed, "seats", refs)
    return dict(zip(code_names(len(order)), order, strict=True))


def seat_players(seed: str, players: Iterable[Player]) -> dict[str, Player]:
    by_ref = {player.ref: player for player in players}
    return {seat: by_ref[ref] for seat, ref in seating(seed, by_ref).items()}
