"""`referee audit`: replay a game, and check it against the chain and a player's mail."""

import json
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli.shell import printable
from referee.errors import UserError

if TYPE_CHECKING:
    from referee.record.audit.verdict import Report


def audit(
    transcripts: Annotated[
        list[Path] | None,
        typer.Argument(metavar="TRANSCRIPT...", help="Transcripts, or folders of them.", show_default=False),
    ] = None,
    rpc: Annotated[
        str | None, typer.Option(metavar="URL", help="A node of the game's chain: check the payment too.")
    ] = None,
    tx: Annotated[
        str | None,
        typer.Option(metavar="HASH", help="Start from a payout, and fetch its transcript. Needs --rpc."),
    ] = None,
    pot: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Check a whole pot: its books and all its games. Needs --rpc."),
    ] = None,
    mail: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Received and sent mail: a Maildir, .eml files or an mbox."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON for each transcript.")] = False,
) -> None:
    """Replay a game, and check it against the chain and a player's mail.

    Needs no configuration. Names the first thing that disagrees, and exits with 0 only if all agrees.
    """
    from referee.record.audit.auditor import Auditor

    def show(report: "Report", brief: bool = False) -> None:
        lines = report.as_lines()[: 1 if brief and report.verdict == "agrees" else None]
        typer.echo(json.dumps(report.as_json()) if as_json else "\n".join(map(printable, lines)))

    files = [file for path in transcripts or () for file in _files(path)]
    if pot is not None:
        if tx is not None or mail is not None:
            raise UserError("--pot goes with neither --tx nor --mail, which are about one player's games")
        show(found := Auditor(rpc).audit_pot(pot, files, partial(show, brief=True), _Progress()))
        raise typer.Exit(0 if found.verdict == "agrees" else 1)
    if tx is None and not files:
        raise UserError("name a transcript, a payout with --tx HASH --rpc URL, or --pot ADDRESS --rpc URL")
    if tx is not None and len(files) > 1:
        raise UserError("a transaction ends one game: name at most one transcript beside --tx")
    auditor = Auditor(rpc, mail)
    agreed = 0
    for report in map(auditor.audit, files) if tx is None else [auditor.audit_transaction(tx, *files)]:
        agreed += report.verdict == "agrees"
        show(report)
    if len(files) > 1 and not as_json:
        typer.echo(f"{agreed} of {len(files)} transcripts passed")
    if agreed < max(len(files), 1):
        raise typer.Exit(1)


class _Progress:
    """Goes to standard error, at most once a second."""

    _due = 0.0

    def __call__(self, text: str) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + 1
            typer.echo(f"... {text}", err=True)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if not (files := sorted(file for file in path.glob("*.json") if file.is_file())):
        raise UserError(f"{path} holds no .json file")
    return files
