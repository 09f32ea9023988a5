"""CSV for a spreadsheet or a data frame: every finding, or tidy tables of games, seats, ballots and messages.

The tidy tables share the keys `run` and `game`: the transcript's folder, and its file's name. A simulation's
replies.jsonl and usage.csv use the same `game`, `turn`, `seat` and `model`.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from referee.record.analysis.corpus import Game
from referee.record.analysis.course import as_lines
from referee.record.analysis.transcript import block_kinds, read
from referee.table.transcript import Transcript

FINDINGS = (
    "game type arm cancelled round finding sure judge "
    "by by_name by_model against against_name against_model voted quote exchange"
)
_MOVE = "turn round phase seat model move"
COLUMNS = {
    "games": "id type source experiment arm pair origin started cancelled seats rounds winning_side options",
    "seats": "seat player name model credited persona notes role side won place out absent "
    "turns missed bounces repairs cut",
    "ballots": f"{_MOVE} target target_side hard turncoat broken_bloc",
    "messages": f"{_MOVE} to words text",
}
LONGEST_CELL = 32_000  # Excel's limit is 32,767

# Some locales split cells at a semicolon, whatever the quotes, so a formula could begin there too.
_FORMULA = re.compile(r"""(?:^|(?<=[;\n]))(?=[ "]*[=+\-@＝＋－＠])""")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]|[^\S\n ]")

Row = Mapping[str, object]


def write_findings(games: Iterable[Game], file: Path) -> None:
    with _writer(file, FINDINGS) as write:
        for game in games:
            summary = game.summary
            seats = {seat.seat: seat for seat in summary.seats}
            about = {
                "game": summary.id,
                "type": summary.game,
                "arm": summary.arm,
                "cancelled": summary.cancelled,
            }
            for finding in _findings(game):
                row = {**about, "sure": True, **finding}
                for part in ("by", "against"):
                    if seat := seats.get(str(row.get(part))):
                        row |= {f"{part}_name": seat.name, f"{part}_model": seat.model}
                write(row)


def write_tables(games: Iterable[Game], folder: Path) -> None:
    """A corpus keeps no text, so each transcript is read again."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as files:
        write = {
            name: files.enter_context(_writer(folder / f"{name}.csv", f"run game {columns}"))
            for name, columns in COLUMNS.items()
        }
        for game in games:
            file = Path(game.file)
            for name, row in _rows(game, read(file)):
                write[name]({**row, "run": str(file.parent), "game": file.stem})


@contextmanager
def _writer(file: Path, columns: str) -> Iterator[Callable[[Row], object]]:
    """Excel needs the byte order mark to take a file for UTF-8."""
    with file.open("w", encoding="utf-8-sig", newline="", errors="backslashreplace") as out:
        writer = csv.DictWriter(out, columns.split(), quoting=csv.QUOTE_ALL)
        writer.writeheader()
        yield lambda row: writer.writerow({name: as_text(cell) for name, cell in row.items()})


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


def _findings(game: Game) -> Iterator[Row]:
    found = game.findings
    for name, ballots in (("turncoat", found.turncoats), ("broken_bloc", found.broken_blocs)):
        for b in ballots:
            yield {"finding": name, "round": b.round, "by": b.by, "against": b.against, "voted": b.against}
    for each in found.betrayals:
        names = ("round", "by", "against", "voted", "quote", "sure", "judge")
        row = {name: getattr(each, name) for name in names}
        yield {"finding": each.kind, **row, "exchange": as_lines(each.exchange)}
    for blindside in found.blindsides:
        for by in blindside.by:
            yield {"finding": "blindside", "round": blindside.round, "by": by, "against": blindside.against}
    yield from ({"finding": "loyal_pair", "by": one, "against": other} for one, other in found.loyal_pairs)
    yield from ({"finding": "silent", "by": seat} for seat in found.silent)


def as_text(cell: object) -> object:
    """An apostrophe before whatever a spreadsheet would take for a formula."""
    return _FORMULA.sub("'", _CONTROL.sub(" ", cell[:LONGEST_CELL])) if isinstance(cell, str) else cell
