"""Whole numbers in English or Chinese words, for an output that has no digits."""

import re
from fractions import Fraction

_ENGLISH = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_VALUES = {
    **dict(zip(_ENGLISH.split(), [*range(20), *range(20, 100, 10)], strict=True)),
    **dict(zip("零一二三四五六七八九两", [*range(10), 2], strict=True)),
}
_FACTORS = {"十": 10, "百": 100, "千": 1000, "hundred": 100}
_GROUPS = {"万": 10**4, "thousand": 1000, "million": 10**6}
_WORDS = [*_VALUES, *_FACTORS, *_GROUPS]
_WORD = rf"\b(?:{'|'.join(filter(str.isascii, _WORDS))})\b"
_CHARACTER = f"[{''.join(word for word in _WORDS if not word.isascii())}]"
_PART_OF_WHOLE = r"[- ](?:point|hal[fv]|third|quarter|and a|\w+ths?\b)|点|分之"
# "One" is a pronoun too, and these characters are in many words, so both count only where an answer would stand.
_RUN = re.compile(
    rf"(?P<minus>minus |negative )?(?P<words>(?:(?!one\b(?![- ]hundred| thousand| million))"
    r"|(?<=\bis )(?!one of)|(?<=: )|^(?=one\W*$))"
    rf"{_WORD}(?:(?:[- ]|(?<=hundred) and |(?<=thousand) and ){_WORD}){{0,20}}+"
    rf"|(?:^|(?<=[是为有于共：]))(?!一[共定些个样起般]){_CHARACTER}{{1,20}}+)(?P<part>(?:{_PART_OF_WHOLE})(?: {_WORD})*+)?"
)


def last_spelled_number(text: str) -> Fraction | None:
    runs = list(_RUN.finditer(text.replace("*", "").lower()))
    if not runs or runs[-1]["part"]:
        return None
    total = group = digits = 0
    for word in re.findall(f"{_WORD}|{_CHARACTER}", runs[-1]["words"]):
        if word in _VALUES:
            digits += _VALUES[word]
        elif word in _FACTORS:
            group, digits = group + (digits or 1) * _FACTORS[word], 0
        else:
            total, group, digits = total + (group + digits or 1) * _GROUPS[word], 0, 0
    return Fraction(total + group + digits) * (-1 if runs[-1]["minus"] else 1)
