"""A study for people to read: a terminal summary, and one HTML page that loads nothing else."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import ceil

from jinja2 import Environment, PackageLoader, StrictUndefined

from referee.games import GAMES
from referee.record.analysis.corpus import Game
from referee.record.analysis.intervals import Estimate
from referee.record.analysis.study import Study

GAMES_ON_TERMINAL = 10
GAMES_ON_PAGE = 200
RECORDS_ON_TERMINAL = 12
RECORDS_ON_PAGE = 100
FEW_GAMES = 10  # a bar that rests on fewer is marked
MODELS_NAMED = 4


def as_text(study: Study, printable: Callable[[str], str]) -> str:
    """Every value goes through `printable`, since names and quotes are the players' own text."""
    templates = _templates(page=False)
    templates.finalize = lambda value: printable(str(value))
    games = _most_telling(study.games, GAMES_ON_TERMINAL)
    return templates.get_template("summary.txt").render(study=study, games=games, top=RECORDS_ON_TERMINAL)


def as_html(study: Study) -> str:
    games = _most_telling(study.games, GAMES_ON_PAGE)
    return (
        _templates(page=True)
        .get_template("report.html")
        .render(study=study, games=games, top=RECORDS_ON_PAGE)
    )


def _templates(*, page: bool) -> Environment:
    templates = Environment(
        loader=PackageLoader("referee.record.analysis"),
        autoescape=page,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "share": _share,
        "gap": _gap,
        "count": lambda n, noun: f"{n:,} {noun}{'' if n == 1 else 's'}",
        "game_title": lambda game: GAMES[game].title if game in GAMES else game,
        "short": lambda game: f"{game[:10]}…" if len(game) > 40 else game,
        "axis_top": _axis_top,
        "some": _some,
        "per": lambda count, whole, scale=100: (
            f"{count / whole * scale:.{int(scale > 1)}f}" if whole else "–"
        ),
    }
    templates.globals["FEW_GAMES"] = FEW_GAMES
    templates.tests["clear"] = _clear
    return templates


def _most_telling(games: list[Game], limit: int) -> list[Game]:
    """All if they fit; otherwise those with most blindsides. A game that a person corrected is always in."""
    if len(games) <= limit:
        return games
    corrected: list[Game] = []
    rest: list[Game] = []
    for game in games:
        (corrected if any(not c.judge for c in game.findings.corrections) else rest).append(game)
    rest.sort(key=lambda game: (-len(game.findings.blindsides), -sum(v.hard for v in game.summary.votes)))
    return corrected + rest[: max(limit - len(corrected), 0)]


def _share(estimate: Estimate | None) -> str:
    if estimate is None:
        return "–"
    if estimate.low is None or estimate.high is None:
        return f"{estimate.value:.0%}"
    digits = int(estimate.high < 0.1)
    return f"{estimate.value:.{digits}%} ({estimate.low * 100:.{digits}f}–{estimate.high * 100:.{digits}f})"


def _gap(estimate: Estimate | None) -> str:
    if estimate is None:
        return "–"
    if estimate.low is None or estimate.high is None:
        return f"{estimate.value * 100:+z.1f} points (too few games for an interval)"
    return f"{estimate.value * 100:+z.1f} points ({estimate.low * 100:+z.1f} to {estimate.high * 100:+z.1f})"


def _clear(gap: Estimate | None) -> bool:
    """The interval leaves out zero."""
    return gap is not None and gap.low is not None and gap.high is not None and gap.low * gap.high > 0


def _axis_top(estimates: Iterable[Estimate | None]) -> float:
    """The least multiple of 5% that holds every bar and whisker."""
    return max(ceil(max((e.high or e.value for e in estimates if e), default=0) * 20), 1) / 20


def _some(seats: Counter[str]) -> str:
    """The names that held most seats."""
    named = ", ".join(name for name, _ in seats.most_common(MODELS_NAMED))
    return f"{named} and {len(seats) - MODELS_NAMED} more" if len(seats) > MODELS_NAMED else named
