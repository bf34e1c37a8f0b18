"""What a source lists and the dataset writer takes: clips or prompts, not yet read or checked."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct


class Clip(Struct, frozen=True, kw_only=True):
    """A stretch of audio. `audio` is its file, or a call that returns the bytes of one.

    `start_s` and `end_s` cut it out of a longer recording; None is the recording's own start or end.
    `text` is None where the source has no words for it, and "" where nothing is said.
    """

    id: str
    audio: Path | Callable[[], bytes]
    start_s: float | None = None
    end_s: float | None = None
    text: str | None = None
    speaker: str | None = None
    terms: Sequence[str] = ()


class Prompt(Struct, frozen=True, kw_only=True):
    """A text to generate from. `answer` holds words that the output must contain."""

    id: str
    prompt: str
    answer: str | None = None
    prefix_group: str | None = None
