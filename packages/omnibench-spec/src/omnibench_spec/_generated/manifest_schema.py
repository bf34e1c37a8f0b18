# Generated from schemas/ by `nox -s codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from omnibench_spec._brief import Brief

from . import common_schema

Conversion: TypeAlias = Annotated[str, Meta(max_length=1000)]


class Source(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Credit, and what preparing changed.
    """

    credit: Annotated[str, Meta(max_length=10000)] | None
    conversions: list[Conversion]
    skipped: Annotated[int, Meta(ge=0)]


class AudioInput(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="type", tag="audio"
):
    """
    A clip: 16 kHz, mono, 16-bit WAV.
    """

    id: Annotated[str, Meta(max_length=1000, min_length=1)]
    path: Annotated[str, Meta(max_length=200, pattern="^audio/[A-Za-z0-9_][A-Za-z0-9_.-]*[.]wav$(?!\\n)")]
    sha256: Annotated[str, Meta(max_length=64, min_length=64, pattern="^[0-9a-f]+$")]
    duration_s: Annotated[float, Meta(ge=0.0, le=21600.0)]
    speaker: Annotated[str, Meta(max_length=1000)] | None
    language: Annotated[str, Meta(max_length=64, min_length=1)] | None
    tags: common_schema.Tags | None


class Message(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    One turn of a chat.
    """

    role: Literal["system", "user", "assistant"]
    content: Annotated[str, Meta(max_length=1000000)]


class PromptInput(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="type", tag="prompt"
):
    """
    A prompt, or the messages of a chat. Exactly one of the two is set.
    """

    id: Annotated[str, Meta(max_length=1000, min_length=1)]
    prompt: Annotated[str, Meta(max_length=1000000)] | None
    messages: Annotated[list[Message], Meta(max_length=10000, min_length=1)] | None
    max_tokens: Annotated[int, Meta(ge=1, le=1000000000)] | None
    sha256: Annotated[str, Meta(max_length=64, min_length=64, pattern="^[0-9a-f]+$")]
    prefix_group: Annotated[str, Meta(max_length=1000)] | None
    tags: common_schema.Tags | None


Input: TypeAlias = Annotated[AudioInput | PromptInput, Meta(description="One input.")]


class Manifest(Brief, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    A dataset's `manifest.json`: all that a host needs beside the audio.
    """

    schema_version: common_schema.SchemaVersion
    task: common_schema.Task
    dataset: common_schema.DatasetId
    source: Source
    samples: Annotated[list[Input], Meta(max_length=5000000, min_length=1)]
