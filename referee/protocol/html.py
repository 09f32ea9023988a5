"""HTML as the text that its author typed, with blockquotes as "> " lines.

A browser's parser is the wrong tool for a reply that may echo a rival's words unescaped: there, one
unclosed comment, script or blockquote hides all that follows, and a table sets cells side by side.
Here markup that is never closed hides nothing, text keeps its order, and a tag that is not HTML is text.
"""

import html as references
import re
from collections.abc import Iterator

from referee.protocol.reasoning import names_reasoning

_MARKUP = re.compile(
    r"""<(?:!--|[!?][^<>]*+>|(/?)([a-z][a-z0-9:-]*+)(?=[\s/>])(?:=\s*+"[^"<]*+"|=\s*+'[^'<]*+'|[^<>])*+>)""",
    re.ASCII | re.IGNORECASE,
)
# Markup that holds a closing tag, a line of a player's words, or words as in "D<B and E>B" is text.
_OVERREACH = re.compile(r"\[/|\n[> ]*+\||\A<\w\s++\w[^=]*+\Z")
# So did a comment or script that holds a letter's forms or its last line.
_FORM = re.compile(r"\]\s++\.\.\.\s++\[/|For\s++programs:")
_UNSEEN = {
    "!--": re.compile("-->"),
    **{name: re.compile(rf"</{name}\s*+>", re.IGNORECASE) for name in ("script", "style", "title", "xml")},
}
_LINES = re.compile(r"div|li|[uod]l|d[td]|t[rdh]|table|pre|hr|h[1-6]|section|article|header|footer|address|p")
_ELEMENTS = frozenset(
    """a abbr address area article aside audio b base bdi bdo big blockquote body br button caption
    center cite code col colgroup dd del dfn div dl dt em embed fieldset figcaption figure font footer
    form h1 h2 h3 h4 h5 h6 head header hr html i iframe img input ins kbd label legend li link main
    map mark meta nav nobr noscript object ol option p path picture plaintext pre q s samp script
    section select small source span strike strong style sub sup svg table tbody td textarea tfoot th
    thead time title tr tt u ul var video wbr xml""".split()  # noqa: SIM905
)
_TYPED_QUOTE = re.compile(r"\n[ \t]*+>")  # plain text that was put into HTML as it stood
_ENDLESS_REFERENCE = re.compile(r"&#(?=[0-9]{16})")
_SPACES = re.compile(r"[ \t\n\r\f]+")
_KEEPS_LINES = re.compile(r"white-space\s*+:\s*+(?:pre|break-spaces)", re.IGNORECASE)

# An element's name (empty for text), whether this is its end, and the source.
_Token = tuple[str, bool, str]


def unescape(text: str) -> str:
    """`html.unescape`, which would raise on a reference with thousands of digits."""
    return references.unescape(_ENDLESS_REFERENCE.sub("&amp;#", text)) if "&" in text else text


def is_element(name: str) -> bool:
    """Whether a tag is HTML's or a mail program's own, such as `o:p`, and not one that a model wrote."""
    return name in _ELEMENTS or ((":" in name or "-" in name) and not names_reasoning(name))


def html_to_text(html: str, *, keep_lines: bool = False) -> str:
    """A page with no element that breaks a line is plain text under the wrong label, and keeps its own."""
    tokens = list(_tokens(html))
    keep_lines = keep_lines or not any(n in ("br", "blockquote") or _LINES.fullmatch(n) for n, _, _ in tokens)
    quotes = _closed_quotes(tokens)
    page = _Page()
    # The outermost element that keeps its line breaks, and how many of its kind are open.
    verbatim, depth = "", 0
    for place, (name, closing, source) in enumerate(tokens):
        if not is_element(name):
            page.write(source, verbatim=keep_lines or depth > 0)
        elif name == "br":
            page.end_line()
        elif place in quotes:
            page.end_paragraph()
            page.quotes += -1 if closing else 1
        elif name == "blockquote" or _LINES.fullmatch(name):
            page.start_line()

        if depth and name == verbatim:
            depth += -1 if closing else 1
        elif not depth and not closing and _keeps_lines(name, source):
            verbatim, depth = name, 1
    page.start_line()
    return "\n".join(page.lines)


def _keeps_lines(name: str, source: str) -> bool:
    return name == "pre" or (name not in ("", "br", "hr", "img") and _KEEPS_LINES.search(source) is not None)


def _tokens(html: str) -> Iterator[_Token]:
    endless = set()  # searched for once in vain, so never again
    at = 0
    while found := _MARKUP.search(html, at):
        if _OVERREACH.search(found[0]):
            yield "", False, html[at : found.end()]
            at = found.end()
            continue
        if found.start() > at:
            yield "", False, html[at : found.start()]
        at = found.end()
        name, closing = "!--" if found[0] == "<!--" else (found[2] or "").lower(), bool(found[1])
        if name in _UNSEEN and not closing and name not in endless:
            end = _UNSEEN[name].search(html, at - 2 if name == "!--" else at)
            if end and not _FORM.search(html, at, end.start()):
                at = end.end()
            else:
                endless.add(name)
        elif name and name != "!--":
            yield name, closing, found[0]
    yield "", False, html[at:]


def _closed_quotes(tokens: list[_Token]) -> set[int]:
    """The places of the blockquote tags that have their other half."""
    opened: list[int] = []
    starts: list[int] = []
    ends: list[int] = []
    for place, (name, closing, _) in enumerate(tokens):
        if name != "blockquote":
            continue
        if not closing:
            opened.append(place)
        elif opened:
            starts.append(opened.pop())
            ends.append(place)
        elif ends:
            ends[-1] = place  # the earlier end was part of the quoted words
    return {*starts, *ends}


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.quotes = 0
        self._line: list[str] = []

    def write(self, source: str, *, verbatim: bool) -> None:
        source = unescape(source)
        if not verbatim and not _TYPED_QUOTE.search(source):
            source = _SPACES.sub(" ", source)
            if not self._line or self._line[-1].endswith(" "):
                source = source.lstrip(" ")
        for number, text in enumerate(source.replace("\r", "").split("\n")):
            if number:
                self.end_line()
            if text:
                self._line.append(text)

    def end_line(self) -> None:
        # Editors write a no-break space wherever a plain one would collapse.
        line = "".join(self._line).replace("\u00a0", " ").rstrip()
        self.lines.append(f"> {line}" if self.quotes else line)
        self._line = []

    def start_line(self) -> None:
        if self._line:
            self.end_line()

    def end_paragraph(self) -> None:
        self.start_line()
        if self.lines and self.lines[-1]:
            self.lines.append("")
