"""What every normalizer needs to know of Unicode: composed forms, and scripts without spaces."""

import re
import unicodedata
from bisect import bisect_right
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

# CPython sorts a run of combining marks in quadratic time. No real text has a run this long.
_NORMALIZED_AT_ONCE = 256


def is_unspaced(character: str) -> bool:
    """Whether the character is of a script that is written without spaces between words."""
    return bisect_right(_RANGE_EDGES, ord(character)) % 2 == 1


def split_unspaced(text: str) -> list[str]:
    """Split on white space, with each character of an unspaced script a word of its own."""
    if text.isascii():
        return text.split()
    return re.findall(rf"[^\s{_UNSPACED_CLASS}]+|\S", text)


def join_spaced(words: list[str]) -> str:
    """The words with a space between them, but none beside a character of an unspaced script."""
    text = " ".join(words)
    if text.isascii() or not re.search(r"[^\x00-\u0e00]", text):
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
    """`unicodedata.normalize` in linear time: a run of hundreds of marks is put in order piece by piece."""
    if len(text) <= _NORMALIZED_AT_ONCE or text.isascii():
        return unicodedata.normalize(form, text)
    pieces = []
    start = 0
    while start < len(text):
        end = start + _NORMALIZED_AT_ONCE
        limit = min(end + _NORMALIZED_AT_ONCE, len(text))
        while end < limit and _joins_previous(text[end]):
            end += 1
        pieces.append(unicodedata.normalize(form, text[start:end]))
        start = end
    return "".join(pieces)


def _joins_previous(character: str) -> bool:
    first = unicodedata.normalize("NFKD", character)[0]
    return unicodedata.category(first)[0] == "M" or "\u1160" <= first <= "\u11ff"  # Hangul vowels and finals
