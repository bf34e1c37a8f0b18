"""The change in WER within each group of samples that a tag makes."""

import math
from collections.abc import Sequence

from omnibench_spec import Result, TagChange

from .._metrics.edits import word_edits
from .._metrics.tags import tag_groups
from .._statistics import difference_interval, paired_score, ratio

# All the groups share this chance of a false alarm. It is what the other gates leave of the promised 5%.
_FALSE_ALARMS = 0.01
_MOST_NAMED = 3


def tag_changes(old: Result, new: Result, speakers: Sequence[str | None]) -> list[TagChange]:
    """The samples are the same on both sides, so a tag that either has serves both."""
    if not (old.accuracy and (old.breakdowns.tags or new.breakdowns.tags)):
        return []
    pairs = zip(old.samples, new.samples, strict=True)
    groups = tag_groups((before.tags or {}) | (after.tags or {}) for before, after in pairs)
    changes = []
    for (tag, value), places in groups:
        before, after = ([edits for at in places if (edits := side.samples[at].edits)] for side in (old, new))
        differences = [word_edits(a) - word_edits(b) for b, a in zip(before, after, strict=True)]
        words, own_speakers = [edits.words for edits in before], [speakers[at] for at in places]
        score = paired_score(list(map(float, differences)), own_speakers) or 0
        changes.append(
            TagChange(
                tag=tag,
                value=value,
                samples=len(places),
                baseline=ratio(sum(map(word_edits, before)), sum(words)),
                candidate=ratio(sum(map(word_edits, after)), sum(edits.words for edits in after)),
                delta=ratio(sum(differences), sum(words)),
                ci95=difference_interval(differences, words, own_speakers),
                worse=math.erfc(score / math.sqrt(2)) / 2 < _FALSE_ALARMS / len(groups),
            )
        )
    return changes


def count_regressed(changes: Sequence[TagChange], margin: float) -> int:
    """The groups that are worse beyond chance and, as with the whole, not shown to be within the margin."""
    return sum(change.worse and not (change.ci95 and change.ci95[1] <= margin) for change in changes)


def worse_groups(changes: Sequence[TagChange]) -> str:
    """A sentence to follow a verdict that would hide them, or nothing."""
    names = [f"{change.tag[:40]} is {change.value[:40]!r}" for change in changes if change.worse]
    more = f", and in {len(names) - _MOST_NAMED:,} more groups" if names[_MOST_NAMED:] else ""
    return (
        f" WER is worse beyond chance where {' and where '.join(names[:_MOST_NAMED])}{more}." if names else ""
    )
