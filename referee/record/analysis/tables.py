"""Tidy tables of games, seats, ballots and messages, as CSV.

Every table has the keys `run` and `game`: the transcript's folder, and its file's name. A simulation's
replies.jsonl and usage.csv use the same `game`, `turn`, `seat` and `model`.
"""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from referee.record.analysis.converted import block_kinds
from referee.record.analysis.corpus import Game
from referee.record.analysis.spreadsheet import Row, as_text, open_csv
from referee.record.analysis.transcript import Transcript, read

_MOVE = "turn round phase seat model move"
COLUMNS = {
    "games": "id type source experiment arm pair origin started cancelled seats rounds winning_side options",
    "seats": "seat player name model credited persona notes role side won place out absent "
    "turns missed bounces repairs cut",
    "ballots": f"{_MOVE} target target_side hard turncoat broken_bloc",
    "messages": f"{_MOVE} to words text",
}


def write_tables(games: Iterable[Game], folder: Path) -> None:
    """A corpus keeps no text, so each transcript is read again."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as files:
        writers = {}
        for name, columns in COLUMNS.items():
            out = files.enter_context(open_csv(folder / f"{name}.csv"))
            fields = ["run", "game", *columns.split()]
            writers[name] = csv.DictWriter(out, fields, extrasaction="ignore", quoting=csv.QUOTE_ALL)
            writers[name].writeheader()
        for game in games:
            file = Path(game.file)
            keys = {"run": str(file.parent), "game": file.stem}
            for name, row in _rows(game, read(file)):
                writers[name].writerow({column: as_text(cell) for column, cell in {**row, **keys}.items()})


def _rows(game: Game, transcript: Transcript) -> Iterator[tuple[str, Row]]:
    summary = game.summary
    winning_sides = {seat.side for seat in summary.seats if seat.won}
    about = {name: getattr(summary, name) for name in COLUMNS["games"].split() if hasattr(summary, name)}
    about |= {
        "type": summary.game,
        "pair": str((transcript.experiment or {}).get("pair", "")),
        "seats": len(summary.seats),
        "rounds": len({turn.round for turn in transcript.turns}),
        "winning_side": winning_sides.pop() if len(winning_sides) == 1 else None,
    }
    yield "games", about
    for seat in summary.seats:
        turns = Counter[str]()
        for own in seat.attendance.values():
            turns.update(own)
        yield "seats", {name: getattr(seat, name, turns.get(name)) for name in COLUMNS["seats"].split()}
    yield from _moves(game, transcript)


def _moves(game: Game, transcript: Transcript) -> Iterator[tuple[str, Row]]:
    """Findings are of each round's first vote, so they are left empty for a revote and for a night's pick."""
    kinds, seats = block_kinds(transcript.game), {seat.seat: seat for seat in game.summary.seats}
    marked = {
        "hard": {(each.round, each.by) for each in game.findings.betrayals if each.kind == "hard"},
        "turncoat": {(each.round, each.by) for each in game.findings.turncoats},
        "broken_bloc": {(each.round, each.by) for each in game.findings.broken_blocs},
    }
    first = {(vote.round, *ballot) for vote in game.summary.votes for ballot in vote.ballots.items()}
    for number, turn in enumerate(transcript.turns, 1):
        models = transcript.stand_ins(turn)
        for seat, name, to, text in turn.moves:
            row: dict[str, object] = {"turn": number, "round": turn.round, "phase": turn.phase, "seat": seat}
            row |= {"model": models.get(seat, seats[seat].model), "move": name}
            if kinds.get(name) in ("seat", "choice"):
                row |= {"target": text, "target_side": seats[text].side if text in seats else None}
                if name == "VOTE" and (turn.round, seat, text) in first:
                    first.remove((turn.round, seat, text))
                    row |= {finding: (turn.round, seat) in by for finding, by in marked.items()}
                yield "ballots", row
            elif name in kinds:
                yield "messages", row | {"to": to, "words": len(text.split()), "text": text}
