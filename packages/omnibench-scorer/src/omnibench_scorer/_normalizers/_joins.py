"""The join rule of `standard`: adjacent words match a word if they spell it."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Editops

from ._kept_apart import ELIDING_LANGUAGES, LONE_WORDS, VOWELS, phrases_kept_apart
from ._languages import UNSPACED_LANGUAGES
from ._memo import Memo

_MAX_PART = 64  # characters in the first word of a join, and in the last


class Match(NamedTuple):
    """`expected[start:end]` and `found[found_start:found_end]` are two ways to write the same thing."""

    start: int
    end: int
    found_start: int
    found_end: int


def digits_as_written(word: str) -> str:
    """The word if it is a number in digits, and otherwise an empty string."""
    return word if word.removeprefix("-")[:1].isdigit() else ""


class JoinRule:
    """Says which adjacent words spell a word, in one language.

    `digits_of` gives the digits of a word that is a number, and an empty string for any other word.
    """

    def __init__(self, language: str, digits_of: Callable[[str], str] = digits_as_written) -> None:
        self._kept_apart = phrases_kept_apart(language)
        self._elides = language in ELIDING_LANGUAGES
        self._unspaced = language in UNSPACED_LANGUAGES
        self._digits_of = digits_of
        self._digits = Memo(digits_of).__getitem__
        self._is_piece = Memo(lambda word: digits_of(word) not in ("", word)).__getitem__
        self._openers = Memo(self._opening_words).__getitem__
        self._last_parts = Memo(_last_parts).__getitem__
        # What a word adds to a join. Words that match have the same spelling, but that is not enough.
        self.spelling: Callable[[str], str] = Memo(self._spelling).__getitem__

    def is_number(self, word: str) -> bool:
        """Whether a normalized word is a number, in digits or in words."""
        return bool(self._digits_of(word))

    def is_inside_number(self, words: Sequence[str], gap: int) -> bool:
        """Whether the words on both sides of `words[gap]`'s start say one number. Here a number is one word."""
        return False

    def matches(
        self, expected: Sequence[str], found: Sequence[str], edits: Editops, most: int
    ) -> list[Match]:
        """Matches for the words that `edits` counts as errors. The search stops once it has `most`.

        A word that is already correct is never traded for a join. Bulk scoring calls this for most pairs, and
        few have a join, so each word first gets a quick test.
        """
        if self._unspaced and _are_letters(expected) and _are_letters(found):
            return []
        matches: list[Match] = []
        our_words, their_words, openers = set(expected), set(found), self._openers
        for kind, ours, theirs in edits.as_list():  # type: ignore[misc]  # rapidfuzz's stub has five fields
            if kind != "insert":
                first = openers(expected[ours])
                if first is None or not first.isdisjoint(their_words):
                    for start, end in self._find(expected[ours], found, their_words):
                        matches.append(Match(ours, ours + 1, start, end))
            if kind != "delete":
                first = openers(found[theirs])
                if first is None or not first.isdisjoint(our_words):
                    for start, end in self._find(found[theirs], expected, our_words):
                        matches.append(Match(start, end, theirs, theirs + 1))
            if len(matches) >= most:
                return matches[:most]
        return matches

    def _find(self, word: str, words: Sequence[str], distinct: set[str]) -> list[tuple[int, int]]:
        """Each `(start, end)` where `words[start:end]` is another way to write the word. `distinct` is their set."""
        runs = []
        if not self._last_parts(word).isdisjoint(distinct):
            for start, end in _runs(word.replace("'", ""), " ".join(words).replace("'", "").split(" ")):
                if (
                    self._spell_word(words[start:end], word)
                    and " ".join(words[start : end + 1]) not in self._kept_apart
                ):
                    runs.append((start, end))
        if self._digits(word) and (self._is_piece(word) or any(map(self._is_piece, distinct))):
            for start, end in _runs(self.spelling(word), list(map(self.spelling, words))):
                if self._spell_number(words[start:end], word):
                    runs.append((start, end))
        return runs

    def _opening_words(self, word: str) -> frozenset[str] | None:
        """The words that another way to write this word could begin with. None for a number, which has too many."""
        return None if self._digits(word) else frozenset(accumulate(word[:-1][:_MAX_PART]))

    def _spelling(self, word: str) -> str:
        return self._digits_of(word).replace(":", "") or word.replace("'", "")

    def _spell_word(self, parts: Sequence[str], word: str) -> bool:
        if len(parts) == 1 or " ".join(parts) in self._kept_apart or any(map(digits_as_written, parts)):
            return False
        are_letters = all(len(part.removesuffix("'s")) == 1 for part in parts)
        rest = word
        for part, following in pairwise(parts):
            if not rest.startswith(part):
                return False
            rest = rest.removeprefix(part)
            if rest.startswith("'"):  # `l' eau` has lost its apostrophe, and `l'eau` has not
                rest = rest[1:]
            elif not are_letters and (part in LONE_WORDS or following in LONE_WORDS):
                return False
            elif self._elides and len(part) == 1 and following[0] in VOWELS and len(parts) == 2:
                return False  # `l' a` is not `la`
        return rest == parts[-1]

    def _spell_number(self, parts: Sequence[str], number: str) -> bool:
        if len(parts) == 1:
            if parts[0] == number:
                return False
            if digits_as_written(parts[0]) and digits_as_written(number):  # `3:30` is not `330`
                return self._digits(parts[0]) == self._digits(number)
            return bool(self._digits(parts[0]))
        are_spoken = all(self._digits(part) and not digits_as_written(part) for part in parts)
        return are_spoken or all(part.endswith("-") for part in parts[:-1])


class AnyJoins(JoinRule):
    """The rule without its exceptions, and without numbers' other readings: kaldialign's compound merging."""

    def __init__(self) -> None:
        super().__init__("und", lambda word: "")

    def _find(self, word: str, words: Sequence[str], distinct: set[str]) -> list[tuple[int, int]]:
        return [(start, end) for start, end in _runs(word, words) if end > start + 1]


def _are_letters(words: Sequence[str]) -> bool:
    return isinstance(words, str) or len("".join(words)) == len(words)


def _last_parts(word: str) -> frozenset[str]:
    """The words that a join into this word could end with."""
    return frozenset([word[start:] for start in range(max(1, len(word) - _MAX_PART), len(word))])


def _runs(whole: str, parts: Sequence[str]) -> list[tuple[int, int]]:
    """Each `(start, end)` where `parts[start:end]`, written without spaces, are `whole`."""
    letters = "".join(parts)
    offset = letters.find(whole)
    if offset < 0:
        return []
    runs, gaps = [], [0, *accumulate(map(len, parts))]
    while offset >= 0:
        start, end = bisect_left(gaps, offset), bisect_left(gaps, offset + len(whole))
        if gaps[start] == offset and gaps[end] == offset + len(whole):
            runs.append((start, end))
        offset = letters.find(whole, offset + 1)
    return runs
