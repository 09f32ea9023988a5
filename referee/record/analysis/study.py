"""Everything that a set of games shows, and its JSON."""

import json
from collections import Counter
from dataclasses import dataclass, fields
from typing import Any, TextIO

from referee.record.analysis.arms import Comparison, compare
from referee.record.analysis.attendance import model_key
from referee.record.analysis.collusion import Watch, watch
from referee.record.analysis.corpus import Corpus, Game, Skipped
from referee.record.analysis.findings import Betrayal
from referee.record.analysis.records import Record, by_model, by_persona, by_player
from referee.record.analysis.trends import Trends, trends

SCRIPT = "scripted-"  # begins the model name of each scripted seat


@dataclass(frozen=True, slots=True)
class Cast:
    """Who played. The counts are of seats, the largest first."""

    players: int
    seats: int
    models: Counter[str]
    scripts: Counter[str]
    unrecorded: int
    declared: int
    absent: int


@dataclass(frozen=True, slots=True)
class Study:
    cast: Cast
    games: list[Game]
    skipped: list[Skipped]
    totals: dict[str, int]
    """Over finished games, like all that follows. A cancelled game has only its own findings."""
    trends: list[Trends]
    arms: list[Comparison]
    collusion: Watch
    players: list[Record]
    models: list[Record]
    personas: list[Record]


def study(corpus: Corpus) -> Study:
    summaries = [game.summary for game in corpus.games]
    finished = [game.findings for game in corpus.games if game.summary.counts]
    totals = {
        "finished": len(finished),
        "cancelled": sum(not game.finished for game in summaries),
        "what_ifs": sum(game.finished and not game.counts for game in summaries),
        "hard": sum(betrayal.kind == "hard" for game in finished for betrayal in game.betrayals),
        "soft": sum(betrayal.kind == "soft" for game in finished for betrayal in game.shown),
        "ballots": sum(len(vote.ballots) for game in summaries if game.counts for vote in game.votes),
    }
    for name in ("loyal_pairs", "silent", "turncoats", "broken_blocs", "blindsides", "corrections"):
        totals[name] = sum(len(getattr(game, name)) for game in finished)
    players, models = by_player(summaries), by_model(summaries)
    seats = [seat for game in summaries if game.counts for seat in game.seats]
    names = {model.key: model.name for model in models}
    held = Counter(names[model_key(seat.model)] for seat in seats if seat.model)
    scripts = Counter({name: count for name, count in held.most_common() if name.startswith(SCRIPT)})
    others = Counter(dict((held - scripts).most_common()))
    declared = sum(seat.declared for seat in seats if seat.model)
    absent = sum(seat.absent for seat in seats)
    return Study(
        cast=Cast(len(players), len(seats), others, scripts, len(seats) - held.total(), declared, absent),
        games=corpus.games,
        skipped=corpus.skipped,
        totals=totals,
        trends=trends(summaries),
        arms=compare(summaries),
        collusion=watch(summaries),
        players=players,
        models=models,
        personas=by_persona(summaries),
    )


def write_json(found: Study, out: TextIO) -> None:
    """One JSON object, written a game at a time so that it is never whole in memory."""
    encode = json.JSONEncoder(default=_fields).encode
    out.write('{"games": [')
    for number, game in enumerate(found.games):
        about = {"file": game.file, "game": game.summary.game, "cancelled": game.summary.cancelled}
        written = _fields(game.findings) | about | {"dropped": game.dropped}
        out.write(("," if number else "") + "\n" + encode(written))
    out.write("\n]")
    for name, value in _fields(found).items():
        if name != "games":
            out.write(f',\n"{name}": {encode(value)}')
    out.write("}\n")


def _fields(record: Any) -> dict[str, Any]:
    values = {field.name: getattr(record, field.name) for field in fields(record)}
    if isinstance(record, Betrayal):
        values["exchange"] = [move._asdict() for move in record.exchange]
    return values
