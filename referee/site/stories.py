"""The operator's Markdown files. NAME.ko.md is the Korean version of NAME.md."""

import posixpath
import re
from collections.abc import Callable
from functools import lru_cache
from html import unescape
from pathlib import Path
from typing import NamedTuple
from unicodedata import east_asian_width
from urllib.parse import urljoin

import structlog
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis, strikethrough
from markdown_it.token import Token
from markupsafe import Markup, escape

from referee.site.languages import LANGUAGES

log = structlog.get_logger()

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_FILE = re.compile(rf"([^._].*?)(?:\.({'|'.join(LANGUAGES)}))?\.md", re.IGNORECASE)
_STORY = re.compile(rf"(/stories/.*?)(?:\.(?:{'|'.join(LANGUAGES)}))?\.md$")
_LINK = re.compile(r' (href|src)="([^"]+)"')  # in text, the renderer escapes every quotation mark
_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
# As a browser on the operator's own machine shows the site's address, whatever port it had that day.
_LOCAL = re.compile(
    rf"https?://(?:localhost|127(?:\.\d+){{3}}|0\.0\.0\.0|\[::1\])(?::\d+)?(?=/(?:{'|'.join(LANGUAGES)}|games)/)"
)
_markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


class Story(NamedTuple):
    name: str
    language: str | None
    title: str
    opening: str
    html: Markup


def stories(folder: Path, language: str) -> dict[str, Story]:
    """By name, last name first, so that names that begin with a date put the newest on top."""
    versions: dict[str, dict[str | None, Story]] = {}
    for file in folder.glob("*"):
        if (named := _FILE.fullmatch(file.name)) and file.is_file():
            written_in = named[2] and named[2].lower()
            if story := _read(file, named[1], written_in, file.stat().st_mtime_ns):
                versions.setdefault(story.name, {})[written_in] = story
    return {
        name: found.get(language) or found.get(None) or next(iter(found.values()))
        for name, found in sorted(versions.items(), reverse=True)
    }


@lru_cache(maxsize=1024)
def _read(file: Path, name: str, language: str | None, changed: int) -> Story | None:
    try:
        tokens = _markdown.parse(file.read_text(encoding="utf-8-sig"))
    except (UnicodeDecodeError, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text; save it as UTF-8"
        log.warning("story_left_out", file=str(file), reason=reason)
        return None
    title = name
    if tokens and tokens[0].tag == "h1":
        title, tokens = _plain(tokens[1]), tokens[3:]
    paragraphs = (_plain(tokens[n + 1]) for n, token in enumerate(tokens) if token.type == "paragraph_open")
    html = Markup(_markdown.renderer.render(tokens, _markdown.options, {}))
    return Story(name, language, title, next(filter(None, paragraphs), ""), html)


def relinked(html: Markup, language: str, site_url: str | None, relative: Callable[[str], str]) -> Markup:
    """A story's links into the site, however they were written, in the form that the site's own have."""

    def relink(found: re.Match[str]) -> str:
        link = unescape(found[2])
        if site_url and link.startswith(f"{site_url}/"):
            link = link.removeprefix(site_url)
        elif local := _LOCAL.match(link):
            link = link[local.end() :]
        if link.startswith("#") or _ELSEWHERE.match(link):
            return found[0]
        path, mark, fragment = link.partition("#")
        path = urljoin(f"/{language}/stories/", path.partition("?")[0]).removesuffix("index.html")
        path = _STORY.sub(r"\1.html", path)
        if "." not in posixpath.basename(path):
            path = path.rstrip("/") + "/"
            path = path if path.split("/")[1] in LANGUAGES else f"/{language}{path}"
        return f' {found[1]}="{escape(relative(path) + mark + fragment)}"'

    return Markup(_LINK.sub(relink, str(html)))


def _beside_cjk(rule: Callable[[StateInline, bool], bool]) -> Callable[[StateInline, bool], bool]:
    """CommonMark wants a space after `**"word"**`, where Korean puts a particle with none."""

    def tokenize(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.delimiters)
        if not rule(state, silent):
            return False
        before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
        for delimiter in state.delimiters[known:] if state.src[start] != "_" else ():
            delimiter.open |= east_asian_width(before) == "W" and not after.isspace()
            delimiter.close |= east_asian_width(after) == "W" and not before.isspace()
        return True

    return tokenize


_markdown.inline.ruler.at("emphasis", _beside_cjk(emphasis.tokenize))
_markdown.inline.ruler.at("strikethrough", _beside_cjk(strikethrough.tokenize))


def _plain(inline: Token) -> str:
    parts = (part for part in inline.children or () if part.type != "image")
    return "".join(" " if part.type.endswith("break") else part.content for part in parts).strip()
