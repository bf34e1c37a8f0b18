"""Speech to text through any server with OpenAI's transcription route, or with `/v1/realtime` for streams."""

import contextlib
import os
import struct
from collections.abc import AsyncIterator, Mapping
from types import SimpleNamespace
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from omnibench_producer import Audio, BackendNative, Transcript
from omnibench_spec import InputError, Task

from ._address import split_url
from ._dialects import Dialect, DialectName, dialect
from ._endpoint import Endpoint
from ._replies import Reply, ServerError
from ._servers import identify
from ._whisper_languages import WHISPER_LANGUAGES, whisper_language

if TYPE_CHECKING:  # whole clips have no need to load numpy
    from ._realtime import BlockingStream

_OUR_FIELDS = frozenset(("file", "language", "response_format", "stream"))
# Otherwise whisper.cpp breaks lines inside words. Release 1.8.4 knows only the second field.
_WHOLE_WORDS = {"token_timestamps": False, "split_on_word": True}


class _Reply(Struct, frozen=True):
    text: str


class OpenAISpeech:
    def __init__(
        self,
        model: str | None = None,
        *,
        url: str,
        key_env: str | None = None,
        language: str | None = None,
        prompt: str | None = None,
        extra: dict[str, object] | None = None,
        realtime: Literal["openai", "vllm", "speaches", "off"] | None = None,
        revision: str | None = None,
        quantization: str | None = None,
        device: str | None = None,
        threads: Annotated[int, Meta(ge=1)] | None = None,
    ) -> None:
        if taken := _OUR_FIELDS.intersection(extra or {}):
            raise InputError(f"extra cannot set {min(taken)}, which the adapter or the task sets. Remove it.")
        self._is_whisper_cpp = split_url(url).path.rstrip("/").endswith("/inference")
        self._endpoint = Endpoint(
            url, "inference" if self._is_whisper_cpp else "audio/transcriptions", key_env
        )
        served = identify(
            self._endpoint,
            model,
            None,
            revision=revision,
            quantization=quantization,
            device=device,
            threads=threads,
        )
        self.model, self.backend, self.location = served.model, served.backend, self._endpoint.location
        self.url, self._language = url, language
        # A temperature of 0 alone still lets whisper.cpp fall back to sampling.
        greedy = {"temperature": 0, "temperature_inc": 0} if self._is_whisper_cpp else {"temperature": 0}
        self.decode = {**greedy, "language": language, "prompt": prompt, **(extra or {})}
        fixed = {"model": served.request_model, "response_format": "json"}
        self._fields = {**fixed, **(_WHOLE_WORDS if self._is_whisper_cpp else {}), **self.decode}
        if realtime:
            self.decode["realtime"] = realtime
        self._hints = ({"prompt": prompt} if prompt else {}) | (extra or {})
        self._dialect_name: DialectName = "vllm" if served.backend.name == "vllm" else "openai"
        if realtime and realtime != "off":
            self._dialect_name = realtime
        if realtime != "off" and not self._is_whisper_cpp:
            self.open_stream = self._open_stream
            # A stream is sent no temperature of ours.
            self.stream_decode = {k: v for k, v in self.decode.items() if k not in greedy or k in self._hints}

    def language_code(self, tag: str) -> str | None:
        """A language that the user set goes as it is, since some servers want the whole tag."""
        if self._is_whisper_cpp:
            return whisper_language(self._language or tag, WHISPER_LANGUAGES) or "auto"
        is_whisper = "whisper" in self.model.id.lower()
        code = whisper_language(
            self._language or tag, WHISPER_LANGUAGES if is_whisper and not self._language else None
        )
        return code and (self._language or code)

    def transcribe(self, audio: Audio, language: str, task: Task) -> Transcript:
        body, content_type = self._upload(audio, language)
        return self._transcript(self._endpoint.request(self._endpoint.path, body, content_type=content_type))

    def _open_stream(self, language: str, task: Task) -> "BlockingStream":
        from ._realtime import BlockingStream

        return BlockingStream(self._endpoint, self._dialect(language))

    def _dialect(self, language: str) -> Dialect:
        if self._dialect_name == "vllm" and (self._hints or self._language):
            raise ServerError("vLLM's streams take no language, prompt or extra. Leave those settings out.")
        return dialect(
            self._dialect_name, str(self._fields["model"]), self.language_code(language), self._hints
        )

    @contextlib.asynccontextmanager
    async def under_load(self) -> AsyncIterator[object]:
        """Gives an async host for the same server."""

        async def transcribe(audio: Audio, language: str, task: Task) -> Transcript:
            return self._transcript(await post(self._endpoint.path, *self._upload(audio, language)))

        async def open_stream(language: str, task: Task) -> object:
            from ._realtime import RealtimeStream

            return await RealtimeStream(self._endpoint, self._dialect(language)).open()

        async with self._endpoint.at_once() as post:
            streams = hasattr(self, "open_stream")
            yield SimpleNamespace(transcribe=transcribe, open_stream=open_stream if streams else None)

    def _upload(self, audio: Audio, language: str) -> tuple[bytes, str]:
        """The body and its content type."""
        boundary, fields = os.urandom(16).hex(), self._fields | {"language": self.language_code(language)}
        wav = _made_distinct(audio.path.read_bytes())
        return _form(fields, wav, boundary), f"multipart/form-data; boundary={boundary}"

    def _transcript(self, reply: Reply) -> Transcript:
        text = self._endpoint.output(reply.parse(_Reply).text)
        return Transcript(text, BackendNative(stages={"connect": reply.connect_s}))


def _made_distinct(wav: bytes) -> bytes:
    """The same audio in bytes that no cache has seen. Readers of WAV skip a JUNK chunk."""
    noise = os.urandom(8)
    chunks = (wav[8:], bytes(len(wav) % 2), b"JUNK", struct.pack("<I", len(noise)), noise)
    return b"".join((b"RIFF", struct.pack("<I", sum(map(len, chunks))), *chunks))


def _form(fields: Mapping[str, object], wav: bytes, boundary: str) -> bytes:
    """A list repeats its field. Any value but text is sent as JSON."""
    start = f"--{boundary}\r\nContent-Disposition: form-data; name="
    head = "".join(
        f'{start}"{name}"\r\n\r\n{item if isinstance(item, str) else msgspec.json.encode(item).decode()}\r\n'
        for name, value in fields.items()
        for item in (value if isinstance(value, list) else [value])
        if item is not None
    )
    head += f'{start}"file"; filename="audio.wav"\r\nContent-Type: audio/wav\r\n\r\n'
    return b"".join((head.encode(), wav, f"\r\n--{boundary}--\r\n".encode()))
