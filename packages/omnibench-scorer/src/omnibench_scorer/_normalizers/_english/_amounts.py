"""Numbers with the words around them: signs, money, units, fractions, dates and hours."""

from itertools import pairwise, takewhile

from .._languages import word_set
from ._numbers import PAUSE, is_number, ordinal
from ._spoken_pieces import Piece

# What follows a number: one form, or `singular/plural`, then the other ways to write it.
_UNIT_TABLE = """
    dollar/dollars usd, euro/euros eur, pound/pounds gbp lb lbs, rupee/rupees, yen, cent/cents ¢,
    penny/pence pennies, percent pct, degree/degrees deg, quarter/quarters fourths,
    mm millimeter millimeters, cm centimeter centimeters, m meter meters, km kms kilometer kilometers,
    nm nanometer nanometers, inch/inches, foot/feet ft, yard/yards yd yds, mile/miles mi,
    mcg μg microgram micrograms, mg milligram milligrams, g gram grams, kg kgs kilogram kilograms,
    ounce/ounces oz, ml milliliter milliliters, dl deciliter deciliters, l liter liters, gallon/gallons gal,
    teaspoon/teaspoons tsp, tablespoon/tablespoons tbsp, ms millisecond milliseconds,
    kb kilobyte kilobytes, mb megabyte megabytes, gb gigabyte gigabytes, tb terabyte terabytes,
    hz hertz, khz kilohertz, mhz megahertz, ghz gigahertz, db decibel decibels, v volt volts, w watt watts,
    kw kilowatt kilowatts, mw megawatt megawatts, gw gigawatt gigawatts,
    milliwatt/milliwatts, millivolt/millivolts, millijoule/millijoules, megabit/megabits mbit, gigabit/gigabits gbit
"""
UNITS = {
    spelling: (forms.partition("/")[0], forms.rpartition("/")[2])
    for forms, *others in map(str.split, _UNIT_TABLE.split(","))
    for spelling in (*forms.split("/"), *others)
}
# Only the abbreviation is read: `five minute` and `five minutes` stay different.
UNITS |= {
    short: (unit, unit + "s")
    for unit, shorts in {
        "second": "sec secs",
        "minute": "min mins",
        "hour": "h hr hrs",
        "year": "yr yrs",
    }.items()
    for short in shorts.split()
}
UNITS |= {
    "mph": ("mile per hour", "miles per hour"),
    "kph": ("km per hour",) * 2,
    "kmh": ("km per hour",) * 2,
}
_SPELLED_SPEEDS = (["m", "p"], ["k", "p"], ["k", "m"])  # before `h`

_SMALL_CHANGE = {"dollars": "cents", "euros": "cents", "pounds": "pence"}
_SCALES_OF_DEGREES = {"c": "celsius", "centigrade": "celsius", "f": "fahrenheit"}
_MONTHS = word_set("january february march april may june july august september october november december")
_PARTS = word_set("half 3rd quarter 5th 6th 8th 10th dollar")
_SAID_WITH_A = frozenset(str(10**power) for power in (2, 3, 5, 6, 8, 9, 11, 12))

# Written with a space on each side, these are read between two numbers, and are punctuation elsewhere.
OPERATORS = {"-": "minus", "*": "times", "/": "over"}

AMOUNT_WORDS = frozenset({*UNITS, *_MONTHS, "per", "negative", "o'clock", "clock", "centigrade", *OPERATORS})


def write_amounts(words: list[str]) -> list[str]:
    """The words, their numbers already in digits, with each amount in one form."""
    words = _signs_and_articles(_forms_of_several_words(words))
    if not UNITS.keys().isdisjoint(words):
        words = _money(_units(words))
    if not _MONTHS.isdisjoint(words):
        words = _days(words)
    return [word for word in words if word != PAUSE]


