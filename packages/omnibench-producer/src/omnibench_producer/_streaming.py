"""Feeding a clip to a host at the pace of speech. Like the run loop, it yields each call and wait to a driver."""

import contextlib
import inspect
import threading
from collections.abc import AsyncIterator, Callable, Generator, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from omnibench_spec import (
    CHUNKS_PER_S,
    SAMPLE_RATE,
    InputError,
    RunProfile,
    SampleRecord,
    StreamLog,
    TextChange,
    encode_line,
)
from omnibench_spec.limits import MAX_LINE_BYTES

from ._calls import Call
from ._declarations import Location
from ._outputs import InvalidOutput, checked_text
from ._splicing import splices

_CHUNK_BYTES = 2 * SAMPLE_RATE // CHUNKS_PER_S
_NS_PER_BYTE = 10**9 // (2 * SAMPLE_RATE)
_CLOSING_S = 5
_NO_FAST_FORWARD = (
    "--fast-forward skips the time between calls, and this host works in that time, as a server does. "
    "Use --stream without it."
)
_TOO_LARGE = f"The partial texts take more than the limit of {MAX_LINE_BYTES >> 20} MiB. Use shorter clips."


class Streamed(Call, kw_only=True):
    """A clip's last call. Its `elapsed_ns` runs from the end of the audio."""

    log: StreamLog

    def added_to(self, record: SampleRecord) -> SampleRecord:
        record = replace(record, stream=self.log)
        if len(encode_line(record)) > MAX_LINE_BYTES:
            raise InvalidOutput(_TOO_LARGE)
        return record


class _Playback:
    """One clip's clock, which starts with its audio, and the texts heard so far."""

    def __init__(self, clock: Callable[[], int], started_ns: int) -> None:
        self._clock, self._started_ns = clock, started_ns
        self._lock = threading.Lock()
        self._text, self._chars = "", 0
        self.skipped_ns = 0
        self.fed_s: list[float] = []
        self.changes: list[TextChange] = []
        self.fault: InvalidOutput | None = None

    def now_ns(self) -> int:
        return self._clock() - self._started_ns + self.skipped_ns

    def hear(self, heard: object) -> None:
        """A host may call this from any thread, so it raises nothing."""
        with self._lock:
            at_s = self.now_ns() / 1e9
            try:
                if self.fault is None and (text := checked_text(heard, "A partial text")) != self._text:
                    self._add(TextChange(at_s=at_s, splices=list(splices(self._text, text))))
                    self._text = text
            except InvalidOutput as fault:
                self.fault = fault

    def _add(self, change: TextChange) -> None:
        self._chars += sum(len(splice.text) + 1 for splice in change.splices)
        if self._chars > MAX_LINE_BYTES:
            raise InvalidOutput(_TOO_LARGE)
        self.changes.append(change)


