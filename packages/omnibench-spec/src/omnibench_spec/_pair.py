"""Transcripts that a user already has, on their way from a reader to the scorer."""

from collections.abc import Sequence

from msgspec import Struct


class Pair(Struct, frozen=True, kw_only=True, gc=False):
    """A reference and one system's output for it. `hyp` is None where the system failed."""

    id: str
    ref: str
    hyp: str | None
    terms: Sequence[str] = ()
    speaker: str | None = None
    duration_s: float | None = None
    latency_s: float | None = None