def _forms_of_several_words(words: list[str]) -> list[str]:
    written: list[str] = []
    for word in words:
        before = written[-1] if written else ""
        if (before, word) == ("o", "clock") and len(written) > 1 and is_number(written[-2]):
            written[-1] = "o'clock"
        elif word == "h" and written[-2:] in _SPELLED_SPEEDS and len(written) > 2 and is_number(written[-3]):
            written[-2:] = ["".join([*written[-2:], word])]
        elif (before, word) == ("1", "4th"):
            written.append("quarter")
        else:
            written.append(_SCALES_OF_DEGREES.get(word, word) if before in ("degree", "degrees") else word)
    return written


def _signs_and_articles(words: list[str]) -> list[str]:
    written: list[str] = []
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        if word == "negative" and is_number(after):
            written.append("minus")
        elif word in OPERATORS:
            if is_number(before) and is_number(after):
                is_range = word == "-" and (len(before), before) < (len(after), after)
                written.append("to" if is_range else OPERATORS[word])
        elif word == "a" and after in _PARTS:
            written.append("1")
        elif word == "o'clock" and before.isdigit() and is_number(before) and len(before) <= 2:
            written[-1] = f"{before}:00" if int(before) > 12 else before
        elif not (word == "a" and after in _SAID_WITH_A):  # a $100 bill is a hundred dollar bill
            written.append(word)
    return written


def _units(words: list[str]) -> list[str]:
    written: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        if word in UNITS and (before == "per" or (is_number(before) and before[-1].isdigit())):
            written += _unit_after(before, word).split()
        else:
            written.append(word)
    return written


def _unit_after(amount: str, unit: str) -> str:
    singular, plural = UNITS[unit]
    return singular if amount in ("1", "per") and not isinstance(amount, Piece) else plural


def _money(words: list[str]) -> list[str]:
    """`5 dollars and 50 cents` and `5.5 dollars` are `5.50 dollars`; `0.50 dollars` is `50 cents`."""
    count, words = len(words), [*words, *[""] * 6]
    written: list[str] = []
    position = 0
    while position < count:
        word, currency = words[position], _plural(words[position + 1])
        whole, _, cents = word.partition(".")
        if not (
            currency in _SMALL_CHANGE and is_number(word) and (whole + cents).isdigit() and len(cents) <= 2
        ):
            written.append(word)
            position += 1
            continue
        position += 2
        if not cents:
            cents, position = _cents(words, position, _SMALL_CHANGE[currency])
        cents = cents.ljust(2, "0")
        if cents == "00":
            amount = word if word == whole else whole  # a spoken number stays one
            written += [amount, _unit_after(amount, currency)]
        elif whole == "0":
            amount = cents.lstrip("0")
            written += [amount, _unit_after(amount, _SMALL_CHANGE[currency])]
        else:
            written += [f"{whole}.{cents}", currency]
    return written


def _plural(unit: str) -> str:
    return UNITS[unit][1] if unit in UNITS else ""


def _cents(words: list[str], start: int, coin: str) -> tuple[str, int]:
    """Two digits of small change, from `and 5 cents` or a bare `50`, and the position after them."""
    position = start + 1 if words[start] == PAUSE else start
    if words[position] == "and":
        position += 1
    amount, unit = words[position], _plural(words[position + 1])
    if is_number(amount) and amount.isdigit() and len(amount) <= 2:
        if unit == coin or (coin == "pence" and words[position + 1] == "p"):
            return amount.zfill(2), position + 2
        if position == start and len(amount) == 2 and not unit and not isinstance(amount, Piece):
            return amount, position + 1
    return "", start


def _days(words: list[str]) -> list[str]:
    """`May 5` is May fifth, but `May twenty twenty` is a month and a year."""
    written = list(words)
    for position, (month, day) in enumerate(pairwise(words), start=1):
        if month in _MONTHS and is_number(day) and day.isdigit() and len(day) <= 2 and 1 <= int(day) <= 31:
            pieces = takewhile(lambda word: isinstance(word, Piece), words[position + 1 : position + 4])
            if not isinstance(day, Piece) or len("".join(pieces)) >= len("2020"):
                written[position] = ordinal(day.lstrip("0"))
    return written
