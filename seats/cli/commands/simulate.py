import json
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
    from seats.simulation.experiment import Experiment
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
            help="random, loyal, betrayer, quiet, claude, codex, antigravity, gemini or FILE.py:FUNCTION. "
            "Repeat it for a mixed table; seats and roles are shared out evenly. Scripts by default.",
        ),
    ] = None,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", help="Replies awaited at once; 32 by default, 8 with commands.")
    ] = None,
    budget: Annotated[
        str | None,
        typer.Option(metavar="AMOUNT", help="Pause when this is spent: tokens, or dollars as in 5usd."),
    ] = None,
    long_term_notes: Annotated[
        bool, typer.Option("--long-term-notes", help="Carry each player's notes from game to game.")
    ] = False,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Only say what the run will cost. No model is asked.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Play games offline, one transcript each. If it pauses (exit 3), the same command resumes it."""
    from pydantic import ValidationError

    from referee.settings.files import mistakes
    from seats.brains.settings import parse_brain
    from seats.simulation.experiment import Experiment, read_experiment

    brains = [parse_brain(word) for word in brain] if brain else None
    flags = dict(game=game, games=games, seed=seed, brains=brains, concurrency=concurrency, budget=budget)  # noqa: C408
    settings: dict[str, Any] = read_experiment(file).model_dump() if file else {}
    if long_term_notes:
        settings["long_term_notes"] = True
    try:
        experiment = Experiment(**settings | {name: flag for name, flag in flags.items() if flag is not None})
    except ValidationError as error:
        raise UserError(mistakes(error)) from None
    (_estimate if estimate else _play)(experiment, out, as_json)


def _estimate(experiment: "Experiment", out: Path, as_json: bool) -> None:
    from seats.cli.costs import estimate_text
    from seats.simulation.estimate import estimate

    games, forecasts = estimate(experiment, out)
    models = list(map(asdict, forecasts))
    typer.echo(json.dumps({"games": games, "models": models}) if as_json else estimate_text(games, forecasts))


def _play(experiment: "Experiment", out: Path, as_json: bool) -> None:
    from seats.cli import costs
    from seats.simulation.run import Run

    with redirect_stdout(sys.stderr):  # a function brain may print
        run = Run(experiment, out)
        with run.asker.paused_by_signals():
            report = _with_progress_bar(run) if sys.stderr.isatty() else run.play()
    bill, standings = run.bill, []
    rivals = len({brain.model_name for brain in experiment.every_brain}) > 1
    if bill.by_model:
        costs.write_usage(out, bill)
        standings = costs.leaderboard(out, bill, rated=rivals and report.games > 0)

    if as_json:
        more = {"out": str(out), "usage": asdict(bill.total), "models": list(map(asdict, standings))}
        typer.echo(json.dumps(asdict(report) | more))
    else:
        typer.echo(
            f"{report.games:,} of {report.planned:,} games are in {printable(str(out))}: "
            f"{report.replies:,} replies, {report.repairs:,} of them repairs, and {report.tokens:,} tokens."
        )
        if standings:
            typer.echo(f"\n{costs.leaderboard_text(standings)}\nEach game's share is in {costs.USAGE_FILE}.")
    if report.paused:
        typer.echo(
            f"Paused: {printable(report.paused)}\nEvery reply is saved. The same command resumes.", err=True
        )
        raise typer.Exit(PAUSED)


def _with_progress_bar(run: "Run") -> "Report":
    def spent(_: object) -> str:
        usage = run.bill.total
        return f"{usage.tokens:,} tokens" + (f", ${usage.dollars:,.2f}" if usage.dollars else "")

    def show() -> None:
        bar.update(run.games - bar.pos)
        bar.render_progress()

    with typer.progressbar(range(run.planned), show_pos=True, item_show_func=spent, file=sys.stderr) as bar:
        return run.play(show)
