"""Number words, read into digits.

Each reader takes the words and a position, and gives what it read and the position after it.
"""

from typing import NamedTuple, Self

# Two signs stand among the words until their numbers have been read.
PAUSE = ","  # any punctuation that ends a number
FRACTION = "⁄"  # comes before a written fraction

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
CONNECTIVES = frozenset({"a", "and", "point", "half", FRACTION, *CURRENCY_SIGNS})

_AND_A_HALF = [["and", one, "half"] for one in ("a", "one", "1")]

# Readers look this far ahead without testing for the end.
_PADDING = [""] * 5

# Limits on what is read as one number, so that a loop is not. Further digits are pieces for the join rule.
_MAX_DECIMALS = 4
_MAX_POINTS = 3  # as in an IP address


class Spoken(str):
    """The digits of a number that was said in words. `said` has those words, with hyphens between them."""

    said: str

    def __new__(cls, digits: str, said: str) -> Self:
        number = super().__new__(cls, digits)
        number.said = said
        return number


class _Read(NamedTuple):
    value: int
    ending: str
    end: int


def read_numbers(words: list[str]) -> list[str]:
    """The words with each number in digits, and a currency sign as a word after its amount."""
    words = _mixed_fractions(words)
    count, words = len(words), words + _PADDING
    read: list[str] = []
    position = 0
    while position < count:
        currency = CURRENCY_SIGNS.get(words[position])
        number, end = _number(words, position + 1 if currency else position)
        if not number:
            read.append(currency or words[position])
            position += 1
            continue
        said = [word for word in words[position:end] if word != PAUSE]
        read.append(number if currency or any(map(is_number, said)) else Spoken(number, "-".join(said)))
        if currency and words[end] not in (currency, currency[:-1]):
            read += [currency, PAUSE] if is_number(words[end]) else [currency]  # `$5 50` is not `$5.50`
        position = end
    return read


def _mixed_fractions(words: list[str]) -> list[str]:
    """`2 1/2` is said with an `and`."""
    return [
        "and" if word == FRACTION else word
        for before, word in zip(["", *words], words, strict=False)
        if word != FRACTION or before.isdigit()
    ]


def ordinal(digits: str) -> str:
    """`21st` for `21`."""
    teen = digits[-2:-1] == "1"
    return digits + ("th" if teen else {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1], "th"))


def is_number(word: str) -> bool:
    """Whether the word is written in digits, with or without a point or an ending."""
    return "0" <= word[:1] <= "9"


def _number(words: list[str], start: int) -> tuple[str, int]:
    """A whole number with its decimals and scale, or an empty string."""
    if half := _half_of_a_scale(words, start):
        return str(half.value), half.end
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
    if len(digits) <= 3 and words[end : end + 3] in _AND_A_HALF:
        digits, end = digits + ".5", end + 3
    for _ in range(1 if words[start] == "point" else _MAX_POINTS):
        if words[end] == "point" and (decimals := _decimals(words, end + 1))[0]:
            digits, end = f"{digits}.{decimals[0]}", decimals[1]
    scale = _SCALES.get(words[end], 0)
    # `a thousand million` is one number, and `thousand thousand` is two.
    if digits.count(".") <= 1 and scale > _SCALES.get(words[end - 1], 0):
        digits, end = _scaled(digits, scale), end + 1
    return digits, end


def _half_of_a_scale(words: list[str], start: int) -> _Read | None:
    """`half a million`, or `a half million`."""
    if words[start : start + 2] not in (["half", "a"], ["a", "half"]):
        return None
    scale = _SCALES.get(words[start + 2], 0)
    return _Read(scale // 2, "", start + 3) if scale >= 10**6 else None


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
    if end - start > _MAX_DECIMALS:
        end = start + 1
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
    if scale == 1 and is_number(words[group.end - 1]):  # `two thousand 20 mg tablets`
        return False
    size = group.value * scale
    return 0 < size < last_scale and not (after_pause and size < min(100, last_scale // 100))


def _implied_one(words: list[str], start: int) -> _Read | None:
    """The one that `a thousand` and `the hundredth` leave unsaid."""
    end = start + (words[start] == "a")
    _, ending = _SCALE_FORMS.get(words[end], (0, "s"))
    return None if ending == "s" else _Read(1, "", end)


def _under_thousand(words: list[str], start: int) -> _Read | None:
    """Also counts of hundreds, as in `nineteen hundred and five`."""
    head = _under_hundred(words, start) or _written(words, start)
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
    if word not in _SMALL_FORMS:
        return None
    tens = _Read(*_SMALL_FORMS[word], start + 1)
    units, ending = _SMALL_FORMS.get(after, (0, ""))
    if tens.ending or tens.value < 20 or not 0 < units < 10:
        return tens
    # a thirty second pause, the twenty twenty first quarter
    if ending and ((before, after) == ("a", "second") or before == word == "twenty"):
        return tens
    return _Read(tens.value + units, ending, start + 2)


def _written(words: list[str], start: int) -> _Read | None:
    """The digits of `250 thousand`."""
    word = words[start]
    if len(word) <= 3 and "1" <= word[:1] <= "9" and word.isdigit():
        return _Read(int(word), "", start + 1)
    return None
