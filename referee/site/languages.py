"""The templates, once for each language, with its catalogue and its way of writing times and numbers."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, partial
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from zoneinfo import ZoneInfo

from babel import Locale
from babel.dates import format_datetime, format_timedelta
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from referee.games import GAMES
from referee.protocol.letters import dollars
from referee.site.ring import ring
from referee.site.wording import Wording

LANGUAGES = {"en": "English", "ko": "한국어"}
CATALOGUES = Path(__file__).with_name("locale")


def catalogue_file(language: str) -> Path:
    return CATALOGUES / language / "LC_MESSAGES" / "messages.po"


def _translations(language: str) -> NullTranslations:
    """Compiled in memory, so that there is no .mo file to build or to go stale."""
    if not catalogue_file(language).exists():
        return NullTranslations()
    compiled = BytesIO()
    with catalogue_file(language).open("rb") as source:
        write_mo(compiled, read_po(source))
    return GNUTranslations(BytesIO(compiled.getvalue()))


@cache
def templates(language: str, href: Callable[..., str]) -> Environment:
    environment = Environment(
        loader=PackageLoader("referee.site"),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.install_gettext_translations(_translations(language), newstyle=True)  # type: ignore[attr-defined]
    environment.policies["ext.i18n.trimmed"] = True
    locale = Locale.parse(language)

    def when(moment: float, zone: str, pattern: str) -> Markup:
        utc = datetime.fromtimestamp(int(moment), UTC)
        local = format_datetime(utc, str(pattern), ZoneInfo(zone), locale)
        return Markup('<time datetime="{}">{}</time>').format(utc.isoformat(), local)

    environment.globals.update(
        language=language,
        languages=LANGUAGES,
        all_games=tuple(GAMES),
        href=href,
        words_of=cache(partial(Wording, environment)),
        ring=ring,
    )
    environment.filters.update(
        when=when,
        dollars=dollars,
        number=partial(format_decimal, locale=locale),
        from_now=partial(format_timedelta, add_direction=True, threshold=1.5, locale=locale),
    )
    return environment
