# Generated from schemas/ by `nox -s codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from . import common_schema


class Header(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="type", tag="header"):
    """
    The first line.
    """

    schema_version: common_schema.SchemaVersion
    label: Annotated[str, Meta(max_length=1000, min_length=1)] | None
    identity: common_schema.Identity
    identity_sha256: Annotated[str, Meta(max_length=64, min_length=64, pattern="^[0-9a-f]+$")]
    run_profile: common_schema.RunProfile


class SampleRecord(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="type", tag="sample"
):
    """
    A call that returned.
    """

    id: Annotated[str, Meta(max_length=1000, min_length=1)]
    text: Annotated[str, Meta(max_length=1000000)]
    latency_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)]
    backend_native: common_schema.BackendNative | None
    phase: common_schema.Phase | UnsetType = UNSET
    stream: common_schema.StreamLog | UnsetType = UNSET
    timing: common_schema.Timing | UnsetType = UNSET


class ErrorRecord(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="type", tag="error"
):
    """
    A sample that failed.
    """

    id: Annotated[str, Meta(max_length=1000, min_length=1)]
    kind: Literal["exception", "invalid_output", "bad_input", "crash", "timeout", "refused", "past_context"]
    message: Annotated[str, Meta(max_length=2000)]
    phase: common_schema.Phase | UnsetType = UNSET
    timing: common_schema.Timing | UnsetType = UNSET


class Footer(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="type", tag="footer"):
    """
    The last line. A run that was killed has none.
    """

    status: Literal["complete", "cancelled"]
    retries: Annotated[int, Meta(ge=0, le=1000000000)]
    resources: common_schema.Resources


Record: TypeAlias = Annotated[
    Header | SampleRecord | ErrorRecord | Footer,
    Meta(
        description="One line of `run-artifact.jsonl`: a header, one sample or error for each input in id order, and a footer.",
        title="Record",
    ),
]
