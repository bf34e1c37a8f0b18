# Generated from schemas/ by `nox -s codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from omnibench_spec._brief import Brief

from . import common_schema

IgnoreItem: TypeAlias = Annotated[str, Meta(max_length=1000, min_length=1)]


class Limits(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    The limits, as given. Null is the default of `diff`.
    """

    margin: Annotated[float, Meta(ge=0.0)] | None
    max_distance: Annotated[float, Meta(ge=0.0)] | None
    max_slowdown: Annotated[float, Meta(ge=0.0)] | None
    ignore: list[IgnoreItem]


class TimeRatio(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    A set-up's time over the baseline's, on the samples that they ran in the same turns.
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
    ratio: Annotated[float, Meta(ge=0.0)] | None
    ci95: Annotated[list[float], Meta(max_length=2, min_length=2)] | None
    rounds: Annotated[int, Meta(ge=0)]


class AgainstBest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    `diff` of a set-up against the most accurate one.
    """

    verdict: Literal["identical", "within_margin", "regressed", "inconclusive", "diverged"]
    passed: bool
    samples_needed: Annotated[int, Meta(ge=0)] | None


class ComparedSetup(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    One set-up.
    """

    label: Annotated[str, Meta(max_length=1000, min_length=1)]
    folder: Annotated[str, Meta(max_length=200, pattern="^[0-9]+(-[A-Za-z0-9._-]+)?$(?!\\n)")]
    identity_sha256: Annotated[str, Meta(max_length=64, min_length=64, pattern="^[0-9a-f]+$")] | None
    failure: Annotated[str, Meta(max_length=1000)] | None
    speed: TimeRatio
    other_speeds: list[TimeRatio]
    speed_verdict: Literal["faster", "slower", "level"] | None
    verdict: Literal["identical", "within_margin", "regressed", "inconclusive", "diverged"] | None
    reason: Annotated[str, Meta(max_length=2000)]
    passed: bool
    against_best: AgainstBest | None
    pareto: bool


Label: TypeAlias = Annotated[str, Meta(max_length=1000, min_length=1)]


class SetupFinding(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    A reason to read the figures with care.
    """

    code: Annotated[str, Meta(max_length=1000)]
    message: Annotated[str, Meta(max_length=2000)]
    labels: list[Label]


class Comparison(Brief, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    `comparison.json`: several set-ups that took turns on one machine, and which to choose.
    """

    schema_version: common_schema.SchemaVersion
    baseline: Annotated[str, Meta(max_length=1000, min_length=1)] | None
    most_accurate: Annotated[str, Meta(max_length=1000, min_length=1)] | None
    pick: Annotated[str, Meta(max_length=1000, min_length=1)] | None
    limits: Limits
    passed: bool
    one_at_a_time: bool
    setups: list[ComparedSetup]
    findings: list[SetupFinding]
