"""Whether generated texts hold their expected answers."""

from collections.abc import Collection, Sequence

from omnibench_spec import Answers, ScoredSample

from .._statistics import binomial_interval, share
from .cache import is_true_cold
from .reasoning import answer_text
from .term_matching import TermMatcher


def holds_answer(output: str | None, answer: str) -> bool:
    if output is None:
        return False
    output, matcher = answer_text(output), TermMatcher([answer])
    return (
        answer in output if matcher.spelling(answer) is None else bool(matcher.count(output))
    )  # such as "?"


def answers_block(samples: Sequence[ScoredSample], extra_cold: Collection[str]) -> Answers:
    """A failure from the first release has no phase, and the shares by phase would look better without it."""
    phased = [s for s in samples if s.id not in extra_cold] if all(s.phase for s in samples) else []
    return Answers(
        accuracy=share([bool(s.answered) for s in samples]),
        ci95=binomial_interval(sum(bool(s.answered) for s in samples), len(samples)),
        cold=share([bool(s.answered) for s in phased if is_true_cold(s)]),
        warm=share([bool(s.answered) for s in phased if s.phase == "warm"]),
    )
