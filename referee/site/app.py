"""The web application: what every request passes through, and the addresses that have no language."""

import time
from collections.abc import Callable
from functools import cache, lru_cache

import structlog
from flask import Flask, abort, g, redirect, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from referee.durations import MINUTE
from referee.site.agents import agents
from referee.site.configuration import Configuration
from referee.site.indexing import judged
from referee.site.pages import add_choice
from referee.site.records import pages
from referee.site.replay import Replay, replay
from referee.site.updates import Updates
from referee.site.visit import POLICY, Site, Visit, href, visit
from referee.site.visitors import RateLimit, is_cross_site
from referee.site.withholding import Withheld, unless_withheld
from referee.site.x402 import pay
from referee.store.hidden import Hidden

log = structlog.get_logger()

WITHHELD = 451  # the status of a transcript that holds something hidden
LONGEST_POST = 1024  # bytes
HEADERS = {
    "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",  # a page may show the visitor's own vote
}


def create_app(
    configuration: Configuration,
    clock: Callable[[], float] = time.time,
    *,
    exporting: bool = False,
    live: bool = True,
) -> Flask:
    """Without `live`, it has only the finished games."""
    settings, rulings = configuration.site, configuration.rulings
    requests, posts = RateLimit(settings.requests_per_minute), RateLimit(settings.votes_per_minute)

    @lru_cache(maxsize=32)
    def cached_replay(game: str, sealed: bytes, hidden: Hidden) -> Replay:
        return replay(game, sealed, hidden, lambda it: visit().archive.findings(game) or judged(it, rulings))

    @cache
    def warn_of_proxy() -> None:
        log.warning("proxy_not_configured", hint="visitors behind it count as one: list it in site.proxies")

    site, updates = Site(configuration, cached_replay, exporting, live), Updates()
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=LONGEST_POST, SEND_FILE_MAX_AGE_DEFAULT=3600)
    app.register_blueprint(pages)
    app.register_blueprint(agents)
    if site.is_served:
        app.register_blueprint(pay)

    def count_request() -> None:
        if not requests.admits(visit().visitor, visit().now):
            abort(429)

    def make_update() -> Response:
        """Only an update that has to be made counts, so that open pages do not use up a shared address."""
        count_request()
        return app.make_response(app.dispatch_request())

    @app.before_request
    def admit() -> None:
        g.visit = this = Visit(site, clock())
        if exporting or request.endpoint == "static":
            return
        if "X-Forwarded-For" in request.headers and not settings.proxies:
            warn_of_proxy()
        if not this.is_update:
            count_request()
        if request.method == "POST" and request.blueprint != pay.name:
            if is_cross_site(request, settings.url):
                abort(403)
            if not posts.admits(this.visitor, this.now):
                abort(429)

    @app.before_request
    def update() -> Response | None:
        if not visit().is_update:
            return None
        return add_choice(updates.answer(request, visit().now, make_update))

    @app.after_request
    def protect(response: Response) -> Response:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    @app.teardown_request
    def leave(_: BaseException | None) -> None:
        if "visit" in g:
            visit().opened.close()

    @app.errorhandler(Exception)
    def refuse(error: Exception) -> Response:
        status = (error.code if isinstance(error, HTTPException) else None) or 500
        if status == 500:
            log.error("page_failed", page=request.endpoint, exc_info=error)
        response = visit().render("refusal", status, code=status)
        if status == 429:
            response.headers["Retry-After"] = str(MINUTE - int(visit().now % MINUTE))
        return response

    @app.get("/")
    def front() -> Response:
        return visit().render("front") if exporting else redirect(href("pages.now"))

    @app.get("/games/<game>.json")
    def transcript(game: str) -> Response:
        this = visit()
        sealed = this.finished.transcript(game) or abort(404)
        # Not for long, though it never changes: the operator may have to withhold it.
        headers = {"Cache-Control": "public, max-age=300", "Access-Control-Allow-Origin": "*"}
        if isinstance(given := unless_withheld(game, sealed, this.hidden), Withheld):
            return Response(given.notice, WITHHELD, headers, "application/json")
        return Response(sealed, 200, headers, "application/json")

    return app
