"""Signs and abbreviations, and the words for them. Those of units and currencies are CLDR's."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from babel import Locale
from babel.numbers import get_currency_name, get_currency_symbol
from babel.units import format_unit

from .._unicode import is_unspaced
from ._usage import Usage

# CLDR's name for each unit, and its international symbol.
_UNITS = {
    "length-kilometer": "km",
    "length-meter": "m",
    "length-centimeter": "cm",
    "length-millimeter": "mm",
    "area-square-kilometer": "km²",
    "area-square-meter": "m²",
    "area-hectare": "ha",
    "volume-cubic-meter": "m³",
    "volume-liter": "l",
    "volume-centiliter": "cl",
    "volume-milliliter": "ml",
    "mass-tonne": "t",
    "mass-kilogram": "kg",
    "mass-gram": "g",
    "mass-milligram": "mg",
    "mass-microgram": "µg",
    "duration-hour": "h",
    "duration-minute": "min",
    "duration-second": "s",
    "duration-millisecond": "ms",
    "speed-kilometer-per-hour": "km/h",
    "speed-meter-per-second": "m/s",
    "angle-degree": "°",
    "temperature-celsius": "°C",
    "temperature-fahrenheit": "°F",
    "concentr-percent": "%",
    "concentr-permille": "‰",
    "electric-volt": "V",
    "power-milliwatt": "mW",
    "power-watt": "W",
    "power-kilowatt": "kW",
    "power-megawatt": "MW",
    "energy-kilowatt-hour": "kWh",
    "energy-kilocalorie": "kcal",
    "frequency-hertz": "Hz",
    "frequency-megahertz": "MHz",
    "frequency-gigahertz": "GHz",
    "digital-megabit": "Mb",
    "digital-gigabit": "Gb",
    "digital-megabyte": "MB",
    "digital-gigabyte": "GB",
    "digital-terabyte": "TB",
}
# A currency, its signs, and a namesake. What the two names share, such as `dollar`, is said for the sign too.
_CURRENCIES = (
    ("EUR", "€", "EUR"),
    ("USD", "$ US$", "CAD"),
    ("GBP", "£", "EGP"),
    ("CHF", "Fr", "DJF"),
    ("INR", "₹ Rs", "PKR"),
    ("RUB", "₽", "BYN"),
    ("KRW", "₩", "KPW"),
    ("MXN", "", "CLP"),
    ("SEK", "kr", "NOK"),
    ("CZK", "Kč", "SEK"),
    *((code, sign, "") for code, sign in map(str.split, ["JPY ¥", "CNY ¥", "BRL R$", "PLN zł", "TRY ₺"])),
    *((code, sign, "") for code, sign in map(str.split, ["UAH ₴", "ILS ₪", "HUF Ft", "IDR Rp", "VND ₫"])),
)
_COUNTS = (0, 1, 2, 3, 7, 11, 100)  # one of each plural form, in any language


class ShortForm(NamedTuple):
    """`readings` are texts. A `unit` or `currency` is read only beside a number, unless it is a sign."""

    words: tuple[str, ...]
    readings: list[str]
    kind: str


def scale_words(locale: Locale) -> dict[str, int]:
    """The words and abbreviations for thousands, millions and the like, and the value of each."""
    return {word: value for length in ("short", "long") for word, value in _scales(locale, length)}


def _scales(locale: Locale, length: str) -> Iterator[tuple[str, int]]:
    for patterns in locale.compact_decimal_formats.get(length, {}).values():
        for value, pattern in patterns.items():
            found = re.fullmatch(r"0\s?([^0]+?)(?:'\.')?", pattern.pattern)
            if found and not re.fullmatch("[A-Za-z]", found[1]):  # `5 M` cannot be told from `5 m`
                yield found[1], int(value)


def short_forms(locale: Locale, usage: Usage, words_of: Callable[[str], list[str]]) -> list[ShortForm]:
    """Every short form of the locale, the longest first. `words_of` is the normalizer's."""
    entries = [("title", [short], names) for short, names in usage.titles.items()]
    entries += [("unit", [short], names) for short, names in usage.units.items()]
    for unit, symbol in _UNITS.items():
        entries.append(
            ("unit", [symbol, *_unit_names(locale, unit, "short")], _unit_names(locale, unit, "long"))
        )
    for word, value in _scales(locale, "short"):
        entries.append(("unit", [word], [name for name, same in _scales(locale, "long") if same == value]))
    for code, signs, namesake in _CURRENCIES:
        shorts = [code, *signs.split(), get_currency_symbol(code, locale)]
        entries.append(("currency", shorts, _currency_names(locale, code, namesake)))
    readings = defaultdict[tuple[str, ...], list[str]](list)
    kinds: dict[tuple[str, ...], str] = {}
    for kind, shorts, names in entries:
        inflected = [name + ending for name in names for ending in ["", *usage.endings]]
        for short in dict.fromkeys(shorts):
            if (words := tuple(words_of(short))) and not is_unspaced(words[0][0]):
                readings[words] += [*inflected, *shorts]
                kinds[words] = "title" if kinds.get(words) == "title" else kind
    return [
        ShortForm(words, readings[words], kinds[words]) for words in sorted(readings, key=len, reverse=True)
    ]


def _unit_names(locale: Locale, unit: str, length: str) -> list[str]:
    """The unit in each plural form, that for several first. A name in two parts around the number is left out."""
    names = []
    for count in reversed(_COUNTS):
        before, number, after = format_unit(count, unit, length, "0", locale).partition(str(count))  # type: ignore[arg-type]
        if number and not (before.strip() and after.strip()) and unit not in after:
            names.append((before + after).strip())
    return list(dict.fromkeys(names))


def _currency_names(locale: Locale, code: str, namesake: str) -> list[str]:
    """The currency's names without its country, and then in full."""
    country = locale.territories.get(code[:2], "").lower()
    plain, full = [], []
    for count in reversed(_COUNTS):
        name, other = (get_currency_name(each, count, locale) for each in (code, namesake))
        words = [word for word in re.split(r"[\s-]", name.lower()) if word[:4] not in country]
        plain += (
            [word for word in words if word in other.lower().split()]
            if namesake
            else sorted(words, key=len)[:1]
        )
        full.append(name)
    return list(dict.fromkeys(plain + full))
