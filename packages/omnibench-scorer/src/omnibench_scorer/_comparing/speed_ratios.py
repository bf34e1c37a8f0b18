"""How much slower a candidate is than its baseline, sample for sample."""

import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypeAlias

from omnibench_spec import Result, ScoredSample, SpeedRatio

from .._metrics.cache import extra_cold_ids, is_true_cold, is_true_warm, ttft_s
from .._metrics.cut_prompts import cut_in
from .._metrics.speed import (
    Work,
    decode_work,
    first_answer_s,
    first_token_s,
    prefill_work,
    stream_gaps,
    tpot_s,
)
from .._metrics.streaming import first_text_s
from .._statistics import ratio, student_t
from .reasoned_outputs import answered_after_reasoning

Figure: TypeAlias = Literal[
    "latency",
    "ttft",
    "cold_ttft",
    "warm_ttft",
    "prefill",
    "decode",
    "first_answer",
    "tpot",
    "gap",
    "final",
    "first_text",
]
SamplePair: TypeAlias = tuple[ScoredSample, ScoredSample]
Times: TypeAlias = tuple[float, float, float, float]
"""The baseline's seconds and amount of work, then the candidate's."""


LEAST_FREEZE_S = 0.1
"""Shorter gaps between chunks come and go with the machine's scheduling, and no reader notices them."""
UNSTEADY: tuple[Figure, ...] = ("first_answer", "tpot", "gap")
"""A few samples can sway these, so they fail a limit only beyond chance. Not every host or release reports them."""


def _freeze(sample: ScoredSample) -> Work | None:
    gaps = stream_gaps(sample)
    return (max(gaps.max_s, LEAST_FREEZE_S), 1) if gaps else None


def _once(seconds: float | None) -> Work | None:
    return None if seconds is None else (seconds, 1)


_FIGURES: dict[Figure, Callable[[ScoredSample], Work | None]] = {
    "latency": lambda sample: _once(sample.latency_s),
    "ttft": lambda sample: _once(first_token_s(sample)),
    "cold_ttft": lambda sample: _once(ttft_s(sample)) if is_true_cold(sample) else None,
    "warm_ttft": lambda sample: _once(ttft_s(sample)) if is_true_warm(sample) else None,
    "prefill": prefill_work,
    "decode": decode_work,
    "first_answer": lambda sample: _once(first_answer_s(sample)),
    "tpot": lambda sample: _once(tpot_s(sample)),
    "gap": _freeze,
}
# A whole clip is handed over when it ends, so its latency is its wait for the final text.
_STREAMED_FIGURES: dict[Figure, Callable[[ScoredSample], Work | None]] = {
    "final": _FIGURES["latency"],
    "first_text": lambda sample: _once(first_text_s(sample)),
}


def main_figure(*sides: Result) -> Figure:
    """The figure that stands for speed as a whole."""
    return "final" if any(side.run_profile and side.run_profile.stream for side in sides) else "latency"


def speed_ratios(baseline: Result, candidate: Result) -> list[SpeedRatio]:
    """One entry for each figure that either side has. It is null where no sample has it on both.

    None has an interval, since one run on each side says nothing of the machine's noise.
    """
    ratios = []
    for figure, rows in times_by_figure(like_pairs(baseline, candidate), main_figure(baseline, candidate)):
        baseline_s, candidate_s = mean_seconds(summed(rows))
        slowdown = ratio(candidate_s, baseline_s)
        ratios.append(
            SpeedRatio(
                figure=figure,
                samples=len(rows),
                baseline_s=baseline_s,
                candidate_s=candidate_s,
                slowdown=slowdown,
                ci95=None,
            )
        )
    return ratios


def ratios_by_chance(baseline: Result, candidate: Result) -> dict[str, float]:
    """For each unsteady figure, the ratio that equal systems would seldom exceed, by the spread of their samples.

    There is none where the baseline does not vary, as when it never freezes.
    """
    ratios: dict[str, float] = {}
    for figure, rows in times_by_figure(like_pairs(baseline, candidate), main_figure(baseline, candidate)):
        sides = [row[0] for row in rows], [row[2] for row in rows]
        if figure in UNSTEADY and len(set(sides[0])) > 1 and any(sides[1]):
            spread = math.hypot(*(statistics.stdev(times) / statistics.fmean(times) for times in sides))
            margin = student_t(2 * len(rows) - 2, 0.01) * spread / math.sqrt(len(rows))
            ratios[figure] = math.exp(margin)
    return ratios


def like_pairs(baseline: Result, candidate: Result) -> list[SamplePair]:
    """The samples that either side timed, less cut prompts and those that a resume or a failure put in another phase."""
    cut = cut_in(baseline, candidate) | cut_in(candidate, baseline)
    pairs = [
        (b, c)
        for b, c in zip(baseline.samples, candidate.samples, strict=True)
        if (b.latency_s is not None or c.latency_s is not None) and b.id not in cut
    ]
    if baseline.cache is None:
        return pairs
    sides = (baseline, candidate)
    extra = {name for side in sides for name in extra_cold_ids(side.samples, side.run_profile)}
    has_control = any(side.run_profile and side.run_profile.all_cold for side in sides)
    return [
        (b, c)
        for b, c in pairs
        if b.id not in extra and (has_control or not (b.phase and c.phase) or b.phase == c.phase)
    ]


def times_by_figure(pairs: Sequence[SamplePair], main: Figure) -> Iterator[tuple[Figure, list[Times]]]:
    """Each figure that either side has, with the times of the samples for which both have it."""
    reporting = [(b, c) for b, c in pairs if b.backend_native or c.backend_native]
    for figure, work in (_STREAMED_FIGURES if main == "final" else _FIGURES).items():
        both = [(work(b), work(c)) for b, c in (pairs if main in (figure, "final") else reporting)]
        rows = [(*b, *c) for b, c in both if b and c]
        if figure == "first_answer" and not any(
            answered_after_reasoning(s) for pair in reporting for s in pair
        ):
            continue  # it is the time to the first token again
        if rows or (figure not in UNSTEADY and any(b or c for b, c in both)):
            yield figure, rows


def summed(rows: Sequence[Times]) -> Times:
    b_time, b_amount, c_time, c_amount = (math.fsum([row[column] for row in rows]) for column in range(4))
    return b_time, b_amount, c_time, c_amount


def mean_seconds(times: Times) -> tuple[float | None, float | None]:
    """The baseline's and the candidate's, for one unit of work."""
    return ratio(times[0], times[1]), ratio(times[2], times[3])
