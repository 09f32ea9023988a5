"""What `simulate` reports in tables: the leaderboard, the estimate, and each game's usage."""

import csv
from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from referee.cli.shell import printable
from seats.brains.usage import NO_USAGE, Bill, Usage, money, total
from seats.simulation.estimate import NOTED, SAID, THOUGHT, Forecast

USAGE_FILE = "usage.csv"
_COUNTS = ("Input", "Cached", "Output", "Reasoning", "Cost")


@dataclass(frozen=True, slots=True)
class Standing:
    model: str
    usage: Usage
    seats: int | None = None  # this and the rest are None in a run with one model
    wins: int | None = None
    missed: int | None = None  # turns
    skill: float | None = None
    low: float | None = None  # of the skill's 95% interval
    high: float | None = None


def leaderboard(out: Path, bill: Bill, *, rated: bool) -> list[Standing]:
    """Best first."""
    standings = {}
    if rated:
        from referee.record.analysis.corpus import gather
        from referee.record.analysis.records import by_model

        for r in by_model(game.summary for game in gather([out], {}).games):
            usage, missed = bill.by_model.get(r.name, NO_USAGE), r.attendance.get("missed")
            skill = (r.skill.value, r.skill.low, r.skill.high) if r.skill else ()
            standings[r.name] = Standing(r.name, usage, r.games, r.wins, missed, *skill)
    unrated = [
        Standing(model, usage) for model, usage in sorted(bill.by_model.items()) if model not in standings
    ]
    return [*standings.values(), *unrated]


def leaderboard_text(standings: Sequence[Standing]) -> str:
    heads = ["Seats", "Won", "Skill", "95% interval", "Missed"] * any(
        row.seats is not None for row in standings
    )
    rows, blanks = [["Model", *heads, *_COUNTS]], [""] * len(heads)
    for row in standings:
        skill = ["", ""] if row.skill is None else [f"{row.skill:.1f}", f"{row.low:.1f} to {row.high:.1f}"]
        record = (
            blanks if row.seats is None else [f"{row.seats:,}", f"{row.wins:,}", *skill, f"{row.missed:,}"]
        )
        rows.append([row.model, *record, *_counts(row.usage)])
    return _table([*rows, ["All", *blanks, *_counts(total(row.usage for row in standings))]])


def estimate_text(games: int, forecasts: Sequence[Forecast]) -> str:
    if not forecasts:
        return "No model has a game left to play, so the run costs nothing."
    colds = [row.uncached_dollars for row in forecasts]
    cold = None if None in colds else sum(filter(None, colds))
    rows = [["Model", "Seats", *_COUNTS, "With no cache"]]
    rows += [
        [row.model, f"{row.seats:,}", *_counts(row.usage), money(row.uncached_dollars)] for row in forecasts
    ]
    rows += [["All", "", *_counts(total(row.usage for row in forecasts)), money(cold)]]
    lines = [
        f"An estimate for {games:,} game{'s' * (games > 1)} still to play. No model was asked.",
        _table(rows),
    ]
    if not all(row.measured for row in forecasts):
        lines.append(
            f"A model that has finished no game here is taken to say {SAID} words a turn, with "
            f"{NOTED} of notes and {THOUGHT} of thought.\n"
            "Reasoning is left out, and can cost more than the rest: play a game or two, and estimate again."
        )
    if any(row.usage.dollars is None for row in forecasts):
        lines.append("For a cost, give each brain `prices = { input = ..., cached = ..., output = ... }`.")
    return "\n".join(lines)


def write_usage(out: Path, bill: Bill) -> None:
    from referee.record.analysis.spreadsheet import as_text  # a scripted run need not load the analysis

    with (out / USAGE_FILE).open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["game", "model", *(field.name for field in fields(Usage))])
        for game, models in sorted(bill.by_game.items()):
            for model, usage in sorted(models.items()):
                # A spreadsheet would run a name such as "@cf/meta/llama" as a formula.
                rows.writerow([game, as_text(model), *astuple(usage)])


def _counts(usage: Usage) -> list[str]:
    if usage == NO_USAGE:
        return [""] * len(_COUNTS)
    cached = f"{usage.cached / max(usage.input, 1):.0%}"
    return [f"{usage.input:,}", cached, f"{usage.output:,}", f"{usage.reasoning:,}", money(usage.dollars)]


def _table(rows: Sequence[Sequence[str]]) -> str:
    rows = [[printable(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip() for name, *cells in rows
    )
