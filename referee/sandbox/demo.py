"""One whole staked game between scripted seats, checked at the end against the chain alone."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from referee.errors import UserError
from referee.games import find_game
from referee.post import outbox
from referee.record.audit.auditor import Auditor
from referee.record.reader import read_json, typed
from referee.sandbox.cast import cast
from referee.sandbox.chain import LocalChain
from referee.sandbox.refereeing import run_referee
from referee.sandbox.world import make_lobby, open_world
from referee.store import database
from referee.table.transcript import transcript_hash

PATIENCE = 120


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
) -> dict[str, Any]:
    lobby = make_lobby(game, True, pace(game, real) | dict(options or {}))
    say(f"Starting {'Cyrus and anvil' if real else 'a local post office and chain'}, and deploying the pot")
    with open_world(data, lobby, real=real) as world:
        brains = cast(lobby.table_options.seats)
        brains[next(iter(brains))] = {"strategy": "careless"}  # to show a bounce and its repair
        players = [
            world.player(name, brain, pay="gas" if place == 1 and not by_mail else "mail")
            for place, (name, brain) in enumerate(brains.items())
        ]
        with world.bots(players, games=1) as bots:
            patience = PATIENCE + lobby.table_options.turn_seconds
            transcripts = run_referee(world, say, stop, 1, bots, patience, secrets=True)
        if not transcripts:
            raise UserError(f"stopped before the game ended. Its files are in {world.folder}")
        assert world.chain
        with database.reading(world.folder) as db:
            sealed, sent = transcripts[0].read_bytes(), sum(outbox.sent_by_kind(db).values())
        return {
            "transcript": str(transcripts[0]),
            "mails_sent": sent,
            "gas_used": _gas_used(world.chain),  # by the deposits and the settlement
            "transcript_hash": transcript_hash(sealed),
            "paid": audited_payouts(world.chain, sealed),
            "mail": world.keep_mail(),
        }


def audited_payouts(chain: LocalChain, sealed: bytes) -> dict[str, int]:
    """By seat. Raises unless `referee audit` agrees, with the chain."""
    if problem := Auditor(chain.settings.rpc).audit(sealed).problem:
        raise UserError(f"the audit does not agree: {problem}")
    return dict(sorted(typed(read_json(sealed)).payouts.items()))


def _gas_used(chain: LocalChain) -> int:
    logs = chain.node.logs(chain.settings.terms.pot, [], 0, chain.node.block("latest").number)
    return sum(chain.node.wait(tx).gas_used for tx in {log["transactionHash"] for log in logs})
