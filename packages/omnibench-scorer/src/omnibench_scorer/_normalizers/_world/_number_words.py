"""The ways to say a whole number, by CLDR's rules. Each is given as its letters, without spaces."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import accumulate, chain, product
from math import inf

from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from .._languages import primary_language
from .._memo import Memo
from ._usage import Usage

MAX_DIGITS = 15  # the library finds a rule by a float
_YEARS = range(1000, 3000)
_POWERS = [10**power for power in range(2, 13)]
# Any number is said with the words of these.
_BASIC_NUMBERS = [*range(100), *range(200, 1000, 100), *range(2000, 10_000, 1000), *_POWERS, 2 * 10**6]
_LONGER_NUMBERS = [*range(101, 120), *range(120, 200, 10), 1001, 1100, 1984, 21_000, 232_101, 1_201_222]
_BASIC_ORDINALS = [*range(21), *range(30, 100, 10), *range(100, 1001, 100)]
_BEGINNING = 4  # letters
_LEAST_COMPOUND = 10  # letters. A shorter word may be made of number words by chance.

_Ruleset = tuple[RbnfEngine, str]


class _Engine(RbnfEngine):
    """Remembers the parts of numbers, which the library would work out again for each."""

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.rulesets = RbnfEngine.for_language(language).rulesets
        spell = super().iter_format_number
        self._spell = lru_cache(maxsize=100_000, typed=True)(lambda *given: ["".join(spell(*given))])

    def iter_format_number(
        self, number: float | str | Decimal, ruleset_name: str, radix: int | None = None, tolerance: float = 0
    ) -> list[str]:
        return self._spell(number, ruleset_name)


class NumberWords:
    """The number words of one language, in all its regions and inflections. `letters_of` normalizes a text."""

    def __init__(self, language: str, usage: Usage, letters_of: Callable[[str], str]) -> None:
        self._letters_of, self._not_numbers = (
            Memo(letters_of).__getitem__,
            set(map(letters_of, usage.not_numbers)),
        )
        self._rulesets: dict[FormatPurpose, list[_Ruleset]] = {purpose: [] for purpose in FormatPurpose}
        for name in RbnfEngine.get_supported_languages():
            if primary_language(name) == language:
                self._add_rulesets(_Engine(name))
        self._variants = [
            (re.compile(pattern), replacement) for pattern, replacement in usage.number_variants
        ]
        self._variants.append((self._leading_one(), ""))
        self._forms = lru_cache(maxsize=100_000)(self._spell_with_variants)
        self.ordinals = lru_cache(maxsize=10_000)(self._ordinals)

    def cardinals(self, number: int) -> Iterator[str]:
        """The usual form comes first, and each costs time only when it is reached."""
        for ruleset in self._distinct_cardinals:
            yield from self._forms(number, ruleset)
        for ruleset in self._rulesets[FormatPurpose.YEAR] if number in _YEARS else ():
            yield from self._forms(number, ruleset)

    def decimals(self, number: str) -> set[str]:
        """CLDR's readings of a decimal, which in some languages is a fraction: `две целых пять десятых`."""
        return {self._spell(Decimal(number), each) for each in self._rulesets[FormatPurpose.CARDINAL]} - {""}

    def may_begin(self, letters: str, at: int) -> bool:
        """A quick test of whether a number begins at this offset, even if the letters end before it does."""
        start = letters[at : at + _BEGINNING]
        return start in self._unfinished or not self._beginnings.isdisjoint(accumulate(start))

    def is_made_of_numbers(self, letters: str) -> bool:
        if letters in self._basic or len(letters) < _LEAST_COMPOUND:
            return letters in self._basic
        ends = {0}
        for start in range(len(letters)):
            if start in ends:
                ends.update(end for end in range(start + 2, start + 30) if letters[start:end] in self._basic)
        return len(letters) in ends

    def are_one_number(self, start: str, end: str) -> bool:
        """As `treinta y` and `cinco` are, and `cent` and `cinq`."""
        return start + end in self._basic or self._heads.get(start, 0) > self._basic.get(end, inf)

    def is_surely_number(self, letters: str) -> bool:
        """A word for 1 is not, since it is often the article."""
        return self.is_made_of_numbers(letters) and letters not in {*self._not_numbers, *self.cardinals(1)}

    @cached_property
    def point(self) -> list[str]:
        """What stands between the parts of a decimal."""
        two, five = ("|".join(sorted(set(self.cardinals(n)), key=len, reverse=True)) for n in (2, 5))
        return [
            found[1]
            for form in self.decimals("2.5")
            if (found := re.fullmatch(f"(?:{two})(.+?)(?:{five})", form))
        ]

    @cached_property
    def minus(self) -> list[str]:
        forms = (
            (self._spell(-7, each), self._spell(7, each)) for each in self._rulesets[FormatPurpose.CARDINAL]
        )
        return [
            negative.removesuffix(plain) for negative, plain in forms if negative.endswith(plain) and negative
        ]

    @cached_property
    def _distinct_cardinals(self) -> list[_Ruleset]:
        """Many rulesets differ only in what is folded away, as Switzerland's does by its `ss`."""
        distinct: dict[tuple[str, ...], _Ruleset] = {}
        for ruleset in self._rulesets[FormatPurpose.CARDINAL]:
            numbers = chain(_BASIC_NUMBERS, _LONGER_NUMBERS)
            distinct.setdefault(tuple(self._spell(number, ruleset) for number in numbers), ruleset)
        return list(distinct.values())

    @cached_property
    def _basic(self) -> dict[str, int]:
        return {form: number for number in _BASIC_NUMBERS for form in self.cardinals(number)}

    @cached_property
    def _heads(self) -> dict[str, int]:
        """Hundreds and thousands as they are said before a smaller number, and the bound on that number."""
        return {
            form.removesuffix(tail): 100 if head < 1000 else 1000
            for head, rest in product([*range(100, 1001, 100), 2000], (7, 27))
            for form, tail in product(self.cardinals(head + rest), self.cardinals(rest))
            if form.endswith(tail)
        }

    @cached_property
    def _beginnings(self) -> set[str]:
        longer = (form for number in _LONGER_NUMBERS for form in self.cardinals(number))
        ordinals = (form for number in _BASIC_ORDINALS for form in self.ordinals(number))
        return {form[:_BEGINNING] for form in chain(self._basic, longer, ordinals)}

    @cached_property
    def _unfinished(self) -> set[str]:
        return {start for beginning in self._beginnings for start in accumulate(beginning)}

    def _add_rulesets(self, engine: RbnfEngine) -> None:
        for name in sorted(engine.rulesets, key=lambda name: name != "spellout-numbering"):
            if not engine.rulesets[name].is_private and not name.endswith("-days"):  # of the lunar calendar
                self._rulesets[FormatPurpose.from_ruleset_name(name)].append((engine, name))

    def _leading_one(self) -> re.Pattern[str]:
        """The `ein` of `einhundert`, which people often leave out."""
        rulesets = self._rulesets[FormatPurpose.CARDINAL]
        ones = {self._spell(1, ruleset) for ruleset in rulesets} - {""}
        powers = {self._spell(power, ruleset) for power in (100, 1000, 10**6) for ruleset in rulesets}
        choices = {
            f"{re.escape(one)}(?={re.escape(power.removeprefix(one)[:4])})"
            for one in ones
            for power in powers
            if power.startswith(one) and power != one
        }
        return re.compile(f"^(?:{'|'.join(sorted(choices, reverse=True))})")

    def _ordinals(self, number: int) -> tuple[str, ...]:
        rulesets = self._rulesets[FormatPurpose.ORDINAL]
        return tuple(
            {form: None for ruleset in rulesets for form in self._spell_with_variants(number, ruleset)}
        )

    def _spell_with_variants(self, number: int, ruleset: _Ruleset) -> list[str]:
        forms = [form] if (form := self._spell(number, ruleset)) else []
        for pattern, replacement in self._variants:
            for form in list(filter(pattern.search, forms)):
                variants = pattern.sub(replacement, form), pattern.sub(replacement, form, 1)
                forms += [variant for variant in dict.fromkeys(variants) if variant not in forms]
        return forms

    def _spell(self, number: int | Decimal, ruleset: _Ruleset) -> str:
        """An empty string where the rules give up, or fall back on digits."""
        engine, name = ruleset
        try:
            text = "".join(engine.iter_format_number(number, name))
        except (RbnfError, RecursionError):
            return ""
        letters = "".join(
            map(self._letters_of, text.replace("\xad", " ").split())
        )  # a soft hyphen parts compounds
        return "" if " " in letters else letters  # only digits have spaces around them
