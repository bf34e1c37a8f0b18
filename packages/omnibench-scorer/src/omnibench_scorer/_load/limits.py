"""The limits that a request can be held to, and whether it met them."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

import msgspec
from msgspec import Struct

from omnibench_spec import InputError, ScoredSample, Slo

from .._metrics.cache import ttft_s
from .._metrics.speed import stream_gaps, tpot_s
from .._metrics.streaming import first_text_s

SloSource: TypeAlias = Slo | Mapping[str, float] | None
"""Seconds by the name of a limit, such as `{"ttft": 0.5}`."""


class Limit(Struct, frozen=True):
    """`seconds` gives a finished request's figure, or None if it was not measured. `modality` is None for any.

    Where a figure may be known only within bounds, `seconds` gives the lower one and `at_most` the upper.
    """

    seconds: Callable[[ScoredSample], float | None]
    modality: str | None = None
    at_most: Callable[[ScoredSample], float | None] | None = None


def _least_time_per_token_s(sample: ScoredSample) -> float | None:
    """Where the host vouches for no decoding time, all tokens but one may have come after the first chunk."""
    first_s, native = ttft_s(sample), sample.backend_native
    if (measured := tpot_s(sample)) is not None or native is None or native.generated_tokens is None:
        return measured
    if native.generated_tokens < 2:
        return 0.0
    return None if first_s is None else ((sample.latency_s or 0) - first_s) / (native.generated_tokens - 1)


def _wait_for_text_s(sample: ScoredSample) -> float | None:
    """Silence has none to wait for. A clip that was not streamed does not tell."""
    return (first_text_s(sample) or 0.0) if sample.stream else None


def _most_time_per_token_s(sample: ScoredSample) -> float | None:
    """Or they were made before it, as when reasoning is hidden or a proxy buffers. Each chunk holds a token or more."""
    native = sample.backend_native
    if native is None or native.clock != "client" or tpot_s(sample) is not None:
        return _least_time_per_token_s(sample)
    times = [(sample.latency_s or 0) / native.generated_tokens] if native.generated_tokens else []
    if gaps := stream_gaps(sample):
        times.append(gaps.total_s / sum(gaps.counts))
    return 0.0 if native.generated_tokens == 1 else min(times, default=None)


# Each has a field of `Slo`, which is its name with `_s`.
LIMITS = {
    "ttft": Limit(ttft_s, "textgen"),
    "tpot": Limit(_least_time_per_token_s, "textgen", _most_time_per_token_s),
    "latency": Limit(lambda sample: sample.latency_s),
    "final": Limit(lambda sample: sample.latency_s, "asr"),
    "first_text": Limit(_wait_for_text_s, "asr"),
}


def limits_in(slo: Slo) -> Iterator[tuple[str, float]]:
    """The name and the seconds of each limit that is set."""
    return ((name, most_s) for name in LIMITS if (most_s := getattr(slo, f"{name}_s")) is not None)


def checked_slo(given: SloSource, modality: str | None = None) -> Slo | None:
    """Raises unless the limits are valid and, given a `modality`, can be measured in it."""
    if isinstance(given, Slo):
        given = dict(limits_in(given))
    if not given:
        return None
    if not isinstance(given, Mapping):
        raise InputError('Give the limits as seconds by name, such as {"ttft": 0.5}.')
    for name in given:
        if name not in LIMITS:
            raise InputError(f"--slo has no limit {str(name)[:80]!r}. It takes {', '.join(LIMITS)}.")
        if modality and LIMITS[name].modality not in (None, modality):
            raise InputError(f"This task has no {name} to limit. Leave it out of --slo.")
    try:
        return msgspec.convert({f"{name}_s": given.get(name) for name in LIMITS}, Slo)
    except msgspec.ValidationError as error:
        raise InputError(f"--slo takes seconds above 0, as in latency=2.5. {error}.") from None


def meets(sample: ScoredSample, slo: Slo, slack_s: float = 0) -> bool | None:
    """A request that failed meets no limit. None if it misses none that was measured, and one was not."""
    if sample.text is None:
        return False
    met: bool | None = True
    for name, limit_s in limits_in(slo):
        least = LIMITS[name].seconds(sample)
        most = at_most(sample) if (at_most := LIMITS[name].at_most) else least
        if least is not None and round(least - slack_s, 9) > limit_s:
            return False
        if most is None or round(most - slack_s, 9) > limit_s:
            met = None
    return met
