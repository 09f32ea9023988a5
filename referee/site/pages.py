"""Every page, under its language."""

from functools import partial
from typing import Any

import structlog
from flask import Blueprint, abort, redirect, request, send_from_directory
from werkzeug import Response

from referee.site.languages import LANGUAGES
from referee.site.replay import Replay
from referee.site.stories import PICTURES
from referee.site.visit import href, paged, visit
from referee.store import votes
from referee.store.archive import Ranking
from referee.store.published import Live

log = structlog.get_logger()

PAGE = "page/<int(min=2, max=1000000):page>/"

pages = Blueprint("pages", __name__, url_prefix=f"/<any({', '.join(LANGUAGES)}):language>")


@pages.url_value_preprocessor
def _drop_language(endpoint: str | None, values: dict[str, Any] | None) -> None:
    """The visit reads it from the path, since a page that was not found has a language too."""
    if values:
        del values["language"]


@pages.get("/")
@pages.get(f"/{PAGE}")
def now(page: int = 1) -> Response:
    this = visit()
    if this.site.exporting:
        return _past(1)
    public, ids = this.public, this.public.live_ids()
    shown, pager = paged(lambda skip, most: (ids[skip : skip + most], len(ids)), page, 5)
    return this.render(
        "now",
        games=[board for game in shown if (board := _board(game))],
        pager=pager,
        lobbies=this.configuration.lobbies,
        waiting=public.waiting(),
        draining=public.draining(),
        recent=this.archive.games(0, 3)[0],
    )


@pages.get("/games/")
@pages.get(f"/games/{PAGE}")
def past(page: int = 1) -> Response:
    return _past(page)


@pages.get("/games/<game>/")
def game(game: str) -> Response:
    this = visit()
    if not this.site.exporting and (live := this.public.live(game)):
        return this.render("live", live=live, choice=_choice(live))
    replay, public, chain = _replay(game), this.public, this.configuration.chain
    return this.render(
        "game",
        replay=replay,
        ended=public.ended_at(game),
        payment=public.payment(game),
        explorer=chain and chain.explorer and chain.explorer.rstrip("/"),
        notes={
            code: public.notes_after(game, replay.game, seat.player) for code, seat in replay.seats.items()
        },
    )


@pages.get("/games/<game>/<int(min=1):number>/")
def scene(game: str, number: int) -> Response:
    replay = _replay(game)
    if number > len(replay.scenes):
        abort(404)
    return visit().render("scene", replay=replay, scene=replay.scenes[number - 1])


@pages.post("/games/<game>/vote")
def vote(game: str) -> Response:
    this = visit()
    live = this.public.live(game) or abort(404)
    poll, seat = live.poll, request.form.get("seat")
    if poll is None or request.form.get("turn") != str(poll.turn):
        abort(409)
    if seat is None or seat not in poll.candidates:
        abort(400)
    if not votes.cast(this.configuration.data, game, poll.turn, poll.closes, this.visitor, seat):
        abort(409)
    return redirect(f"{href('pages.game', game=game)}#vote-{game[2:10]}", 303)


@pages.get("/record/<any(models, players):ranking>/")
@pages.get(f"/record/<any(models, players):ranking>/{PAGE}")
def record(ranking: Ranking, page: int = 1) -> Response:
    records, pager = paged(partial(visit().archive.records, ranking), page, 50)
    return visit().render("record", ranking=ranking, records=records, pager=pager)


@pages.get("/record/watch/")
def watch() -> Response:
    return visit().render("watch", watch=visit().archive.watch())


@pages.get("/players/<player>/")
def player(player: str) -> Response:
    this = visit()
    games = this.archive.games_of(player, 20) or abort(404)
    return this.render(
        "player",
        latest=next(seat for seat in games[0].summary.seats if seat.player == player),
        record=this.archive.record_of(player),
        games=games,
        notes=this.public.notes_of(player, 5),
    )


@pages.get("/notes/")
@pages.get(f"/notes/{PAGE}")
def notes(page: int = 1) -> Response:
    found, pager = paged(visit().public.newest_notes, page, 20)
    return visit().render("notes", notes=found, pager=pager)


@pages.get("/rules/")
def rules() -> Response:
    return visit().render("rules", lobbies=visit().configuration.lobbies, house=visit().public.house())


@pages.get("/stories/")
def stories() -> Response:
    return visit().render("stories", stories=visit().stories.values())


@pages.get("/stories/<name>.html")
def story(name: str) -> Response:
    return visit().render("story", story=visit().stories.get(name) or abort(404))


@pages.get("/stories/<path:file>")
def picture(file: str) -> Response:
    if not file.lower().endswith(PICTURES):
        abort(404)
    return send_from_directory(visit().configuration.site.stories.absolute(), file)


def _past(page: int) -> Response:
    games, pager = paged(visit().archive.games, page, 25)
    return visit().render("past", games=games, pager=pager)


def _replay(game: str) -> Replay:
    return visit().site.replay(game, visit().public.transcript(game) or abort(404))


def _board(game: str) -> tuple[Live, str | None] | None:
    """A table that raises must not take the front page with it."""
    try:
        live = visit().public.live(game)
    except Exception:
        log.exception("live_game_unreadable", game=game)
        return None
    return (live, _choice(live)) if live else None


def _choice(live: Live) -> str | None:
    this = visit()
    return votes.choice(this.configuration.data, live.id, live.poll.turn, this.visitor) if live.poll else None
