import json
import signal
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from referee.cli.options import Json
from referee.cli.shell import printable
from referee.errors import UserError

if TYPE_CHECKING:
    from seats.simulation.run import Report, Run

PAUSED = 3  # the exit status


def simulate(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for transcripts and saved replies.")],
    file: Annotated[
        Path | None,
        typer.Argument(metavar="EXPERIMENT", help="An experiment in TOML, or the example: ballots."),
    ] = None,
    game: Annotated[
        str | None, typer.Option(metavar="NAME", help="The game to play, if not the default one.")
    ] = None,
    games: Annotated[int | None, typer.Option(metavar="N", help="Games in each arm; 1 by default.")] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Draws seats and roles; 0 by default.")
    ] = None,
    brain: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="random, loyal, betrayer, quiet, claude, codex, gemini or FILE.py:FUNCTION. Repeat it for a "
            "mixed table; the list is repeated to fill the seats. Scripted seats by default.",
        ),
    ] = None,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", help="Replies awaited at once; 32 by default, 8 with commands.")
    ] = None,
    budget: Annotated[
        int | None, typer.Option(metavar="TOKENS", help="Pause when this many are spent.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Play games offline, one transcript each. If it pauses (exit 3), the same command resumes it."""
    from pydantic import ValidationError

    from referee.settings.files import mistakes
    from seats.brains.settings import parse_brain
    from seats.simulation.experiment import Experiment, read_experiment
    from seats.simulation.run import Run

    brains = [parse_brain(word) for word in brain] if brain else None
    flags = dict(game=game, games=games, seed=seed, brains=brains, concurrency=concurrency, budget=budget)  # noqa: C408
    settings: dict[str, Any] = read_experiment(file).model_dump() if file else {}
    try:
        experiment = Experiment(**settings | {name: flag for name, flag in flags.items() if flag is not None})
    except ValidationError as error:
        raise UserError(mistakes(error)) from None
    with redirect_stdout(sys.stderr):  # a function brain may print
        report = _watch(Run(experiment, out))

    if as_json:
        typer.echo(json.dumps(asdict(report) | {"out": str(out)}))
    else:
        typer.echo(
            f"{report.games:,} of {report.planned:,} games are in {printable(str(out))}: "
            f"{report.replies:,} replies, {report.repairs:,} of them repairs, and {report.tokens:,} tokens."
        )
    if report.paused:
        typer.echo(
            f"Paused: {printable(report.paused)}\nEvery reply is saved. The same command resumes.", err=True
        )
        raise typer.Exit(PAUSED)


def _watch(run: "Run") -> "Report":
    """Plays with a progress bar. The first Ctrl-C pauses, and a second one ends the process."""

    def interrupt(number: int, frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        run.pause("it was interrupted")

    before = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        if not sys.stderr.isatty():
            return run.play()
        with typer.progressbar(
            range(run.planned),
            show_pos=True,
            item_show_func=lambda _: f"{run.tokens:,} tokens",
            file=sys.stderr,
        ) as bar:

            def show() -> None:
                bar.update(run.games - bar.pos)
                bar.render_progress()

            return run.play(show)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
