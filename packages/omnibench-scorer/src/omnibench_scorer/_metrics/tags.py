"""WER, or the share of wrong answers, for each value of each tag."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from omnibench_spec import ScoredSample, TagRow

from .._statistics import binomial_interval, rate_interval, ratio
from .answers import count_answers
from .edits import word_edits
from .mishaps import ran_away


def tag_groups(tags: Iterable[Mapping[str, str] | None]) -> list[tuple[tuple[str, str], list[int]]]:
    """The places of the samples that have each tag and value, in order of those."""
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for place, own in enumerate(tags):
        for group in own.items() if own else ():
            groups[group].append(place)
    return sorted(groups.items())


def tag_rows(samples: Sequence[ScoredSample]) -> list[TagRow]:
    tagged = [s for s in samples if s.tags and (s.edits or s.answered is not None)]
    return [
        _row(tag, value, [tagged[place] for place in places])
        for (tag, value), places in tag_groups(sample.tags for sample in tagged)
    ]


def _row(tag: str, value: str, members: Sequence[ScoredSample]) -> TagRow:
    if edits := [sample.edits for sample in members if sample.edits]:
        errors, words = list(map(word_edits, edits)), [each.words for each in edits]
        wrong, total = sum(errors), sum(words)
        speakers = [sample.speaker for sample in members]
        interval = None if any(map(ran_away, edits)) else rate_interval(errors, words, speakers)
    else:
        right, total = count_answers(members)
        wrong = total - right
        interval = binomial_interval(wrong, total)
    return TagRow(
        tag=tag,
        value=value,
        samples=len(members),
        errors=wrong,
        total=total,
        rate=ratio(wrong, total),
        ci95=interval,
    )
