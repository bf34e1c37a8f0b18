"""Cold and warm figures. A reset is only a claim, so each sample's own report of reuse is checked."""

import itertools
from collections.abc import Sequence

from omnibench_spec import Cache, PrefixGroupRow, RunProfile, ScoredSample

from .._statistics import median, ratio, share


def reused_prefix(sample: ScoredSample) -> bool | None:
    """Whether over a tenth of the prompt was reused: a chat template alone is less. None if the host is silent."""
    native = sample.backend_native
    if native is None:
        return None
    if native.reused_tokens is not None and (native.prompt_tokens is not None or not native.reused_tokens):
        return native.reused_tokens * 10 > (native.prompt_tokens or 0)
    return native.cache_hit


def was_repeat(sample: ScoredSample) -> bool:
    """Whether the whole prompt was in the cache already. Engines compute its last token or two again."""
    native = sample.backend_native
    if native is None or native.prompt_tokens is None or not native.reused_tokens:
        return False
    return native.prompt_tokens - native.reused_tokens <= 2


def may_be_cached(sample: ScoredSample) -> bool:
    """Whether a first token was timed with no word on reuse, in the cold/warm mode or on a server, which outlives a run."""
    native = sample.backend_native
    if native is None or native.ttft_s is None or reused_prefix(sample) is not None:
        return False
    return sample.phase is not None or native.clock == "client"


def is_unverified_cold(sample: ScoredSample) -> bool:
    """Whether a request that should have been cold was not, or cannot be shown to have been."""
    if sample.phase is None:
        on_server = sample.backend_native is not None and sample.backend_native.clock == "client"
        return on_server and (may_be_cached(sample) or was_repeat(sample))
    return sample.phase == "cold" and (may_be_cached(sample) or bool(reused_prefix(sample)))


def is_true_cold(sample: ScoredSample) -> bool:
    return sample.phase == "cold" and reused_prefix(sample) is False


def is_true_warm(sample: ScoredSample) -> bool:
    return sample.phase == "warm" and not was_repeat(sample)


def extra_cold_ids(samples: Sequence[ScoredSample], profile: RunProfile | None) -> set[str]:
    """The cold samples after each group's first. A resume adds them, since a new process has an empty cache."""
    if profile is None or profile.all_cold:
        return set()
    cold = (sample for sample in samples if sample.phase == "cold" and sample.text is not None)
    groups = itertools.groupby(cold, lambda sample: sample.prefix_group)
    return {sample.id for _, members in groups for sample in itertools.islice(members, 1, None)}


def since_due(sample: ScoredSample, seconds: float | None) -> float | None:
    """A time within a call. Under load it counts from when the call was due, however late that started."""
    timing = sample.timing
    return seconds if seconds is None or timing is None else seconds + (timing.start_s - timing.due_s)


def ttft_s(sample: ScoredSample) -> float | None:
    return since_due(sample, sample.backend_native.ttft_s) if sample.backend_native else None


def cache_block(samples: Sequence[ScoredSample]) -> Cache:
    cold_s, warm_s = (
        median([seconds for s in samples if counts(s) and (seconds := ttft_s(s)) is not None])
        for counts in (is_true_cold, is_true_warm)
    )
    cold_reuse = {
        reused_prefix(sample) for sample in samples if sample.phase == "cold" and sample.text is not None
    }
    return Cache(
        cold_ttft_s=cold_s,
        warm_ttft_s=warm_s,
        ttft_speedup=ratio(cold_s, warm_s),
        hit_rate=share([hit for s in samples if is_true_warm(s) and (hit := reused_prefix(s)) is not None]),
        cold_verified=False if True in cold_reuse else True if cold_reuse == {False} else None,
    )


def prefix_group_rows(samples: Sequence[ScoredSample]) -> list[PrefixGroupRow]:
    rows = []
    for group, members in itertools.groupby(samples, lambda sample: sample.prefix_group or ""):
        finished = [sample for sample in members if sample.text is not None]
        block = cache_block(finished)
        rows.append(
            PrefixGroupRow(
                prefix_group=group,
                samples=len(finished),
                cold_ttft_s=block.cold_ttft_s,
                warm_ttft_s=block.warm_ttft_s,
                ttft_speedup=block.ttft_speedup,
            )
        )
    return rows
