"""The finished games as static pages: all that can be reached from the front page, written to a folder."""

import posixpath
import re
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import structlog

from referee.errors import UserError
from referee.site.app import WITHHELD, create_app
from referee.site.configuration import Configuration
from referee.site.languages import LANGUAGES
from referee.site.serving import prepare
from referee.site.stories import PICTURES

log = structlog.get_logger()

# In text, Jinja and the Markdown renderer escape every quotation mark, so this finds attributes only.
_LINK = re.compile(r' (?:href|src)="([^"#]+)')
_STARTS = ("/index.html", "/static/preview.png", *(f"/{language}/index.html" for language in LANGUAGES))
_OUR_PAGE = b'<meta http-equiv="Content-Security-Policy" content="default-src &#39;none&#39;; style-src'


def links(path: str, html: str) -> set[str]:
    """The paths on this site that the page at `path` refers to."""
    found = (urlsplit(urljoin(path, unescape(link))) for link in set(_LINK.findall(html)))
    return {link.path for link in found if not link.scheme and not link.netloc}


def export(configuration: Configuration, folder: Path, now: float) -> int:
    """Gives the number of files."""
    prepare(configuration, now)
    client = create_app(configuration, lambda: now, exporting=True).test_client()
    waiting, linked_from, written = list(_STARTS), dict.fromkeys(_STARTS, ""), set()
    while waiting:  # depth first, so that a game's pages are made while its replay is at hand
        path = waiting.pop()
        address = path.removesuffix("index.html") if path.endswith("/index.html") else path
        with client.get(address) as response:
            if response.status_code >= 500:
                raise UserError(f"the page {address} could not be made; the log above says why")
            if response.status_code not in (200, WITHHELD):
                log.warning("broken_link", page=unquote(linked_from[path]), link=unquote(address))
                continue
            name = posixpath.normpath(unquote(address) + ("index.html" if address.endswith("/") else ""))
            file = folder / name.lstrip("/")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(response.data)
            written.add(file)
            found = links(path, response.data.decode()) if response.mimetype == "text/html" else set()
        new = {link for link in found if link not in linked_from}
        linked_from |= dict.fromkeys(new, address)
        waiting += sorted(new, key=lambda link: (link.startswith(posixpath.dirname(path)), link))
    _remove_stale(folder, written)
    return len(written)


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
