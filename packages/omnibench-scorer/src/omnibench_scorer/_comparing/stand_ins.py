"""Punctuation and casing for a result of the first release, which lacks them, where no references are at hand.

The other side's errors are known. Each mark or capital that one side writes and the other lacks is taken to be
right, as far as those errors allow. That shows a loss, but cannot show a gain.
"""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from omnibench_spec import ErrorCounts, Result, ScoredSample

from .._metrics.writing import Style, count_writing


def with_stand_ins(result: Result, other: Result) -> Result:
    """`result`, whose samples now have the counts that only those of `other` had. Its totals stay as they are."""
    ours, theirs = result.accuracy, other.accuracy
    if not (ours and theirs) or ours.causes or not (theirs.punctuation or theirs.casing):
        return result
    by_language = defaultdict(list)
    for place, sample in enumerate(other.samples):
        by_language[sample.language or other.scoring.language].append(place)
    samples = list(result.samples)
    for language, places in by_language.items():
        sides = (_written([side.samples[at] for at in places], language) for side in (result, other))
        for place, (marks, capitals), (their_marks, their_capitals) in zip(places, *sides, strict=True):
            known = other.samples[place]
            samples[place] = replace(
                samples[place],
                punctuation=_shifted(known.punctuation, their_marks - marks),
                casing=_shifted(known.casing, their_capitals - capitals),
            )
    return replace(result, samples=samples)


def _written(samples: list[ScoredSample], language: str) -> Iterator[tuple[int, int]]:
    """Each output's marks and capitalized words. An output all in capitals has none of those."""
    texts = [sample.text or "" for sample in samples]
    lower, upper = (
        count_writing(texts, list(map(fold, texts)), language, Style(punctuated=True, cased=True))
        for fold in (str.lower, str.upper)
    )
    return zip(lower.marks, map(min, lower.case_errors, upper.case_errors), strict=True)


def _shifted(counts: ErrorCounts | None, more: int) -> ErrorCounts | None:
    return counts and replace(counts, errors=min(max(counts.errors + more, 0), counts.total))
