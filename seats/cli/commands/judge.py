import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli.commands.analyze import read_games
from referee.cli.progress import Counting
from referee.cli.shell import printable
from referee.errors import UserError

if TYPE_CHECKING:
    from seats.brains.settings import BrainSettings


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
    from referee.record.analysis.transcript import read
    from seats.brains.factory import make_brain
    from seats.brains.usage import Budget
    from seats.judge.cases import ORDERS, cases
    from seats.judge.run import Judging

    try:
        cap = Budget.parse(budget)
    except ValueError as error:
        raise UserError(f"--budget {error}") from None
    with redirect_stdout(sys.stderr):  # a function brain may print
        model = make_brain(_settings(brain), orders=ORDERS)
        games = read_games(paths, {}).games
        found = (case for game in games for case in cases(read(Path(game.file)), game.findings))
        run = Judging(model, cap, concurrency, out, found)
        with run.asker.paused_by_signals():
            run.run(Counting("Judged {} of {} cases"))
    kinds = ", ".join(f"{run.ruled[kind]:,} {kind}" for kind in ("hard", "soft", "none"))
    earlier = run.cases - run.left - run.ruled.total()
    print(f"Cases: {run.cases:,}. Ruled now: {kinds}. Ruled before: {earlier:,}. Left: {run.left:,}.")
    print(f"Used {run.asker.bill.total}")
    if run.failures:
        print(printable(f"No ruling on {len(run.failures):,}; the last cause: {run.failures[-1]}"))
    print(printable(f"Use them: referee analyze {shlex.join(map(str, [*paths, '--corrections', out]))}"))
    if run.left:
        raise UserError(f"{run.asker.paused or 'some cases got no ruling'}. Run the same command to go on")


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
