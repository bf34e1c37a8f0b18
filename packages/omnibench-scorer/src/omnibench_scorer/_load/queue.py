"""Whether a run at a rate shows that the server keeps up.

The schedule's second half repeats its first. So each request of the last quarter is set against the one that met the
same traffic half a run before, and a server that keeps up gives both the same wait.
"""

import contextlib
import itertools
import math
from collections.abc import Sequence
from statistics import StatisticsError, linear_regression, median
from typing import NamedTuple

from omnibench_spec import ScoredSample

from .._metrics.cache import ttft_s
from .steady import Request, early_latency_s

_LEVEL_SHARE = 0.01
"""A wait that changes by less than this share of the time between two requests is level."""
_STRETCHES = 4
_QUICK_SHARE = 0.15  # of the first requests, so many are taken to have had no wait
_CERTAIN_SCORE = 3.0

_Times = Sequence[float | None]
"""One figure of each request, in the order in which they were due."""


class Trend(NamedTuple):
    """The change of the wait over half of a run. Unless it `is_growth` beyond chance, it decides nothing."""

    seconds: float
    is_growth: bool


def queue_trend(requests: Sequence[Request], rate: float) -> Trend | None:
    """None only if the wait was level in every stretch of the last quarter.

    A server at its limit has a queue that wanders. That it has not grown by the end may be luck, but it is seldom
    level all the way.
    """
    by_due = sorted(requests, key=lambda request: request.timing.due_s)
    samples, timings = [sample for sample, _ in by_due], [timing for _, timing in by_due]
    level_s = _LEVEL_SHARE * math.ceil(len(samples) / 2) / rate
    first_tokens = _changes([ttft_s(sample) for sample in samples])
    latencies = _changes([sample.latency_s for sample in samples])
    at_once = max(rate * early_latency_s(timings, _QUICK_SHARE), 1)
    for changes, sharing in ((first_tokens, 1.0), (latencies, at_once)):
        if changes and median(changes) > max(level_s, _CERTAIN_SCORE * _chance_s(changes, sharing)):
            return Trend(median(changes), is_growth=True)
    stretches = [*_stretches(first_tokens), *_stretches(_changes(_latencies_at_one_length(samples)))]
    widest_s = max(stretches, key=abs, default=0.0)
    return Trend(widest_s, is_growth=False) if abs(widest_s) > level_s else None


def _changes(times: _Times) -> list[float]:
    half = (len(times) + 1) // 2
    pairs = list(zip(times, times[half:], strict=False))[half // 2 :]
    return [late - early for early, late in pairs if early is not None and late is not None]


def _stretches(changes: Sequence[float]) -> list[float]:
    """The median of each."""
    ends = [len(changes) * number // _STRETCHES for number in range(_STRETCHES + 1)]
    return [median(changes[start:end]) for start, end in itertools.pairwise(ends) if start < end]


def _chance_s(changes: Sequence[float], sharing: float) -> float:
    """The standard deviation of the median change, for a server that is just at its limit.

    A few long requests delay all that follow, so the wait drifts as a random walk does. With `sharing` requests
    served at once, each delays the others that much less. Its own length still blurs the median.
    """
    steps = math.fsum((b - a) ** 2 for a, b in itertools.pairwise(changes))
    return math.sqrt(steps * (1 / sharing**2 + 1 / len(changes) ** 2)) if steps else 0.0


def _latencies_at_one_length(samples: Sequence[ScoredSample]) -> _Times:
    """Without the part that the length of the clip or of the output explains, which is no wait."""
    points = [(_length(sample), sample.latency_s) for sample in samples]
    known = [(length, time_s) for length, time_s in points if time_s is not None]
    slope = 0.0
    with contextlib.suppress(StatisticsError):  # all have one length
        slope = linear_regression([length for length, _ in known], [time_s for _, time_s in known]).slope
    return [None if time_s is None else time_s - slope * length for length, time_s in points]


def _length(sample: ScoredSample) -> float:
    return sample.duration_s or (sample.backend_native and sample.backend_native.generated_tokens) or 0
