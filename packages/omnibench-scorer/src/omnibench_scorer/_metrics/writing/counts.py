"""Counting the errors of punctuation and case.

Both come from lengths of longest common subsequences, so no alignment has to be walked. Take that of two texts'
words alone. What it gains when the marks are put back is the marks that both have in the same place. What it loses
when case counts is the right words that are in the wrong case.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from operator import add, sub

from msgspec import Struct
from msgspec.structs import asdict, replace
from rapidfuzz.distance import LCSseq

from omnibench_spec import ErrorCounts, ErrorRate, Punctuation

from ..._statistics import ratio
from ..batches import Batch, batches
from .codes import ANY_MARK, GAP, WIDTH, Coder, in_stretches, is_long, settle_periods
from .style import Style


class WritingCounts(Struct, kw_only=True):
    """Columns with a count for each pair. Those of a figure that the references' style rules out are empty."""

    mark_errors: list[int] = []
    marks: list[int] = []
    case_errors: list[int] = []
    right_words: list[int] = []
    substitutions: int = 0
    insertions: int = 0

    def extend(self, later: "WritingCounts") -> None:
        for name, value in asdict(later).items():
            if isinstance(value, list):
                getattr(self, name).extend(value)
        self.substitutions += later.substitutions
        self.insertions += later.insertions

    def as_one_pair(self) -> "WritingCounts":
        columns = {
            name: [sum(value)] for name, value in asdict(self).items() if value and isinstance(value, list)
        }
        return replace(self, **columns)


class WritingTally:
    """Counts one batch of pairs after another, for the figures that the references' `style` allows."""

    def __init__(self, coder: Coder, style: Style) -> None:
        self._coder, self._style = coder, style
        self.counts = WritingCounts()

    def add(self, batch: Batch) -> None:
        self._coder.forget_if_full()
        ours, theirs = batch.sides(self._coder.code(batch))
        if not is_long(max(ours, key=len)):
            self.counts.extend(_count(ours, theirs, self._style))
        else:
            for pair in zip(ours, theirs, strict=True):
                self.counts.extend(_count(*in_stretches(*pair), self._style).as_one_pair())


def count_writing(
    references: Sequence[str], outputs: Sequence[str], language: str, style: Style
) -> WritingCounts:
    """The counts of pairs whose words are not counted too."""
    tally = WritingTally(Coder(language), style)
    for batch in batches(references, outputs):
        tally.add(batch)
    return tally.counts


def _count(ours: list[str], theirs: list[str], style: Style) -> WritingCounts:
    """Bulk scoring spends much of its time here, so each step takes a whole column."""
    settle_periods(ours, theirs)
    counts, pairs, codes = WritingCounts(), len(ours), (WIDTH * GAP).join(ours + theirs)

    def common(view: str) -> list[int]:
        texts = view.split(GAP)
        return list(map(LCSseq.similarity, texts, texts[pairs:]))

    masked = codes[1::WIDTH]
    right = common(masked.replace(ANY_MARK, ""))
    if style.punctuated:
        own = list(map(str.count, masked.split(GAP), itertools.repeat(ANY_MARK)))
        placed, correct = (list(map(sub, common(view), right)) for view in (masked, codes[::WIDTH]))
        counts.marks = list(map(sub, map(add, own, own[pairs:]), placed))
        counts.mark_errors = list(map(sub, counts.marks, correct))
        counts.substitutions, counts.insertions = sum(placed) - sum(correct), sum(own[pairs:]) - sum(placed)
    if style.cased:
        counts.right_words = right
        counts.case_errors = list(map(sub, right, common(codes[2::WIDTH].replace(ANY_MARK, ""))))
    return counts


def per_sample(errors: Sequence[int], totals: Sequence[int], samples: int) -> Iterator[ErrorCounts | None]:
    """Two of the columns as records, of which equal ones are made once."""
    return map(_record, errors, totals) if totals else itertools.repeat(None, samples)


@functools.lru_cache(maxsize=4096)
def _record(errors: int, total: int) -> ErrorCounts:
    return ErrorCounts(errors=errors, total=total)


def punctuation_block(parts: Sequence[WritingCounts]) -> Punctuation | None:
    if not any(part.marks for part in parts):
        return None
    errors, total = sum(sum(part.mark_errors) for part in parts), sum(sum(part.marks) for part in parts)
    substitutions, insertions = sum(p.substitutions for p in parts), sum(p.insertions for p in parts)
    return Punctuation(
        rate=ratio(errors, total),
        correct=total - errors,
        substitutions=substitutions,
        deletions=errors - substitutions - insertions,
        insertions=insertions,
    )


def casing_block(parts: Sequence[WritingCounts]) -> ErrorRate | None:
    if not any(part.right_words for part in parts):
        return None
    errors, total = sum(sum(part.case_errors) for part in parts), sum(sum(part.right_words) for part in parts)
    return ErrorRate(rate=ratio(errors, total), errors=errors, total=total)
