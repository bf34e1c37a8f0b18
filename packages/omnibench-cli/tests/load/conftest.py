"""A virtual clock for a loopback server and its client, which share one event loop.

Time moves only when that loop has nothing to do, so every figure is exact however busy the machine is.
"""

import asyncio
import contextlib
import functools
import selectors
import types

import anyio.from_thread
import anyio.to_thread
import pytest

from omnibench.adapters import OpenAIChat, OpenAISpeech, _endpoint, _timed_reading
from omnibench_producer import Producer

from .queue_server import QueueServer


class SkippingSelector(selectors.DefaultSelector):
    """Long timers, such as those for idle connections, never fire."""

    now_s = 0.0

    def select(self, timeout=None):
        if (ready := super().select(0)) or timeout == 0:
            return ready
        if timeout is None or timeout > 5:
            return super().select(None)
        self.now_s += timeout
        return []


@pytest.fixture
def clock():
    return SkippingSelector()


@pytest.fixture
def serve(clock, scratch, monkeypatch):
    """Starts a `QueueServer`. Its `chat_host()` and `speech_host()` give ready adapters, which run on the virtual clock."""

    class Loop(asyncio.SelectorEventLoop):
        def time(self):
            return clock.now_s

    async def in_place(function, *arguments, **options):
        return function(*arguments)

    options = {"loop_factory": lambda: Loop(clock)}
    with (
        anyio.from_thread.start_blocking_portal(backend_options=options) as portal,
        contextlib.ExitStack() as stack,
    ):
        producer = functools.partial(Producer, clock=lambda: round(clock.now_s * 1e9))
        monkeypatch.setattr("omnibench._running.declarations.Producer", producer)
        for module in (_endpoint, _timed_reading):
            monkeypatch.setattr(module, "time", types.SimpleNamespace(perf_counter=lambda: clock.now_s + 1))
        monkeypatch.setattr(
            anyio.from_thread, "start_blocking_portal", lambda: contextlib.nullcontext(portal)
        )
        monkeypatch.setattr(anyio.to_thread, "run_sync", in_place)

        def start(**keywords):
            portal.call((server := QueueServer(**keywords)).start)
            stack.callback(portal.call, server.runner.cleanup)
            server.chat_host = lambda: OpenAIChat(url=server.url, device="cpu")
            server.speech_host = lambda: OpenAISpeech(url=server.url, device="cpu")
            return server

        yield start
