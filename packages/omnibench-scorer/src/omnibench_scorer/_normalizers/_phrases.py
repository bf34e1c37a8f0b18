"""Finding given phrases among normalized words, however the text spaces them."""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Sequence, Set
from itertools import accumulate, compress, count
from operator import contains, or_

from msgspec import Struct

from ._memo import Memo

_NONE = frozenset[str]()
_LAST_CHARACTER = "\U0010ffff"


class Occurrence(Struct, frozen=True):
    """`words[start:end]` is a phrase called `name`. It is `exact` if the words are the phrase's own."""

    name: str
    start: int
    end: int
    exact: bool


class PhraseFinder:
    """Finds the phrases that were added to it.

    Words match a phrase if they have the same `spelling`, and `respace` then turns them into the phrase.
    A phrase neither begins nor ends inside a spoken number.
    """

    def __init__(
        self,
        spelling: Callable[[str], str],
        respace: Callable[[list[str], list[str]], list[str]],
        is_inside_number: Callable[[list[str], int], bool] = lambda words, gap: False,
    ) -> None:
        self._spelling, self._respace, self._is_inside_number = spelling, respace, is_inside_number
        self._phrases: dict[str, list[tuple[str, list[str]]]] = {}
        self._sorted: list[str] = []
        self._followers = Memo(self._next_spellings).__getitem__

    def add(self, name: str, phrase: list[str]) -> None:
        """Several phrases may have the same name. One without words is never found. Add all before `find`."""
        if letters := "".join(map(self._spelling, phrase)):
            self._phrases.setdefault(letters, []).append((name, phrase))

    def name_of(self, words: list[str]) -> str | None:
        """The name of the first phrase that the words match as a whole."""
        for name, phrase in self._phrases.get("".join(map(self._spelling, words)), ()):
            if self._respace(phrase, words) == phrase:
                return name
        return None

    def find(self, words: Sequence[str]) -> list[Occurrence]:
        """Every occurrence that is not inside a longer one of the same name."""
        words, spelled = list(words), list(map(self._spelling, words))
        # A phrase is one word or begins with two, so the other positions need no closer look.
        is_phrase = map(self._phrases.__contains__, spelled)
        may_go_on = map(contains, map(self._followers, spelled), [*spelled[1:], ""])
        starts = compress(count(), map(or_, is_phrase, may_go_on))
        found: list[Occurrence] = []
        covered_to: dict[str, int] = {}
        for start in starts:
            for occurrence in self._starting_at(start, words, spelled):
                if occurrence.end > covered_to.get(occurrence.name, 0) and not (
                    self._is_inside_number(words, start) or self._is_inside_number(words, occurrence.end)
                ):
                    covered_to[occurrence.name] = occurrence.end
                    found.append(occurrence)
        return found

    def _starting_at(self, start: int, words: list[str], spelled: list[str]) -> list[Occurrence]:
        """The longest first."""
        found: list[Occurrence] = []
        letters, end, last = spelled[start], start + 1, len(words)
        while True:
            if letters in self._phrases and not (end < last and _is_mark(words[end][0])):
                run = words[start:end]
                for name, phrase in self._phrases[letters]:
                    if run == phrase or self._respace(phrase, run) == phrase:
                        found.insert(0, Occurrence(name, start, end, run == phrase))
            if end == last or spelled[end] not in self._followers(letters):
                return found
            letters, end = letters + spelled[end], end + 1

    def _next_spellings(self, letters: str) -> Set[str]:
        """The spellings with which a phrase could go on from these letters."""
        if len(self._sorted) < len(self._phrases):
            self._sorted = sorted(self._phrases)
        start = bisect_right(self._sorted, letters)
        if start == len(self._sorted) or not self._sorted[start].startswith(letters):
            return _NONE
        followers: set[str] = set()
        for phrase in self._sorted[start : bisect_right(self._sorted, letters + _LAST_CHARACTER, start)]:
            followers.update(accumulate(phrase[len(letters) :]))
        return followers


def _is_mark(character: str) -> bool:
    """In Thai a tone mark is a word of its own, and a phrase must not end just before one."""
    return not character.isascii() and unicodedata.category(character).startswith("M")
