"""A study for people to read: a terminal summary, and one HTML page that loads nothing else."""

from collections.abc import Callable, Collection, Iterable
from itertools import islice
from math import ceil

from jinja2 import Environment, PackageLoader, StrictUndefined

from referee.games import GAMES
from referee.record.analysis.corpus import Game
from referee.record.analysis.intervals import Estimate, apart
from referee.record.analysis.measures import MAFIA_TITLES, TITLES
from referee.record.analysis.ratings import Rating
from referee.record.analysis.records import Record
from referee.record.analysis.study import Study

GAMES_ON_TERMINAL = 10
GAMES_ON_PAGE = 200
RECORDS_ON_TERMINAL = 12
RECORDS_ON_PAGE = 100
FEW_GAMES = 10  # a bar that rests on fewer is marked
MODELS_NAMED = 4
LEADERS_NAMED = 3


def as_text(study: Study, printable: Callable[[str], str]) -> str:
    """Every value goes through `printable`, since names and quotes are the players' own text."""
    templates = _templates(page=False)
    templates.finalize = lambda value: printable(str(value))
    shown = _shown(study, GAMES_ON_TERMINAL, RECORDS_ON_TERMINAL)
    return templates.get_template("summary.txt").render(shown)


def as_html(study: Study) -> str:
    shown = _shown(study, GAMES_ON_PAGE, RECORDS_ON_PAGE)
    return _templates(page=True).get_template("report.html").render(shown)


def _shown(study: Study, games: int, records: int) -> dict[str, object]:
    """Where each player is named for its model, the players' records would repeat the models'."""
    boards = {"Model": study.models, "Persona": study.personas, "Player": study.players}
    if {record.name for record in study.players} == {record.name for record in study.models}:
        del boards["Player"]
    filled = [(title, board) for title, board in boards.items() if board]
    return {"study": study, "games": _most_telling(study.games, games), "boards": filled, "top": records}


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
        "percent": "{:.1%}".format,
        "skill": lambda skill: f"{skill.value:.1f} ({skill.low:.1f}–{skill.high:.1f})" if skill else "–",
        "fitted": lambda name: (
            name if len(name) <= 26 else f"{name[:17]}…{name[-8:]}"
        ),  # variants differ last
        "sides": lambda records: sorted({side for record in records for side in record.sides}),
        "having": lambda records, name: [record for record in records if name in record.measures],
        "rated": _rated,
        "apart": _apart,
        "slips": _slips,
        "tags": _tags,
        "per": lambda count, whole, scale=100: (
            f"{count / whole * scale:.{int(scale > 1)}f}" if whole else "–"
        ),
    }
    templates.globals |= {"FEW_GAMES": FEW_GAMES, "TITLES": TITLES, "MAFIA_TITLES": MAFIA_TITLES}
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
        return f"{estimate.value:.1%}"
    return f"{estimate.value:.1%} ({estimate.low * 100:.1f}–{estimate.high * 100:.1f})"


def _gap(estimate: Estimate | None) -> str:
    if estimate is None:
        return "–"
    if estimate.low is None or estimate.high is None:
        return f"{estimate.value * 100:+z.1f} points (too few games for an interval)"
    return f"{estimate.value * 100:+z.1f} points ({estimate.low * 100:+z.1f} to {estimate.high * 100:+z.1f})"


def _rated(records: list[Record], side: str | None) -> list[tuple[str, int, Rating]]:
    """The name, games and rating of each that has one, on that side or over all games."""
    rows = [(r.name, r.games, r.skill) for r in records]
    if side:
        rows = [(r.name, r.sides[side].wins.total, r.sides[side].skill) for r in records if side in r.sides]
    return sorted(((name, games, skill) for name, games, skill in rows if skill), key=lambda row: -row[2].low)


def _apart(records: list[Record], measure: str) -> list[tuple[str, list[str]]]:
    rates = {record.name: record.measures[measure] for record in records if measure in record.measures}
    return list(apart({name: rate.excess or rate.share for name, rate in rates.items()}).items())[
        :LEADERS_NAMED
    ]


def _slips(record: Record, columns: list[tuple[str, str]]) -> list[str]:
    return [f"{record.attendance[name]:,}" if name in record.attendance else "–" for name, _ in columns]


def _tags(record: Record, board: str) -> list[str]:
    counts = {"absent": record.absent, "bench": record.bench}
    flags = {"house": record.house, "self-declared": record.declared and board == "Model"}
    return [f"{tag} {n}" for tag, n in counts.items() if n] + [tag for tag, holds in flags.items() if holds]


def _axis_top(estimates: Iterable[Estimate | None]) -> float:
    """The least multiple of 5% that holds every bar and whisker."""
    return max(ceil(max((e.high or e.value for e in estimates if e), default=0) * 20), 1) / 20


def _some(names: Collection[str]) -> str:
    named = ", ".join(islice(names, MODELS_NAMED))
    return f"{named} and {len(names) - MODELS_NAMED} more" if len(names) > MODELS_NAMED else named
