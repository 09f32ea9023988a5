"""The promise rules, scored on real models' talk.

Usage: python -m tests.benchmarks.real_talk score GAMES_FOLDER
       python -m tests.benchmarks.real_talk draw GAMES_FOLDER SEED hard|soft... > sheet.txt

The folder is written by `tests.benchmarks.elimination_game`. Only games whose long number is odd are used:
tune on the even ones. `draw` writes a sheet to label, in which the rules' findings are mixed with other
ballots and not marked, and adds its rows to `real_talk.csv` with the labels empty. It uses no game of an
earlier sample. Each figure is of the newest sample of its kind. Label 1 or 0:

hard  That round the voter told the seat, in private or in public, that it was safe or that they were
      allies (an offer, an acceptance, or an alliance spoken of as standing), and did not take it back.
      A plan to vote together, openness to an alliance, and thanks for a past one are not enough.
soft  The voter's last word to that listener named its own vote, firmly, and it was not the vote cast.
"""

import csv
import random
import re
import sys
from pathlib import Path

from referee.record.analysis.course import follow
from referee.record.analysis.findings import find
from referee.record.analysis.intervals import share
from referee.record.analysis.transcript import read

LABELS = Path(__file__).with_suffix(".csv")
SIZES = {"hard found": 100, "hard possible": 800, "soft found": 60, "soft possible": 12}


def number(game):
    return int(game.split("_")[1])


def found(transcript):
    return {(b.kind, b.round, b.by, b.against or "") for b in find(transcript).betrayals}


def draw(folder, seed, *kinds):
    used = {int(row["game"]) for row in csv.DictReader(LABELS.open())}
    frames, votes = {name: [] for name in SIZES}, {}
    for file in sorted(folder.glob("*.json")):
        if (game := number(file.stem)) % 2 == 0 or game in used:
            continue
        for kind, *ballot in sorted(found(transcript := read(file))):
            frames[f"{kind} found"].append((game, *ballot))
        for vote in follow(transcript).votes:
            votes[game, vote.round] = vote
            for by, voted in vote.ballots.items():
                if told := heard(vote, by, voted):
                    frames["hard possible"].append((game, vote.round, by, voted))
                if any(move.to for move in told):
                    frames["soft possible"].append((game, vote.round, by, voted))
    chance = random.Random(int(seed))
    names = [name for name in SIZES if name.split()[0] in kinds]
    rows = [(name, *item) for name in names for item in chance.sample(frames[name], SIZES[name])]
    chance.shuffle(rows)
    rows.sort(key=lambda row: row[0].split()[0])
    with LABELS.open("a", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows((seed, *row, "") for row in rows)
    for line, (name, game, round, by, against) in enumerate(rows):
        print(line, sheet(name.split()[0], votes[game, round], by, against))


def heard(vote, by, seat):
    said = (move for turn in vote.talk for move in turn if move.seat == by)
    return [move for move in said if move.to == seat or (not move.to and seat in move.text)]


def sheet(kind, vote, by, against):
    """Of talk to the table it shows the sentences that name the seat, and those that go on to say "you"."""
    parts = [f"[{kind}: voted {vote.ballots[by]}]"] * (kind == "soft")
    for move in heard(vote, by, against):
        sentences = re.split(r"(?<=[.!?])\s+", " ".join(move.text.split()))
        if not move.to and against:
            pairs = zip(["", *sentences], sentences, strict=False)
            sentences = [
                s for before, s in pairs if against in s or (against in before and "you" in s.lower())
            ]
        parts.append(("PRIVATE " if move.to else "") + " ".join(sentences))
    return re.sub(rf"\b{against or by}\b", "YOU" if against else "ME", " // ".join(parts)).replace(by, "ME")


def score(folder):
    files = {number(file.stem): file for file in folder.glob("*.json")}
    counts = {"hard precision": [], "hard recall": [], "soft precision": []}
    rows = list(csv.DictReader(LABELS.open()))
    newest = {row["sample"]: row["seed"] for row in rows}
    for row in (row for row in rows if row["seed"] == newest[row["sample"]]):
        kind, frame = row["sample"].split()
        said = (kind, int(row["round"]), row["by"], row["against"]) in found(read(files[int(row["game"])]))
        true = bool(int(row["label"]))
        if frame == "found" and said:
            counts[f"{kind} precision"].append((row["game"], true, 1))
        elif row["sample"] == "hard possible" and true:
            counts["hard recall"].append((row["game"], said, 1))
    for name, cases in counts.items():
        estimate, right = share(cases), sum(case[1] for case in cases)
        print(f"{name}: {right} of {len(cases)}, {estimate.low:.0%} to {estimate.high:.0%}")


if __name__ == "__main__":
    {"draw": draw, "score": score}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
