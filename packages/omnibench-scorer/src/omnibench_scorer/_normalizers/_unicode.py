"""What every normalizer needs to know of Unicode: composed forms, and scripts without spaces."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal

# Letters, marks and punctuation, but not digits: a run of digits is one word in any script.
_UNSPACED_RANGES = (
    (0x0E01, 0x0E4F),  # Thai
    (0x0E81, 0x0ECF),  # Lao
    (0x0EDC, 0x0F1F),  # Lao, Tibetan
    (0x0F34, 0x103F),  # Tibetan, Myanmar
    (0x104A, 0x108F),  # Myanmar
    (0x1780, 0x17DF),  # Khmer
    (0x1950, 0x19CF),  # Tai Le, New Tai Lue
    (0x1A20, 0x1A7F),  # Tai Tham
    (0x2E80, 0x2FDF),  # Han radicals
    (0x3001, 0x312F),  # CJK punctuation, kana, Bopomofo
    (0x31A0, 0x31FF),  # Bopomofo, kana
    (0x3400, 0xA4CF),  # Han, Yi
    (0xF900, 0xFAFF),  # Han
    (0xFF61, 0xFF9F),  # half-width kana
    (0x1AFF0, 0x1B16F),  # kana
    (0x20000, 0x3FFFF),  # Han
)
_UNSPACED_CLASS = "".join(f"{chr(first)}-{chr(last)}" for first, last in _UNSPACED_RANGES)
_RANGE_EDGES = [edge for first, last in _UNSPACED_RANGES for edge in (first, last + 1)]

_SHORT_TEXT_CHARS = 1000
_may_be_unspaced = re.compile(r"[^\x00-\u0e00]").search


def is_unspaced(character: str) -> bool:
    """Whether the character is of a script that is written without spaces between words."""
    return bisect_right(_RANGE_EDGES, ord(character)) % 2 == 1


def split_unspaced(text: str) -> list[str]:
    """Split on white space, with each character of an unspaced script a word of its own."""
    if text.isascii():
        return text.split()
    return re.findall(rf"[^\s{_UNSPACED_CLASS}]+|\S", text)


def join_spaced(words: Sequence[str]) -> str:
    """The words with a space between them, but none beside a character of an unspaced script."""
    text = " ".join(words)
    if text.isascii() or not _may_be_unspaced(text):
        return text
    return re.sub(f" (?:(?=[{_UNSPACED_CLASS}])|(?<=[{_UNSPACED_CLASS}] ))", "", text)


def is_invisible(character: str) -> bool:
    """Whether the character only steers layout: joiners, soft hyphens, direction marks, glyph selectors."""
    return (
        unicodedata.category(character) == "Cf"
        or "\ufe00" <= character <= "\ufe0f"
        or "\U000e0100" <= character <= "\U000e01ef"
        or character in "\u034f\u180b\u180c\u180d\u0640"  # the last stretches Arabic letters
    )


def normalize(form: Literal["NFC", "NFD"], text: str) -> str:
    """`unicodedata.normalize`, in linear time."""
    return unicodedata.normalize(form, text if len(text) <= _SHORT_TEXT_CHARS else break_mark_runs(text))


def break_mark_runs(text: str) -> str:
    """The text with a grapheme joiner after each 64 combining marks in a row, which no real text has.

    CPython puts such a run in order in quadratic time. The joiner ends a run, as in Unicode's stream-safe form.
    """
    if len(text) <= _SHORT_TEXT_CHARS or text.isascii():
        return text
    return re.sub(r"(?:[^\w\x00-\x7f]|[\uff9e\uff9f]){64}", "\\g<0>\u034f", text)
