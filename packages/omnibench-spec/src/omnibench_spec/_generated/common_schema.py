# Generated from schemas/ by `nox -s codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

Common: TypeAlias = Annotated[
    Any, Meta(description="Definitions that the other schemas share.", title="Common")
]


SchemaVersion: TypeAlias = Annotated[Literal["0.2.0"], Meta(description="The one version of all schemas.")]


Phase: TypeAlias = Annotated[
    Literal["cold", "warm"],
    Meta(
        description="`cold` for the first sample after a cache reset, `warm` for the rest of its prefix group."
    ),
]


class Model(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    The model, as its host declares it.
    """

    id: Annotated[str, Meta(max_length=1000, min_length=1)]
    revision: Annotated[str, Meta(max_length=1000)] | None
    quantization: Annotated[str, Meta(max_length=1000)] | None


class Backend(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    The engine that ran the model, as its host declares it.
    """

    name: Annotated[str, Meta(max_length=1000, min_length=1)]
    version: Annotated[str, Meta(max_length=1000)] | None
    device: Annotated[str, Meta(max_length=1000)] | None
    threads: Annotated[int, Meta(ge=1, le=1000000)] | None
    settings: dict[str, Any] | None


class Hardware(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    The kind of machine. Stable across reboots.
    """

    soc: Annotated[str, Meta(max_length=1000)] | None
    mem_gb: Annotated[float, Meta(ge=0.0, le=1000000000.0)] | None
    cores: Annotated[int, Meta(ge=1, le=1000000)] | None
    accelerator: Annotated[str, Meta(max_length=1000)] | None


class Os(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    The operating system.
    """

    name: Annotated[str, Meta(max_length=1000)]
    version: Annotated[str, Meta(max_length=1000)] | None
    arch: Annotated[str, Meta(max_length=1000)]


class Task(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    What a host is asked to do.
    """

    id: Annotated[str, Meta(max_length=1000, min_length=1)]
    modality: Literal["asr", "textgen"]
    language: Annotated[str, Meta(max_length=64, min_length=1)]
    mode: Literal["ordinary", "shared_prefix_cold_warm"]
    max_tokens: Annotated[int, Meta(ge=1, le=1000000000)] | None


TagsAdditionalProperty: TypeAlias = Annotated[str, Meta(max_length=1000)]


Tags: TypeAlias = dict[str, TagsAdditionalProperty]
"""
A sample's value for each tag, by the tag's name.
"""


class DatasetId(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Identifies a set of inputs by their content.
    """

    samples: Annotated[int, Meta(ge=1, le=5000000)]
    audio_s: Annotated[float, Meta(ge=0.0)] | None
    content_sha256: Annotated[str, Meta(max_length=64, min_length=64, pattern="^[0-9a-f]+$")]


class DecodeProfile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    The part of the run profile that changes outputs.
    """

    decode: dict[str, Any]


class Identity(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Everything that a figure depends on. `identity_sha256` is the SHA-256 of this object's RFC 8785 form.
    """

    model: Model
    backend: Backend | None
    hardware: Hardware | None
    os: Os | None
    task: Task
    dataset: DatasetId
    run_profile: DecodeProfile


class Shard(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    One part of a run that was split.
    """

    index: Annotated[int, Meta(ge=1, le=1000000)]
    count: Annotated[int, Meta(ge=1, le=1000000)]


class Load(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    Calls were made at the same time. One of the two fields is null.
    """

    concurrency: Annotated[int, Meta(ge=1, le=100000)] | None
    rate: Annotated[float, Meta(ge=0.001, le=1000000.0)] | None


class RunProfile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    How a run was conducted, apart from its identity.
    """

    warmup: Annotated[int, Meta(ge=0, le=1000000)]
    all_cold: bool
    stream: Literal["real_time", "fast_forward"] | None
    shard: Shard | None
    load: Load | None


class Timing(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    When a call under load was made, in seconds since the load began.
    """

    due_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)]
    end_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)]
    lag_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)]
    resumed: bool
    start_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)]


StageSeconds: TypeAlias = Annotated[
    float, Meta(description="Seconds spent in one stage.", ge=0.0, le=1000000000.0)
]


GapMicroseconds: TypeAlias = Annotated[
    int,
    Meta(
        description="The length of a gap in microseconds, rounded to two significant digits.",
        ge=0,
        le=1000000000000000,
    ),
]


GapCount: TypeAlias = Annotated[int, Meta(description="A number of gaps.", ge=1, le=1000000000)]


class Gaps(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    The gaps between the chunks of one streamed output, counted by length. An output that came in one chunk has none.
    """

    counts: Annotated[list[GapCount], Meta(max_length=2000)]
    lengths_us: Annotated[list[GapMicroseconds], Meta(max_length=2000)]
    max_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)]
    total_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)]


class BackendNative(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    What the host itself reports of one call. Null where it does not know.
    """

    cache_hit: bool | None
    clock: Literal["engine", "client"] | None
    decode_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)] | None
    finish_reason: Literal["stop", "length", "tool_calls", "content_filter", "other"] | None
    first_answer_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)] | None
    gaps: Gaps | None
    generated_tokens: Annotated[int, Meta(ge=0, le=1000000000)] | None
    prefill_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)] | None
    prompt_tokens: Annotated[int, Meta(ge=0, le=1000000000)] | None
    reasoning_tokens: Annotated[int, Meta(ge=0, le=1000000000)] | None
    reused_tokens: Annotated[int, Meta(ge=0, le=1000000000)] | None
    stages: dict[str, StageSeconds] | None
    ttft_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)] | None


class Resources(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    What a run cost beyond its samples. Null where unknown.
    """

    load_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)] | None
    warmup_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)] | None
    peak_memory_mb: Annotated[float, Meta(ge=0.0, le=1000000000000.0)] | None
    cpu_s: Annotated[float, Meta(ge=0.0, le=1000000000000.0)] | None
    others_cpu_share: Annotated[float, Meta(ge=0.0, le=1.0)] | None
    thermal_state: Literal["nominal", "fair", "serious", "critical"] | None


class Splice(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    One replacement in a text. Positions count Unicode code points in the text before the change.
    """

    end: Annotated[int, Meta(ge=0, le=1000000)]
    start: Annotated[int, Meta(ge=0, le=1000000)]
    text: Annotated[str, Meta(max_length=1000000)]


class TextChange(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    One change of a stream's partial text.
    """

    at_s: Annotated[float, Meta(ge=0.0, le=1000000000.0)]
    splices: list[Splice]


FedSeconds: TypeAlias = Annotated[
    float,
    Meta(
        description="Seconds from the start of the audio until the host had taken one chunk.",
        ge=0.0,
        le=1000000000.0,
    ),
]


class StreamLog(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """
    What happened while one clip was fed in chunks of 100 ms. The final text is not among the changes.
    """

    changes: list[TextChange]
    fed_s: list[FedSeconds]
    queued: bool


Match: TypeAlias = Annotated[
    Literal["contains", "number", "choice", "exact"],
    Meta(
        description="How an output is held to a right answer: it holds its words, ends on its number, chooses its option, or is all that it says."
    ),
]