class Streamer(Struct, kw_only=True):
    """Streams clips to one host. `method` is its `open_stream`, or its `transcribe` if it `takes_whole_clips`."""

    method: Callable[..., Any]
    takes_whole_clips: bool
    queues: bool
    fast_forward: bool
    under_load: bool
    clock: Callable[[], int]
    sleep: Callable[[float], object]
    unclosed: dict[int, Callable[[], object]] = {}

    def play(
        self, arguments: tuple[Any, ...], sign_of_life: Callable[[], object], *, warm_up: bool = False
    ) -> Generator[Call, None, Call]:
        """Gives the call that failed, or the last one. `arguments` are those of `transcribe`.

        A warm-up does not wait for the audio, and its time is all that it took. The audio starts once the stream is
        open. Under load it starts at once, or a server could hide its queue by being slow to open.
        """
        began_ns, stream = self.clock(), None
        if not self.takes_whole_clips:
            yield (opening := Call(self.method, arguments[1:]))
            stream, awaits = opening.output, inspect.iscoroutinefunction(self.sleep)
            if fault := opening.error or _not_a_stream(stream, awaits):
                return replace(opening, error=fault)
        if callable(close := getattr(stream, "close", None)):
            self.unclosed[id(stream)] = close
        playback = _Playback(self.clock, began_ns if self.under_load else self.clock())
        last = yield from self._play(
            stream, playback, arguments, sign_of_life, waits=not (warm_up or self.fast_forward)
        )
        if callable(close):
            yield Call(close, ())
            self.unclosed.pop(id(stream), None)
        return replace(last, elapsed_ns=self.clock() - began_ns) if warm_up else last

    def _play(
        self,
        stream: Any,
        playback: _Playback,
        arguments: tuple[Any, ...],
        sign_of_life: Callable[[], object],
        *,
        waits: bool,
    ) -> Generator[Call, None, Call]:
        pcm = arguments[0].pcm
        if listens := hasattr(stream, "listen"):
            if self.fast_forward:
                raise InputError(_NO_FAST_FORWARD)
            yield (call := Call(stream.listen, (playback.hear,)))
            if call.error is not None:
                return call
        for start in range(0, len(pcm), _CHUNK_BYTES):
            chunk = pcm[start : start + _CHUNK_BYTES]
            sign_of_life()
            yield from self._wait(playback, (start + len(chunk)) * _NS_PER_BYTE, waits)
            if stream is not None:
                yield (call := Call(stream.feed, (chunk,)))
                playback.fed_s.append(playback.now_ns() / 1e9)
                if call.output is not None:
                    playback.hear(call.output)
                if call.error is not None or playback.fault:
                    return replace(call, error=call.error or playback.fault)
        yield (call := Call(self.method, arguments) if stream is None else Call(stream.finish, ()))
        final_ns = playback.now_ns() - len(pcm) * _NS_PER_BYTE
        log = StreamLog(fed_s=playback.fed_s, queued=self.queues or listens, changes=list(playback.changes))
        error = playback.fault if call.error is None else call.error
        return Streamed(call.function, (), output=call.output, error=error, elapsed_ns=final_ns, log=log)

    def _wait(self, playback: _Playback, due_ns: int, waits: bool) -> Iterator[Call]:
        """The deadline is absolute, so oversleeping never adds up. Time is skipped on a clock that stands still."""
        while (left_ns := due_ns - playback.now_ns()) > 0:
            if waits:
                yield (pause := Call(self.sleep, (left_ns / 1e9,)))
                if pause.elapsed_ns > 0:
                    continue
            playback.skipped_ns += left_ns
            return

    def close_abandoned(self) -> None:
        """Close the streams that were open when the run was interrupted."""
        while self.unclosed:
            with contextlib.suppress(Exception):
                self.unclosed.popitem()[1]()


@contextlib.asynccontextmanager
async def closing_streams(streamer: Streamer | None) -> AsyncIterator[None]:
    """Closes abandoned streams of an async host, even in a task that is cancelled."""
    from anyio import move_on_after

    try:
        yield
    finally:
        while streamer and streamer.unclosed:
            with move_on_after(_CLOSING_S, shield=True), contextlib.suppress(Exception):
                if inspect.isawaitable(closing := streamer.unclosed.popitem()[1]()):
                    await closing


def streamer_for(
    host: Any,
    profile: RunProfile,
    location: Location,
    clock: Callable[[], int],
    sleep: Callable[[float], object],
) -> Streamer | None:
    if profile.stream is None:
        return None
    queues = location != "in_process" or bool(getattr(host, "works_between_calls", False))
    if queues and profile.stream == "fast_forward":
        raise InputError(_NO_FAST_FORWARD)
    if profile.load and profile.stream == "fast_forward":
        raise InputError("Calls under load share one clock, so they cannot be fast-forwarded. Use --stream.")
    streams = callable(getattr(host, "open_stream", None))
    return Streamer(
        method=host.open_stream if streams else host.transcribe,
        takes_whole_clips=not streams,
        queues=queues,
        fast_forward=profile.stream == "fast_forward",
        under_load=profile.load is not None,
        clock=clock,
        sleep=sleep,
    )


def _not_a_stream(stream: object, awaits: bool) -> InvalidOutput | None:
    methods = [getattr(stream, name, None) for name in ("feed", "finish")]
    if not all(map(callable, methods)):
        return InvalidOutput(f"open_stream returned {type(stream).__name__}, which lacks feed or finish.")
    if not awaits and any(map(inspect.iscoroutinefunction, methods)):
        return InvalidOutput("The stream is async. Make open_stream `async def` too.")
    return None
