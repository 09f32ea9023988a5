"""Ratings on real games: python -m tests.benchmarks.ratings FOLDER

`tests.benchmarks.elimination_game` makes such a folder.
"""

import random
import sys
import time
from dataclasses import replace
from itertools import cycle, permutations
from pathlib import Path
from statistics import fmean

from referee.record.analysis.ratings import AVERAGE, rate
from referee.record.analysis.records import by_model
from referee.record.analysis.summary import ballots_only
from referee.record.analysis.transcript import read


def foreseen(known, unseen):
    """The share of pairs of seats in which the model with the higher rating finished ahead."""
    skills = {record.name: record.skill.value for record in by_model(known) if record.skill}
    gaps = [
        skills.get(ahead.model, AVERAGE) - skills.get(behind.model, AVERAGE)
        for game in unseen
        for ahead, behind in permutations(game.seats, 2)
        if ahead.place < behind.place and ahead.model != behind.model
    ]
    return fmean((gap > 0) + (gap == 0) / 2 for gap in gaps)


if __name__ == "__main__":
    games = [ballots_only(read(file)) for file in sorted(Path(sys.argv[1]).glob("*.json"))]
    many = [replace(game, id=str(number)) for number, game in zip(range(10_000), cycle(games))]
    for name, work in (
        ("the fit", lambda: rate(many, lambda seat: seat.model)),
        ("records", lambda: by_model(many)),
    ):
        began = time.process_time()
        work()
        print(f"10,000 games, {name}: {time.process_time() - began:.1f} s of CPU")
    rng, half = random.Random(2), len(games) // 2
    for known in (60, 300, half):
        scores = []
        for _ in range(5):
            rng.shuffle(games)
            scores.append(foreseen(games[:known], games[half:]))
        print(f"From {known} games: {fmean(scores):.1%} of pairs in the unseen half")
