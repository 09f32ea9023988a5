"""A study for people to read: a terminal summary, and one HTML page that loads nothing else."""

from collections.abc import Callable
from math import ceil

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from referee.games import GAMES
from referee.record.analysis.corpus import Game
from referee.record.analysis.intervals import Estimate
from referee.record.analysis.study import Study
from referee.record.analysis.trends import Trends

GAMES_ON_TERMINAL = 10
GAMES_ON_PAGE = 200
RECORDS_ON_TERMINAL = 12
RECORDS_ON_PAGE = 100


def as_text(study: Study, printable: Callable[[str], str]) -> str:
    """Every value goes through `printable`, since names and quotes are the players' own text."""
    templates = _templates()
    templates.finalize = lambda value: printable(str(value))
    games = _most_telling(study.games, GAMES_ON_TERMINAL)
    return templates.get_template("summary.txt").render(study=study, games=games, top=RECORDS_ON_TERMINAL)


def as_html(study: Study) -> str:
    games = _most_telling(study.games, GAMES_ON_PAGE)
    return _templates().get_template("report.html").render(study=study, games=games, top=RECORDS_ON_PAGE)


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("referee.record.analysis"),
        autoescape=select_autoescape(["html"]),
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
    }
    templates.tests["clear"] = _clear
    return templates


def _most_telling(games: list[Game], limit: int) -> list[Game]:
    """All if they fit; otherwise those with most blindsides. A corrected game is never left out."""
    if len(games) <= limit:
        return games
    corrected = [game for game in games if game.findings.corrections]
    rest = [game for game in games if not game.findings.corrections]
    rest.sort(key=lambda game: (-len(game.findings.blindsides), -sum(v.hard for v in game.summary.votes)))
    return corrected + rest[: max(limit - len(corrected), 0)]


def _share(estimate: Estimate | None) -> str:
    if estimate is None:
        return "–"
    if estimate.low is None or estimate.high is None:
        return f"{estimate.value:.0%}"
    return f"{estimate.value:.0%} ({estimate.low * 100:.0f}–{estimate.high * 100:.0f})"


def _gap(estimate: Estimate | None) -> str:
    if estimate is None:
        return "–"
    if estimate.low is None or estimate.high is None:
        return f"{estimate.value * 100:+z.1f} points (too few games for an interval)"
    return f"{estimate.value * 100:+z.1f} points ({estimate.low * 100:+z.1f} to {estimate.high * 100:+z.1f})"


def _clear(gap: Estimate | None) -> bool:
    """The interval leaves out zero."""
    return gap is not None and gap.low is not None and gap.high is not None and gap.low * gap.high > 0


def _axis_top(trends: Trends) -> float:
    """The least multiple of 20% that holds every bar and whisker."""
    shares = [e.high or e.value for each in trends.rounds for e in (each.hard, each.soft) if e]
    return max(ceil(max(shares, default=0) * 5), 1) / 5
