"""Numbers said in pieces: `five five five oh one four two`, `nineteen eighty four`, `three thirty`."""

import re
from itertools import groupby, pairwise

from .._folding import PAUSE
from .._languages import word_set
from ._numbers import CARDINALS, DIGITS, is_number

FRACTION = "⁄"  # stands before a written fraction

_OH = ("oh", "o")
_REPEATS = {"double": 2, "triple": 3, "treble": 3}
_MAX_PIECES = 40  # more than any account number has, so that a recognizer stuck on a digit is not one error
_CURRENCIES = word_set("dollar dollars euro euros")  # not pounds: a weight is often said as `one eighty`

DIGIT_STRING_WORDS = frozenset({*_OH, *_REPEATS, "nought", FRACTION})


def read_zeros(words: list[str]) -> list[str]:
    """The words with `zero` for each `oh` that is a digit, and `55` for `double five`."""
    padded = ["", "", *words, "", ""]
    position = 2
    for is_oh, same in groupby(words, _OH.__contains__):
        end = position + len(list(same))
        if is_oh and _are_zeros(padded[position - 2 : position], end - position, padded[end : end + 2]):
            padded[position:end] = ["zero"] * (end - position)
        position = end
    read: list[str] = []
    for before, word, after in zip(padded[1:-3], padded[2:-2], padded[3:-1], strict=True):
        if before in _REPEATS and _is_digit(word):
            digits = DIGITS.get(word, word) * _REPEATS[before]
            read[-1:] = digits if _is_digit(after) else [digits]
        elif word == FRACTION:
            read += ["and"] if before.isdigit() else []
        else:
            read.append("zero" if word == "nought" and after == "point" else word)
    return read


def _is_digit(word: str) -> bool:
    return word in DIGITS or (len(word) == 1 and is_number(word))


def _are_zeros(before: list[str], count: int, after: list[str]) -> bool:
    if before[1] == "point" or before[1] in _REPEATS or after[0] == "point":
        return True
    digit_follows = _is_digit(after[0]) or after[0] in _REPEATS
    if before[1] in CARDINALS or before[1].isdigit() or before[1] == "hundred":
        ends_digits = _is_digit(before[1]) and (_is_digit(before[0]) or before[0] in (*_REPEATS, "zero"))
        return digit_follows or count > 1 or ends_digits
    in_digits = after[1] in CARDINALS or after[1] in _OH or after[1] in _REPEATS
    return (digit_follows and (count > 1 or in_digits)) or (
        before[1] == PAUSE and _is_digit(before[0]) and digit_follows
    )


def join_digits(words: list[str]) -> list[str]:
    """Numbers that follow one another, as the one string of digits that they may be said for."""
    joined: list[str] = []
    pieces: list[str] = []
    for word, after in pairwise([*words, ""]):
        if pieces and (len(pieces) == _MAX_PIECES or not _extends(pieces, word, after)):
            joined += _string(pieces)
            pieces = []
        if is_number(word):
            pieces.append(word)
        else:
            joined.append(word)
    return joined + _string(pieces)


def _extends(pieces: list[str], word: str, after: str) -> bool:
    if not (is_number(word) and pieces[-1].isdigit()) or _is_quantity(pieces[-1]) or _is_year(pieces):
        return False
    if word.isdigit() and not _is_quantity(word):
        return len(pieces) > 1 or after not in _CURRENCIES  # ten twenty dollar bills
    if word.isdigit() and pieces[0].startswith("0") and len(pieces[0]) > 2:  # an area code
        return True
    digits_so_far = sum(map(len, pieces[:3]))
    if word.isdigit():  # one fifty million
        return digits_so_far == 1 and len(word) % 3 == 2
    if word.endswith("s"):  # nineteen eighties
        return word[:-1].isdigit()
    return digits_so_far <= 2 and word.replace(".", "", 1).isdigit()  # one oh one point five


def _is_year(pieces: list[str]) -> bool:
    """`2019`, `20 19` or `19 0 5`. Four lone digits are more likely the start of a longer string."""
    return len(pieces) < 4 and len(pieces[0]) in (2, 4) and bool(re.fullmatch("(19|20)..", "".join(pieces)))


def _is_quantity(digits: str) -> bool:
    return len(digits) > 4 and digits.endswith("000") and not digits.startswith("0")


def _string(pieces: list[str]) -> list[str]:
    """Nobody says `two three` for 23 or `twelve three` for 123, so such a pair stays apart."""
    if len(pieces) == 2:
        first, second = pieces
        if len(first) <= 2 and not first.startswith("0") and len(second.partition(".")[0]) == 1:
            return pieces
    return ["".join(pieces)] if pieces else []
