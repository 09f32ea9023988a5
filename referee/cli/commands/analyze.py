import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli.progress import Counting
from referee.cli.shell import narrate, printable
from referee.errors import UserError

if TYPE_CHECKING:
    from referee.record.analysis.corpus import Corpus, Corrections

NOTES_SHOWN = 5


def analyze(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Transcripts, or folders of them.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print every finding as JSON.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a self-contained report with charts.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write every finding as CSV.")] = None,
    tables: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also write games, seats, ballots and messages as four CSV files."),
    ] = None,
    corrections: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Rulings that overrule findings, in TOML. Repeatable."),
    ] = None,
) -> None:
    """Find loyalty, betrayal, silence and collusion in transcripts, and rate models, personas and players."""
    from referee.record.analysis.corrections import read_corrections
    from referee.record.analysis.report import as_html, as_text
    from referee.record.analysis.spreadsheet import write_findings, write_tables
    from referee.record.analysis.study import study, write_json

    for option, file in (("--html", html), ("--csv", csv)):
        if file and file.suffix.lower() in (".json", ".toml"):
            raise UserError(f"{option} names a file to write, and {file} looks like one to read")
    found = study(read_games(paths, read_corrections(*corrections or ())))
    if html:
        html.write_text(as_html(found), encoding="utf-8", errors="backslashreplace")
        narrate(f"Wrote {html}")
    if csv:
        write_findings(found.games, csv)
        narrate(f"Wrote {csv}")
    if tables:
        write_tables(found.games, tables)
        narrate(f"Wrote games.csv, seats.csv, ballots.csv and messages.csv in {tables}")
    if as_json:
        write_json(found, sys.stdout)
    else:
        typer.echo(as_text(found, printable), nl=False)


def read_games(paths: list[Path], rulings: "Corrections") -> "Corpus":
    """Says on standard error whatever could not be read or used."""
    from referee.record.analysis.corpus import gather

    corpus = gather(paths, rulings, Counting("Read {} of {} files"))
    for skipped in corpus.skipped:
        narrate(f"Skipped {skipped.file}: {skipped.reason}")
    dropped = [f"{game.file}: {note}" for game in corpus.games for note in game.dropped]
    for note in dropped[:NOTES_SHOWN]:
        narrate(note)
    if len(dropped) > NOTES_SHOWN:
        narrate(f"{len(dropped) - NOTES_SHOWN:,} more moves were dropped; analyze --json lists all")
    if unnamed := [game.file for game in corpus.games if game.unnamed]:
        note = f"In {len(unnamed):,} of the games, such as {unnamed[0]}, no message names a seat by its key"
        narrate(f"{note}, so most promises are missed. Key `seats` as the talk does")
    if not corpus.games:
        raise UserError(
            "every file was skipped" if corpus.skipped else "no *.json file is directly in the folders given"
        )
    for game in sorted(rulings.keys() - {game.summary.id for game in corpus.games}):
        narrate(f"Corrections not used: game {game} is not among these transcripts")
    return corpus
