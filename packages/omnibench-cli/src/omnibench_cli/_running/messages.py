"""What the supervisor and its child say to each other, one JSON line at a time."""

from typing import Any, TypeAlias

from msgspec import Struct

from omnibench_spec import ErrorRecord, SampleRecord


class Job(Struct, frozen=True, kw_only=True):
    """A run, as the child needs it. It travels by pipe, since settings may hold secrets."""

    dataset: str
    out: str
    modality: str
    adapter: str
    model: str | None
    backend: str | None
    settings: dict[str, Any]
    hardware: dict[str, Any]
    warmup: int
    all_cold: bool
    shard: tuple[int, int] | None
    resume: bool
    retry_errors: bool
    restarted: bool = False


class Landed(Struct, frozen=True, tag=True):
    """New records. The child then waits for `GO_ON`, or for anything else, which stops it."""

    records: list[SampleRecord | ErrorRecord]


class Finished(Struct, frozen=True, tag=True):
    """The artifact is closed."""

    interrupted: bool = False


class Refused(Struct, frozen=True, tag=True):
    """The run cannot start, or cannot go on."""

    message: str


Event: TypeAlias = Landed | Finished | Refused

GO_ON = b"go on\n"
