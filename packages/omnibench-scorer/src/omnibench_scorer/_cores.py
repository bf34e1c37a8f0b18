"""Sharing out bulk work among processes, for a caller that asks for that.

Forked workers find the texts already in their memory, so only what they count travels. Where there is no
fork, as on Windows, the caller does all the work.
"""

import gc
import itertools
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from io import BufferedWriter, FileIO
from types import GenericAlias
from typing import TypeVar

from msgspec import DecodeError, msgpack

from omnibench_spec import InputError

_T = TypeVar("_T")

LEAST_SHARE = 100_000
"""The characters of text that make a worker worth its start."""
ALL_CORES = -1
_SHARES_EACH = 32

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


def in_shares(work: Callable[[slice], _T], count: int, sizes: Iterable[int], kind: type[_T]) -> list[_T]:
    """What `work` returns, of the type `kind`, for each of some slices that cover `count` items in order.

    `sizes` are the items' lengths in characters. Each process takes the next share when it is free, so `work` should
    keep its caches from one share to the next. A share that fails, or whose worker does, is done here at the end, so
    an error is raised as if there were no workers.
    """
    sizes, first_sizes = itertools.tee(sizes)
    processes = min(count, _processes_for(first_sizes))
    if processes <= 1:
        return [work(slice(0, count))]
    parts = min(count, _SHARES_EACH * processes, 256)  # a share's number is one byte
    shares = list(itertools.starmap(slice, itertools.pairwise(count * n // parts for n in range(parts + 1))))
    turns = list(range(parts))
    if parts == count:  # a long item that came last would keep the other processes waiting
        turns.sort(key=list(sizes).__getitem__, reverse=True)
    with ExitStack() as stack:
        queue, filling = _pipe(stack)
        with filling:
            filling.write(bytes(turns))

        def take_shares() -> dict[int, _T]:
            done = {}
            with suppress(InputError):
                for (turn,) in iter(partial(queue.read, 1), b""):
                    done[turn] = work(shares[turn])
            queue.readall()  # after an error, the later shares are not needed
            return done

        replies = [_start(take_shares, stack) for _ in range(processes - 1)]
        done = take_shares()
        for reply in replies:
            with suppress(DecodeError):
                done |= msgpack.decode(reply.read(), type=GenericAlias(dict, (int, kind)))
    return [done[turn] if turn in done else work(share) for turn, share in enumerate(shares)]


def _processes_for(sizes: Iterable[int]) -> int:
    most = _workers.get() if hasattr(os, "fork") else 1
    if most == ALL_CORES:
        most = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    total = 0
    for total in itertools.accumulate(sizes if most > 1 else ()):
        if total >= most * LEAST_SHARE:
            return most
    return total // LEAST_SHARE


def _pipe(stack: ExitStack) -> tuple[FileIO, FileIO]:
    reading, writing = os.pipe()
    return stack.enter_context(FileIO(reading)), stack.enter_context(FileIO(writing, "w"))


def _start(work: Callable[[], object], stack: ExitStack) -> FileIO:
    """The reply of a new worker, which is empty or cut short if it failed. `stack` ends the worker."""
    reply, pipe = _pipe(stack)
    with pipe, suppress(OSError):
        if worker := os.fork():
            stack.callback(_end, worker)
        else:
            try:
                gc.freeze()  # the caller's garbage, with its finalizers, is the caller's to collect
                reply.close()
                with BufferedWriter(pipe) as buffered:
                    buffered.write(msgpack.encode(work()))
            finally:
                os._exit(0)  # none of the caller's code may run in the worker
    return reply


def _end(worker: int) -> None:
    with suppress(ProcessLookupError, ChildProcessError):  # a program may have its children reaped for it
        os.kill(worker, signal.SIGKILL)
        os.waitpid(worker, 0)
