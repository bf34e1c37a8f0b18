"""The join rule outside English: digits and abbreviations also match the words that they are read as.

Reading goes only from digits to words. So a word counts as a number only where the other text has that number.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate, count, product

from babel import Locale
from rapidfuzz.distance import Editops

from .._joins import JoinRule, Match, digits_as_written
from .._memo import Memo
from ._marked import Paused
from ._phrasing import Phraser, Slot
from ._usage import Usage

_REACH = 100  # how many words, or Thai characters, from its place in the alignment a reading may begin
_NUMBER_WORDS = 3  # on each side of a gap, enough to tell whether a number goes on
_NUMBER_CHARACTERS = 7  # the same where each character is a word, as in Thai `เก้าสิบ`
_LEAST_WITH_PAUSE = 1000  # `zweitausend, dreihundert` may be one number
# The Thai and Lao vowels and marks that belong to the consonant before them, so that `สามี` does not hold `สาม`.
_INSIDE_SYLLABLE = re.compile("[\u0e30-\u0e3a\u0e47-\u0e4e\u0eb0-\u0ebc\u0ec8-\u0ecd]")


class ReadingRule(JoinRule):
    """`words_of` is the normalizer's."""

    def __init__(
        self, language: str, locale: Locale, usage: Usage, words_of: Callable[[str], list[str]]
    ) -> None:
        super().__init__(language)
        self._make_phraser = partial(Phraser, language, locale, usage, words_of)
        self._look_alikes = re.compile("|".join(usage.look_alikes) or "(?!)").finditer
        self._is_read = Memo(lambda word: self._phraser.is_read(word)).__getitem__
        self._may_say_number = Memo(lambda word: self._phraser.may_say_number(word)).__getitem__

    @cached_property
    def _phraser(self) -> Phraser:
        return self._make_phraser()

    def is_number(self, word: str) -> bool:
        phraser = self._phraser
        return bool(digits_as_written(word)) or phraser.numbers.is_surely_number(phraser.letters(word))

    def is_inside_number(self, words: Sequence[str], gap: int) -> bool:
        reach = _NUMBER_CHARACTERS if self._unspaced else _NUMBER_WORDS
        before, after = words[max(0, gap - reach) : gap], words[gap : gap + reach]
        if not before or type(before[-1]) is Paused:
            return False
        starts = [self._as_said(before[start:]) for start in range(len(before))]
        ends = [self._as_said(after[: end + 1]) for end in range(len(after))]
        return any(
            self._phraser.numbers.are_one_number(start, end)
            for (start, starts_in_digits), (end, ends_in_digits) in product(starts, ends)
            if not (starts_in_digits and ends_in_digits)  # `20 5` is two numbers
        )

    def matches(
        self, expected: Sequence[str], found: Sequence[str], edits: Editops, most: int
    ) -> list[Match]:
        matches = super().matches(expected, found, edits, most)
        is_read, ours, theirs = self._is_read, [], []
        operations: list[tuple[str, int, int]] = edits.as_list()  # type: ignore[assignment]  # the stub has five fields
        for kind, at, found_at in operations:
            if kind != "insert" and is_read(expected[at]):
                ours.append((at, found_at))
            if kind != "delete" and is_read(found[found_at]):
                theirs.append((found_at, at))
        if ours:
            wrong = [found_at for kind, _, found_at in operations if kind != "delete"]
            matches += [Match(*spans) for spans in self._read(expected, ours, found, wrong)]
        if theirs:
            wrong = [at for kind, at, _ in operations if kind != "insert"]
            matches += [Match(*spans[2:], *spans[:2]) for spans in self._read(found, theirs, expected, wrong)]
        return matches[:most]

    def _as_said(self, words: Sequence[str]) -> tuple[str, bool]:
        """The letters that the words are said with, and whether any of them is in digits."""
        letters = "".join(map(self._phraser.letters, map(self.spelling, words)))
        return letters, any(map(digits_as_written, words))

    def _opening_words(self, word: str) -> frozenset[str] | None:
        """No join spells digits here."""
        return frozenset() if digits_as_written(word) else super()._opening_words(word)

    def _spelling(self, word: str) -> str:
        return self._phraser.usual_reading(word) or super()._spelling(word)

    def _read(
        self, written: Sequence[str], places: list[tuple[int, int]], spoken: Sequence[str], wrong: list[int]
    ) -> Iterator[tuple[int, int, int, int]]:
        """The spans of `written` at `places`, each with a span of `spoken` that says it.

        A place comes with the one that is aligned with it. A reading begins at a word that is `wrong`.
        """
        if not any(map(self._may_say_number, map(spoken.__getitem__, wrong))):
            beside_scale = partial(self._phraser.is_beside_scale, written)
            places = [
                (at, aligned) for at, aligned in places if not written[at].isdigit() or beside_scale(at)
            ]
        if not places:
            return
        text = _SpokenText(spoken, self._phraser)
        for at, aligned in places:
            starts = [start for start in wrong if abs(start - aligned) <= _REACH]
            for first, last, slots in self._phraser.phrasings(written, at) if starts else ():
                spans = [span for span in text.find(slots, starts) if not self._looks_alike(spoken, *span)]
                if last < len(written) and written[last].isdigit() and written[last - 1].isdigit():
                    # `20, 3` is not `vingt-trois`.
                    spans = [span for span in spans if not self.is_inside_number(spoken, span[1])]
                yield from ((first, last, *span) for span in spans)
                if spans and written[at].isdigit() and not self._phraser.is_beside_scale(written, at):
                    break

    def _looks_alike(self, words: Sequence[str], start: int, end: int) -> bool:
        """Whether `words[start:end]` lie within a word that is only spelled with a number."""
        gap = "" if self._unspaced else " "
        before, inside, after = (
            gap.join(part)
            for part in (words[max(0, start - 3) : start], words[start:end], words[end : end + 6])
        )
        first = len(before + gap)
        return any(
            found.start() <= first and first + len(inside) <= found.end()
            for found in self._look_alikes(gap.join([before, inside, after]))
        )


