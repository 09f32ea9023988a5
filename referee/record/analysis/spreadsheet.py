"""Every finding as a row of CSV, for a spreadsheet or a data frame."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TextIO

from referee.record.analysis.corpus import Game
from referee.record.analysis.course import as_lines

COLUMNS = (
    *("game", "type", "arm", "cancelled", "round", "finding", "sure", "judge"),
    *("by", "by_name", "by_model", "against", "against_name", "against_model", "voted", "quote", "exchange"),
)
LONGEST_CELL = 32_000  # Excel's limit is 32,767

# Some locales split cells at a semicolon, whatever the quotes, so a formula could begin there too.
_FORMULA = re.compile(r"""(?:^|(?<=[;\n]))(?=[ "]*[=+\-@＝＋－＠])""")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]|[^\S\n ]")

Row = Mapping[str, object]


def open_csv(path: Path) -> TextIO:
    """Excel needs the byte order mark to take a file for UTF-8."""
    return path.open("w", encoding="utf-8-sig", newline="", errors="backslashreplace")


def write_csv(games: Iterable[Game], out: TextIO) -> None:
    writer = csv.DictWriter(out, COLUMNS, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    for game in games:
        summary = game.summary
        seats = {seat.seat: seat for seat in summary.seats}
        about = {"game": summary.id, "type": summary.game, "arm": summary.arm, "cancelled": summary.cancelled}
        for finding in _findings(game):
            row = {**about, "sure": True, **finding}
            for part in ("by", "against"):
                if seat := seats.get(str(row.get(part))):
                    row |= {f"{part}_name": seat.name, f"{part}_model": seat.model}
            writer.writerow({name: as_text(cell) for name, cell in row.items()})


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
