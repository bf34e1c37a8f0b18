"""Auditing omnibench itself: whether it kept up with the load that it was to make."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from omnibench_spec import CHUNKS_PER_S, Load, Percentiles, ScoredSample

from .._metrics.cache import ttft_s
from .._statistics import median
from .steady import FULL_SHARE

_SLIGHT_S, _SLIGHT_SHARE = 0.008, 0.02
_LAGS_IN_A_CALL = 3  # a call waits for the client as it starts, as it is sent, and as its answer is read
_ADVICE = "Lower the load, or give omnibench a core that nothing else is using."


class Overload(NamedTuple):
    """Times may be too long by `slack_s`. Unless the client also `spared_the_server`, they are never too short."""

    message: str
    slack_s: float
    spared_the_server: bool


def client_overload(
    samples: Sequence[ScoredSample], load: Load, lag: Percentiles, in_flight: float | None
) -> Overload | None:
    slack_s = _LAGS_IN_A_CALL * lag.p99
    none_failed = all(sample.text is not None for sample in samples)  # a refusal takes no time
    if (
        load.concurrency
        and in_flight is not None
        and none_failed
        and in_flight < FULL_SHARE * load.concurrency
    ):
        message = f"omnibench kept only {in_flight:,.1f} of {load.concurrency:,} calls in flight. {_ADVICE}"
        return Overload(message, slack_s, spared_the_server=True)
    if lag.p99 <= _share_of(samples, lambda sample: ttft_s(sample) or sample.latency_s, _SLIGHT_SHARE):
        return None
    message = (
        f"omnibench itself could not keep up: it was {lag.p99 * 1000:,.0f} ms late or more for one call in 100, and "
        f"the times include that. {_ADVICE}"
    )
    is_streamed = any(sample.stream for sample in samples)  # then the audio sets the pace, a chunk at a time
    harmless_s = (
        1 / CHUNKS_PER_S if is_streamed else _share_of(samples, lambda s: s.latency_s, 1 - FULL_SHARE)
    )
    return Overload(message, slack_s, spared_the_server=lag.p99 >= harmless_s)


def _share_of(
    samples: Sequence[ScoredSample], time_s: Callable[[ScoredSample], float | None], share: float
) -> float:
    typical_s = median([seconds for seconds in map(time_s, samples) if seconds is not None]) or 0
    return max(_SLIGHT_S, share * typical_s)
