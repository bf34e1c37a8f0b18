"""Finding terms in a text: whole, spelled right, in any case."""

import re
from collections.abc import Iterable

from ._normalizers._unicode import normalize, split_unspaced


def _tokenize(text: str) -> tuple[str, ...]:
    folded = normalize("NFC", text).casefold().replace("’", "'")
    return tuple(split_unspaced(" ".join(re.findall(r"\w+(?:['.&]\w+)*[+#]*", folded))))


class TermMatcher:
    def __init__(self, terms: Iterable[str]) -> None:
        self._spellings: dict[tuple[str, ...], str] = {}
        for term in terms:
            if words := _tokenize(term):
                self._spellings.setdefault(words, term)
        self._lengths = {len(words) for words in self._spellings}

    def spelling(self, term: str) -> str | None:
        return self._spellings.get(_tokenize(term))

    def count(self, text: str) -> dict[str, int]:
        words = _tokenize(text)
        counts: dict[str, int] = {}
        for length in self._lengths:
            for start in range(len(words) - length + 1):
                if term := self._spellings.get(words[start : start + length]):
                    counts[term] = counts.get(term, 0) + 1
        return counts
