"""The ways to say what is written at one place in a text: a number, a time, a price or an abbreviation."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import TypeAlias

from babel import Locale

from .._joins import digits_as_written
from .._memo import Memo
from .._unicode import is_unspaced
from ._marked import Dotted, Suffixed
from ._number_words import MAX_DIGITS, NumberWords
from ._short_forms import ShortForm, scale_words, short_forms
from ._usage import Usage, rewriter

Slot: TypeAlias = int | tuple[str, ...]
"""A whole number in words or in digits, or a choice of letters. No letters stand for a gap between words."""

Phrasing: TypeAlias = tuple[int, int, list[Slot]]
"""The written words from the first place to the second, as they may be said."""

_MAX_SPELLED_DIGITS = 30
_MAX_PREFIX = 2  # letters, as in Arabic and Hebrew
_DECIMAL = re.compile(r"([0-9]+)(?:\.([0-9]+))?")
_TIME = re.compile(r"([01]?[0-9]|2[0-4])[:.]([0-5][0-9])")


class Phraser:
    """Gives phrasings in one language. `words_of` is the normalizer's."""

    def __init__(
        self, language: str, locale: Locale, usage: Usage, words_of: Callable[[str], list[str]]
    ) -> None:
        respell = rewriter(usage.number_spellings)
        self._words_of, self._usage = words_of, usage
        # Spaces keep digits from running into each other.
        self.letters = Memo(
            lambda word: f" {word} " if digits_as_written(word) else respell(word)
        ).__getitem__
        self.numbers = NumberWords(language, usage, self._letters_of)
        self._digits = {str(digit): tuple(set(self.numbers.cardinals(digit))) for digit in range(10)}
        self._point = self._choice([*usage.point, *self.numbers.point])
        self._minus = self._choice([*usage.minus, *self.numbers.minus])
        scales = scale_words(locale) | usage.scales
        self._scales = {self._letters_of(word): value for word, value in scales.items()}
        self._and_a_half = self._choice(usage.and_a_half)
        self._halves = {number: self._choice(names) for number, names in usage.halves.items()}
        months = [name for context in locale.months.values() for name in context["wide"].values()]
        self._dates = self._choice([*months, *usage.dates])
        self._short_forms = defaultdict[str, list[tuple[ShortForm, tuple[str, ...]]]](list)
        for short in short_forms(locale, usage, words_of):
            for word in dict.fromkeys(short.words):
                if not word.isdigit():
                    self._short_forms[word].append((short, self._choice(short.readings)))
        self._hours = self._choice([*usage.clock, *self._readings_of("h")])
        self._minutes = self._choice([*usage.minutes, *self._readings_of("min")])
        self._currencies = {
            name: names
            for shorts in self._short_forms.values()
            for short, names in shorts
            if short.kind == "currency"
            for name in names
        }
        self._amounts = lru_cache(maxsize=100_000)(lambda number: list(self._ways_to_say(number)))

    def is_read(self, word: str) -> bool:
        """Whether the word may have a phrasing."""
        return word in self._short_forms or bool(digits_as_written(word))

    def may_say_number(self, word: str) -> bool:
        """A quick test of whether the word may hold a number word, at its start or after a short prefix."""
        letters = self.letters(word)
        starts = range(min(len(letters) - 1, _MAX_PREFIX) + 1)
        if letters.startswith(self._halves.get("0.5", ())):
            return True
        return letters in self._scales or any(self.numbers.may_begin(letters, at) for at in starts)

    def is_beside_scale(self, words: Sequence[str], at: int) -> bool:
        """Then digits may be part of a larger number, as in `1万5千`."""
        return self._scale_at(words, at - 1) > 1 or self._scale_at(words, at + 1) > 1

    def usual_reading(self, word: str) -> str:
        """The letters of the commonest way to say the word, or an empty string. A lone letter has too many."""
        if word.isascii() and word.isdigit():
            return next(self.numbers.cardinals(int(word)), "") if len(word) <= MAX_DIGITS else ""
        return "" if len(word) == 1 and word.isalpha() else next(iter(self._readings_of(word)), "")

    def phrasings(self, words: Sequence[str], at: int) -> Iterator[Phrasing]:
        """Those that cover `words[at]`. For a whole number, the likeliest come first."""
        word = words[at]
        if not digits_as_written(word):
            yield from self._of_short_form(words, at)
            return
        following = self.letters(words[at + 1]) if at + 1 < len(words) else ""
        is_whole = _is_whole(word)
        if is_whole and isinstance(word, Dotted | Suffixed):
            yield from self._of_ordinal(word, following, at)
        if is_whole:
            yield at, at + 1, [int(word)]
        for slots in self._amounts(word):
            yield at, at + 1, slots
        if is_whole:
            yield from self._of_number_in_word(words, at, following)
            yield from self._of_date(words, at)
        elif ":" in word or isinstance(word, Dotted):
            yield from self._of_time(word, following, at)
        if number := _DECIMAL.fullmatch(word):
            if number[2] == "5" and following and _is_whole(number[1]):  # `dos kilos y medio`
                units = (following, *self._readings_of(words[at + 1]))
                yield at, at + 2, [int(number[1]), units, self._and_a_half]
            yield from self._of_large_amount(words, at)
            yield from self._of_price(number, following, at, at + 2)
            if words[at + 2 : at + 3] == ["$"]:
                yield from self._of_price(number, f"{following}$", at, at + 3)

    def _ways_to_say(self, number: str) -> Iterator[list[Slot]]:
        """Those beside the plain name of a whole number."""
        if number.startswith("-"):
            yield from ([self._minus, *slots] for slots in self._written_or_said(number[1:]))
        elif _is_whole(number):
            yield from self._in_scales(int(number))
            if len(number) > 2:
                yield self._digit_by_digit(number)
        elif len(number) <= _MAX_SPELLED_DIGITS and (parts := _DECIMAL.fullmatch(number)):
            whole, fraction = parts.groups()
            if not fraction:
                yield self._digit_by_digit(whole)
            elif _is_whole(whole):
                yield from ([int(whole), self._point, *slots] for slots in self._after_point(fraction))
                if fraction == "5":
                    yield [int(whole), self._and_a_half]
                    yield [self._halves.get(number, ())]
                if len(number) <= MAX_DIGITS and not fraction.endswith("0"):
                    yield [tuple(self.numbers.decimals(number))]

    def _written_or_said(self, number: str) -> Iterator[list[Slot]]:
        yield [int(number) if _is_whole(number) else (self.letters(number),)]
        yield from self._amounts(number)

    def _digit_by_digit(self, digits: str) -> list[Slot]:
        return [self._digits[digit] for digit in digits]

    def _after_point(self, digits: str) -> Iterator[list[Slot]]:
        """`05` as it is written, as `zero five`, and `025` also as `zero twenty-five`."""
        yield [(f" {digits} ",)]
        yield self._digit_by_digit(digits)
        if 1 < len(rest := digits.lstrip("0")) <= MAX_DIGITS:
            yield [*self._digit_by_digit(digits.removesuffix(rest)), int(rest)]

    def _in_scales(self, number: int) -> Iterator[list[Slot]]:
        """2500000 as `2,5 Millionen`, and 35000 as `3万5000`."""
        for scale in sorted({scale for scale in self._scales.values() if scale <= 2 * number}):
            names = tuple(name for name, value in self._scales.items() if value == scale)
            count, rest = divmod(number, scale)
            fraction = str(scale + rest)[1:].rstrip("0")
            if not rest:
                yield [count, names]
            elif count and rest * 10 >= scale:
                yield [count, names, rest]
            if count and fraction == "5":
                yield [count, names, self._and_a_half]
            if 0 < len(fraction) <= 2:
                yield from ([*slots, names] for slots in self._written_or_said(f"{count}.{fraction}"))

    def _of_ordinal(self, digits: str, suffix: str, at: int) -> Iterator[Phrasing]:
        ordinals = self.numbers.ordinals(int(digits))
        if isinstance(digits, Dotted):
            yield at, at + 1, [ordinals]
            return
        ending = "o" if suffix == "°" else suffix  # it stands in for `º`
        forms = (
            [*ordinals, *self.numbers.cardinals(int(digits))] if self._usage.inflected_digits else ordinals
        )
        yield at, at + 2, [tuple(form for form in forms if form.endswith(ending))]

    def _of_number_in_word(self, words: Sequence[str], at: int, following: str) -> Iterator[Phrasing]:
        """`3-fach` as `dreifach`, and `و3` as `وثلاثة`."""
        if following and not following.startswith(" ") and not is_unspaced(following[0]):
            yield at, at + 2, [int(words[at]), (following,)]
        if at and self._usage.number_prefixes and not digits_as_written(words[at - 1]):
            yield at - 1, at + 1, [(self.letters(words[at - 1]),), int(words[at])]

    def _of_date(self, words: Sequence[str], at: int) -> Iterator[Phrasing]:
        neighbours = map(self.letters, words[max(0, at - 1) : at + 3])
        if any(letters in self._dates for letters in neighbours):
            yield at, at + 1, [self.numbers.ordinals(int(words[at]))]
            yield at, at + 1, self._digit_by_digit(words[at])

    def _of_time(self, word: str, following: str, at: int) -> Iterator[Phrasing]:
        if not (time := _TIME.fullmatch(word)):
            return
        hour, minutes = int(time[1]), time[2]
        yield at, at + 1, [tuple(f" {digits}:{minutes} " for digits in (hour, f"{hour:02}"))]
        ways: list[list[Slot]] = [[hour, self._hours], [hour]] if minutes == "00" else []
        as_number: list[Slot] = [int(minutes)]
        for said in [as_number, *self._after_point(minutes)]:
            ways += [[hour, self._hours, *said, self._minutes], [hour, self._hours, *said]]
        if ":" in word and not self._usage.minutes:
            ways += [[hour, ("",), *said] for said in self._after_point(minutes)]
        # The `Uhr` of `14:30 Uhr` is said after the hour.
        for end, slots in product([at + 1, at + 2] if following in self._hours else [at + 1], ways):
            if end == at + 1 or self._hours in slots:
                yield at, end, slots

    def _of_large_amount(self, words: Sequence[str], at: int) -> Iterator[Phrasing]:
        """`3.5万` and `3万5千` as `三万五千`, or as any other writing of 35000."""
        value, end, last_scale = Fraction(), at, self._scale_at(words, at - 1)
        while end < len(words) and len(words[end]) <= MAX_DIGITS and _DECIMAL.fullmatch(words[end]):
            count, scale, after = Fraction(words[end]), 1, end + 1
            while self._scale_at(words, after) > scale:  # `2千万`
                scale, after = scale * self._scale_at(words, after), after + 1
            if scale == 1 and len(words[end]) == 1 and self._usage.drops_last_scale:
                scale = last_scale // 10 or 1
            is_rest = end > at and count * scale < last_scale and (scale > 1 or bool(self._usage.scales))
            if not (is_rest or (end == at and scale > 1)):
                return
            value, end, last_scale = value + count * scale, after, scale
            if _is_whole(str(value)):
                yield from ((at, end, slots) for slots in self._written_or_said(str(value)))

    def _scale_at(self, words: Sequence[str], at: int) -> int:
        return self._scales.get(self.letters(words[at]), 1) if 0 <= at < len(words) else 1

    def _of_price(self, number: re.Match[str], currency: str, at: int, end: int) -> Iterator[Phrasing]:
        """`3,50 €` as `drei Euro fünfzig`."""
        whole, fraction = number.groups("")
        if len(fraction) != 2 or not _is_whole(whole) or currency not in self._currencies:
            return
        names, cents = self._currencies[currency], self._choice(self._usage.cents)
        if fraction == "00":
            yield at, end, [int(whole), names]
        elif whole == "0":
            yield at, end, [int(fraction), cents]
        link = ("", *self._choice(self._usage.plus_cents))
        for ending in ([cents], []):
            yield at, end, [int(whole), names, link, int(fraction), *ending]

    def _of_short_form(self, words: Sequence[str], at: int) -> Iterator[Phrasing]:
        for short, readings in self._short_forms[words[at]]:
            start = at - short.words.index(words[at])
            end = start + len(short.words)
            if start >= 0 and tuple(words[start:end]) == short.words:
                is_sign = not "".join(short.words).isalnum()
                if short.kind == "title" or is_sign or (start and self._ends_number(words[start - 1])):
                    yield start, end, [readings]

    def _ends_number(self, word: str) -> bool:
        letters = self.letters(word)
        return letters.startswith(" ") or letters in self._scales or self.numbers.is_made_of_numbers(letters)

    def _readings_of(self, word: str) -> tuple[str, ...]:
        return next((names for short, names in self._short_forms.get(word, ()) if short.words == (word,)), ())

    def _letters_of(self, text: str) -> str:
        return "".join(map(self.letters, self._words_of(text)))

    def _choice(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(filter(None, dict.fromkeys(map(self._letters_of, dict.fromkeys(texts)))))


def _is_whole(word: str) -> bool:
    """Whether it is a whole number that has a name. `007` has none."""
    return word.isascii() and word.isdigit() and len(word) <= MAX_DIGITS and (word[0] != "0" or word == "0")
