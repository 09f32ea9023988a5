"""The templates, once for each language, with its catalogue and its way of writing times and numbers."""

import re
from datetime import UTC, datetime
from functools import cache, lru_cache, partial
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
from markupsafe import escape

from referee.chain.networks import LOCAL_CHAIN_ID, network_of
from referee.games import GAMES
from referee.lobby.starts import WEEKDAYS
from referee.money import dollars
from referee.site.ring import colour, ring
from referee.site.slugs import anchor, model_slug, slug
from referee.site.wording import Wording
from referee.store.hidden import Covered

LANGUAGES = {"en": "English", "ko": "한국어"}
CATALOGUES = Path(__file__).with_name("locale")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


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


def templates(language: str) -> Environment:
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

    def when(moment: float, zone: str, pattern: str) -> str:
        return format_datetime(datetime.fromtimestamp(int(moment), UTC), str(pattern), ZoneInfo(zone), locale)

    environment.globals.update(
        language=language,
        languages=LANGUAGES,
        all_games=tuple(GAMES),
        anchor=anchor,
        network_of=network_of,
        local_chain_id=LOCAL_CHAIN_ID,
        words_of=cache(partial(Wording, environment)),
        ring=ring,
    )
    environment.filters.update(
        when=when,
        iso=lambda moment: datetime.fromtimestamp(int(moment), UTC).isoformat(),
        xml=lambda text: escape(_NOT_XML.sub("\ufffd", text)),
        weekday=dict(zip(WEEKDAYS, map(locale.days["format"]["wide"].get, range(7)), strict=True)).get,
        slug=slug,
        model_slug=model_slug,
        colour=colour,
        dollars=dollars,
        number=lru_cache(4096)(partial(format_decimal, locale=locale)),
        from_now=partial(format_timedelta, add_direction=True, threshold=1.5, locale=locale),
    )
    environment.tests["covered"] = lambda text: isinstance(text, Covered)
    return environment
