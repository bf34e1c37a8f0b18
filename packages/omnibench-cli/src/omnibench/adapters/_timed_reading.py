"""Reading a reply's body, with the time at which each piece of it came."""

import asyncio
import contextlib
import socket
import time
from collections.abc import Callable, Iterator
from typing import cast

import aiohttp

from ._replies import BadReply

MAX_REPLY_BYTES = 64 * 2**20
_STREAM_END_S = 0.05
_READ_BYTES = 2**16


async def timed_pieces(response: aiohttp.ClientResponse, sent_at: float) -> list[tuple[float, bytes]]:
    """Times are seconds since `sent_at`. Nothing is parsed here, so that parsing delays no reading of the clock."""
    body = _Body(response.content, sent_at)
    try:
        async with body.deadline:
            body.take()
            with _watching(response, body.take):
                await response.content.wait_eof()
            body.take()
    except (aiohttp.ClientError, OSError):
        if body.deadline.when() is None:  # otherwise all that is needed has come
            raise
    if body.size > MAX_REPLY_BYTES:
        raise BadReply(f"The server's reply is longer than the limit of {MAX_REPLY_BYTES // 2**20} MiB.")
    return list(zip(body.times, body.pieces, strict=True))


class _Body:
    """`deadline` is set once there is nothing more to wait for."""

    def __init__(self, content: aiohttp.StreamReader, sent_at: float) -> None:
        # Kept apart, since a tuple for each token would make the garbage collector stop all streams.
        self.times: list[float] = []
        self.pieces: list[bytes] = []
        self.size, self.deadline = 0, asyncio.timeout(None)
        self._content, self._sent_at, self._tail = content, sent_at, b"\n"

    def take(self) -> None:
        """Move what has come into `pieces`. It raises what the reply has failed with."""
        while self.deadline.when() is None and (piece := self._content.read_nowait()):
            self.times.append(time.perf_counter() - self._sent_at)
            self.pieces.append(piece)
            self.size += max(len(piece), 64)  # even a single byte takes memory
            self._tail = tail = self._tail[-16:] + piece
            if self.size > MAX_REPLY_BYTES or b"\ndata: [DONE]" in tail or b"\ndata:[DONE]" in tail:
                # Only a reply that was read to its end leaves the connection open, but not every server ends it.
                self.deadline.reschedule(asyncio.get_running_loop().time() + _STREAM_END_S)


class _Watcher(asyncio.Protocol):
    """Stands before aiohttp's protocol. Waking a task for each token would double the client's work under load."""

    def __init__(
        self, inner: asyncio.Protocol, content: aiohttp.StreamReader, on_data: Callable[[], None]
    ) -> None:
        self._inner, self._content, self._on_data = inner, content, on_data

    def data_received(self, data: bytes) -> None:
        self._inner.data_received(data)
        if self._content.exception() is None:
            self._on_data()

    def eof_received(self) -> bool | None:
        return self._inner.eof_received()

    def connection_lost(self, error: Exception | None) -> None:
        self._inner.connection_lost(error)

    def resume_writing(self) -> None:
        self._inner.resume_writing()

    def pause_writing(self) -> None:
        self._inner.pause_writing()


@contextlib.contextmanager
def _watching(response: aiohttp.ClientResponse, on_data: Callable[[], None]) -> Iterator[None]:
    """Calls `on_data` as soon as more of the body is there. A reply that has all come has no connection."""
    transport = response.connection and response.connection.transport
    if not transport or transport.is_closing():
        yield
        return
    _acknowledge_at_once(transport)
    if hasattr(transport, "max_size"):  # asyncio's own makes glibc map new memory for every token
        transport.max_size = _READ_BYTES
    inner = cast(asyncio.Protocol, transport.get_protocol())
    transport.set_protocol(_Watcher(inner, response.content, on_data))
    try:
        yield
    finally:
        if not transport.is_closing():
            transport.set_protocol(inner)


def _acknowledge_at_once(transport: asyncio.Transport) -> None:
    """On a kept connection Linux delays acknowledging the headers by 40 ms, and some servers wait for that."""
    if hasattr(socket, "TCP_QUICKACK") and (open_socket := transport.get_extra_info("socket")):
        with contextlib.suppress(OSError):
            open_socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
