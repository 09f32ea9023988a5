"""Transcripts from the logs of github.com/lechmazur/elimination_game, a public tournament of frontier models.

Usage: python -m tests.benchmarks.elimination_game LOGS_FOLDER OUT_FOLDER

Each round's first ballot and the talk before it are kept, with who left and the final places. The logs
carry no licence, so none of their text belongs in this repository.
"""

import json
import re
import sys
from itertools import groupby, takewhile
from pathlib import Path

PLAYER = re.compile(r"Player(\d+)_Game\d+_(.+)")
OPENING = 1  # the subround of a round's public statements; later public talk is a tie-break


def seat(player):
    return PLAYER.sub(r"P\1", player)


def move(row):
    if row["type"] == "conversation":
        return {"seat": seat(row["player_id"]), "name": "SAY", "text": row["message"]}
    if row["type"] == "private":
        to = seat(row["target_id"])
        return {"seat": seat(row["speaker_id"]), "name": "TO", "to": to, "text": row["message"]}
    return {"seat": seat(row["voter_id"]), "name": "VOTE", "text": seat(row["target_id"])}


def turns(number, rows):
    first = list(takewhile(lambda row: row["type"] != "conversation" or row["subround"] == OPENING, rows))
    talk = [move(row) for row in first if row["type"] in ("conversation", "private")]
    ballots = [move(row) for row in first if row["type"] == "vote"]
    out = [seat(row["eliminated_player"]) for row in rows if row["type"] == "elimination"]
    events = [{"kind": "removed", "facts": {"seat": gone}} for gone in out]
    yield {"round": number, "phase": "pass", "ordered": True, "moves": talk}
    yield {"round": number, "phase": "vote", "moves": ballots, "events": events}


def transcript(log):
    rows = [json.loads(line) for line in log.read_bytes().split(b"\n") if line.strip()]
    result = next(row for row in rows if row["type"] == "final_results")
    ranks = result["final_ranks_full"]
    models = {seat(player): PLAYER.sub(r"\2", player) for player in sorted(ranks)}
    jury = len(ranks) - 1
    rounds = groupby((row for row in rows if row.get("round", jury) < jury), lambda row: row["round"])
    return {
        "format": 1,
        "id": log.stem,
        "game": "island",
        "options": {},
        "started": result["game_id"] / 1e6,
        "seats": {code: {"name": model, "model": model} for code, model in models.items()},
        "winners": [seat(winner) for winner in result["winners"]],
        "places": {seat(player): rank for player, rank in ranks.items()},
        "turns": [turn for number, group in rounds for turn in turns(number, list(group))],
    }


if __name__ == "__main__":
    logs, out = map(Path, sys.argv[1:])
    out.mkdir(parents=True, exist_ok=True)
    for log in sorted(logs.glob("*.jsonl")):
        (out / f"{log.stem}.json").write_text(json.dumps(transcript(log)), encoding="utf-8")
