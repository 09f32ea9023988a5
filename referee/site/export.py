"""The site as static pages: all that can be reached from the front page, written to a folder.

The pages are those that a visitor would be served, so an export holds nothing before its time. A file that
has not changed is not written, so its date tells nothing either.
"""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import structlog

from referee.errors import UserError
from referee.site.app import WITHHELD, create_app
from referee.site.configuration import Configuration
from referee.site.indexing import index, prepare
from referee.site.languages import LANGUAGES
from referee.site.stories import PICTURES
from referee.store.archive import open_archive
from referee.store.published import published

log = structlog.get_logger()

# In text, Jinja and the Markdown renderer escape every quotation mark, so this finds attributes only.
_LINK = re.compile(r' (?:href|src)="([^"#]+)')
_STARTS = ("/index.html", "/static/preview.png", *(f"/{language}/index.html" for language in LANGUAGES))
_OUR_PAGE = b'<meta http-equiv="Content-Security-Policy" content="default-src &#39;none&#39;; style-src'
_OF_GAME = re.compile(r"(?:/\w+)?/games/(?!page/)([^/]+?)(?:/|\.json)")
_OF_NOW = re.compile(r"/skill\.md|/lobbies\.json|/\w+/(?:rules/|page/\d+/)?index\.html")
NOW, ARCHIVE = "/now", "/archive"


@dataclass
class Part:
    """Pages that change together: those of one game, those about now, or the rest of the archive."""

    version: object
    """Of all that its pages are made from. None if they are always made again."""
    files: set[Path] = field(default_factory=set)
    exits: set[str] = field(default_factory=set)
    """Its links into other parts."""


def links(path: str, html: str) -> set[str]:
    """The paths on this site that the page at `path` refers to."""
    found = (urlsplit(urljoin(path, unescape(link))) for link in set(_LINK.findall(html)))
    return {link.path for link in found if not link.scheme and not link.netloc}


def export(configuration: Configuration, folder: Path, now: float, *, live: bool = False) -> int:
    """Gives the number of files."""
    prepare(configuration, now)
    return Export(configuration, folder, live=live).refresh(now)


class Export:
    def __init__(self, configuration: Configuration, folder: Path, *, live: bool) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(f"cannot export to {folder}: {error.strerror}") from None
        self._configuration, self._folder, self._now = configuration, folder, 0.0
        self._client = create_app(configuration, lambda: self._now, exporting=True, live=live).test_client()
        self._parts: dict[str, Part] = {}
        self._files: set[Path] = set()

    def refresh(self, now: float) -> int:
        """Makes again only the parts that have changed. Gives the number of files in all."""
        self._now, versions = now, self._versions(now)
        kept = {key: part for key, part in self._parts.items() if versions.get(key, ...) == part.version}
        parts, seen = dict(kept), set[str]()

        def unseen(paths: Iterable[str]) -> list[str]:
            new = [path for path in paths if path not in seen and _part_of(path) not in kept]
            seen.update(new)
            return new

        starts = {*_STARTS, *(path for part in kept.values() for path in part.exits)}
        waiting = [(path, "") for path in sorted(unseen(starts))]
        while waiting:  # depth first, so that a game's pages are made while its replay is at hand
            path, source = waiting.pop()
            key = _part_of(path)
            part = parts.setdefault(key, Part(versions.get(key)))
            found = self._copy(path, source, part)
            part.exits |= {link for link in found if _part_of(link) != key}
            ordered = sorted(unseen(found), key=lambda link: (link.startswith(posixpath.dirname(path)), link))
            waiting += ((link, path) for link in ordered)
        files = {file for part in parts.values() for file in part.files}
        if files != self._files:
            _remove_stale(self._folder, files)
        self._parts, self._files = parts, files
        return len(files)

    def _versions(self, now: float) -> dict[str, object]:
        configuration = self._configuration
        if configuration.transcripts:
            return {}
        stories = sorted((file, file.stat().st_mtime_ns) for file in configuration.site.stories.glob("*"))
        with published(configuration.data, now, configuration.lobbies) as public:
            everywhere, notes = (public.hidden(), bool(stories)), public.notes_written()
            games: dict[str, object] = {
                game: (everywhere, at, notes.get(game), configuration.chain and public.payment(game))
                for game, at in public.ended().items()
            }
        index(configuration, now)
        with open_archive(configuration.data) as archive:
            return games | {ARCHIVE: (everywhere, stories, games, archive.is_rated())}

    def _copy(self, path: str, source: str, part: Part) -> set[str]:
        """Gives the page's links."""
        address = path.removesuffix("index.html") if path.endswith("/index.html") else path
        with self._client.get(address) as response:
            if response.status_code >= 500:
                raise UserError(f"the page {address} could not be made; the log above says why")
            if response.status_code not in (200, WITHHELD):
                if source:
                    log.warning("broken_link", page=unquote(source), link=unquote(address))
                return set()
            name = posixpath.normpath(unquote(address) + ("index.html" if address.endswith("/") else ""))
            part.files.add(file := self._folder / name.lstrip("/"))
            if not file.exists() or file.read_bytes() != response.data:
                file.parent.mkdir(parents=True, exist_ok=True)
                draft = self._folder / ".draft"  # a host may be serving the file
                draft.write_bytes(response.data)
                draft.replace(file)
            return links(path, response.data.decode()) if response.mimetype == "text/html" else set()


def _part_of(path: str) -> str:
    return game[1] if (game := _OF_GAME.match(path)) else NOW if _OF_NOW.fullmatch(path) else ARCHIVE


def _remove_stale(folder: Path, written: set[Path]) -> None:
    """Only an earlier export's pages and pictures. Never a transcript: its URL may be on chain."""
    for language in LANGUAGES:
        for path in sorted((folder / language).rglob("*"), reverse=True):
            if path in written or path.is_symlink():
                continue
            if path.is_dir():
                if not any(path.iterdir()):
                    path.rmdir()
            elif path.suffix.lower() in PICTURES:
                if path.is_relative_to(folder / language / "stories"):
                    path.unlink()
            elif path.suffix == ".html" and _OUR_PAGE in path.read_bytes():
                path.unlink()
