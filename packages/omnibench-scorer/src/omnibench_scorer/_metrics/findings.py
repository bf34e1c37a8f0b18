"""Auditing a run: each reason to distrust a figure, with what to do about it."""

from collections.abc import Callable, Collection, Sequence

from omnibench_spec import Finding, Resources, ScoredSample

from .answers import is_past_context
from .cache import is_unverified_cold, reused_prefix, was_repeat
from .cut_prompts import CODE as PROMPT_TRUNCATED
from .generation_faults import answer_was_cut_off, lacking_a_rate
from .mishaps import ran_away, ran_away_within_words, spoke_in_silence, suffers, was_cut_short
from .replay import was_replayed
from .streaming import fell_behind

BUSY_SHARE = 0.2


def _runaway(sample: ScoredSample) -> bool:
    if sample.edits is not None:
        return suffers(sample, ran_away) or suffers(sample, ran_away_within_words)
    return sample.duration_s is not None and len(sample.text or "") > 50 * sample.duration_s + 100


def _empty(sample: ScoredSample) -> bool:
    edits = sample.edits
    return sample.text is not None and edits is not None and edits.deletions == edits.words > 0


def _exceeds_latency(sample: ScoredSample) -> bool:
    native = sample.backend_native
    if native is None or sample.latency_s is None:
        return False
    ttft_s, prefill_s = native.ttft_s or 0, native.prefill_s or 0
    # A server is already decoding, by its own clock, while the first token is on its way to the client.
    before_decoding = prefill_s if native.clock == "engine" and prefill_s else max(ttft_s, prefill_s)
    streaming = max(native.first_answer_s or 0, ttft_s + (native.gaps.total_s if native.gaps else 0))
    generating = max(streaming, before_decoding + (native.decode_s or 0))
    call_s = sample.latency_s + ((sample.duration_s or 0) if sample.stream else 0)
    return max(generating, sum((native.stages or {}).values())) > call_s * 1.01 + 0.001


_Check = tuple[str, Callable[[ScoredSample], object], str]

_OUTPUT_CHECKS: tuple[_Check, ...] = (
    (
        "failed_samples",
        lambda sample: sample.text is None and not is_past_context(sample),
        "{samples} failed. They count as wholly wrong and are left out of speed. {after_failures}",
    ),
    (
        "past_context",
        is_past_context,
        "{samples} are past the model's context. They count as neither right nor wrong, and are left out of speed. "
        "To run them, give the engine a longer context or lower --max-tokens.",
    ),
    (
        "runaway_output",
        _runaway,
        "{samples} came out far too long, as when a decoder loops. No interval can bound such errors. "
        "Read them, and check the decoder's limits on repeats and length.",
    ),
    (
        "truncated_output",
        lambda sample: suffers(sample, was_cut_short),
        "{samples} lost over half of their words. Check for a limit on the length of the audio or of the output.",
    ),
    (
        "words_in_silence",
        lambda sample: suffers(sample, spoke_in_silence),
        "{samples} have words although nothing was said. Check the engine's silence filter.",
    ),
    (
        "empty_output",
        _empty,
        "{samples} came out empty although the reference has words. Check the audio and any silence filter.",
    ),
)
_REPORT_CHECKS: tuple[_Check, ...] = (
    (
        "cold_unverified",
        is_unverified_cold,
        "{samples} may have been answered from a cache, so they give no cold figure, and their latency may be too "
        "low. Make the engine report its reused tokens, and restart a server that cannot empty its cache.",
    ),
    (
        "cold_sample_reused_cache",
        lambda sample: sample.phase == "cold" and reused_prefix(sample),
        "{samples} reused the cache after a reset, and are left out of the cold figures. "
        "Make reset_cache empty the cache, or restart the server.",
    ),
    (
        "warm_sample_was_repeat",
        lambda sample: sample.phase == "warm" and was_repeat(sample),
        "{samples} found the whole prompt cached, not just the shared prefix, and are left out of the warm "
        "figures. Clear what an earlier run left in the cache.",
    ),
    (
        "prompt_was_cached",
        lambda sample: sample.phase is None and was_repeat(sample),
        "{samples} found the whole prompt cached, and are left out of the first-token and prefill figures. "
        "Clear what an earlier run left in the cache.",
    ),
    (
        "warm_sample_missed_cache",
        lambda sample: sample.phase == "warm" and reused_prefix(sample) is False,
        "{samples} did not reuse the shared prefix. Check that the engine's prefix cache is on and large enough.",
    ),
    (
        "stream_was_replayed",
        was_replayed,
        "{samples} arrived all at once after they were finished, so their time to the first token covers the whole "
        "output, and the client cannot time their tokens. Turn off buffering in the server or its proxy.",
    ),
    (
        "timing_exceeds_latency",
        _exceeds_latency,
        "{samples} report more time than the whole call took. Check the host's units, and that its spans do not "
        "overlap; until then trust only latency.",
    ),
)
_STREAM_CHECKS: tuple[_Check, ...] = (
    (
        "cannot_keep_up",
        fell_behind,
        "In {samples} the host was slower than the speech, so its wait for the final text grows with the length of "
        "the clip. Use a faster model or machine, or fewer calls at once.",
    ),
)


