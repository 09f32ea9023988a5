"""One request: who asks, when, in which language, and how to answer."""

import posixpath
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

from flask import Response, abort, g, request, url_for
from jinja2 import Environment

from referee.durations import DAY
from referee.lobby.joining import SignUp
from referee.site.configuration import Configuration
from referee.site.folder import Finished, folder_at
from referee.site.languages import LANGUAGES, templates
from referee.site.replay import Replay
from referee.site.stories import Story, stories
from referee.site.visitors import visitor
from referee.store.archive import Archive, open_archive
from referee.store.hidden import Hidden
from referee.store.published import Published, published

# `frame-ancestors` is added in the header: it cannot stand in a page, where an export needs the rest.
POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'"
)

Item = TypeVar("Item")
Fetch = Callable[[int, int], tuple[list[Item], int]]
"""From how many to skip and the most to give: the items, and how many there are in all."""


@dataclass(frozen=True)
class Site:
    configuration: Configuration
    replay: Callable[[str, bytes, Hidden], Replay]
    exporting: bool
    live: bool

    @property
    def has_database(self) -> bool:
        return self.configuration.transcripts is None

    @property
    def is_live(self) -> bool:
        """Whether it shows the games in play."""
        return self.has_database and self.live

    @property
    def is_served(self) -> bool:
        """Whether its pages are made at the moment that they are read, and it can take a vote."""
        return self.is_live and not self.exporting


class Pager(NamedTuple):
    page: int
    last: int
    skipped: int
    total: int


class Visit:
    def __init__(self, site: Site, now: float) -> None:
        self.site, self.configuration, self.now = site, site.configuration, now
        self.opened = ExitStack()

    @cached_property
    def language(self) -> str:
        """That of the path, or else the first that the browser accepts, in any regional form."""
        accepted = (tag.lower().partition("-")[0] for tag, quality in request.accept_languages if quality)
        return next((code for code in (request.path.split("/")[1], *accepted) if code in LANGUAGES), "en")

    @cached_property
    def is_update(self) -> bool:
        """Whether an open page is asking for its newest version."""
        return request.method == "GET" and "update" in request.args and request.blueprint == "pages"

    @cached_property
    def visitor(self) -> bytes:
        return visitor(request, self.configuration.site.proxies)

    @cached_property
    def public(self) -> Published:
        data, lobbies = self.configuration.data, self.configuration.lobbies
        return self.opened.enter_context(published(data, self.now, lobbies))

    @cached_property
    def finished(self) -> Finished:
        return folder_at(folder) if (folder := self.configuration.transcripts) else self.public

    @cached_property
    def hidden(self) -> Hidden:
        if self.site.has_database:
            return self.public.hidden()
        if not (data := self.configuration.hidings):
            return Hidden()
        with published(data, self.now, {}) as public:
            return public.hidden()

    @cached_property
    def sign_ups(self) -> dict[str, SignUp]:
        lock = chain.lock_days * DAY if (chain := self.configuration.chain) else 0
        return {name: self.public.sign_up(lobby, lock) for name, lobby in self.configuration.lobbies.items()}

    @property
    def invites(self) -> bool:
        """Whether an outsider's JOIN could get a ticket now."""
        return self.configuration.takes_players and any(
            lobby.invited != [] and not self.sign_ups[name].closed
            for name, lobby in self.configuration.lobbies.items()
        )

    @cached_property
    def archive(self) -> Archive:
        return self.opened.enter_context(open_archive(self.configuration.data))

    @cached_property
    def stories(self) -> dict[str, Story]:
        return stories(self.configuration.site.stories, self.language)

    def replay(self, game: str) -> Replay:
        return self.site.replay(game, self.finished.transcript(game) or abort(404), self.hidden)

    def render(self, template: str, status: int = 200, **facts: Any) -> Response:
        configuration = self.configuration
        text = (
            environment(self.language)
            .get_template(template if "." in template else f"{template}.html")
            .render(
                title=configuration.site.title,
                zone=configuration.site.zone,
                lobbies=configuration.lobbies,
                site=self.site,
                has_stories=bool(self.stories),
                policy=POLICY,
                now=self.now,
                here=_variants(status),
                **facts,
            )
        )
        return Response(text.encode(errors="replace"), status, mimetype="text/html")


def visit() -> Visit:
    current: Visit = g.visit
    return current


@cache
def environment(language: str) -> Environment:
    made = templates(language)
    made.globals.update(href=href, url=url, visit=visit)
    return made


def href(endpoint: str, **values: Any) -> str:
    return relative(_path(endpoint, values))


def url(endpoint: str, **values: Any) -> str:
    """For use outside the site. An export that knows no `site.url` has only a relative address to give."""
    current, path = visit(), _path(endpoint, values)
    root = current.configuration.site.url or ("" if current.site.exporting else request.host_url[:-1])
    return root + path if root else relative(path)


def relative(path: str) -> str:
    """So that pages work under any prefix, and from a folder."""
    return _between(request.path, path, "index.html" if visit().site.exporting else "")


@lru_cache(maxsize=4096)
def _between(here: str, there: str, index: str) -> str:
    folder, name = posixpath.split(there)
    return f"{posixpath.relpath(folder, posixpath.dirname(quote(here)))}/{name or index}"


def _path(endpoint: str, values: dict[str, Any]) -> str:
    current = visit()
    if endpoint == "pages.now" and not current.site.is_live:
        endpoint = "pages.past"
    if endpoint.startswith("pages."):
        values.setdefault("language", current.language)
    if values.get("page") == 1:
        del values["page"]
    return url_for(endpoint, **values)


def _variants(status: int) -> Callable[..., str]:
    """The address of this page with some of its values changed. A refused vote leads to its game."""

    def here(make: Callable[..., str] = href, /, **changes: Any) -> str:
        if request.endpoint == "pages.vote" and status != 404:
            return make("pages.game", **(request.view_args or {}) | changes)
        if status != 200 or request.endpoint is None or request.blueprint != "pages":
            return make("pages.now", **changes)
        return make(request.endpoint, **(request.view_args or {}) | changes)

    return here


def sliced(items: Sequence[Item]) -> Fetch[Item]:
    return lambda skip, most: (list(items[skip : skip + most]), len(items))


def paged(fetch: Fetch[Item], page: int, size: int) -> tuple[list[Item], Pager]:
    skipped = (page - 1) * size
    items, total = fetch(skipped, size)
    if page > 1 and not items:
        abort(404)
    return items, Pager(page, -(-total // size), skipped, total)
