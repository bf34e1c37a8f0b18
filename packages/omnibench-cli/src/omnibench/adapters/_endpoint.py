"""Calling one HTTP server over connections that stay open. No redirect is followed, and no cookie is kept."""

import asyncio
import contextlib
import errno
import io
import logging
import os
import socket
import ssl
import sys
import threading
import time
import urllib.request
import weakref
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from typing import Any, TypeAlias, TypeVar
from urllib.parse import parse_qsl, urlencode

import aiohttp
from msgspec import Struct

from omnibench_producer import ServerBusy
from omnibench_spec import InputError

from ._address import credentials, is_loopback, locate, origin, split_url
from ._replies import BadReply, Reply, ServerError, Unreachable, refusal
from ._timed_reading import timed_pieces

T = TypeVar("T")
Post: TypeAlias = Callable[[str, bytes, str], Awaitable[Reply]]
"""Takes a path, a body and its content type."""

_CONNECT_TIMEOUT_S = 10
_CANNOT_CONNECT = "Cannot connect to the server. Start it, or check the url."
_KEEP_OPEN_S = 300
_LARGE_UPLOAD_BYTES = 2**20


class _ClosedWhileIdle(ServerBusy):
    """The server had just closed an idle connection, as llama-server does after a stream."""

    is_worth_a_note = False


class _Connection(Struct):
    """When a request got its connection, by `time.perf_counter()`, and whether that was open already."""

    ready_at: float | None = None
    reused: bool = False


