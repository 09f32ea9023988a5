"""Transcripts of games played at random, and ways to audit them."""

import json
import random

from referee.games import GAMES
from referee.games.rules import Move
from referee.record.audit.auditor import Auditor
from referee.table.open_turn import OpenTurn
from referee.table.play import Play, digest
from referee.table.setup import Player, Pot, Setup, seat_players
from referee.table.transcript import as_json, record

POT = Pot(8453, "0x" + "70" * 20, 1_000_000)
TEXTS = ("Trust me.", "Two lines,\nand a\ttab", "믿어 주세요 🏝", 'A "quote" and a \\', "Half a pair: \ud83d")


def played(game="island", *, seed=1, pot=None, keys=None, stop=None, **options):
    """A transcript as a dict. `keys` are the wallets and refs; `stop` cancels it after that many turns."""
    rules, chance = GAMES[game], random.Random(seed)
    options = rules.options.model_validate(options).model_dump(mode="json")
    keys = keys or [(f"0x{n + 1:040x}" if pot else None, digest([seed, n])) for n in range(options["seats"])]
    players = [
        Player(f"p{n}@d{n}.test", f"{n:016x}", f"player {n}", ref, "script", wallet=wallet)
        for n, (wallet, ref) in enumerate(keys)
    ]
    seed = digest(seed)
    setup = Setup(game, rules.rules, options, seed, "secret", seat_players(seed, players), 1.8e9, game, pot)
    play = Play(game, rules.rules, options, seed)
    while (turn := play.turn) and len(play.closed) != stop:
        open_turn = OpenTurn(None, 0, 0)
        for seat, forms in turn.asks.items():
            open_turn.hand(seat).take(list(_moves(chance, seat, forms)), False, (0, 0))
        play.close(open_turn.moves(), {seat: chance.randrange(3) for seat in turn.living})
    return as_json(record(setup, play, "the operator stopped it" if play.turn else None))


def _moves(chance, seat, forms):
    for form in forms:
        target = chance.choice(form.targets) if form.targets else None
        if chance.random() < 0.1:
            continue
        if form.picks:
            yield Move(seat, form.name, None, target)
        else:
            yield Move(seat, form.name, target, chance.choice(TEXTS))
    if chance.random() < 0.3:
        yield Move(seat, chance.choice(("NOTES", "THOUGHT", "MODEL")), None, chance.choice(TEXTS))


def audit(transcript, **how):
    return Auditor(**how).audit(transcript if isinstance(transcript, bytes) else seal(transcript))


def seal(transcript):
    return json.dumps(transcript, ensure_ascii=False).encode(errors="backslashreplace")


def copy(transcript):
    return json.loads(seal(transcript))


def said(report):
    return "\n".join(report.as_lines())


def finding(report):
    return report.verdict, report.problem and report.problem.where
