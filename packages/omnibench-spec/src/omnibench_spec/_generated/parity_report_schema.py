# Generated from schemas/ by `nox -s codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from omnibench_spec._brief import Brief

from . import common_schema


class Side(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    One of the two results.
    """

    model: Annotated[str, Meta(max_length=1000)]
    label: Annotated[str, Meta(max_length=1000, min_length=1)] | None
    identity_sha256: Annotated[str, Meta(max_length=64, min_length=64, pattern="^[0-9a-f]+$")]
    wer: Annotated[float, Meta(ge=0.0)] | None
    cer: Annotated[float, Meta(ge=0.0)] | None
    failed: Annotated[int, Meta(ge=0)] | None


class Gate(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    A condition for passing.
    """

    name: Annotated[str, Meta(max_length=1000)]
    value: Annotated[float, Meta(ge=0.0)] | None
    limit: Annotated[float, Meta(ge=0.0)]
    passed: bool


class IdentityDifference(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    One field that differs.
    """

    path: str
    baseline: Any
    candidate: Any


class Outputs(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Speech is compared after the normalizer, generated text NFC-exact. A failed sample matches nothing.
    """

    total: Annotated[int, Meta(ge=0)]
    identical: Annotated[int, Meta(ge=0)]
    better: Annotated[int, Meta(ge=0)] | None
    worse: Annotated[int, Meta(ge=0)] | None
    level: Annotated[int, Meta(ge=0)] | None
    distance: Annotated[float, Meta(ge=0.0)] | None


class TagChange(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    The change in WER among the samples that have one value of one tag.
    """

    tag: Annotated[str, Meta(max_length=1000)]
    value: Annotated[str, Meta(max_length=1000)]
    samples: Annotated[int, Meta(ge=0)]
    baseline: Annotated[float, Meta(ge=0.0)] | None
    candidate: Annotated[float, Meta(ge=0.0)] | None
    delta: float | None
    ci95: Annotated[list[float], Meta(max_length=2, min_length=2)] | None
    worse: bool


class WerDelta(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Candidate minus baseline, paired by sample.
    """

    value: float | None
    ci95: Annotated[list[float], Meta(max_length=2, min_length=2)] | None
    margin: Annotated[float, Meta(ge=0.0)]
    samples_needed: Annotated[int, Meta(ge=0)] | None


class Common(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    How much of two datasets was compared.
    """

    shared: Annotated[int, Meta(ge=0)]
    changed: Annotated[int, Meta(ge=0)]
    baseline_only: Annotated[int, Meta(ge=0)]
    candidate_only: Annotated[int, Meta(ge=0)]


class QualityChange(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    One quality figure on both sides, over the samples compared.
    """

    figure: Annotated[str, Meta(max_length=1000)]
    baseline: Annotated[float, Meta(ge=0.0)] | None
    candidate: Annotated[float, Meta(ge=0.0)] | None
    outcome: Literal["worse", "unsure", "level", "better"]
    ignored: bool


class AnswersDelta(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Candidate minus baseline in the share of right answers, paired by sample.
    """

    value: float | None
    ci95: Annotated[list[float], Meta(max_length=2, min_length=2)] | None


class CausesDelta(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Candidate minus baseline in word errors, by cause.
    """

    failed: int
    runaway: int
    truncated: int
    silence: int
    numbers: int
    terms: int
    other: int


class SpeedRatio(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    One figure, over the samples for which both sides have it.
    """

    figure: Literal[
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
    samples: Annotated[int, Meta(ge=0)]
    baseline_s: Annotated[float, Meta(ge=0.0)] | None
    candidate_s: Annotated[float, Meta(ge=0.0)] | None
    slowdown: Annotated[float, Meta(ge=0.0)] | None
    ci95: Annotated[list[float], Meta(max_length=2, min_length=2)] | None


class Divergence(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    A sample whose outputs differ.
    """

    id: Annotated[str, Meta(max_length=1000, min_length=1)]
    baseline: Annotated[str, Meta(max_length=1000000)] | None
    candidate: Annotated[str, Meta(max_length=1000000)] | None
    position: Annotated[int, Meta(ge=0)] | None
    added_errors: int | None
    baseline_phase: common_schema.Phase | None
    candidate_phase: common_schema.Phase | None


class ParityReport(Brief, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    `parity-report.json`: a view of a candidate result against a baseline.
    """

    schema_version: common_schema.SchemaVersion
    baseline: Side
    candidate: Side
    verdict: Literal["identical", "within_margin", "regressed", "inconclusive", "diverged"]
    reason: Annotated[str, Meta(max_length=1000)]
    passed: bool
    better: bool | None
    gates: list[Gate]
    identity_differences: list[IdentityDifference]
    common: Common | None
    outputs: Outputs
    wer_delta: WerDelta | None
    causes_delta: CausesDelta | None
    answers_delta: AnswersDelta | None
    quality: list[QualityChange] | None
    speed: list[SpeedRatio]
    divergences: list[Divergence]
    tags: list[TagChange] | None