class Endpoint:
    """`url` is the API's base, or the whole address of `route`. `path` is then the route's, `base` the API's.

    Requests run on an event loop in a thread of its own, so a caller may or may not have a loop.
    """

    def __init__(self, url: str, route: str, key_env: str | None) -> None:
        parts = split_url(url)
        self.location = locate(url)
        self.base = parts.path.rstrip("/").removesuffix(f"/{route}") if parts.path.strip("/") else "/v1"
        self.path = f"{self.base}/{route}"
        self._origin, self._query = origin(parts), f"?{parts.query}" if parts.query else ""
        self._credentials = credentials(parts, key_env)
        is_direct = is_loopback(url) or urllib.request.proxy_bypass(self._origin.partition("//")[2])
        proxy = None if is_direct else urllib.request.getproxies().get(parts.scheme)
        self._proxy = f"http://{proxy}" if proxy and "://" not in proxy else proxy
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=_serve, args=(self._loop,), daemon=True).start()
        self._tls = tls_context() if parts.scheme == "https" else True
        self._session = self.wait_for(_open_session(self._tls))
        weakref.finalize(self, _close, self._loop, self._session)

    def request(
        self,
        path: str,
        body: bytes | None = None,
        *,
        content_type: str = "application/json",
        timeout_s: float | None = None,
    ) -> Reply:
        """GET, or POST a `body`. It raises `ServerError`, or `ServerBusy` where it is worth asking again."""
        return self.wait_for(self._exchange(self._session, path, body, content_type, timeout_s))

    @contextlib.asynccontextmanager
    async def at_once(self) -> AsyncIterator[Post]:
        """Gives a function that POSTs on the caller's own loop, over as many connections as there are calls.

        Its times count from the call, since a server under load may keep a new connection waiting.
        """
        _allow_many_sockets()
        async with await _open_session(self._tls) as session:

            async def post(path: str, body: bytes, content_type: str) -> Reply:
                called_at = time.perf_counter()
                try:
                    return await self._exchange(session, path, body, content_type, None, called_at)
                except _ClosedWhileIdle:  # the others that were kept open may be closed too
                    async with await _open_session(self._tls) as fresh:
                        return await self._exchange(fresh, path, body, content_type, None, called_at)

            yield post

    @contextlib.asynccontextmanager
    async def websocket(
        self, route: str, query: Mapping[str, str]
    ) -> AsyncIterator[aiohttp.ClientWebSocketResponse]:
        """A WebSocket beside the API's other routes, on the caller's own loop. `query` adds to the url's."""
        async with await _open_session(self._tls) as session:
            try:
                opened = await session.ws_connect(
                    f"{self._origin}{self.base}/{route}?{urlencode(dict(query) | dict(parse_qsl(self._query[1:])))}",
                    headers=self._credentials.headers,
                    proxy=self._proxy,
                )
            except aiohttp.WSServerHandshakeError as error:
                raise refusal(error.status, error.headers or {}, "") from None
            except (aiohttp.ClientError, OSError, ValueError) as error:
                raise Unreachable(_CANNOT_CONNECT, self.hide_secrets(str(error))) from None
            async with opened:
                yield opened

    def wait_for(self, coroutine: Coroutine[Any, Any, T]) -> T:
        """Runs it on the endpoint's own loop."""
        future = asyncio.run_coroutine_threadsafe(coroutine, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()  # at Ctrl-C

    async def _exchange(
        self,
        session: aiohttp.ClientSession,
        path: str,
        body: bytes | None,
        content_type: str,
        timeout_s: float | None,
        count_from: float | None = None,
    ) -> Reply:
        started, connection, response = time.perf_counter(), _Connection(), None
        try:
            async with session.request(
                "GET" if body is None else "POST",
                self._origin + path + self._query,
                # As a file, a large body leaves in parts, and an early refusal is read meanwhile.
                data=io.BytesIO(body) if body and len(body) > _LARGE_UPLOAD_BYTES else body,
                headers=self._credentials.headers | ({} if body is None else {"Content-Type": content_type}),
                allow_redirects=False,
                proxy=self._proxy,
                timeout=aiohttp.ClientTimeout(connect=_CONNECT_TIMEOUT_S, sock_read=timeout_s),
                trace_request_ctx={"connection": connection},
            ) as response:
                sent_at = connection.ready_at or started
                if response.status == 200:
                    return Reply(
                        pieces=await timed_pieces(response, count_from or sent_at),
                        connect_s=sent_at - started,
                    )
                said = b""
                with contextlib.suppress(aiohttp.ClientError, OSError, BadReply):  # the status says enough
                    async with asyncio.timeout(_CONNECT_TIMEOUT_S):
                        said = b"".join(piece for _, piece in await timed_pieces(response, sent_at))
                text = self.hide_secrets(said.decode(errors="replace").strip())
                raise refusal(response.status, response.headers, text)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            cause = self.hide_secrets(str(error) or type(error).__name__)
            if getattr(error, "errno", None) == errno.EMFILE:
                raise ServerError("omnibench may open no more connections. Raise `ulimit -n`.") from None
            if connection.ready_at is None:
                raise Unreachable(_CANNOT_CONNECT, cause) from None
            if response is None and connection.reused and not isinstance(error, TimeoutError):
                raise _ClosedWhileIdle(cause, retry_after_s=0) from None
            if response is None and body and len(body) > _LARGE_UPLOAD_BYTES:
                problem = f"The server hung up on an upload of {len(body) / 1e6:.0f} MB, which may be over its limit."
                raise ServerError(f"{problem} Use shorter samples.", cause) from None
            raise ServerError("The server's reply broke off.", cause) from None

    def get(self, path: str, type_: type[T]) -> T | None:
        """What a route that not every server has says, or None."""
        try:
            return when_ready(lambda: self.request(path, timeout_s=_CONNECT_TIMEOUT_S)).parse(type_)
        except Unreachable as error:
            raise InputError(str(error)) from None
        except ServerError:
            return None

    def hide_secrets(self, text: str) -> str:
        """A stand-in key, such as `none` or `EMPTY`, cannot be told from an ordinary word and does not count."""
        for secret in self._credentials.secrets:
            if len(secret) >= 8 or (len(secret) >= 4 and not secret.isalpha()):
                text = text.replace(secret, "<secret>")
        return text

    def holds_secret(self, text: str) -> bool:
        return self.hide_secrets(text) != text

    def output(self, text: str) -> str:
        """A model's output, to be recorded. Blanking a part of it would falsify the score, so it fails instead."""
        if self.holds_secret(text):
            raise BadReply("The output holds the API key or the url's password, so it is not recorded.")
        return text


def when_ready(call: Callable[[], T]) -> T:
    """Waits for a server that is busy or still loading. Once the run has begun, the producer does the waiting."""
    waited_s = 0.0
    while True:
        try:
            return call()
        except ServerBusy as busy:
            if not waited_s and busy.is_worth_a_note:
                logging.getLogger("omnibench").warning("Waiting for the server: %r", str(busy)[:300])
            time.sleep(pause_s := busy.pause_s(waited_s))
            waited_s += pause_s


def tls_context() -> ssl.SSLContext:
    """It trusts certifi's roots beside the system's, since python.org's build for macOS has none."""
    import certifi

    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


async def _open_session(tls: ssl.SSLContext | bool) -> aiohttp.ClientSession:
    async def on_connection(session: object, context: Any, event: object) -> None:
        connection = context.trace_request_ctx["connection"] if context.trace_request_ctx else _Connection()
        connection.reused = isinstance(event, aiohttp.TraceConnectionReuseconnParams)
        connection.ready_at = time.perf_counter()

    async def on_redirect(
        session: object, context: object, event: aiohttp.TraceRequestRedirectParams
    ) -> None:
        """Opening a WebSocket has no setting against following one."""
        event.response.close()
        raise refusal(event.response.status, {}, "")

    trace = aiohttp.TraceConfig()
    trace.on_request_redirect.append(on_redirect)
    trace.on_connection_create_end.append(on_connection)
    trace.on_connection_reuseconn.append(on_connection)
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=tls, limit=0, keepalive_timeout=_KEEP_OPEN_S),
        # A server that compresses holds tokens back.
        headers={"User-Agent": "omnibench", "Accept-Encoding": "identity"},
        cookie_jar=aiohttp.DummyCookieJar(),
        trace_configs=[trace],
        timeout=aiohttp.ClientTimeout(connect=_CONNECT_TIMEOUT_S),
    )


def _allow_many_sockets() -> None:
    """A process starts with room for as few as 256, and may raise that by itself. macOS stops at 10,240."""
    if sys.platform == "win32":
        return
    import fcntl
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (10_240, most):
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(wanted, allowed), most))
    # Linux stops a threaded process for some 10 ms each time that its table of files doubles, so it grows now.
    with contextlib.suppress(OSError), socket.socket() as spare:
        os.close(fcntl.fcntl(spare, fcntl.F_DUPFD, 10_000))


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    with contextlib.closing(loop):
        loop.run_forever()


def _close(loop: asyncio.AbstractEventLoop, session: aiohttp.ClientSession) -> None:
    closing = asyncio.run_coroutine_threadsafe(session.close(), loop)
    closing.add_done_callback(lambda _: loop.call_soon_threadsafe(loop.stop))
    with contextlib.suppress(TimeoutError):  # the garbage collector may call this on the loop's own thread
        closing.result(0.2)
