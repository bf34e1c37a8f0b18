"""Transcripts that a user already has, on their way from a reader to the scorer."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict


class Segment(Struct, frozen=True, kw_only=True, gc=False):
    """A cue, a speaker's turn or one timed word. Times are seconds from the start of the recording."""

    text: str
    start_s: float | None = None
    end_s: float | None = None
    speaker: str | None = None


class Pair(Struct, frozen=True, kw_only=True, gc=False):
    """A reference and one system's output for it. `hyp` is None where the system failed.

    `language` overrides the language of the whole set. `markup` says that `ref` holds NIST's choices or optional
    words. The segments are the parts that each text was joined from, where its file has them.
    """

    id: str
    ref: str
    hyp: str | None
    terms: Sequence[str] = ()
    speaker: str | None = None
    duration_s: float | None = None
    latency_s: float | None = None
    language: str | None = None
    tags: Mapping[str, str] | None = None
    markup: Literal["nist"] | None = None
    ref_segments: Sequence[Segment] = ()
    hyp_segments: Sequence[Segment] = ()


class PairColumns(Struct, frozen=True, kw_only=True):
    """Many pairs, with a column for each field of `Pair`. One that is empty stands for that field's default.

    A table is read in this form and scored in it, so no `Pair` has to be made on the way.
    """

    id: Sequence[str]
    ref: Sequence[str]
    hyp: Sequence[str | None]
    terms: Sequence[Sequence[str]] = ()
    speaker: Sequence[str | None] = ()
    duration_s: Sequence[float | None] = ()
    latency_s: Sequence[float | None] = ()
    language: Sequence[str | None] = ()
    tags: Sequence[Mapping[str, str] | None] = ()
    markup: Sequence[Literal["nist"] | None] = ()
    ref_segments: Sequence[Sequence[Segment]] = ()
    hyp_segments: Sequence[Sequence[Segment]] = ()

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> "PairColumns":
        columns: dict[str, Any] = {name: list(map(attrgetter(name), pairs)) for name in cls.__struct_fields__}
        return cls(**columns)

    def filled(self) -> dict[str, Sequence[Any]]:
        """The columns that are not empty, by name."""
        return {name: column for name, column in asdict(self).items() if column}

    def rows(self) -> list[Pair]:
        columns = self.filled()
        return [Pair(**dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]
