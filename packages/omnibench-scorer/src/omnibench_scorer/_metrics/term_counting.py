"""Counting terms in a reference and its output: in the raw text, and after the normalizer."""

import re
from collections.abc import Iterable, Sequence

from .._normalizers import Normalizer, Occurrence
from .term_matching import TermMatcher

Counts = dict[str, int]

# The signs that tell `.NET` from `net`, `C++` from `C`, and `AS&I` from `as I`.
_SIGNS_OF_A_NAME = re.compile(r"[+#&]|(?<!\S)[.-](?=\w)")


class TermCounter:
    """Counts terms by name. An occurrence counts once, however many ways it is found.

    Terms that the normalizer reads alike, or that are equivalents, are one term, named by the first given.
    Any sample's term can be invented in another, so `terms` holds them all. `everywhere` names the `vocabulary`'s.
    """

    def __init__(self, terms: Iterable[str], vocabulary: Iterable[str], normalizer: Normalizer) -> None:
        terms = list(terms)
        self._normalizer = normalizer
        self._raw = TermMatcher([*terms, *(member for group in normalizer.equivalents for member in group)])
        self._normalized = normalizer.phrase_finder()
        # `whisper` and `words` read `dove` in `dove's`, which is too little to call the term invented.
        self._splits_possessives = "dove" in normalizer.words("dove's")
        self._names: dict[str, str] = {}  # by the raw matcher's spelling
        groups = _groups_by_member(normalizer, self._raw)
        for term in terms:
            self._add(term, groups)
        self._raw_names = self._without_nested_writings()
        self.everywhere = set(map(self.name, vocabulary))

    def name(self, term: str) -> str | None:
        """The name under which the term is counted. None if it holds no word."""
        return self._names.get(self._raw.spelling(term) or "")

    def count(
        self,
        reference: str,
        output: str,
        expected_words: Sequence[str],
        words: Sequence[str],
        respaced_words: Sequence[str],
    ) -> tuple[Counts, Counts, Counts]:
        """How often each term is in the reference, may have survived in the output, and is surely in the output.

        The words are the reference's, the output's, and the output's after `respace`.
        """
        find = self._normalized.find
        expected_raw, occurrences = self._count_raw(reference), find(expected_words)
        expected = expected_normalized = _by_name(occurrences) if occurrences else {}
        if expected_raw != expected_normalized:
            expected = _larger(expected_raw, expected_normalized)
        if output == reference:
            return expected, expected, expected
        raw = self._count_raw(output)
        if words != expected_words:
            occurrences = find(words)
        normalized = _by_name(occurrences) if occurrences else {}
        if raw == expected_raw and normalized == expected_normalized:
            return expected, expected, expected
        respaced = normalized if respaced_words is words else _by_name(find(respaced_words))
        # A term is not invented by words that happen to spell it, nor by a spacing that is forgiven.
        exact = {} if self._splits_possessives else _by_name([each for each in occurrences if each.exact])
        written = _larger(raw, exact)
        for name in written:
            written[name] -= max(0, normalized.get(name, 0) - respaced.get(name, 0))
        return expected, _larger(raw, respaced), written

    def places(self, words: Sequence[str]) -> set[int]:
        """The places of the normalized words that belong to a term."""
        return {place for each in self._normalized.find(words) for place in range(each.start, each.end)}

    def _add(self, term: str, groups: dict[str, list[str]]) -> None:
        spelling = self._raw.spelling(term)
        if spelling is None or spelling in self._names:
            return
        words = self._words_of(term)
        name = self._names[spelling] = self._normalized.name_of(words) or spelling
        self._normalized.add(name, words)
        for member in groups.get(spelling) or groups.get(" ".join(words)) or []:
            self._names.setdefault(self._raw.spelling(member) or spelling, name)
            self._normalized.add(name, self._words_of(member))

    def _words_of(self, term: str) -> list[str]:
        """The term's normalized words, or none if the normalizer drops a sign that is part of the name."""
        words = self._normalizer.words(term)
        has_signs = _SIGNS_OF_A_NAME.search(term)
        return [] if has_signs and self._normalizer.words(_SIGNS_OF_A_NAME.sub(" ", term)) == words else words

    def _without_nested_writings(self) -> dict[str, str]:
        """If `the Fed` and `Fed` are one term, only the second is looked for, as it finds both."""
        names = dict(self._names)
        for name in {name for spelling, name in self._names.items() if spelling != name}:
            writings = {spelling for spelling, other in self._names.items() if other == name}
            for writing in writings:
                if len(writings & self._raw.count(writing).keys()) > 1:
                    del names[writing]
        return names

    def _count_raw(self, text: str) -> Counts:
        counts: Counts = {}
        for spelling, times in self._raw.count(text).items():
            if name := self._raw_names.get(spelling):
                counts[name] = counts.get(name, 0) + times
        return counts


def _by_name(occurrences: list[Occurrence]) -> Counts:
    counts: Counts = {}
    for occurrence in occurrences:
        counts[occurrence.name] = counts.get(occurrence.name, 0) + 1
    return counts


def _groups_by_member(normalizer: Normalizer, raw: TermMatcher) -> dict[str, list[str]]:
    """Each group of equivalents, under the raw spelling and the normalized words of each of its members."""
    return {
        key: group
        for group in normalizer.equivalents
        for member in group
        for key in (raw.spelling(member), " ".join(normalizer.words(member)))
        if key
    }


def _larger(first: Counts, second: Counts) -> Counts:
    """The larger count of each term."""
    larger = first | second
    for name, times in first.items():
        if times > larger[name]:
            larger[name] = times
    return larger
