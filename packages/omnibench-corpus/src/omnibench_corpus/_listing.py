"""What a source is asked for, and what it hands to the dataset writer."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, TypeAlias

from msgspec import Struct

from omnibench_spec import Equivalents, Match, Task

from ._entries import Clip, Prompt
from ._readers import Encoding

ReferenceKind: TypeAlias = Literal["truth", "consensus", "answer", "none"]
Stage: TypeAlias = Literal["download", "prepare"]
# Called with the stage, the amount done and the total (0 if unknown): bytes of a download, or else clips.
OnProgress: TypeAlias = Callable[[Stage, int, int], None]


class Request(Struct, frozen=True, kw_only=True):
    """A task's id as the user gave it, and the settings that its source may need.

    `scratch` makes an empty folder that lasts until the dataset is written.
    """

    task: str
    source: Path | None
    language: str | None
    encoding: Encoding
    on_progress: OnProgress
    scratch: Callable[[], Path]
    limit: int | None = None
    prompt_words: int | None = None
    seed: int | None = None


class Listing(Struct, frozen=True, kw_only=True):
    """All that makes a dataset, before any audio is read.

    `conversions` are those that the audio went through earlier. `remakeable` says that anyone can
    make the same inputs again, so that a prepared copy is never the only one. `unused` is a line that
    names what the source had and the dataset lacks. `in_strata` says that `--limit` takes speakers, or lengths
    of prompt, in turns.
    """

    task: Task
    entries: Sequence[Clip] | Sequence[Prompt]
    kind: ReferenceKind
    vocabulary: Sequence[str] = ()
    equivalents: Equivalents = ()
    credit: str | None = None
    conversions: Sequence[str] = ()
    skipped: int = 0
    remakeable: bool = False
    unused: str | None = None
    match: Match | None = None
    in_strata: bool = True


def speech_task(name: str, language: str) -> Task:
    return Task(id=name, modality="asr", language=language, mode="ordinary", max_tokens=None)


def generation_task(name: str, language: str, *, shared_prefix: bool, max_tokens: int) -> Task:
    return Task(
        id=name,
        modality="textgen",
        language=language,
        mode="shared_prefix_cold_warm" if shared_prefix else "ordinary",
        max_tokens=max_tokens,
    )


def no_progress(stage: Stage, done: int, total: int) -> None:
    """The `on_progress` of a caller who shows none."""