class _SpokenText:
    """Words as a string of letters, so that spacing does not matter to a reading."""

    def __init__(self, words: Sequence[str], phraser: Phraser) -> None:
        letters = list(map(phraser.letters, words))
        self._words, self._letters, self._numbers = words, "".join(letters), phraser.numbers
        self._offsets = list(accumulate(map(len, letters), initial=0))
        self._gaps = dict(zip(self._offsets, count(), strict=False))

    def find(self, slots: list[Slot], starts: Iterable[int]) -> list[tuple[int, int]]:
        """The spans that fill the slots, and begin at one of the words `starts`."""
        spans: list[tuple[int, int]] = []
        end = 0
        for start in starts:
            if start >= end and (end := self._end(slots, 0, self._offsets[start])):
                spans.append((start, end))
        return spans

    def _end(self, slots: list[Slot], index: int, at: int) -> int:
        """The number of the word after the last slot, or 0 if the slots from `index` on are not said at `at`."""
        letters = self._letters
        if index == len(slots):
            return self._gaps.get(at, 0)
        slot = slots[index]
        choices: Iterable[str]
        if not isinstance(slot, int):
            # `euros` comes before `euro`, and `grad celsius` before `grad`.
            choices = sorted([each for each in slot if letters.startswith(each, at)], key=len, reverse=True)
        elif letters.startswith(" ", at):
            choices = [f" {slot} "]
        else:
            choices = self._numbers.cardinals(slot) if self._numbers.may_begin(letters, at) else ()
        for choice in choices:
            is_said = letters.startswith(choice, at) if choice else at in self._gaps
            if is_said and isinstance(slot, int) and _INSIDE_SYLLABLE.match(letters, at + len(choice)):
                continue
            if is_said and (end := self._end(slots, index + 1, at + len(choice))):
                is_small = isinstance(slot, int) and slot < _LEAST_WITH_PAUSE
                return 0 if is_small and self._has_pause(at, at + len(choice)) else end
        return 0

    def _has_pause(self, start: int, end: int) -> bool:
        """Whether one stands between these offsets."""
        inside = self._words[bisect_right(self._offsets, start) - 1 : bisect_left(self._offsets, end) - 1]
        return Paused in map(type, inside)
