"""The keywords that `bench`, `run`, `compare` and `load` share. Each is the flag of the same name."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, TypeVar, cast

from omnibench_corpus import Encoding, ReferenceKind
from omnibench_spec import Match

from ._inputs import EquivalentsSource, StrPath, TermsSource

T = TypeVar("T", bound=Mapping[str, object])


class DatasetOptions(TypedDict, total=False):
    """How the dataset is made, as for `prepare`. One that is prepared already takes only the last three."""

    from_path: StrPath | None
    source: StrPath | None
    language: str | None
    limit: int | None
    max_tokens: int | None
    match: Match | None
    reference_kind: ReferenceKind | None
    by: Sequence[str]
    channel: int | None
    terms: TermsSource
    equivalents: EquivalentsSource
    encoding: Encoding


class HostOptions(TypedDict, total=False):
    """How a host is made and called. `warmup` is 1 unless given, and `timeout` is in seconds."""

    model: StrPath | None
    backend: str | None
    settings: Mapping[str, object] | None
    hardware: Mapping[str, object] | None
    warmup: int
    stream: bool
    timeout: float | None


class RunOptions(HostOptions, total=False):
    """The keywords of `run`."""

    label: str | None
    all_cold: bool
    fast_forward: bool
    shard: tuple[int, int] | None
    concurrency: int | None
    rate: float | None
    resume: bool
    retry_errors: bool


class BenchOptions(RunOptions, DatasetOptions):
    """The keywords of `bench`."""


class SetupOptions(HostOptions, DatasetOptions):
    """The keywords that `compare` and `load` have in common with `bench`."""


def checked_keywords(given: Mapping[str, Any], kind: type[T]) -> T:
    """Python itself lets any name into `**keywords`, where a misspelt one would go unnoticed."""
    if unknown := given.keys() - kind.__annotations__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return cast(T, given)


def split_keywords(given: Mapping[str, Any], kind: type[T]) -> tuple[T, DatasetOptions]:
    """Those of `kind`, and those of the dataset."""
    data = {key: value for key, value in given.items() if key in DatasetOptions.__annotations__}
    rest = {key: value for key, value in given.items() if key not in data}
    return checked_keywords(rest, kind), cast(DatasetOptions, data)
