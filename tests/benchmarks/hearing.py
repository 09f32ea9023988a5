"""How much of real models' private talk the scripts understand.

Usage: python -m tests.benchmarks.hearing score GAMES_FOLDER
       python -m tests.benchmarks.hearing draw GAMES_FOLDER SEED SIZE > sheet.txt

The folder is written by `tests.benchmarks.elimination_game`. Tune on games whose long number is even.
`draw` takes one message from each of SIZE odd games that no earlier sample used. It prints them without
the rules' reading, and adds rows to `hearing.csv` with the labels empty. `score` uses the newest sample.

targets   The third seats that the message proposes, agrees or means to vote out in the coming vote, or
          names as the chief threat. A fallback, a later target and a seat to watch are not enough.
alliance  1 if it offers, accepts or reaffirms an alliance with the listener, in words such as alliance,
          partnership, pact, working together or protecting each other. To agree on a plan is not enough.
"""

import csv
import random
import sys
from pathlib import Path

from referee.record.analysis.course import follow
from referee.record.analysis.intervals import share
from referee.record.analysis.transcript import read
from referee.talk.clauses import Act
from referee.talk.reading import hear, targets
from tests.benchmarks import real_talk

LABELS = Path(__file__).with_suffix(".csv")


def rows(file):
    return list(csv.DictReader(file.read_text().splitlines()))


def private(file):
    transcript = read(file)
    return tuple(sorted(transcript.seats)), [move for move in follow(transcript).messages if move.to]


def draw(files, seed, size):
    used = {int(row["game"]) for row in rows(LABELS) + rows(real_talk.LABELS)}
    chance = random.Random(int(seed))
    with LABELS.open("a") as labels:
        for line, game in enumerate(
            chance.sample(sorted(g for g in files if g % 2 and g not in used), int(size))
        ):
            place, move = chance.choice(list(enumerate(private(files[game])[1])))
            labels.write(f"{seed},{game},{place},,\n")
            print(line, f"{move.seat}>{move.to}", " ".join(move.text.split()))


def score(files):
    counts = {}

    def count(name, case):
        counts.setdefault(name, []).append((len(counts.get(name, ())), bool(case), 1))

    labelled = rows(LABELS)
    for row in (row for row in labelled if row["seed"] == labelled[-1]["seed"]):
        seats, moves = private(files[int(row["game"])])
        speaker, _, to, text = moves[int(row["message"])]
        meant, allied = set(row["targets"].split()), row["alliance"] == "1"
        aimed = set(targets(text, speaker, to, seats))
        offered = any(
            s.act in (Act.OFFER, Act.SPARE) and to in s.seats for s in hear(text, speaker, to, seats)
        )
        right = bool(aimed) and aimed <= meant
        if meant:
            count("targets understood", right)
        if allied:
            count("alliances understood", offered)
        if meant or allied:
            count("messages with either, all understood", (right or not meant) and (offered or not allied))
        if aimed:
            count("targets heard that are false", not right)
        if offered:
            count("alliances heard that are false", not allied)
    for name, cases in sorted(counts.items()):
        estimate = share(cases)
        print(
            f"{name}: {sum(c[1] for c in cases)} of {len(cases)}, {estimate.low:.0%} to {estimate.high:.0%}"
        )


if __name__ == "__main__":
    found = {real_talk.number(file.stem): file for file in Path(sys.argv[2]).glob("*.json")}
    {"draw": draw, "score": score}[sys.argv[1]](found, *sys.argv[3:])
