"""What a language needs beyond CLDR's data. `usage.toml` holds it."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files

from msgspec import Struct, toml


class Usage(Struct, frozen=True, forbid_unknown_fields=True):
    """Each pair is a regular expression and its replacement, for text that is already folded."""

    like: str = ""
    """Another language, whose entry stands for this one."""
    spellings: list[tuple[str, str]] = []
    """Optional marks and variant spellings. They are rewritten in every word."""
    number_spellings: list[tuple[str, str]] = []
    """Forms of a number word that are made one, only to hold the word against digits."""
    number_variants: list[tuple[str, str]] = []
    """Other ways to say a number. Each may or may not apply to CLDR's reading, written without spaces."""
    not_numbers: list[str] = []
    """Number words that are as often another word."""
    look_alikes: list[str] = []
    """Regular expressions for words that hold a number's letters and not its meaning, such as `Achtung`."""
    number_prefixes: bool = False
    """Whether a word before a number is written as part of it."""
    scales: dict[str, int] = {}
    """Words for hundreds and thousands that follow digits, beside CLDR's."""
    drops_last_scale: bool = False
    """Whether `1万5` stands for `1万5千`."""
    and_a_half: list[str] = []
    halves: dict[str, list[str]] = {}
    """Words of their own for 0.5 and 1.5."""
    dotted_ordinals: bool = False
    inflected_digits: bool = False
    """Whether a suffix on digits may be the case ending of a cardinal: `5-ти`."""
    percent_first: bool = False
    point: list[str] = []
    minus: list[str] = []
    clock: list[str] = []
    """What is said between the hour and the minutes, beside the unit of hours."""
    minutes: list[str] = []
    plus_cents: list[str] = []
    """What may be said between a currency and its cents."""
    cents: list[str] = []
    dates: list[str] = []
    """Words beside which plain digits may be an ordinal, as they may beside a month."""
    endings: list[str] = []
    """The case endings of units and currencies."""
    titles: dict[str, list[str]] = {}
    """Abbreviations and signs that are read anywhere."""
    units: dict[str, list[str]] = {}
    """Those that are read only beside a number."""


@cache
def _table() -> dict[str, Usage]:
    return toml.decode(files(__package__).joinpath("usage.toml").read_bytes(), type=dict[str, Usage])


def usage_of(language: str) -> Usage:
    usage = _table().get(language, Usage())
    return _table()[usage.like] if usage.like else usage


def rewriter(rules: list[tuple[str, str]]) -> Callable[[str], str]:
    """A function that applies each rule in turn."""
    compiled = [(re.compile(pattern), replacement) for pattern, replacement in rules]

    def rewrite(text: str) -> str:
        for pattern, replacement in compiled:
            text = pattern.sub(replacement, text)
        return text

    return rewrite
