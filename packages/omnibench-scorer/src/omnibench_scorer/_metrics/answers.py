"""The share of right answers."""

from collections.abc import Collection, Sequence

from omnibench_spec import Answers, ScoredSample

from .._statistics import binomial_interval, ratio, share
from .cache import is_true_cold


def is_past_context(sample: ScoredSample) -> bool:
    """Whether the model refused the prompt as too long. Its answer is then neither right nor wrong."""
    return sample.prompt_chars is not None and (sample.error or "").startswith("past_context:")


def count_answers(samples: Sequence[ScoredSample]) -> tuple[int, int]:
    """How many are right, and how many could have been."""
    marks = [sample.answered for sample in samples if sample.answered is not None]
    return sum(marks), len(marks)


def answers_block(samples: Sequence[ScoredSample], extra_cold: Collection[str]) -> Answers:
    """A failure from the first release has no phase, and the shares by phase would look better without it."""
    judged = [sample for sample in samples if sample.answered is not None]
    phased = [s for s in judged if s.id not in extra_cold] if all(s.phase for s in judged) else []
    right, total = count_answers(judged)
    return Answers(
        accuracy=ratio(right, total),
        ci95=binomial_interval(right, total),
        right=right,
        total=total,
        cold=share([bool(s.answered) for s in phased if is_true_cold(s)]),
        warm=share([bool(s.answered) for s in phased if s.phase == "warm"]),
    )
