# Generated from schemas/ by `nox -s codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated

from msgspec import Meta, Struct

from omnibench_spec._brief import Brief

from . import common_schema, result_schema


class Level(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    One run under load. Its figures are those of its result.
    """

    load: common_schema.Load
    folder: Annotated[str, Meta(max_length=200, pattern="^[0-9]+-[A-Za-z0-9._-]+$(?!\\n)")]
    identity_sha256: Annotated[str, Meta(max_length=64, min_length=64, pattern="^[0-9a-f]+$")]
    seed: Annotated[int, Meta(ge=0)] | None
    counts: result_schema.Counts
    figures: result_schema.UnderLoad
    speed: result_schema.Speed | None
    streaming: result_schema.Streaming | None
    wer: Annotated[float, Meta(ge=0.0)] | None
    answers: Annotated[float, Meta(ge=0.0, le=1.0)] | None
    compared: Annotated[int, Meta(ge=0)]
    changed: Annotated[int, Meta(ge=0)]


class LoadTest(Brief, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    `load.json`: one set-up under several loads, and the highest that it can take.
    """

    schema_version: common_schema.SchemaVersion
    slo: result_schema.Slo | None
    capacity: common_schema.Load | None
    levels: list[Level]
    findings: list[result_schema.Finding]
