"""The pages of the record: standings, each player's and model's games, and the collusion watch."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from flask import abort
from werkzeug import Response

from referee.record.analysis.collusion import independent, pairs_tested
from referee.record.analysis.records import Record
from referee.record.analysis.summary import SeatSummary, Summary
from referee.site.indexing import listings
from referee.site.pages import PAGE, pages
from referee.site.slugs import model_slug, slug
from referee.site.visit import paged, sliced, visit
from referee.store.archive import Count, Listing, Ranking

__all__ = ["pages"]

RANKING = "<any(models, players):ranking>"
GAMES_A_PAGE = 20


@dataclass(frozen=True)
class Standing:
    ranking: Ranking
    key: str
    record: Record | None
    """None until the ratings have caught up."""
    counts: dict[str, Count]
    latest: SeatSummary
    """The seat in its newest game."""
    model: str | None

    def count(self, name: str) -> Count:
        return self.counts.get(name, Count())

    @property
    def roles(self) -> list[str]:
        return [name.removeprefix("as-") for name in self.counts if name.startswith("as-")]


class Meeting(NamedTuple):
    """A tested pair in one game."""

    seats: list[SeatSummary]
    alike: int
    against: int


@pages.get(f"/record/{RANKING}/")
@pages.get(f"/record/{RANKING}/{PAGE}")
def record(ranking: Ranking, page: int = 1) -> Response:
    records, pager = paged(partial(visit().archive.records, ranking), page, 50)
    standings = [standing for key, record in records if (standing := _standing(ranking, key, record))]
    return visit().render("record", ranking=ranking, standings=standings, pager=pager)


@pages.get(f"/{RANKING}/<key>/", defaults={"listing": "games"})
@pages.get(f"/{RANKING}/<key>/{PAGE}", defaults={"listing": "games"})
@pages.get(f"/{RANKING}/<key>/<listing>/")
@pages.get(f"/{RANKING}/<key>/<listing>/{PAGE}")
def games_of(ranking: Ranking, key: str, listing: str, page: int = 1) -> Response:
    this, wanted = visit(), Listing(ranking, key, listing)
    standing = _standing(ranking, key, this.archive.record_of(ranking, key)) or abort(404)
    total = standing.count(listing).games
    if not total and listing != "games":
        abort(404)
    games, pager = paged(lambda *part: (this.archive.listed(wanted, *part), total), page, GAMES_A_PAGE)
    with_notes = this.site.has_database and (ranking, listing, page) == ("players", "games", 1)
    return this.render(
        "games_of",
        standing=standing,
        listing=listing,
        games=games,
        seats={game.id: _seats(game, wanted) for _, game in games},
        pager=pager,
        notes=this.public.notes_of(key, 5) if with_notes else [],
    )


@pages.get("/record/watch/")
@pages.get(f"/record/watch/{PAGE}")
def watch(page: int = 1) -> Response:
    watch = visit().archive.watch()
    flags, pager = paged(sliced(watch.flags), page, 50)
    return visit().render("watch", watch=watch, flags=flags, pager=pager)


@pages.get("/record/watch/pairs/")
@pages.get(f"/record/watch/pairs/{PAGE}")
def pairs(page: int = 1) -> Response:
    found, pager = paged(visit().archive.pairs, page, 50)
    return visit().render("pairs", pairs=found, pager=pager)


@pages.get("/record/watch/<one>/<other>/")
@pages.get(f"/record/watch/<one>/<other>/{PAGE}")
def pair(one: str, other: str, page: int = 1) -> Response:
    archive = visit().archive
    shared = archive.on_both(Listing("players", one, "games"), Listing("players", other, "games"))
    counted = independent(game for _, game in shared)
    named = (pair for pair in pairs_tested(counted) if tuple(map(slug, pair.players)) == (one, other))
    pair = next(named, None) or abort(404)
    flag = next((flag for flag in archive.watch().flags if flag.players == pair.players), None)
    meetings = {game.id: met for game in counted if (met := _met(game, pair.players))}
    tested = [entry for entry in reversed(shared) if entry.summary.id in meetings]
    games, pager = paged(sliced(tested), page, GAMES_A_PAGE)
    return visit().render("pair", pair=pair, flag=flag, games=games, meetings=meetings, pager=pager)


def _seats(game: Summary, listing: Listing) -> list[SeatSummary]:
    return [seat for seat in game.seats if listing in listings(game, seat)]


def _standing(ranking: Ranking, key: str, record: Record | None) -> Standing | None:
    archive = visit().archive
    counts = archive.counts(ranking, key)
    name = next((name for name in ("games", "bench", "cancelled") if name in counts), None)
    if name is None:
        return None
    listing = Listing(ranking, key, name)
    latest = _seats(archive.listed(listing, 0, 1)[0].summary, listing)[0]
    model = latest.model
    if ranking == "models":
        model = next(m for m in (latest.model, *latest.bench) if m and model_slug(m) == key)
    return Standing(ranking, key, record, counts, latest, model)


def _met(game: Summary, players: tuple[str, str]) -> Meeting | None:
    """None if either held several seats, since the watch leaves such a game out."""
    seats = [seat for seat in game.seats if seat.player in players]
    if len(seats) != 2:
        return None
    a, b = (seat.seat for seat in seats)
    cast = [(vote.ballots.get(a), vote.ballots.get(b)) for vote in game.votes if {a, b} <= set(vote.living)]
    alike = sum(first is not None and first == second for first, second in cast)
    return Meeting(seats, alike, sum((first == b) + (second == a) for first, second in cast))
