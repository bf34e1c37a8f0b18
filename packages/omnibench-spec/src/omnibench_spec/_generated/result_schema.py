# Generated from schemas/ by `nox -s codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from omnibench_spec._brief import Brief

from . import common_schema


class Scoring(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Two results compare only where the language, normalizer and references agree.
    """

    language: Annotated[str, Meta(max_length=64, min_length=1)]
    normalizer: Annotated[str, Meta(max_length=1000)] | None
    match: common_schema.Match | None
    references_sha256: Annotated[str, Meta(max_length=64, min_length=64, pattern="^[0-9a-f]+$")]
    scorer_version: Annotated[str, Meta(max_length=1000)]


class Counts(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Counts of samples.
    """

    samples: Annotated[int, Meta(ge=0)]
    ok: Annotated[int, Meta(ge=0)]
    error: Annotated[int, Meta(ge=0)]
    past_context: Annotated[int, Meta(ge=0)] | None
    missing: Annotated[int, Meta(ge=0)]


class WordErrors(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Pooled word errors. A failed sample counts as wholly deleted.
    """

    rate: Annotated[float, Meta(ge=0.0)] | None
    errors: Annotated[int, Meta(ge=0)]
    total: Annotated[int, Meta(ge=0)]
    ci95: Annotated[list[float], Meta(max_length=2, min_length=2)] | None
    capped_rate: Annotated[float, Meta(ge=0.0)] | None
    capped_ci95: Annotated[list[float], Meta(max_length=2, min_length=2)] | None
    substitutions: Annotated[int, Meta(ge=0)]
    deletions: Annotated[int, Meta(ge=0)]
    insertions: Annotated[int, Meta(ge=0)]


class CharacterErrors(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Pooled character errors.
    """

    rate: Annotated[float, Meta(ge=0.0)] | None
    errors: Annotated[int, Meta(ge=0)]
    total: Annotated[int, Meta(ge=0)]


class MissedTerm(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    A term that did not always survive.
    """

    term: Annotated[str, Meta(max_length=1000)]
    missed: Annotated[int, Meta(ge=0)]
    total: Annotated[int, Meta(ge=0)]


class Terms(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    How the words that matter came out.
    """

    accuracy: Annotated[float, Meta(ge=0.0, le=1.0)] | None
    survived: Annotated[int, Meta(ge=0)]
    total: Annotated[int, Meta(ge=0)]
    invented: Annotated[int, Meta(ge=0)]
    precision: Annotated[float, Meta(ge=0.0, le=1.0)] | None
    missed: list[MissedTerm]


class Share(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    The samples to which something happened.
    """

    samples: Annotated[int, Meta(ge=0)]
    total: Annotated[int, Meta(ge=0)]
    share: Annotated[float, Meta(ge=0.0, le=1.0)] | None
    ci95: Annotated[list[float], Meta(max_length=2, min_length=2)] | None


class Causes(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Word errors by cause. Each error counts once, under the first that applies, so they sum to `wer.errors`.
    """

    failed: Annotated[int, Meta(ge=0)]
    runaway: Annotated[int, Meta(ge=0)]
    truncated: Annotated[int, Meta(ge=0)]
    silence: Annotated[int, Meta(ge=0)]
    numbers: Annotated[int, Meta(ge=0)]
    terms: Annotated[int, Meta(ge=0)]
    other: Annotated[int, Meta(ge=0)]


class TermCounts(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    How one sample's terms came out.
    """

    invented: Annotated[int, Meta(ge=0)]
    survived: Annotated[int, Meta(ge=0)]
    total: Annotated[int, Meta(ge=0)]


class Consensus(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    A signal, not an error rate: the model in use may be the one that is wrong.
    """

    distance: Annotated[float, Meta(ge=0.0)] | None
    agreement: Annotated[float, Meta(ge=0.0, le=1.0)] | None


class Answers(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Outputs that hold the expected answer.
    """

    accuracy: Annotated[float, Meta(ge=0.0, le=1.0)] | None
    ci95: Annotated[list[float], Meta(max_length=2, min_length=2)] | None
    right: Annotated[int, Meta(ge=0)] | None
    total: Annotated[int, Meta(ge=0)] | None
    cold: Annotated[float, Meta(ge=0.0, le=1.0)] | None
    warm: Annotated[float, Meta(ge=0.0, le=1.0)] | None


class Percentiles(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Seconds, interpolated linearly between ranks.
    """

    p50: Annotated[float, Meta(ge=0.0)]
    p90: Annotated[float, Meta(ge=0.0)]
    p99: Annotated[float, Meta(ge=0.0)]


StageTotal: TypeAlias = Annotated[
    float, Meta(description="Seconds spent in one stage, over all samples.", ge=0.0)
]


class GapPercentiles(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Seconds between two chunks, over all gaps of all samples. The percentiles are right to two significant digits.
    """

    p50: Annotated[float, Meta(ge=0.0)]
    p90: Annotated[float, Meta(ge=0.0)]
    p99: Annotated[float, Meta(ge=0.0)]
    max: Annotated[float, Meta(ge=0.0)]


class Measured(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    How many samples each figure rests on.
    """

    ttft: Annotated[int, Meta(ge=0)]
    first_answer: Annotated[int, Meta(ge=0)]
    prefill: Annotated[int, Meta(ge=0)]
    decode: Annotated[int, Meta(ge=0)]
    gap: Annotated[int, Meta(ge=0)]


class Speed(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Over the samples that finished.
    """

    rtfx: Annotated[float, Meta(ge=0.0)] | None
    latency_s: Percentiles
    total_latency_s: Annotated[float, Meta(ge=0.0)]
    stages: dict[str, StageTotal] | None
    ttft_s: Percentiles | None
    tok_per_s: Annotated[float, Meta(ge=0.0)] | None
    prefill_tok_per_s: Annotated[float, Meta(ge=0.0)] | None
    first_answer_s: Percentiles | None
    tpot_s: Percentiles | None
    gap_s: GapPercentiles | None
    measured: Measured | None


class Cache(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    What a shared prefix saves.
    """

    cold_ttft_s: Annotated[float, Meta(ge=0.0)] | None
    warm_ttft_s: Annotated[float, Meta(ge=0.0)] | None
    ttft_speedup: Annotated[float, Meta(ge=0.0)] | None
    hit_rate: Annotated[float, Meta(ge=0.0, le=1.0)] | None
    cold_verified: bool | None


class TagRow(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    The samples that have one value of one tag.
    """

    tag: Annotated[str, Meta(max_length=1000)]
    value: Annotated[str, Meta(max_length=1000)]
    samples: Annotated[int, Meta(ge=0)]
    errors: Annotated[int, Meta(ge=0)]
    total: Annotated[int, Meta(ge=0)]
    rate: Annotated[float, Meta(ge=0.0)] | None
    ci95: Annotated[list[float], Meta(max_length=2, min_length=2)] | None


class SpeakerRow(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    One speaker.
    """

    speaker: Annotated[str, Meta(max_length=1000)]
    samples: Annotated[int, Meta(ge=0)]
    words: Annotated[int, Meta(ge=0)]
    edits: Annotated[int, Meta(ge=0)]
    rate: Annotated[float, Meta(ge=0.0)] | None


class PromptLengthRow(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Prompts of about one length.
    """

    max_chars: Annotated[int, Meta(ge=0)]
    samples: Annotated[int, Meta(ge=0)]
    past_context: Annotated[int, Meta(ge=0)] | None
    prompt_tokens: Annotated[float, Meta(ge=0.0)] | None
    ttft_s: Annotated[float, Meta(ge=0.0)] | None
    tok_per_s: Annotated[float, Meta(ge=0.0)] | None
    prefill_tok_per_s: Annotated[float, Meta(ge=0.0)] | None
    right: Annotated[int, Meta(ge=0)] | None
    total: Annotated[int, Meta(ge=0)] | None


class PrefixGroupRow(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    One prefix group.
    """

    prefix_group: Annotated[str, Meta(max_length=1000)]
    samples: Annotated[int, Meta(ge=0)]
    cold_ttft_s: Annotated[float, Meta(ge=0.0)] | None
    warm_ttft_s: Annotated[float, Meta(ge=0.0)] | None
    ttft_speedup: Annotated[float, Meta(ge=0.0)] | None


class Breakdowns(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Each list is empty where it does not apply.
    """

    speaker: list[SpeakerRow]
    prompt_length: list[PromptLengthRow]
    prefix_group: list[PrefixGroupRow]
    tags: list[TagRow] | None


SampleId: TypeAlias = Annotated[str, Meta(max_length=1000, min_length=1)]


class Finding(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    A reason to distrust a figure.
    """

    code: Annotated[str, Meta(max_length=1000)]
    message: Annotated[str, Meta(max_length=2000)]
    sample_ids: list[SampleId]


class Edits(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    How far one output lies from its reference, after the normalizer.
    """

    character_edits: Annotated[int, Meta(ge=0, le=1000000000)]
    characters: Annotated[int, Meta(ge=0, le=1000000000)]
    deletions: Annotated[int, Meta(ge=0, le=1000000000)]
    insertions: Annotated[int, Meta(ge=0, le=1000000000)]
    rate: Annotated[float, Meta(ge=0.0)] | None
    substitutions: Annotated[int, Meta(ge=0, le=1000000000)]
    words: Annotated[int, Meta(ge=0, le=1000000000)]


class Streaming(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Speech that was fed in chunks of 100 ms, over the clips that finished.
    """

    final_s: Percentiles
    first_text_s: Percentiles | None
    revision_rate: Annotated[float, Meta(ge=0.0)] | None
    lag_s: Percentiles | None


class Punctuation(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    How the marks came out.
    """

    rate: Annotated[float, Meta(ge=0.0, le=1.0)] | None
    correct: Annotated[int, Meta(ge=0)]
    substitutions: Annotated[int, Meta(ge=0)]
    deletions: Annotated[int, Meta(ge=0)]
    insertions: Annotated[int, Meta(ge=0)]


class ErrorRate(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Errors, pooled over the samples.
    """

    rate: Annotated[float, Meta(ge=0.0)] | None
    errors: Annotated[int, Meta(ge=0)]
    total: Annotated[int, Meta(ge=0)]


class ErrorCounts(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    One sample's part in a rate.
    """

    errors: Annotated[int, Meta(ge=0, le=1000000000)]
    total: Annotated[int, Meta(ge=0, le=1000000000)]


class OutputSegment(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    A cue or a turn of an output.
    """

    end_s: Annotated[float, Meta(ge=-1000000000.0, le=1000000000.0)] | None
    speaker: Annotated[str, Meta(max_length=1000)] | None
    start_s: Annotated[float, Meta(ge=-1000000000.0, le=1000000000.0)] | None
    text: Annotated[str, Meta(max_length=1000000)]


class SpeakerMatch(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    A speaker of the reference, and the output's speaker who was set against them. Words with no name belong to the speaker "".
    """

    errors: Annotated[int, Meta(ge=0, le=1000000000)]
    output: Annotated[str, Meta(max_length=1000)] | None
    reference: Annotated[str, Meta(max_length=1000)] | None
    total: Annotated[int, Meta(ge=0, le=1000000000)]


class Speakers(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Who said what in one recording.
    """

    mapping: list[SpeakerMatch]
    segments: list[OutputSegment]


class Slo(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    The limits that each request must meet, in seconds. Null where there is none.
    """

    ttft_s: Annotated[float, Meta(gt=0.0, le=1000000000.0)] | None
    tpot_s: Annotated[float, Meta(gt=0.0, le=1000000000.0)] | None
    latency_s: Annotated[float, Meta(gt=0.0, le=1000000000.0)] | None
    final_s: Annotated[float, Meta(gt=0.0, le=1000000000.0)] | None
    first_text_s: Annotated[float, Meta(gt=0.0, le=1000000000.0)] | None


class UnderLoad(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    What a run under load got done. The rates cover its steady part, count only calls that succeeded, and are null where a finding says why.
    """

    requests_per_s: Annotated[float, Meta(ge=0.0)] | None
    tok_per_s: Annotated[float, Meta(ge=0.0)] | None
    audio_s_per_s: Annotated[float, Meta(ge=0.0)] | None
    goodput_per_s: Annotated[float, Meta(ge=0.0)] | None
    in_flight: Annotated[float, Meta(ge=0.0)] | None
    steady_s: Annotated[float, Meta(ge=0.0)] | None
    client_lag_s: Percentiles | None
    slo: Slo | None
    met_share: Annotated[float, Meta(ge=0.0, le=1.0)] | None
    verdict: Literal["passed", "failed", "inconclusive"] | None
    reason: Annotated[str, Meta(max_length=2000)] | None


class Accuracy(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Quality against known words.
    """

    wer: WordErrors
    cer: CharacterErrors
    terms: Terms | None
    runaway: Share | None
    truncated: Share | None
    silence: Share | None
    causes: Causes | None
    punctuation: Punctuation | None
    casing: ErrorRate | None
    speaker_attributed: ErrorRate | None


class ScoredSample(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    One output with its figures. It holds no reference text.
    """

    answered: bool | None
    backend_native: common_schema.BackendNative | None
    casing: ErrorCounts | None
    duration_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)] | None
    edits: Edits | None
    error: Annotated[str, Meta(max_length=2100)] | None
    id: Annotated[str, Meta(max_length=1000, min_length=1)]
    language: Annotated[str, Meta(max_length=64, min_length=1)] | None
    latency_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)] | None
    phase: common_schema.Phase | None
    prefix_group: Annotated[str, Meta(max_length=1000)] | None
    prompt_chars: Annotated[int, Meta(ge=0)] | None
    punctuation: ErrorCounts | None
    speaker: Annotated[str, Meta(max_length=1000)] | None
    speakers: Speakers | None
    stream: common_schema.StreamLog | None
    tags: common_schema.Tags | None
    terms: TermCounts | None
    text: Annotated[str, Meta(max_length=1000000)] | None
    timing: common_schema.Timing | None


class Result(Brief, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    `result.json`: a scored run. Rates are fractions. A block that does not apply is null.
    """

    schema_version: common_schema.SchemaVersion
    upgraded_from: Annotated[str, Meta(max_length=100)] | None
    label: Annotated[str, Meta(max_length=1000, min_length=1)] | None
    identity: common_schema.Identity
    identity_sha256: Annotated[str, Meta(max_length=64, min_length=64, pattern="^[0-9a-f]+$")]
    run_profile: common_schema.RunProfile | None
    complete: bool
    scoring: Scoring
    counts: Counts
    accuracy: Accuracy | None
    consensus: Consensus | None
    answers: Answers | None
    speed: Speed | None
    streaming: Streaming | None
    cache: Cache | None
    load: UnderLoad | None
    resources: common_schema.Resources | None
    breakdowns: Breakdowns
    findings: list[Finding]
    samples: Annotated[list[ScoredSample], Meta(max_length=5000000)]
