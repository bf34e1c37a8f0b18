"""The seams between omnibench and a host. They are structural: a host needs no base class."""

import inspect
from pathlib import Path
from typing import Literal, Protocol, TypeAlias, TypedDict

from msgspec import Struct

import omnibench_spec as spec
from omnibench_spec import Task

FinishReason: TypeAlias = Literal["stop", "length", "tool_calls", "content_filter", "other"]


class Audio(Struct, frozen=True, kw_only=True):
    """One clip. `pcm` is mono, 16-bit, little-endian; `path` is the same as a WAV file."""

    pcm: bytes
    sample_rate: int
    duration_s: float
    path: Path


class BackendNative(spec.BackendNative, frozen=True, kw_only=True):
    """What only the host can know of one call. Times are in seconds; leave out what you did not measure.

    `decode_s` runs from the first generated token to the last. `prompt_tokens` includes reused ones, and
    `generated_tokens` includes reasoning. Make `gaps` with `gaps_between`.
    """

    ttft_s: float | None = None
    prefill_s: float | None = None
    decode_s: float | None = None
    prompt_tokens: int | None = None
    generated_tokens: int | None = None
    reused_tokens: int | None = None
    cache_hit: bool | None = None
    clock: Literal["engine", "client"] | None = None
    stages: dict[str, float] | None = None
    first_answer_s: float | None = None
    reasoning_tokens: int | None = None
    finish_reason: FinishReason | None = None
    gaps: spec.Gaps | None = None


class Transcript(Struct, frozen=True):
    """What a recognizer heard, untouched."""

    text: str
    backend_native: BackendNative | None = None


class Generation(Struct, frozen=True):
    """What a model generated, without the prompt."""

    text: str
    backend_native: BackendNative | None = None


class ChatMessage(TypedDict):
    """One turn of a chat, as the plain dict that chat templates and API clients take."""

    role: Literal["system", "user", "assistant"]
    content: str


class Transcriber(Protocol):
    def transcribe(self, audio: Audio, language: str, task: Task, /) -> Transcript: ...


class SpeechStream(Protocol):
    """One clip on its way to a recognizer. Two more methods are used where it has them.

    `close()` is called last, however the clip ends. `listen(on_text)` is called first, for text that arrives between
    calls: give the whole text so far to `on_text`, from any thread.
    """

    def feed(self, pcm: bytes, /) -> str | None:
        """Take 100 ms of audio, or the rest. Give the whole text so far, or None if it is unchanged."""

    def finish(self) -> Transcript: ...


class StreamingTranscriber(Protocol):
    """One that hands the audio to a thread or a process of its own must set `works_between_calls = True`."""

    def open_stream(self, language: str, task: Task, /) -> SpeechStream: ...


class Generator(Protocol):
    def generate(self, prompt: str, task: Task, /) -> Generation: ...

    def reset_cache(self) -> None:
        """Make sure that the next call reuses nothing of earlier prompts."""


class ChatGenerator(Protocol):
    """What a dataset of chats needs. `task.max_tokens` is the sample's own, where it has one."""

    def chat(self, messages: list[ChatMessage], task: Task, /) -> Generation: ...

    def reset_cache(self) -> None: ...


class AsyncTranscriber(Protocol):
    async def transcribe(self, audio: Audio, language: str, task: Task, /) -> Transcript: ...


class AsyncSpeechStream(Protocol):
    async def feed(self, pcm: bytes, /) -> str | None: ...

    async def finish(self) -> Transcript: ...


class AsyncStreamingTranscriber(Protocol):
    async def open_stream(self, language: str, task: Task, /) -> AsyncSpeechStream: ...


class AsyncGenerator(Protocol):
    async def generate(self, prompt: str, task: Task, /) -> Generation: ...

    def reset_cache(self) -> object:
        """As `Generator.reset_cache`. It may be async too."""


class AsyncChatGenerator(Protocol):
    async def chat(self, messages: list[ChatMessage], task: Task, /) -> Generation: ...

    def reset_cache(self) -> object: ...


def is_async(host: object) -> bool:
    """Whether a host needs `Producer.arun`."""
    text = (
        "generate" if hasattr(host, "generate") else "chat"
    )  # beside it, `chat` may be the host's own affair
    methods = [getattr(host, name, None) for name in ("transcribe", "open_stream", text, "reset_cache")]
    return any(map(inspect.iscoroutinefunction, methods))
