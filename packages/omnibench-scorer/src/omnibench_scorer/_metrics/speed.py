"""Speed figures, over the samples that finished."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import TypeAlias, TypeVar

from msgspec.structs import astuple

from omnibench_spec import Gaps, Measured, PromptLengthRow, ScoredSample, Speed

from .._statistics import median, percentiles, ratio
from .answers import count_answers, is_past_context
from .cache import is_true_cold, may_be_cached, since_due, ttft_s, was_repeat
from .gaps import gap_percentiles
from .replay import was_replayed

T = TypeVar("T")
Work: TypeAlias = tuple[float, float]
"""Seconds, and how much was done in them."""


def _owes_to_cache(sample: ScoredSample) -> bool:
    """Outside the cold/warm mode, a prompt that was wholly cached says nothing of the model's speed."""
    return may_be_cached(sample) or (sample.phase is None and was_repeat(sample))


def first_token_s(sample: ScoredSample) -> float | None:
    return None if _owes_to_cache(sample) else ttft_s(sample)


def first_answer_s(sample: ScoredSample) -> float | None:
    native = sample.backend_native
    return None if native is None or _owes_to_cache(sample) else since_due(sample, native.first_answer_s)


def _timed_a_replay(sample: ScoredSample) -> bool:
    """The engine's own clock is right however its tokens were sent."""
    return was_replayed(sample) and getattr(sample.backend_native, "clock", None) != "engine"


def decode_work(sample: ScoredSample) -> Work | None:
    """The first token belongs to the prefill, so `decode_s` covers one token fewer than were generated."""
    native = sample.backend_native
    if native is None or native.decode_s is None or (native.generated_tokens or 0) < 2:
        return None
    if _timed_a_replay(sample):
        return None
    return native.decode_s, (native.generated_tokens or 0) - 1


def tpot_s(sample: ScoredSample) -> float | None:
    """The mean time for a token after the first."""
    work = decode_work(sample)
    return work[0] / work[1] if work else None


def stream_gaps(sample: ScoredSample) -> Gaps | None:
    gaps = sample.backend_native.gaps if sample.backend_native else None
    return gaps if gaps and gaps.counts and not was_replayed(sample) else None


def prefill_work(sample: ScoredSample) -> Work | None:
    native = sample.backend_native
    if native is None or native.prefill_s is None or native.prompt_tokens is None:
        return None
    if was_repeat(sample) or may_be_cached(sample) or (native.cache_hit and native.reused_tokens is None):
        return None
    if sample.timing and native.clock == "client":  # under load, most of that time may be a wait in the queue
        return None
    if (sample.phase is not None and not is_true_cold(sample)) or _timed_a_replay(sample):
        return None
    return native.prefill_s, native.prompt_tokens - (native.reused_tokens or 0)


def _audio_work(sample: ScoredSample) -> Work | None:
    return (
        None
        if sample.latency_s is None or sample.duration_s is None or sample.stream
        else (sample.latency_s, sample.duration_s)
    )


def _rate(samples: Sequence[ScoredSample], work: Callable[[ScoredSample], Work | None]) -> float | None:
    done = list(filter(None, map(work, samples)))
    return ratio(math.fsum(amount for _, amount in done), math.fsum(seconds for seconds, _ in done))


def _known(samples: Sequence[ScoredSample], figure: Callable[[ScoredSample], T | None]) -> list[T]:
    return [value for value in map(figure, samples) if value is not None]


def _first_tokens(samples: Sequence[ScoredSample]) -> list[float]:
    return _known(samples, first_token_s)


def speed_block(samples: Sequence[ScoredSample]) -> Speed | None:
    latencies = [sample.latency_s for sample in samples if sample.latency_s is not None]
    latency = percentiles(latencies)
    if latency is None:
        return None
    reporting = [sample for sample in samples if sample.backend_native is not None]
    stages: defaultdict[str, list[float]] = defaultdict(list)
    for sample in reporting:
        for name, seconds in ((sample.backend_native and sample.backend_native.stages) or {}).items():
            stages[name].append(seconds)
    first_tokens, first_answers = _first_tokens(reporting), _known(reporting, first_answer_s)
    tpots, streams = _known(reporting, tpot_s), _known(reporting, stream_gaps)
    measured = Measured(
        ttft=len(first_tokens),
        first_answer=len(first_answers),
        prefill=len(_known(reporting, prefill_work)),
        decode=len(tpots),
        gap=len(streams),
    )
    return Speed(
        rtfx=_rate(samples, _audio_work),
        latency_s=latency,
        total_latency_s=math.fsum(latencies),
        stages={name: math.fsum(times) for name, times in stages.items()} or None,
        ttft_s=percentiles(first_tokens),
        tok_per_s=_rate(reporting, decode_work),
        prefill_tok_per_s=_rate(reporting, prefill_work),
        first_answer_s=percentiles(first_answers),
        tpot_s=percentiles(tpots),
        gap_s=gap_percentiles(streams),
        measured=measured if any(astuple(measured)) else None,
    )


def prompt_length_rows(samples: Sequence[ScoredSample], cut: Collection[str]) -> list[PromptLengthRow]:
    """Prompts are grouped by characters, not tokens, so that every model gets the same groups.

    The times of a prompt that was `cut` are not those of its length, and are left out.
    """
    groups: defaultdict[int, list[ScoredSample]] = defaultdict(list)
    for sample in samples:
        if sample.prompt_chars is not None:
            groups[_rounded_up(sample.prompt_chars)].append(sample)
    return [_length_row(max_chars, group, cut) for max_chars, group in sorted(groups.items())]


def _rounded_up(chars: int) -> int:
    """A power of two or, above 1,024, the step half-way to it."""
    power = 1 << max(chars - 1, 0).bit_length()
    step = power * 3 // 4
    return step if 1024 < chars <= step else power


def _length_row(max_chars: int, group: Sequence[ScoredSample], cut: Collection[str]) -> PromptLengthRow:
    whole = [sample for sample in group if sample.id not in cut]
    right, total = count_answers(group)
    return PromptLengthRow(
        max_chars=max_chars,
        samples=sum(sample.text is not None for sample in group),
        past_context=sum(map(is_past_context, group)),
        prompt_tokens=median(
            [n for s in group if s.backend_native and (n := s.backend_native.prompt_tokens) is not None]
        ),
        ttft_s=median(_first_tokens(whole)),
        tok_per_s=_rate(whole, decode_work),
        prefill_tok_per_s=_rate(whole, prefill_work),
        right=right if total else None,
        total=total or None,
    )
