"""What the run loop hands to its driver."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct


class Call(Struct):
    """One call to the host. The driver fills in what came of it."""

    function: Callable[..., Any]
    arguments: tuple[object, ...]
    output: Any = None
    error: BaseException | None = None
    elapsed_ns: int = 0
