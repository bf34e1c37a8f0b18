"""How much slower a candidate is than its baseline, sample for sample."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypeAlias

from omnibench_spec import Result, ScoredSample, SpeedRatio

from .._metrics.cache import extra_cold_ids, is_true_cold, is_true_warm, ttft_s
from .._metrics.speed import Work, decode_work, first_token_s, prefill_work
from .._metrics.streaming import first_text_s
from .._statistics import ratio

Figure: TypeAlias = Literal[
    "latency", "ttft", "cold_ttft", "warm_ttft", "prefill", "decode", "final", "first_text"
]
SamplePair: TypeAlias = tuple[ScoredSample, ScoredSample]
Times: TypeAlias = tuple[float, float, float, float]
"""The baseline's seconds and amount of work, then the candidate's."""


def _once(seconds: float | None) -> Work | None:
    return None if seconds is None else (seconds, 1)


_FIGURES: dict[Figure, Callable[[ScoredSample], Work | None]] = {
    "latency": lambda sample: _once(sample.latency_s),
    "ttft": lambda sample: _once(first_token_s(sample)),
    "cold_ttft": lambda sample: _once(ttft_s(sample)) if is_true_cold(sample) else None,
    "warm_ttft": lambda sample: _once(ttft_s(sample)) if is_true_warm(sample) else None,
    "prefill": prefill_work,
    "decode": decode_work,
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


def like_pairs(baseline: Result, candidate: Result) -> list[SamplePair]:
    """The samples that either side timed, less those that a resume or a failure put into another phase."""
    pairs = [
        (b, c)
        for b, c in zip(baseline.samples, candidate.samples, strict=True)
        if b.latency_s is not None or c.latency_s is not None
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
        if any(b or c for b, c in both):
            yield figure, [(*b, *c) for b, c in both if b and c]


def summed(rows: Sequence[Times]) -> Times:
    b_time, b_amount, c_time, c_amount = (math.fsum([row[column] for row in rows]) for column in range(4))
    return b_time, b_amount, c_time, c_amount


def mean_seconds(times: Times) -> tuple[float | None, float | None]:
    """The baseline's and the candidate's, for one unit of work."""
    return ratio(times[0], times[1]), ratio(times[2], times[3])
