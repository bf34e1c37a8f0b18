"""What the library tells an observer. A run's observer is called between samples, while the host waits.

Under load the host does not wait.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeAlias

from msgspec import Struct

from omnibench_spec import Level, Load


class Preparing(Struct, frozen=True, kw_only=True):
    """A dataset is being made. The stage `download` counts bytes, and others samples. `total` is 0 if unknown."""

    stage: str
    done: int
    total: int


class Started(Struct, frozen=True, kw_only=True):
    """The model is about to load. The records of `total` samples will go to `artifact`."""

    label: str | None
    artifact: Path
    total: int


class Progress(Struct, frozen=True, kw_only=True):
    """More samples have their records. `rate` is the `figure` so far, as a fraction, if there are references.

    `latency_s` is the time that they took together.
    """

    label: str | None
    done: int
    total: int
    failed: int
    latency_s: float
    figure: Literal["WER", "distance"]
    rate: float | None


class SampleFailed(Struct, frozen=True, kw_only=True):
    """`message` has the host's own words, which no artifact holds. They are also in the private file `log`."""

    label: str | None
    id: str
    message: str
    log: Path | None = None


class RoundStarted(Struct, frozen=True, kw_only=True):
    """`compare` starts fresh processes. `total` grows when it adds rounds."""

    number: int
    total: int


class SetupFailed(Struct, frozen=True, kw_only=True):
    """A set-up of `compare` has dropped out, and the others go on."""

    label: str
    message: str


class LevelStarted(Struct, frozen=True, kw_only=True):
    """`load` starts a run under this load. `finished` are the levels so far."""

    load: Load
    finished: list[Level]


class Notice(Struct, frozen=True, kw_only=True):
    """Something that the user should know, and that stops nothing."""

    message: str


Event: TypeAlias = (
    Preparing | Started | Progress | SampleFailed | RoundStarted | SetupFailed | LevelStarted | Notice
)
Observer: TypeAlias = Callable[[Event], object]


def unobserved(event: Event) -> None:
    """The observer of a caller who gave none."""
