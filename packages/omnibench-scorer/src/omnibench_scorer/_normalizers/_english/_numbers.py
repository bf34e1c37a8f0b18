"""Number words, read into digits.

Each reader takes the words and a position, and gives what it read and the position after it.
"""

from typing import NamedTuple

from .._folding import PAUSE

_UNDER_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}

CARDINALS = {word: value for value, word in enumerate(_UNDER_TWENTY.split())}
CARDINALS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), start=2)}
DIGITS = {word: str(value) for word, value in CARDINALS.items() if value < 10}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

CURRENCY_SIGNS = {"$": "dollars", "€": "euros", "£": "pounds", "¥": "yen", "₹": "rupees"}


def _with_endings(values: dict[str, int]) -> dict[str, tuple[int, str]]:
    """Each word, its ordinal and its plural, with the value and the ending: none, `th` or `s`."""
    forms = {}
    for word, value in values.items():
        stem = word[:-1] + "ie" if word.endswith("y") else word
        forms[word] = (value, "")
        forms[_IRREGULAR_ORDINALS.get(word, stem + "th")] = (value, "th")
        if word != "one":
            forms[stem + ("es" if word == "six" else "s")] = (value, "s")
    return forms


_SMALL_FORMS = _with_endings(CARDINALS)
_SCALE_FORMS = _with_endings(_SCALES)

NUMBER_WORDS = frozenset({*_SMALL_FORMS, *_SCALE_FORMS})
CONNECTIVES = frozenset({"a", "and", "point", "half", *CURRENCY_SIGNS})

# Readers look this far ahead without testing for the end.
_PADDING = [""] * 5


class _Read(NamedTuple):
    value: int
    ending: str
    end: int


def read_numbers(words: list[str]) -> list[str]:
    """The words with each number in digits, a currency sign as a word after its amount, and no pauses."""
    count, words = len(words), words + _PADDING
    read: list[str] = []
    position = 0
    while position < count:
        word = words[position]
        currency = CURRENCY_SIGNS.get(word)
        number, end = _number(words, position + bool(currency))
        if number:
            read.append(number)
            if currency and words[end] not in (currency, currency[:-1]):
                read.append(currency)
            position = end
        else:
            if word != PAUSE:
                read.append(currency or word)
            position += 1
    return read


def ordinal(digits: str) -> str:
    """`21st` for `21`."""
    teen = digits[-2:-1] == "1"
    return digits + ("th" if teen else {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1], "th"))


def is_number(word: str) -> bool:
    """Whether the word is written in digits, with or without a point or an ending."""
    return "0" <= word[:1] <= "9"


def _number(words: list[str], start: int) -> tuple[str, int]:
    """A whole number with its decimals and scale, or an empty string."""
    if whole := _whole(words, start):
        digits, end = str(whole.value), whole.end
        if whole.ending:
            return (ordinal(digits) if whole.ending == "th" else digits + "s"), end
    elif is_number(words[start]):
        digits, end = words[start], start + 1
        if not digits.replace(".", "").isdigit():
            return digits, end
    elif words[start] == "point" and _decimals(words, start + 1)[0]:
        digits, end = "0", start
    else:
        return "", start
    if (
        len(digits) <= 3
        and words[end] == "and"
        and words[end + 1] in ("a", "one", "1")
        and words[end + 2] == "half"
    ):
        digits, end = digits + ".5", end + 3
    fields = [digits]
    while words[end] == "point" and (decimals := _decimals(words, end + 1))[0]:
        fields.append(decimals[0])
        end = decimals[1]
    digits = ".".join(fields)
    if words[end] in _SCALES and digits.count(".") <= 1:
        digits, end = _scaled(digits, _SCALES[words[end]]), end + 1
    return digits, end


def _scaled(digits: str, scale: int) -> str:
    places = len(str(scale)) - 1
    whole, _, decimals = digits.partition(".")
    decimals = decimals.ljust(places, "0")
    whole = (whole + decimals[:places]).lstrip("0") or "0"
    return f"{whole}.{decimals[places:]}".rstrip("0").rstrip(".")


