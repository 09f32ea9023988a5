"""One request: who asks, when, in which language, and how to answer."""

import posixpath
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

from flask import Response, abort, g, request, url_for

from referee.site.configuration import Configuration
from referee.site.languages import LANGUAGES, templates
from referee.site.replay import Replay
from referee.site.stories import Story, stories
from referee.site.visitors import visitor
from referee.store.archive import Archive, open_archive
from referee.store.published import Published, published

# `frame-ancestors` is added in the header: it cannot stand in a page, where an export needs the rest.
POLICY = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'"

Item = TypeVar("Item")


@dataclass(frozen=True)
class Site:
    configuration: Configuration
    replay: Callable[[str, bytes], Replay]
    exporting: bool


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
        named = request.path.split("/")[1]
        return named if named in LANGUAGES else request.accept_languages.best_match(LANGUAGES, "en")

    @cached_property
    def visitor(self) -> bytes:
        return visitor(request, self.configuration.site.proxies)

    @cached_property
    def public(self) -> Published:
        data, lobbies = self.configuration.data, self.configuration.lobbies
        return self.opened.enter_context(published(data, self.now, lobbies))

    @cached_property
    def archive(self) -> Archive:
        return self.opened.enter_context(open_archive(self.configuration.data))

    @cached_property
    def stories(self) -> dict[str, Story]:
        return stories(self.configuration.site.stories, self.language)

    def render(self, template: str, status: int = 200, **facts: Any) -> Response:
        configuration = self.configuration
        html = (
            templates(self.language, href)
            .get_template(f"{template}.html")
            .render(
                title=configuration.site.title,
                zone=configuration.site.zone,
                address=configuration.mail.address,
                exporting=self.site.exporting,
                has_stories=bool(self.stories),
                policy=POLICY,
                now=self.now,
                here=_variants(status),
                **facts,
            )
        )
        return Response(html.encode(errors="replace"), status, mimetype="text/html")


def visit() -> Visit:
    current: Visit = g.visit
    return current


def href(endpoint: str, **values: Any) -> str:
    """Relative, so that pages work under any prefix, and from a folder."""
    current = visit()
    if endpoint.startswith("pages."):
        values.setdefault("language", current.language)
    if values.get("page") == 1:
        del values["page"]
    target = url_for(endpoint, **values)
    folder, name = posixpath.split(target)
    name = name or ("index.html" if current.site.exporting else "")
    relative = posixpath.relpath(folder, posixpath.dirname(quote(request.path)))
    return f"{relative}/{name}"


def _variants(status: int) -> Callable[..., str]:
    """The address of this page with some of its values changed. A refusal leads to the front page."""

    def here(**changes: Any) -> str:
        if status != 200 or request.endpoint is None or request.blueprint is None:
            return href("pages.now", **changes)
        return href(request.endpoint, **(request.view_args or {}) | changes)

    return here


def paged(
    fetch: Callable[[int, int], tuple[list[Item], int]], page: int, size: int
) -> tuple[list[Item], Pager]:
    skipped = (page - 1) * size
    items, total = fetch(skipped, size)
    if page > 1 and not items:
        abort(404)
    return items, Pager(page, -(-total // size), skipped, total)
