"""One clip streamed to a server over the WebSocket of `/v1/realtime`."""

import asyncio
import base64
import contextlib
from collections.abc import Callable
from typing import Self

import aiohttp
import msgspec
import numpy as np
import soxr

from omnibench_producer import ServerBusy, Transcript
from omnibench_spec import SAMPLE_RATE

from ._dialects import Dialect, Event, Message, Turns
from ._endpoint import Endpoint
from ._replies import BadReply, ServerError, Unreachable, parse_json
from ._timed_reading import MAX_REPLY_BYTES

_CLOSING_S = 1
_ADVICE = (
    "No stream could be opened. Name the server's dialect with --set realtime=openai, vllm or speaches, "
    "or send whole clips with --set realtime=off."
)
_BROKE_OFF = "The server closed the stream before the final text."


class RealtimeStream:
    """A task reads the server's events as they come, so that each text is handed on at its true time."""

    def __init__(self, endpoint: Endpoint, dialect: Dialect) -> None:
        self._endpoint, self._dialect, self._turns = endpoint, dialect, Turns()
        self._resampler = (
            None if dialect.rate == SAMPLE_RATE else soxr.ResampleStream(SAMPLE_RATE, dialect.rate, 1)
        )
        self._on_text: Callable[[str], object] = lambda _: None
        self._cleanup = contextlib.AsyncExitStack()

    async def open(self) -> Self:
        try:
            self._socket = await self._connect()
            self._reader = asyncio.create_task(self._read())
            self._cleanup.push_async_callback(self._stop_reading)
            for message in self._dialect.opening:
                await self._send(message)
        except BaseException:
            await self.close()
            raise
        return self

    async def _connect(self) -> aiohttp.ClientWebSocketResponse:
        try:
            return await self._cleanup.enter_async_context(
                self._endpoint.websocket("realtime", self._dialect.query)
            )
        except Unreachable:
            raise
        except ServerError as error:
            raise ServerError(f"{error.message} {_ADVICE}", error.detail) from None

    def listen(self, on_text: Callable[[str], object]) -> None:
        self._on_text = on_text

    async def feed(self, pcm: bytes, *, is_last: bool = False) -> None:
        if self._resampler:
            # In floats, since soxr would dither integers at random.
            samples = self._resampler.resample_chunk(np.frombuffer(pcm, "<i2").astype(np.float32), is_last)
            pcm = samples.round().clip(-32768, 32767).astype("<i2").tobytes()
        if pcm:
            await self._send({"type": "input_audio_buffer.append", "audio": base64.b64encode(pcm).decode()})

    async def finish(self) -> Transcript:
        await self.feed(b"", is_last=True)
        self._turns.is_committed = True
        await self._send(self._dialect.closing)
        return Transcript(await self._reader)

    async def close(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_CLOSING_S):
                await self._cleanup.aclose()

    async def _stop_reading(self) -> None:
        self._reader.cancel()
        await asyncio.gather(self._reader, return_exceptions=True)

    async def _send(self, message: Message) -> None:
        if not self._reader.done():
            with contextlib.suppress(aiohttp.ClientError, OSError):
                return await self._socket.send_str(msgspec.json.encode(message).decode())
        await self._reader  # it has the cause
        raise ServerError(_BROKE_OFF)

    async def _read(self) -> str:
        """Gives the final text."""
        size, shown = 0, ""
        while (message := await self._socket.receive()).type in (
            aiohttp.WSMsgType.TEXT,
            aiohttp.WSMsgType.BINARY,
        ):
            if (size := size + len(message.data)) > MAX_REPLY_BYTES:
                raise BadReply(
                    f"The server's events are longer than the limit of {MAX_REPLY_BYTES >> 20} MiB."
                )
            self._take(message.data)
            text = self._endpoint.output(self._turns.text)
            if self._turns.is_final:
                return text
            if text != shown:
                self._on_text(shown := text)
        if message.type is aiohttp.WSMsgType.CLOSE and message.data == aiohttp.WSCloseCode.TRY_AGAIN_LATER:
            raise ServerBusy("The server closed the stream, and asks to try again later.")
        raise ServerError(
            _BROKE_OFF, self._endpoint.hide_secrets(f"{message.data or ''} {message.extra or ''}")
        )

    def _take(self, data: str | bytes) -> None:
        try:
            self._turns.add(parse_json(data.encode() if isinstance(data, str) else data, Event))
        except ServerError as error:
            said = self._endpoint.hide_secrets(error.detail)
            raise (ServerBusy(said) if "rate_limit" in said else type(error)(error.message, said)) from None


class BlockingStream:
    """A `RealtimeStream` on the endpoint's own loop, for a caller that has none."""

    def __init__(self, endpoint: Endpoint, dialect: Dialect) -> None:
        self._wait_for = endpoint.wait_for
        self._stream = self._wait_for(RealtimeStream(endpoint, dialect).open())
        self.listen = self._stream.listen

    def feed(self, pcm: bytes) -> None:
        self._wait_for(self._stream.feed(pcm))

    def finish(self) -> Transcript:
        return self._wait_for(self._stream.finish())

    def close(self) -> None:
        self._wait_for(self._stream.close())
