"""Term accuracy and precision."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from omnibench_spec import MissedTerm, TermCounts, Terms

from .._statistics import ratio
from .term_counting import TermCounter
from .term_matching import TermMatcher

MOST_MISSED = 100


def terms_in(text: str, vocabulary: Iterable[str]) -> list[str]:
    """The vocabulary's terms that stand in `text` as whole words, once each, in the text's order."""
    return TermMatcher(vocabulary).in_order(text)


class TermTotals(Struct, frozen=True):
    """How often each term was said and was missed, and how often any was invented."""

    said: dict[str, int] = {}
    missed: dict[str, int] = {}
    invented: int = 0


class TermTally:
    """Counts the terms of one pair after another, from the words that counting edits has at hand.

    A sample is held to its own terms and to the vocabulary.
    """

    def __init__(
        self,
        counter: TermCounter,
        references: Sequence[str],
        outputs: Sequence[str | None],
        own_terms: Sequence[Sequence[str]],
    ) -> None:
        self._counter, self._pairs = counter, zip(references, outputs, own_terms, strict=True)
        self._said, self._missed = defaultdict[str, int](int), defaultdict[str, int](int)
        self.per_sample: list[TermCounts | None] = []

    def add(self, expected_words: Sequence[str], words: Sequence[str], respaced_words: Sequence[str]) -> None:
        """Take the next pair."""
        reference, output, own = next(self._pairs)
        expected, heard, written = self._counter.count(
            reference, output or "", expected_words, words, respaced_words
        )
        if not expected and not written:
            self.per_sample.append(None)
            return
        here = set(map(self._counter.name, own))
        total = survived = invented = 0
        for term, count in expected.items():
            if term in here or term in self._counter.everywhere:
                kept = min(count, heard.get(term, 0))
                total, survived = total + count, survived + kept
                self._said[term] += count
                if kept < count:
                    self._missed[term] += count - kept
        if written != expected:
            invented = sum(max(0, count - expected.get(term, 0)) for term, count in written.items())
        self.per_sample.append(
            TermCounts(total=total, survived=survived, invented=invented) if total or invented else None
        )

    def places_if_wrong(self, words: Sequence[str]) -> Collection[int]:
        """The places of the words that belong to a term, if the latest pair lost or invented one."""
        counts = self.per_sample[-1]
        wrong = counts and (counts.invented or counts.survived < counts.total)
        return self._counter.places(words) if wrong else ()

    def totals(self) -> TermTotals:
        return TermTotals(
            self._said, self._missed, sum(counts.invented for counts in self.per_sample if counts)
        )


def pooled_terms(parts: Sequence[TermTotals]) -> Terms:
    totals, missed = Counter[str](), Counter[str]()
    for part in parts:
        totals.update(part.said)
        missed.update(part.missed)
    total = totals.total()
    survived = total - missed.total()
    invented = sum(part.invented for part in parts)
    worst = sorted(missed, key=lambda term: (-missed[term], term))[:MOST_MISSED]
    return Terms(
        accuracy=ratio(survived, total),
        survived=survived,
        total=total,
        invented=invented,
        precision=ratio(survived, survived + invented),
        missed=[MissedTerm(term=term, missed=missed[term], total=totals[term]) for term in worst],
    )
