"""Why a result has the errors that it has, and which samples show that best."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from msgspec.structs import asdict

from omnibench_spec import Result, ScoredSample, Scoring

from .._alignment import AlignedWord
from .._metrics.answers import is_past_context
from .._metrics.causes import cause_of_all
from .._metrics.edits import word_edits
from .._normalizers import make_normalizer
from .verdict import CAUSE_TITLES


def sample_errors(sample: ScoredSample) -> int | None:
    """A transcript's word errors. A failure or a wrong answer is one. None where nothing says what is right."""
    if sample.edits:
        return word_edits(sample.edits)
    if is_past_context(sample):
        return None
    return 1 if sample.text is None else None if sample.answered is None else int(not sample.answered)


def errors_added(before: ScoredSample, after: ScoredSample) -> int:
    old, new = sample_errors(before), sample_errors(after)
    return 0 if old is None or new is None else new - old


def sample_causes(sample: ScoredSample, scoring: Scoring, steps: Sequence[AlignedWord] = ()) -> list[str]:
    """What went wrong in one sample. Errors in numbers are found only in the `steps` of its alignment."""
    if sample.text is None:
        return ["past context" if is_past_context(sample) else "failed"]
    if sample.edits and (mishap := cause_of_all(sample.edits)):
        return [mishap]
    wrong_words = (word for step in steps if step.kind != "equal" for word in (step.ref, step.hyp) if word)
    found = {
        "numbers": scoring.normalizer
        and any(map(_number_test(scoring.normalizer, sample.language or scoring.language), wrong_words)),
        "terms": sample.terms and (sample.terms.invented or sample.terms.survived < sample.terms.total),
        "punctuation": sample.punctuation and sample.punctuation.errors,
        "casing": sample.casing and sample.casing.errors,
        "wrong answer": sample.answered is False,
    }
    return [cause for cause, applies in found.items() if applies]


@lru_cache(maxsize=128)
def _number_test(normalizer_id: str, language: str) -> Callable[[str], bool]:
    return make_normalizer(normalizer_id.partition(".")[0], language).is_number


def error_sources(result: Result, against: Result | None = None) -> list[tuple[str, int]]:
    """Where the word errors come from, or those beyond `against`'s, largest first. The counts sum to that total.

    They are split by cause if one with a name holds a quarter of them, and otherwise by kind of edit.
    """
    causes, kinds = _split(result)
    if against:
        their_causes, their_kinds = _split(against)
        if causes and their_causes:
            causes.subtract(their_causes)
        else:  # a result of the first release has no causes
            causes.clear()
        kinds.subtract(their_kinds)
    is_explained = any(4 * causes[title] >= kinds.total() > 0 for title in CAUSE_TITLES.values())
    return [(title, count) for title, count in (causes if is_explained else kinds).most_common() if count]


def _split(result: Result) -> tuple[Counter[str], Counter[str]]:
    if result.accuracy is None:
        return Counter(), Counter()
    wer, causes = result.accuracy.wer, asdict(result.accuracy.causes) if result.accuracy.causes else {}
    return (
        Counter({CAUSE_TITLES.get(cause, "other words"): count for cause, count in causes.items()}),
        Counter(
            {"wrong words": wer.substitutions, "missing words": wer.deletions, "added words": wer.insertions}
        ),
    )


def telling_samples(results: Sequence[Result]) -> Iterator[int]:
    """The place of each sample of some comparable results, with those that tell the most first.

    They come in turn from three orders: where the results differ most, where the errors are most, and the worst
    of each speaker and tag, so that no group is left out.
    """
    errors = list(zip(*([sample_errors(s) or 0 for s in result.samples] for result in results), strict=True))
    most = list(map(max, errors))
    worst = sorted(range(len(errors)), key=most.__getitem__, reverse=True)
    spread = [high - min(counts) for high, counts in zip(most, errors, strict=True)]
    seen, rank = Counter[object](), [0] * len(errors)
    for place in worst:
        sample = results[0].samples[place]
        group = (sample.speaker, sample.language, *(sample.tags or {}).items())
        seen[group] = rank[place] = seen[group] + 1
    orders = sorted(worst, key=spread.__getitem__, reverse=True), worst, sorted(worst, key=rank.__getitem__)
    return iter(dict.fromkeys(itertools.chain.from_iterable(zip(*orders, strict=True))))
