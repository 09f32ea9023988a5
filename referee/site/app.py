"""The web application: what every request passes through, and the addresses that have no language."""

import time
from collections.abc import Callable
from functools import cache, lru_cache

import structlog
from flask import Flask, abort, g, redirect, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from referee.errors import UserError
from referee.record.analysis.corrections import read_corrections
from referee.site.configuration import Configuration
from referee.site.pages import pages
from referee.site.replay import Replay, replay
from referee.site.visit import POLICY, Site, Visit, href, visit
from referee.site.visitors import MINUTE, RateLimit, is_cross_site
from referee.site.x402 import pay

log = structlog.get_logger()

LONGEST_POST = 1024  # bytes
HEADERS = {
    "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",  # a page may show the visitor's own vote
}


def create_app(
    configuration: Configuration, clock: Callable[[], float] = time.time, *, exporting: bool = False
) -> Flask:
    settings = configuration.site
    rulings = read_corrections(settings.corrections) if settings.corrections else {}
    requests, posts = RateLimit(settings.requests_per_minute), RateLimit(settings.votes_per_minute)

    @lru_cache(maxsize=32)
    def cached_replay(game: str, sealed: bytes) -> Replay:
        findings = visit().archive.findings(game)
        try:
            return replay(sealed, rulings.get(game, ()), findings)
        except UserError as error:
            log.error("correction_not_used", game=game, reason=str(error))
            return replay(sealed, (), findings)

    @cache
    def warn_of_proxy() -> None:
        log.warning("proxy_not_configured", hint="visitors behind it count as one: list it in site.proxies")

    site = Site(configuration, cached_replay, exporting)
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=LONGEST_POST, SEND_FILE_MAX_AGE_DEFAULT=3600)
    app.register_blueprint(pages)
    app.register_blueprint(pay)

    @app.before_request
    def admit() -> None:
        g.visit = this = Visit(site, clock())
        if exporting or request.endpoint == "static":
            return
        if "X-Forwarded-For" in request.headers and not settings.proxies:
            warn_of_proxy()
        if not requests.admits(this.visitor, this.now):
            abort(429)
        if request.method == "POST" and request.blueprint != pay.name:
            if is_cross_site(request, settings.url):
                abort(403)
            if not posts.admits(this.visitor, this.now):
                abort(429)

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
        headers = {"Cache-Control": "public, max-age=31536000, immutable", "Access-Control-Allow-Origin": "*"}
        return Response(visit().public.transcript(game) or abort(404), 200, headers, "application/json")

    return app
