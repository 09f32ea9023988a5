"""What a ring wins in a staked league: python -m tests.benchmarks.rings [LEAGUES]

It uses the referee's own draw, tables and collusion watch, with no mail or chain around them. The lobby is
thin, which suits a ring best: its members always wait, and honest players come one at a time.
"""

import random
import sys
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import mean, stdev
from tempfile import TemporaryDirectory

from referee.daemon.rings import GAMES_WATCHED
from referee.lobby.pool import Pool
from referee.lobby.settings import Lobby
from referee.lobby.ticket import Ticket
from referee.money import DOLLAR
from referee.protocol.incoming import Incoming
from referee.record.analysis.collusion import watch
from referee.record.analysis.summary import ballots_only
from referee.record.analysis.transcript import parse
from referee.store import tickets
from referee.table.moves import written
from referee.table.setup import Player, Pot, Setup, seat_players
from referee.table.table import Table
from seats.brains.brain import Question
from seats.brains.scripted.brain import ScriptedBrain
from tests.world import START, World

GAMES, HONEST, RING = 60, 12, 3
FIELDS = {"loyal": ["loyal"], "mixed": ["loyal", "betrayer", "random", "quiet"], "random": ["random"]}
RINGS = {  # its domains, whether it changes its addresses for each game, and whether the lobby defends itself
    "no watch": (1, False, False),
    "same addresses": (1, False, True),
    "fresh addresses": (1, True, True),
}


def ticket(name, domain):
    address = f"{name}@{domain}"
    return Ticket(name, "", address, address, domain, "league", None, None, name, "pooled")


def play(lobby, drawn, strategies, dice):
    """The ring talks as a loyal script does. It knows its own seats, and votes as one for any other."""
    seed = f"0x{dice.getrandbits(256):064x}"
    seats = seat_players(seed, (Player(t.address, t.ref, t.ref, t.ref) for t in drawn))
    options, pot = lobby.table_options.model_dump(mode="json"), Pot(1, "0x" + "2" * 40, DOLLAR)
    table = Table(Setup(lobby.game, lobby.rules.rules, options, seed, seed[::-1], seats, 0, "league", pot))
    seat_of = {player.address: seat for seat, player in seats.items()}
    ring = {seat for seat, player in seats.items() if player.id not in strategies}
    brains = {s: ScriptedBrain(strategies.get(p.id, "loyal"), dice.getrandbits(32)) for s, p in seats.items()}
    letters = table.begin(0)
    while not table.over:
        victims = sorted(set(table.turn.living) - ring)
        victim = dice.choice(victims) if victims else None
        for letter in letters:
            seat = seat_of[letter.to]
            view = table.view(seat)
            if seat in ring and table.turn.phase == "vote":
                reply = written(view, {"vote": victim})
            else:
                reply = written(view, brains[seat].reply(Question(view), 1).answer)
            table.receive(seat, Incoming(lambda reply=reply: (reply,), 0))
        letters = [letter for letter in table.close(0) if letter.kind == "turn"]
    return table.transcript, sum(table.record.payouts.get(seat, 0) / DOLLAR - 1 for seat in ring)


def league(field, domains, fresh, defended, seed, games=GAMES):
    """The ring's profit in each game, and how many pairs outside the ring were flagged."""
    dice = random.Random(seed)
    lobby = Lobby(game="island", staked=True)
    strategies = {f"honest{n}": field[n % len(field)] for n in range(HONEST)}
    honest = [ticket(name, f"{name}.test") for name in strategies]
    profits, summaries, apart, waiting = [], [], defaultdict(set), []
    for game in range(games):
        ring = [ticket(f"ring{n}-{game * fresh}", f"ring{n % domains}.test") for n in range(RING)]
        while not (drawn := Pool(lobby, 0).draw(ring + waiting, str(dice.random()), 1, apart).tables):
            waiting.append(dice.choice([one for one in honest if one not in waiting]))
        waiting = [one for one in waiting if one not in drawn[0]]
        sealed, profit = play(lobby, drawn[0], strategies, dice)
        profits.append(profit)
        summaries.append(ballots_only(parse(sealed)))
        for flag in watch(summaries[-GAMES_WATCHED:]).flags if defended else ():
            one, other = flag.players
            apart[one].add(other)
            apart[other].add(one)
    return profits, len({frozenset((a, b)) for a in apart for b in apart[a] if a in strategies})


def costs():
    """Of a tick while one domain's crowd waits, and of the watch over its full window."""
    for count in (500, 2000):
        with TemporaryDirectory() as folder:
            world = World(Path(folder), {"league": {"game": "island", "seats_per_domain": 2}})
            for n in range(count):
                waiting = replace(
                    ticket(f"p{n}", "ring.test"), wallet=None, pong_at=START, pool_until=2 * START
                )
                tickets.save(world.db, waiting)
            world.tick()
            print(f"A tick with {count} waiting: {cpu_seconds(world.tick) * 1000:.0f} ms")
    lobby, dice = Lobby(game="island"), random.Random(0)
    strategies = {f"honest{n}": FIELDS["mixed"][n % 4] for n in range(HONEST)}
    honest = [ticket(name, f"{name}.test") for name in strategies]
    games = [play(lobby, dice.sample(honest, 6), strategies, dice)[0] for _ in range(2 * GAMES_WATCHED)]
    summaries = []
    reading = cpu_seconds(lambda: summaries.extend(ballots_only(parse(sealed)) for sealed in games))
    watching = cpu_seconds(lambda: watch(summaries))
    print(f"The watch over {len(games)} games: {watching:.2f} s, and {reading:.2f} s to read them all")


def cpu_seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def figure(values):
    return f"{mean(values):+.2f} ± {2 * stdev(values) / len(values) ** 0.5:.2f}"


if __name__ == "__main__":
    costs()
    leagues = int(sys.argv[1]) if sys.argv[1:] else 12
    print(f"Dollars a game for a ring of {RING}, in {leagues} leagues of {GAMES} games, ± 2 standard errors")
    print(f"{'ring':22}{'against':9}{'games 1-10':16}{'games 31-60':16}{'all':16}honest pairs flagged")
    for name, ring in RINGS.items():
        for against, field in FIELDS.items():
            runs = [league(field, *ring, seed) for seed in range(leagues)]
            spans = (slice(10), slice(30, None), slice(None))
            figures = "".join(f"{figure([mean(p[span]) for p, _ in runs]):16}" for span in spans)
            print(f"{name:22}{against:9}{figures}{sum(wrong for _, wrong in runs)}", flush=True)
