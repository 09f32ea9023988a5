"""The pages of games, under their language. `records` adds its own to the same blueprint."""

import sqlite3
from collections.abc import Callable
from typing import Any

import structlog
from flask import Blueprint, abort, redirect, request, send_from_directory
from werkzeug import Response

from referee.durations import DAY
from referee.record.analysis.transcript import NoTranscript
from referee.site.account import account
from referee.site.languages import LANGUAGES
from referee.site.replay import Replay
from referee.site.slugs import slug
from referee.site.stories import PICTURES, relinked
from referee.site.turning_points import turning_points
from referee.site.visit import href, paged, relative, sliced, visit
from referee.site.withholding import showable_live
from referee.store import votes
from referee.store.published import Live

log = structlog.get_logger()

TABLES_A_PAGE = 13  # one in full, and four rows of three

View = Callable[..., Response]

pages = Blueprint("pages", __name__, url_prefix=f"/<any({', '.join(LANGUAGES)}):language>")


def paged_route(rule: str, **options: Any) -> Callable[[View], View]:
    """A list: its first page is at `rule`, and the others under page/N/."""
    later = f"{rule}page/<int(min=2, max=1000000):page>/"
    return lambda view: pages.get(rule, **options)(pages.get(later, **options)(view))


@pages.url_value_preprocessor
def _drop_language(endpoint: str | None, values: dict[str, Any] | None) -> None:
    """The visit reads it from the path, since a page that was not found has a language too."""
    if values:
        del values["language"]


@paged_route("/")
def now(page: int = 1) -> Response:
    this = visit()
    if not this.site.is_live:
        return past(page)
    public = this.public
    ids, pager = paged(sliced([g for g in public.live_ids() if not this.hidden.game(g)]), page, TABLES_A_PAGE)
    tables = sorted(filter(None, map(_readable, ids)), key=lambda live: not live.has_visitor_vote)
    return this.render(
        "now",
        tables=tables,
        choice=_choice(tables[0]) if tables else None,
        pager=pager,
        result=_latest_result() if page == 1 else None,
        recent=this.archive.games(0, 3)[0],
    )


@paged_route("/games/")
def past(page: int = 1) -> Response:
    games, pager = paged(visit().archive.games, page, 25)
    return visit().render("past", games=games, pager=pager)


@pages.get("/feed.xml")
def feed() -> Response:
    response = visit().render("feed.xml", games=visit().archive.games(0, 50)[0])
    response.mimetype = "application/atom+xml"
    return response


@pages.get("/games/<game>/")
def game(game: str) -> Response:
    this = visit()
    reason = this.hidden.game(game)
    if this.site.is_live and (live := _live(game)):
        if reason:
            return this.render("hidden_game", reason=reason, replay=None)
        return this.render("live", live=live, choice=_choice(live))
    replay = this.replay(game)
    payment = this.public.payment(game) if this.site.has_database else None
    if reason:
        return this.render("hidden_game", reason=reason, replay=replay, payment=payment)
    record, seats = replay.record, replay.seats.items() if this.site.has_database else ()
    return this.render(
        "game",
        replay=replay,
        account=account(replay),
        points=turning_points(replay),
        payment=payment,
        notes={code: this.public.notes_after(game, record.game, seat.player) for code, seat in seats},
    )


@pages.get("/games/<game>/<int(min=1):number>/")
def scene(game: str, number: int) -> Response:
    replay = _shown(game)
    if number > len(replay.scenes):
        abort(404)
    return visit().render("scene", replay=replay, scene=replay.scenes[number - 1])


@pages.get("/games/<game>/seat/<one>/")
@pages.get("/games/<game>/seat/<one>/<other>/")
def thread(game: str, one: str, other: str | None = None) -> Response:
    """One seat's whole game, or all that passed between two."""
    replay = _shown(game)
    codes = {slug(code): code for code in replay.seats}
    seats = sorted({codes.get(wanted) or abort(404) for wanted in (one, other) if wanted})
    scenes = replay.of_pair(*seats) if len(seats) == 2 else replay.of_seat(*seats)
    return visit().render("thread", replay=replay, seats=seats, scenes=scenes)


@pages.post("/games/<game>/vote")
def vote(game: str) -> Response:
    this = visit()
    live = this.public.live(game) if this.site.is_served else None
    if this.hidden.game(game) or (live is None and this.finished.ended_at(game) is None):
        abort(404)
    poll, seat = live.poll if live else None, request.form.get("seat")
    if poll is None or request.form.get("turn") != str(poll.turn):
        abort(409)
    if seat is None or seat not in poll.candidates:
        abort(400)
    try:
        counted = votes.cast(this.configuration.data, game, poll.turn, poll.closes, this.visitor, seat)
    except sqlite3.Error as error:
        log.warning("visitor_vote_not_saved", reason=str(error))
        abort(503)
    if not counted:
        abort(409)
    return redirect(f"{href('pages.game', game=game)}#vote-{game[2:10]}", 303)


@paged_route("/notes/")
def notes(page: int = 1) -> Response:
    this = visit()
    found, pager = paged(this.public.newest_notes if this.site.has_database else sliced([]), page, 20)
    return this.render("notes", notes=found, pager=pager)


@pages.get("/rules/")
def rules() -> Response:
    this = visit()
    house = this.public.house() if this.site.is_live else {}
    return this.render("rules", house=house, sources=this.archive.sources())


@pages.get("/stories/")
def stories() -> Response:
    return visit().render("stories", stories=visit().stories.values())


@pages.get("/stories/<name>.html")
def story(name: str) -> Response:
    this = visit()
    story = this.stories.get(name) or abort(404)
    html = relinked(story.html, this.language, this.configuration.site.url, relative)
    return this.render("story", story=story._replace(html=html))


@pages.get("/stories/<path:file>")
def picture(file: str) -> Response:
    if not file.lower().endswith(PICTURES):
        abort(404)
    return send_from_directory(visit().configuration.site.stories.absolute(), file)


def _shown(game: str) -> Replay:
    return abort(404) if visit().hidden.game(game) else visit().replay(game)


def _live(game: str) -> Live | None:
    live = visit().public.live(game)
    return live and showable_live(live, visit().hidden)


def _readable(game: str) -> Live | None:
    """A table that raises must not take the front page with it."""
    try:
        return _live(game)
    except Exception:
        log.exception("live_game_unreadable", game=game)
        return None


def _latest_result() -> Replay | None:
    this = visit()
    shown = (
        this.replay(game) for game in this.public.last_ended(this.now - DAY) if not this.hidden.game(game)
    )
    try:
        return next(shown, None)
    except NoTranscript:
        return None  # the indexing has logged it


def _choice(live: Live) -> str | None:
    """An update is the same for every visitor, so there the choice goes in a header."""
    return _chosen(live.id, live.poll.turn) if live.poll and not visit().is_update else None


def add_choice(update: Response) -> Response:
    """For a page that shows a vote, which the visitor may have changed in another."""
    game, turn = request.args.get("game"), request.args.get("turn", "")
    if game and turn.isdecimal() and len(turn) < 9 and (seat := _chosen(game, int(turn))):
        update.headers["Site-Vote"] = seat
    return update


def _chosen(game: str, turn: int) -> str | None:
    this = visit()
    try:
        return (
            votes.choice(this.configuration.data, game, turn, this.visitor) if this.site.is_served else None
        )
    except sqlite3.Error as error:
        log.warning("visitor_votes_unread", game=game, reason=str(error))
        return None
