"""Sharing out bulk work among processes, for a caller that asks for that.

Forked workers find the texts already in their memory, so only what they count travels. Where there is no
fork, as on Windows, the caller does all the work.
"""

import gc
import itertools
import os
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from typing import BinaryIO, TypeVar

from msgspec import DecodeError, msgpack

from omnibench_spec import InputError

_T = TypeVar("_T")

LEAST_SHARE = 100_000
"""The characters of text that make a worker worth its start."""
ALL_CORES = -1

_workers = ContextVar("workers", default=1)


@contextmanager
def in_processes(workers: int) -> Iterator[None]:
    """Let the scorer's calls in this block use as many processes, or one for each core if `workers` is -1.

    Results are the same for any number. Outside any such block the number is 1.
    """
    if not (isinstance(workers, int) and (workers >= 1 or workers == ALL_CORES)):
        raise InputError(f"workers is {workers!r}. Give a number from 1 up, or -1 for every core.")
    token = _workers.set(workers)
    try:
        yield
    finally:
        _workers.reset(token)


def in_shares(work: Callable[[slice], _T], sizes: Iterable[int], kind: type[_T]) -> list[_T]:
    """What `work` returns, of the type `kind`, for each of some slices that cover the items in order.

    `sizes` are the items' lengths in characters. A share whose worker fails is done here, so any error is
    raised as if there were no workers.
    """
    if _workers.get() == 1:
        return [work(slice(0, None))]
    own, *others = _slices(list(itertools.accumulate(sizes, initial=0)))
    with ExitStack() as stack:
        replies = [_start(work, share, stack) for share in others]
        done = [work(own)]
        for share, reply in zip(others, replies, strict=True):
            try:
                done.append(msgpack.decode(reply.read(), type=kind))
            except DecodeError:
                done.append(work(share))
        return done


def _slices(starts: list[int]) -> list[slice]:
    total = starts[-1]
    count = min(total // LEAST_SHARE, _most_shares()) if total >= 2 * LEAST_SHARE else 1
    cuts = {bisect_left(starts, total * share // count) for share in range(count)}
    return list(itertools.starmap(slice, itertools.pairwise([*sorted(cuts), len(starts)])))


def _most_shares() -> int:
    from multiprocessing import current_process

    if not hasattr(os, "fork") or current_process().daemon:  # a pool's worker may have no children
        return 1
    if _workers.get() != ALL_CORES:
        return _workers.get()
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _start(work: Callable[[slice], object], share: slice, stack: ExitStack) -> BinaryIO:
    """The reply of a new worker, which is empty or cut short if it failed. `stack` ends the worker."""
    from multiprocessing import get_context

    def serve() -> None:
        gc.freeze()  # the caller's garbage, with its finalizers, is the caller's to collect
        reply.close()
        with suppress(BaseException), pipe:
            pipe.write(msgpack.encode(work(share)))

    reading, writing = os.pipe()
    reply = stack.enter_context(os.fdopen(reading, "rb"))
    with os.fdopen(writing, "wb") as pipe, suppress(OSError):
        worker = get_context("fork").Process(target=serve)
        worker.start()
        stack.callback(worker.join)
        stack.callback(worker.kill)
    return reply
