# Generated from schemas/ by `nox -s codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from . import common_schema

Term: TypeAlias = Annotated[str, Meta(max_length=1000, min_length=1)]


class TruthReference(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="kind", tag="truth"
):
    """
    The words that were spoken.
    """

    schema_version: common_schema.SchemaVersion
    id: Annotated[str, Meta(max_length=1000, min_length=1)]
    text: Annotated[str, Meta(max_length=1000000)]
    terms: list[Term]
    markup: Literal["nist"] | None


class ConsensusReference(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="kind", tag="consensus"
):
    """
    What the model in use wrote. It may be wrong.
    """

    schema_version: common_schema.SchemaVersion
    id: Annotated[str, Meta(max_length=1000, min_length=1)]
    text: Annotated[str, Meta(max_length=1000000)]


Alternative: TypeAlias = Annotated[str, Meta(max_length=1000, min_length=1)]


class AnswerReference(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="kind", tag="answer"
):
    """
    The right answer to a prompt.
    """

    schema_version: common_schema.SchemaVersion
    id: Annotated[str, Meta(max_length=1000, min_length=1)]
    text: Annotated[str, Meta(max_length=1000, min_length=1)]
    alternatives: Annotated[list[Alternative], Meta(max_length=1000)] | None
    match: common_schema.Match | None


class NoReference(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="kind", tag="none"
):
    """
    No text: the sample measures speed alone.
    """

    schema_version: common_schema.SchemaVersion
    id: Annotated[str, Meta(max_length=1000, min_length=1)]


Reference: TypeAlias = Annotated[
    TruthReference | ConsensusReference | AnswerReference | NoReference,
    Meta(
        description="One line of `references.jsonl`. A dataset has one line for each sample, all of one kind.",
        title="Reference",
    ),
]
