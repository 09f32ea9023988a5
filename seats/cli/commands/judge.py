import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli.progress import Counting
from referee.cli.shell import printable
from referee.errors import UserError

if TYPE_CHECKING:
    from seats.brains.settings import BrainSettings
    from seats.judge.cases import Case


def judge(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Transcripts, or folders of them.")],
    brain: Annotated[
        str, typer.Option(help="A preset such as claude, FILE.py:FUNCTION, or a TOML file with a [brain].")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The rulings. A run adds to it.")] = Path(
        "rulings.toml"
    ),
    budget: Annotated[str, typer.Option(help="For this run: tokens, or dollars such as 5usd.")] = "500000",
    concurrency: Annotated[int, typer.Option(min=1, max=64, help="Replies awaited at once.")] = 4,
) -> None:
    """Have a brain read the talk before suspect votes, and write rulings for `referee analyze`."""
    from seats.brains.factory import make_brain
    from seats.brains.usage import Budget
    from seats.judge.cases import ORDERS
    from seats.judge.run import Judging

    try:
        cap = Budget.parse(budget)
    except ValueError as error:
        raise UserError(f"--budget {error}") from None
    with redirect_stdout(sys.stderr):  # a function brain may print
        judging = Judging(make_brain(_settings(brain), orders=ORDERS), cap, out, _cases(paths))
        show = Counting("Judged {} of {} cases")
        done = judging.run(concurrency, lambda now: show(now.cases - now.left, now.cases))
    kinds = ", ".join(f"{done.ruled[kind]:,} {kind}" for kind in ("hard", "soft", "none"))
    print(f"Cases: {done.cases:,}. Ruled now: {kinds}. Ruled before: {done.earlier:,}. Left: {done.left:,}.")
    print(f"Used {done.bill.total}")
    if done.failed:
        print(printable(f"No ruling on {done.failed:,}; the last cause: {done.last_failure}"))
    print(printable(f"Use them: referee analyze {shlex.join(map(str, [*paths, '--corrections', out]))}"))
    if done.left:
        raise UserError(f"{done.stopped or 'some cases got no ruling'}. Run the same command to go on")


def _settings(given: str) -> "BrainSettings":
    from pydantic import BaseModel

    from referee.settings.files import load_toml
    from seats.brains.settings import BrainSettings, parse_brain

    class BrainFile(BaseModel):  # a seat's own file will do: its other tables are not read
        brain: BrainSettings

    settings = load_toml(BrainFile, Path(given)).brain if given.endswith(".toml") else parse_brain(given)
    if settings.kind == "scripted":
        raise UserError("a scripted brain cannot read; name a model with --brain")
    return settings.model_copy(update={"persona": None, "persona_file": None})


def _cases(paths: list[Path]) -> list["Case"]:
    from referee.record.analysis.corpus import transcript_files
    from referee.record.analysis.transcript import NoTranscript, read
    from seats.judge.cases import cases

    files, found, games = transcript_files(paths), [], 0
    show = Counting("Read {} of {} files")
    for number, file in enumerate(files, 1):
        try:
            found += cases(read(Path(file)))
            games += 1
        except NoTranscript as error:
            typer.echo(printable(f"Skipped {file}: {error}"), err=True)
        show(number, len(files))
    if not games:
        raise UserError("there is no transcript among the paths given")
    return found
