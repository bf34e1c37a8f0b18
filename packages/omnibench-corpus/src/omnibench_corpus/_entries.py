"""What a source lists and the dataset writer takes: clips or prompts, not yet read or checked."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from omnibench_spec import Message


class Clip(Struct, frozen=True, kw_only=True):
    """A stretch of audio. `audio` is its file, or a call that returns the bytes of one.

    `start_s` and `end_s` cut it out of a longer recording; None is the recording's own start or end.
    `text` is None where the source has no words for it, and "" where nothing is said.
    `channel` counts from 1, and None is all of them. `heard_until_s` is when the transcript's last words begin.
    `stated_s` is how long a table says that the whole file is.
    """

    id: str
    audio: Path | Callable[[], bytes]
    start_s: float | None = None
    end_s: float | None = None
    text: str | None = None
    speaker: str | None = None
    terms: Sequence[str] = ()
    channel: int | None = None
    heard_until_s: float = 0.0
    stated_s: float | None = None
    markup: Literal["nist"] | None = None
    language: str | None = None
    tags: Mapping[str, str] | None = None


class Prompt(Struct, frozen=True, kw_only=True):
    """A text or a chat to generate from. Any one of its `answers` is right."""

    id: str
    prompt: str | Sequence[Message]
    answers: Sequence[str] = ()
    max_tokens: int | None = None
    prefix_group: str | None = None
    tags: dict[str, str] | None = None

    @property
    def texts(self) -> list[str]:
        return [self.prompt] if isinstance(self.prompt, str) else [turn.content for turn in self.prompt]
