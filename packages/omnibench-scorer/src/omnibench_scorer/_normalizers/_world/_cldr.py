"""A language tag, as the locale whose data in Unicode's CLDR applies to it."""

from contextlib import suppress

from babel import Locale, UnknownLocaleError
from babel.core import get_global

from .._languages import primary_language


def language_of(tag: str) -> str:
    """As `primary_language`, with every alias that CLDR knows: `he` for `iw` and `heb`."""
    primary = primary_language(tag)
    return primary_language(get_global("language_aliases").get(primary, primary))


def locale_of(tag: str) -> Locale:
    """The locale of the tag's language and region, or of its language, or else the one that has no words."""
    language = language_of(tag)
    subtags = tag.replace("_", "-").split("-")[1:]
    script = [subtag for subtag in subtags[:1] if len(subtag) == 4]
    region = [subtag for subtag in subtags[len(script) :][:1] if len(subtag) == 2 or subtag.isdigit()]
    for parts in (script + region, region, script, []):
        with suppress(UnknownLocaleError, ValueError):
            locale = Locale.parse("_".join([language, *parts]))
            if primary_language(locale.language) == language:
                return locale
    return Locale("root")
