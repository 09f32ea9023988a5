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
    seats: int | None = None  # this and the rest are None for a model that is not rated
    wins: int | None = None
    skill: float | None = None
    low: float | None = None  # of the skill's 95% interval
    high: float | None = None


def leaderboard(out: Path, bill: Bill, *, rated: bool) -> list[Standing]:
    """Best first. Rating needs the `analysis` extra."""
    standings = {}
    if rated:
        from referee.record.analysis.corpus import gather
        from referee.record.analysis.records import by_model

        records = by_model(game.summary for game in gather([out], {}).games)
        for r in sorted(records, key=lambda record: -record.mu):
            if r.games:  # the rest are names under which a provider served a model
                usage = bill.by_model.get(r.name, NO_USAGE)
                standings[r.name] = Standing(r.name, usage, r.games, r.wins, r.mu, r.low, r.high)
    unrated = [
        Standing(model, usage) for model, usage in sorted(bill.by_model.items()) if model not in standings
    ]
    return [*standings.values(), *unrated]


def leaderboard_text(standings: Sequence[Standing]) -> str:
    heads = ["Seats", "Won", "Skill", "95% interval"] if any(row.seats for row in standings) else []
    rows, blanks = [["Model", *heads, *_COUNTS]], [""] * len(heads)
    for row in standings:
        rating = row.seats and [
            f"{row.seats:,}",
            f"{row.wins:,}",
            f"{row.skill:.1f}",
            f"{row.low:.1f} to {row.high:.1f}",
        ]
        rows.append([row.model, *(rating or blanks), *_counts(row.usage)])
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
