"""One whole staked game between scripted seats, checked at the end against the chain alone."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from referee.chain.pot import DEPOSITED, Pot, ending
from referee.errors import UserError
from referee.games import find_game
from referee.post import outbox
from referee.record.reader import read_json, typed
from referee.sandbox.cast import cast
from referee.sandbox.chain import LocalChain
from referee.sandbox.refereeing import refereeing
from referee.sandbox.world import make_lobby, open_world
from referee.table.transcript import transcript_hash

PATIENCE = 120


@dataclass(frozen=True)
class OnChain:
    transcript_hash: str
    paid: dict[str, int]
    gas_used: int  # by the deposits and the settlement


@dataclass(frozen=True)
class Report:
    folder: Path
    transcript: Path
    mail: Path
    mails_sent: int
    chain: OnChain


def pace(game: str, real: bool) -> dict[str, Any]:
    """A turn closes as soon as all have answered, unless the game's rules make it take its whole time."""
    return {"quiet_seconds": 0, "turn_seconds": 30 if find_game(game).closes_early else 4 if real else 2}


def play_demo(
    game: str,
    data: Path | None,
    say: Callable[[str], None],
    stop: threading.Event,
    *,
    real: bool = False,
    by_mail: bool = False,
    options: Mapping[str, Any] | None = None,
) -> Report:
    lobby = make_lobby(game, True, pace(game, real) | dict(options or {}))
    say(f"Starting {'Cyrus and anvil' if real else 'a local post office and chain'}, and deploying the pot")
    with open_world(data, lobby, real=real) as world, refereeing(world, say, secrets=True) as referee:
        brains = cast(lobby.table_options.seats)
        brains[next(iter(brains))] = {"strategy": "careless"}  # to show a bounce and its repair
        players = [
            world.player(name, brain, pay="gas" if place == 1 and not by_mail else "mail")
            for place, (name, brain) in enumerate(brains.items())
        ]
        with world.bots(players, games=1) as bots:
            referee.run(stop, games=1, bots=bots, patience=PATIENCE + lobby.table_options.turn_seconds)
        if not referee.finished:
            raise UserError(f"stopped before the game ended. Its files are in {world.folder}")
        [transcript] = referee.finished.values()
        assert world.chain
        on_chain = check_payouts(world.chain, transcript.read_bytes())
        sent = sum(outbox.sent_by_kind(referee.db).values())
        return Report(world.folder, transcript, world.keep_mail(), sent, on_chain)


def check_payouts(chain: LocalChain, sealed: bytes) -> OnChain:
    """What the chain says of a game. Raises unless the tokens that moved are the transcript's payouts."""
    record, node, terms = typed(read_json(sealed)), chain.node, chain.settings.terms
    last = node.block("latest").number
    endings = [ending(node, tx) for tx in Pot(node, terms.pot).endings(record.id, 0, last)]
    if len(endings) != 1 or (end := endings[0]) is None:
        raise UserError(f"the chain shows {len(endings)} endings of game {record.id}, not one")
    seats = {player.wallet: seat for seat, player in record.seats.items()}
    paid: dict[str, int] = {}
    for token, sender, receiver, amount in end.transfers:
        if (token, sender) == (terms.token, terms.pot) and amount:
            seat = seats.get(receiver, receiver)
            paid[seat] = paid.get(seat, 0) + amount
    if paid != record.payouts:
        raise UserError(f"the chain paid {paid}, and the transcript says {record.payouts}")
    if end.transcript_hash != transcript_hash(sealed):
        raise UserError(f"the chain holds the hash {end.transcript_hash}, which is not the transcript's")
    refs = {player.ref for player in record.seats.values()}
    deposits = [log for log in node.logs(terms.pot, [DEPOSITED], 0, last) if log["topics"][2] in refs]
    gas = sum(node.wait(log["transactionHash"]).gas_used for log in deposits)
    return OnChain(end.transcript_hash, dict(sorted(paid.items())), gas + end.gas_used)