def _generation_checks(reporting: Sequence[ScoredSample], cut_prompts: Collection[str]) -> tuple[_Check, ...]:
    untimed = set(lacking_a_rate(reporting))
    return (
        (
            PROMPT_TRUNCATED,
            lambda sample: sample.id in cut_prompts,
            "In {samples} the engine counted too few tokens to have read the whole prompt. Their answers "
            "are those to a shorter prompt, and they are left out of speed. Give the engine a longer context.",
        ),
        (
            "answer_cut_off",
            answer_was_cut_off,
            "{samples} ran out of tokens with no answer or no right one, as when a model spends them on reasoning. "
            "Raise --max-tokens.",
        ),
        (
            "rate_unmeasured",
            lambda sample: sample.id in untimed,
            "{samples} have no decode rate: the server gave no count of tokens, or many came in the first chunk or "
            "were never sent, as with hidden reasoning. Have it report its usage with each chunk, or raise --max-tokens.",
        ),
    )


def audit(
    samples: Sequence[ScoredSample],
    suspects: Sequence[ScoredSample],
    *,
    complete: bool,
    missing: int,
    extra_cold: Collection[str],
    resources: Resources | None,
    is_text: bool,
    cut_prompts: Collection[str],
) -> list[Finding]:
    """Only the `suspects` among the samples can have a flawed output."""
    reporting = [sample for sample in samples if sample.backend_native is not None]
    streamed = [sample for sample in samples if sample.stream is not None]
    advice = (
        "If the load is not the cause, fix what is and start a new run."  # a resumed run has no rates
        if any(sample.timing for sample in suspects)
        else "Fix the cause; a run can then go on with --resume --retry-errors."
    )
    findings = []
    for checks, candidates in (
        (_OUTPUT_CHECKS, suspects),
        (_generation_checks(reporting, cut_prompts) if is_text else (), samples),
        (_REPORT_CHECKS, reporting),
        (_STREAM_CHECKS, streamed),
    ):
        for code, applies, message in checks:
            if ids := [sample.id for sample in candidates if applies(sample)]:
                counted = f"{len(ids):,} of {len(samples):,} samples"
                text = message.format(samples=counted, after_failures=advice)
                findings.append(Finding(code=code, message=text, sample_ids=ids))
    if not complete:
        message = f"The run is unfinished, with {missing:,} samples unscored. Resume it, or score it with its other shards."
        after_failures = int(bool(findings) and findings[0].code == "failed_samples")
        findings.insert(after_failures, Finding(code="partial_run", message=message, sample_ids=[]))
    if extra_cold:
        message = (
            f"{len(extra_cold):,} of {len(samples):,} samples were cold only because the run was taken up again "
            "inside their group. They are left out of speed, and of the cold and warm figures."
        )
        findings.append(Finding(code="extra_cold_sample", message=message, sample_ids=sorted(extra_cold)))
    if resources and (share := resources.others_cpu_share or 0) >= BUSY_SHARE:
        message = (
            f"Other processes took {share:.0%} of the machine's processor time during the run, so its speed may be "
            "too low. Run it again on a quiet machine, or use `omnibench compare`, which allows for noise."
        )
        findings.append(Finding(code="machine_busy", message=message, sample_ids=[]))
    if resources and resources.thermal_state in ("serious", "critical"):
        message = "The device ran hot and probably slowed itself. Let it cool, then run again."
        findings.append(Finding(code="thermal_throttling", message=message, sample_ids=[]))
    return findings
