"""Which runs and which hosts can be put under load."""

import contextlib
from typing import Any

from omnibench_spec import InputError, Load, Task

from ._header import checked
from ._seams import is_async


def checked_load(concurrency: int | None, rate: float | None) -> Load | None:
    """None for one call at a time."""
    if concurrency is None and rate is None:
        return None
    if concurrency is not None and rate is not None:
        raise InputError("--concurrency and --rate are two ways to set the load. Give one of them.")
    return checked({"concurrency": concurrency, "rate": rate}, Load, "load")


def check_fit_for_load(task: Task, *, all_cold: bool, is_split: bool) -> None:
    if task.mode != "ordinary":
        raise InputError(
            f"{task.id} compares cold calls with warm ones, so it must make one at a time. "
            "Under load, use another task, such as textgen.load.en.v1."
        )
    if all_cold:
        raise InputError("The cache cannot be reset while other calls are in flight. Leave out --all-cold.")
    if is_split:
        raise InputError("A load is measured on one clock, so its run cannot be split. Leave out --shard.")


def under_load(host: Any) -> contextlib.AbstractAsyncContextManager[object]:
    """Gives what to call many times at once: what the host's own `under_load` gives, or else the host."""
    if hasattr(host, "under_load"):
        opened: contextlib.AbstractAsyncContextManager[object] = host.under_load()
        return opened
    if not is_async(host) and getattr(host, "thread_safe", False) is not True:
        raise InputError(
            f"{type(host).__name__} takes one call at a time. To run under load, serve the model and use "
            "--adapter openai, make the host async, or give it `thread_safe = True` if it is."
        )
    return contextlib.nullcontext(host)
