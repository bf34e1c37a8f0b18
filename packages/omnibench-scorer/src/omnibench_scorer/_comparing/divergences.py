"""Comparing two results' outputs, sample by sample."""

import unicodedata
from functools import partial

from msgspec import Struct
from rapidfuzz.distance import Levenshtein, Prefix

from omnibench_spec import Divergence, Outputs, Result, ScoredSample

from .._cores import in_shares
from .._metrics.answers import is_past_context
from .._metrics.speakers import speaker_counts
from .._normalizers import Normalizer, exact_words
from .._scoring.result import normalizer_of
from .._statistics import ratio
from .explaining import errors_added

# Words times edits. Only texts of many hours that share next to nothing reach it.
_MOST_WORK = 4 * 10**9


class _Difference(Struct, array_like=True, gc=False):
    place: int
    position: int | None
    added_errors: int | None
    terms_lost: int
    other_losses: int
    distance: int


class _Share(Struct):
    """What some neighbouring samples gave. `measured` is false if a distance was too much work."""

    differences: list[_Difference] = []
    baseline_words: int = 0
    measured: bool = True


def compare_outputs(baseline: Result, candidate: Result) -> tuple[Outputs, list[Divergence]]:
    """The counts, and the samples that differ, the most damaged first."""
    judged = baseline.accuracy is not None or baseline.answers is not None
    sizes = (
        0 if before.text == after.text else len(before.text or "")
        for before, after in zip(baseline.samples, candidate.samples, strict=True)
    )
    work = partial(_compare_share, baseline, candidate, normalizer_of(baseline), judged)
    shares = in_shares(work, len(baseline.samples), sizes, _Share)
    differences = [each for share in shares for each in share.differences]
    differences.sort(
        key=lambda d: (-(d.added_errors or 0) - d.terms_lost, -d.terms_lost, -d.distance, -d.other_losses)
    )
    changes = [each.added_errors or 0 for each in differences]
    apart = sum(each.distance for each in differences)
    distance = ratio(apart, sum(share.baseline_words for share in shares)) if apart else 0.0
    outputs = Outputs(
        total=len(baseline.samples),
        identical=len(baseline.samples) - len(differences),
        better=sum(change < 0 for change in changes) if judged else None,
        worse=sum(change > 0 for change in changes) if judged else None,
        level=changes.count(0) if judged else None,
        distance=distance if all(share.measured for share in shares) else None,
    )
    return outputs, [
        _divergence(baseline.samples[each.place], candidate.samples[each.place], each) for each in differences
    ]


def _compare_share(
    baseline: Result, candidate: Result, for_task: Normalizer | None, judged: bool, places: slice
) -> _Share:
    normalizer = for_task
    words = normalizer.words if normalizer else exact_words
    share = _Share()
    pairs = zip(baseline.samples[places], candidate.samples[places], strict=True)
    for place, (before, after) in enumerate(pairs, places.start):
        if for_task and (before.language or normalizer is not for_task):
            normalizer = for_task.in_language(before.language)
            words = normalizer.words
        if before.text == after.text and before.text is not None and _are_attributed_alike(before, after):
            edits = before.edits
            share.baseline_words += (
                edits.words - edits.deletions + edits.insertions if edits else len(words(before.text))
            )
            continue
        if before.error and is_past_context(before) and is_past_context(after):
            continue
        old, new = words(before.text or ""), words(after.text or "")
        share.baseline_words += len(old)
        most = _MOST_WORK // (min(len(old), len(new)) or 1)
        if not normalizer:
            distance = _distance(old, new, most)
        elif len(old) + len(new) <= most or (distance := _distance(old, new, most)) <= most:
            respaced, alignment = normalizer.align(old, new)
            new, distance = list(respaced), len(alignment)
        added_errors = errors_added(before, after) if judged else None
        terms_lost = _term_errors(after) - _term_errors(before) if before.terms or after.terms else 0
        position, other_losses = None, _other_losses(before, after)
        if before.text is not None and after.text is not None:
            sides = (
                [old, new]
                if normalizer
                else [unicodedata.normalize("NFC", t) for t in (before.text, after.text)]
            )
            if sides[0] == sides[1] and not (added_errors or terms_lost):
                if _are_written_alike(before, after) and _are_attributed_alike(before, after):
                    continue
                sides = [exact_words(before.text), exact_words(after.text)]
            position = Prefix.similarity(sides[0], sides[1])
        share.measured &= distance <= most
        share.differences.append(
            _Difference(place, position, added_errors, terms_lost, other_losses, distance)
        )
    return share


def _divergence(before: ScoredSample, after: ScoredSample, difference: _Difference) -> Divergence:
    return Divergence(
        id=before.id,
        baseline=before.text,
        candidate=after.text,
        position=difference.position,
        added_errors=difference.added_errors,
        baseline_phase=before.phase,
        candidate_phase=after.phase,
    )


def _distance(old: list[str], new: list[str], most: int) -> int:
    """The word edits, or `most` + 1 if there are more."""
    return Levenshtein.distance(old, new, score_cutoff=most, score_hint=64)


def _term_errors(sample: ScoredSample) -> int:
    return sample.terms.total - sample.terms.survived + sample.terms.invented if sample.terms else 0


def _are_attributed_alike(before: ScoredSample, after: ScoredSample) -> bool:
    return before.speakers is after.speakers or speaker_counts(before.speakers) == speaker_counts(
        after.speakers
    )


def _are_written_alike(before: ScoredSample, after: ScoredSample) -> bool:
    if before.punctuation != after.punctuation:
        return False
    return not (before.casing and after.casing) or before.casing.errors == after.casing.errors


def _other_losses(before: ScoredSample, after: ScoredSample) -> int:
    """The added errors of punctuation, case and speakers."""
    lost = speaker_counts(after.speakers)[0] - speaker_counts(before.speakers)[0]
    for old, new in ((before.punctuation, after.punctuation), (before.casing, after.casing)):
        lost += new.errors - old.errors if old and new else 0
    return lost
