"""Outputs that went wrong as a whole: those that ran away, were cut short, or put words into silence."""

from collections.abc import Callable, Sequence

from omnibench_spec import Edits, ScoredSample, Share

from .._statistics import binomial_interval, ratio

ERRORS_PAST_WORDS = 10
LEAST_WORDS_CUT = 10
_CHARACTER_EDITS_PAST_LENGTH = 100


def ran_away(edits: Edits) -> bool:
    return edits.substitutions + edits.deletions + edits.insertions > edits.words + ERRORS_PAST_WORDS


def ran_away_within_words(edits: Edits) -> bool:
    """A loop with no spaces in it, such as `hahaha…`, which WER counts as one error."""
    return edits.character_edits > edits.characters + _CHARACTER_EDITS_PAST_LENGTH and not ran_away(edits)


def was_cut_short(edits: Edits) -> bool:
    return edits.deletions >= LEAST_WORDS_CUT and 2 * edits.deletions > edits.words


def spoke_in_silence(edits: Edits) -> bool:
    return not edits.words and edits.insertions > 0


def suffers(sample: ScoredSample, mishap: Callable[[Edits], bool]) -> bool:
    """A failed sample is counted as failed, and as nothing else."""
    return sample.text is not None and sample.edits is not None and mishap(sample.edits)


def suspects(samples: Sequence[ScoredSample]) -> dict[int, ScoredSample]:
    """By place, all samples but those plainly free of mishaps. Most are, which matters when there are a million."""
    return {
        place: sample
        for place, sample in enumerate(samples)
        if (edits := sample.edits) is None
        or sample.error is not None
        or edits.rate is None
        or edits.rate > 0.5
        or edits.character_edits > _CHARACTER_EDITS_PAST_LENGTH
    }


def share_of(mishap: Callable[[Edits], bool], samples: Sequence[ScoredSample], total: int) -> Share:
    count = sum(suffers(sample, mishap) for sample in samples)
    return Share(samples=count, total=total, share=ratio(count, total), ci95=binomial_interval(count, total))
