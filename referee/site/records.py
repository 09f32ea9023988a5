"""The pages of the record: standings, betrayals, sides, each one's games, and the collusion watch."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from flask import abort
from werkzeug import Response

from referee.record.analysis.collusion import independent, pairs_tested
from referee.record.analysis.records import Record
from referee.record.analysis.summary import SeatSummary, Summary
from referee.site.indexing import listings
from referee.site.pages import paged_route, pages
from referee.site.slugs import model_slug, slug
from referee.site.visit import paged, sliced, visit
from referee.store.archive import Count, Entry, Listing, Ranking
from referee.store.published import Note

__all__ = ["pages"]

RANKING = "<any(models, players):ranking>"
GAMES_A_PAGE = 20
ROWS_A_PAGE = 50
NOTES_SHOWN = 5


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


@paged_route(f"/record/{RANKING}/")
def record(ranking: Ranking, page: int = 1) -> Response:
    records, pager = paged(partial(visit().archive.records, ranking), page, ROWS_A_PAGE)
    standings = [standing for key, record in records if (standing := _standing(ranking, key, record))]
    return visit().render("record", ranking=ranking, standings=standings, pager=pager)


@paged_route("/record/betrayals/")
def betrayals(page: int = 1) -> Response:
    """By the low end of the interval, so that one betrayal in two ballots does not lead."""
    voters = [found for found in visit().archive.records("models", 0, -1)[0] if "hard" in found[1].measures]
    voters.sort(key=lambda found: (-(found[1].measures["hard"].share.low or 0), -found[1].did["hard"]))
    records, pager = paged(sliced(voters), page, ROWS_A_PAGE)
    standings = [standing for key, record in records if (standing := _standing("models", key, record))]
    return visit().render("betrayals", standings=standings, pager=pager)


@paged_route("/record/sides/")
def sides(page: int = 1) -> Response:
    archive = visit().archive
    sided = [record for _, record in archive.records("models", 0, -1)[0] if record.sides]
    records, pager = paged(sliced(sorted(sided, key=lambda record: -record.games)), page, ROWS_A_PAGE)
    by_side = {
        side: sorted((r for r in records if side in r.sides), key=lambda r: -r.sides[side].wins.share.value)
        for side in sorted({side for record in records for side in record.sides})
    }
    return visit().render("sides", trends=archive.trends(), records=records, sides=by_side, pager=pager)


@paged_route(f"/{RANKING}/<key>/", defaults={"listing": "games"})
@paged_route(f"/{RANKING}/<key>/<listing>/")
def games_of(ranking: Ranking, key: str, listing: str, page: int = 1) -> Response:
    this, wanted = visit(), Listing(ranking, key, listing)
    standing = _standing(ranking, key, this.archive.record_of(ranking, key)) or abort(404)
    total = standing.count(listing).games
    if not total and listing != "games":
        abort(404)
    games, pager = paged(lambda *part: (this.archive.listed(wanted, *part), total), page, GAMES_A_PAGE)
    return this.render(
        "games_of",
        standing=standing,
        listing=listing,
        games=games,
        seats={game.id: _seats(game, wanted) for _, game in games},
        pager=pager,
        notes=_notes(wanted, games) if (listing, page) == ("games", 1) else [],
    )


@paged_route("/record/watch/")
def watch(page: int = 1) -> Response:
    watch = visit().archive.watch()
    flags, pager = paged(sliced(watch.flags), page, ROWS_A_PAGE)
    return visit().render("watch", watch=watch, flags=flags, pager=pager)


@paged_route("/record/watch/pairs/")
def pairs(page: int = 1) -> Response:
    found, pager = paged(sliced(visit().archive.pairs()), page, ROWS_A_PAGE)
    return visit().render("pairs", pairs=found, pager=pager)


@paged_route("/record/watch/<one>/<other>/")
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


def _notes(listing: Listing, games: list[Entry]) -> list[Note]:
    """Newest first. A folder has no notes but those that a seat brought to a game."""
    this = visit()
    if this.site.has_database and listing.ranking == "players":
        return this.public.notes_of(listing.key, NOTES_SHOWN)
    notes: list[Note] = []
    for at, game in sorted(games, key=lambda entry: entry.summary.started or 0, reverse=True):
        for seat in _seats(game, listing):
            if notes[NOTES_SHOWN - 1 :] or (listing.ranking == "models" and seat.model != seat.credited):
                continue  # a stand-in does not write its seat's notes
            if this.site.has_database:
                notes += filter(None, [this.public.notes_after(game.id, game.game, seat.player)])
            elif seat.notes:
                text = this.replay(game.id).record.seats[seat.seat].memory
                notes.append(Note(seat.player, seat.name, game.game, game.id, at, text))
    return notes


def _seats(game: Summary, listing: Listing) -> list[SeatSummary]:
    return [seat for seat in game.seats if listing in listings(game, seat)]


def _standing(ranking: Ranking, key: str, record: Record | None) -> Standing | None:
    archive = visit().archive
    counts = archive.counts(ranking, key)
    name = "games" if "games" in counts else next(iter(counts), None)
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