def _decimals(words: list[str], start: int) -> tuple[str, int]:
    """What follows `point`: digit after digit, or a number as in `three point twenty five`."""
    end = start
    while words[end] in DIGITS:
        end += 1
    if end > start:
        return "".join(DIGITS[word] for word in words[start:end]), end
    if is_number(words[start]) and words[start].isdigit():
        return words[start], start + 1
    small = _under_hundred(words, start)
    return (str(small.value), small.end) if small and not small.ending else ("", start)


def _whole(words: list[str], start: int) -> _Read | None:
    """Groups under a thousand, each with a smaller scale than the one before."""
    group = _under_thousand(words, start) or _implied_one(words, start)
    if group is None:
        return None
    total, last_scale = 0, 10**15
    while True:
        scale, ending = _SCALE_FORMS.get(words[group.end], (0, ""))
        if group.ending or scale < 1000 or (ending == "s" and scale > 1000):
            return _Read(total + group.value, group.ending, group.end)
        total, last_scale, end = total + group.value * scale, scale, group.end + 1
        after_comma = end + (words[end] == PAUSE)
        group = _under_thousand(words, after_comma + (words[after_comma] == "and"))
        if ending or group is None or not _continues(words, group, last_scale, after_pause=after_comma > end):
            return _Read(total, ending, end)


def _continues(words: list[str], group: _Read, last_scale: int, *, after_pause: bool) -> bool:
    """`two thousand and three` is one number; `two thousand and three thousand` is two."""
    scale = 1 if group.ending else _SCALES.get(words[group.end], 1)
    size = group.value * scale
    return 0 < size < last_scale and not (after_pause and size < min(100, last_scale // 100))


def _implied_one(words: list[str], start: int) -> _Read | None:
    """The one that `a thousand` and `the hundredth` leave unsaid."""
    end = start + (words[start] == "a")
    _, ending = _SCALE_FORMS.get(words[end], (0, "s"))
    return None if ending == "s" else _Read(1, "", end)


def _under_thousand(words: list[str], start: int) -> _Read | None:
    """Also counts of hundreds, as in `nineteen hundred and five`."""
    head = _under_hundred(words, start) or _written(words, start, 3)
    if head is None and (one := _implied_one(words, start)) and words[one.end].startswith("hundred"):
        head = one
    if head is None or head.ending:
        return head
    scale, ending = _SCALE_FORMS.get(words[head.end], (0, ""))
    if scale != 100:
        return head
    hundreds = _Read(head.value * 100, ending, head.end + 1)
    said_and = words[hundreds.end] == "and"
    rest = None if ending else _under_hundred(words, hundreds.end + said_and)
    if rest is None or rest.value == 0 or words[rest.end] == "hundred":
        return hundreds
    if not said_and and rest.value < 10 and words[rest.end] in DIGITS:  # eight hundred five five five
        return hundreds
    return _Read(hundreds.value + rest.value, rest.ending, rest.end)


def _under_hundred(words: list[str], start: int) -> _Read | None:
    word, before, after = words[start], words[start - 1], words[start + 1]
    tens = _Read(*_SMALL_FORMS[word], start + 1) if word in _SMALL_FORMS else _written(words, start, 2)
    units, ending = _SMALL_FORMS.get(after, (0, ""))
    if tens is None or tens.ending or tens.value < 20 or tens.value % 10 or not 0 < units < 10:
        return tens
    # a 30 second pause, a thirty second pause, the twenty twenty first quarter
    if ending and (is_number(word) or (before, after) == ("a", "second") or before == word == "twenty"):
        return tens
    return _Read(tens.value + units, ending, start + 2)


def _written(words: list[str], start: int, max_digits: int) -> _Read | None:
    word = words[start]
    if len(word) <= max_digits and "1" <= word[:1] <= "9" and word.isdigit():
        return _Read(int(word), "", start + 1)
    return None
