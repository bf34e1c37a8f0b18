"""One call to a host, and making it with or without an event loop."""

import sys
from collections.abc import Callable
from typing import Any, TypeAlias

from msgspec import Struct

Clock: TypeAlias = Callable[[], int]


class Call(Struct):
    """One call to the host. The driver fills in what came of it, and when by its clock it started."""

    function: Callable[..., Any]
    arguments: tuple[object, ...]
    output: Any = None
    error: BaseException | None = None
    started_ns: int = 0
    elapsed_ns: int = 0


def make_call(call: Call, clock: Clock) -> None:
    function, arguments = call.function, call.arguments
    call.started_ns = start = clock()
    try:
        call.output = function(*arguments)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # such as SystemExit, or a Rust panic
        call.error = error
    call.elapsed_ns = clock() - start


async def await_call(call: Call, clock: Clock) -> None:
    function, arguments = call.function, call.arguments
    call.started_ns = start = clock()
    try:
        call.output = function(*arguments)
        if hasattr(call.output, "__await__"):
            call.output = await call.output
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt | GeneratorExit) or _cancels_the_run(error):
            raise
        call.error = error
    call.elapsed_ns = clock() - start


def _cancels_the_run(error: BaseException) -> bool:
    """On asyncio, a host that awaits a task of its own that was cancelled raises the same exception."""
    import anyio

    if not isinstance(error, anyio.get_cancelled_exc_class()):
        return isinstance(error, BaseExceptionGroup) and not isinstance(error, Exception)
    asyncio = sys.modules.get("asyncio")
    if asyncio and isinstance(error, asyncio.CancelledError):
        return bool(asyncio.current_task().cancelling())
    return True
