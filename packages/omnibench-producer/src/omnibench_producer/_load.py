"""Measuring many samples at the same time, on one event loop.

The loop only calls the host and reads the clock. Clips are read, records written and observers told in other
threads, so that none of that delays a reading. What delay remains is measured, and goes into each record.
"""

import contextlib
import gc
import inspect
import math
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

import anyio
from anyio.abc import TaskGroup
from anyio.lowlevel import checkpoint
from msgspec.structs import replace

from omnibench_spec import AudioInput, Input, Load, Outcome, Timing

from ._background import Background
from ._calls import Call, Clock, await_call, make_call
from ._failures import CallTimeout
from ._lag import LagMeter
from ._loop import SampleLoop
from ._schedule import poisson_schedule

_TICKS_BETWEEN_NOTES = 50
_READ_AHEAD_S = 0.25
_LEAST_START_GAP_S = 0.002


class LoadDriver:
    """Drives one generator of calls for each sample in flight. With `on_threads`, plain functions get a thread.

    With `may_crash`, a call can end this process, so each is noted before it starts.
    """

    def __init__(
        self,
        loop: SampleLoop,
        clock: Clock,
        *,
        timeout_s: float | None,
        unseen_prompts: bool,
        on_threads: bool,
        may_crash: bool,
    ) -> None:
        self._loop, self._clock, self._timeout_s = loop, clock, timeout_s or math.inf
        self._unseen_prompts, self._on_threads, self._may_crash = unseen_prompts, on_threads, may_crash
        self._threads = anyio.CapacityLimiter(math.inf)
        self._in_flight: dict[str, None] = {}
        self._last_started = ""
        self._origin_ns, self._lag = 0, LagMeter(self._now_s)
        self._one_ended, self._first_end_s = anyio.Event(), 0.0
        self._stopping = False

    async def run(self, load: Load) -> None:
        loop = self._loop
        schedule = poisson_schedule(load.rate, len(loop.pending)) if load.rate else None
        for call in loop.before_load():
            await self._make(call)
        on_error, self._last_started = loop.on_error, loop.pending[0].id
        with Background() as self._observers, Background() as self._disk, _without_long_collections():
            loop.on_error = lambda *told: self._observers.submit(on_error, *told)
            self._origin_ns = self._clock()
            try:
                async with anyio.create_task_group() as everything:
                    everything.start_soon(self._tick, everything.cancel_scope)
                    async with anyio.create_task_group() as requests:
                        if schedule:
                            await self._follow(schedule, requests)
                        else:
                            await self._start_users(load.concurrency or 1, requests)
                    everything.cancel_scope.cancel()
            except BaseExceptionGroup as group:
                raise _first_of(group) from None

    async def _start_users(self, users: int, requests: TaskGroup) -> None:
        """They start over the time of one call, or they would all ask at the same moment ever after.

        The warm-up tells that time, unless the first call of the load is quicker.
        """
        one_call_s = (self._loop.warmup_s or 0) / max(self._loop.profile.warmup, 1)
        if self._loop.streamer:  # its warm-up does not wait for the audio
            one_call_s += fmean(
                clip.duration_s for clip in self._loop.pending if isinstance(clip, AudioInput)
            )
        waiting, due_s = iter(self._loop.pending), 0.0
        for _ in range(min(users, len(self._loop.pending))):
            with anyio.move_on_after(due_s - self._now_s()):
                await self._one_ended.wait()
            if self._one_ended.is_set() and self._first_end_s < one_call_s:
                one_call_s, due_s = self._first_end_s, min(due_s, self._now_s())
            await self._sleep_until(due_s)
            requests.start_soon(self._user, waiting)
            due_s += max(one_call_s / users, _LEAST_START_GAP_S)

    async def _user(self, waiting: Iterator[Input]) -> None:
        for sample in waiting:
            await self._request(sample, None)
            if not self._one_ended.is_set():
                self._first_end_s = self._now_s()
                self._one_ended.set()
            await checkpoint()  # a host may never wait

    async def _follow(self, schedule: Sequence[float], requests: TaskGroup) -> None:
        for sample, due_s in zip(self._loop.pending, schedule, strict=True):
            await self._sleep_until(due_s)
            requests.start_soon(self._request, sample, due_s + _READ_AHEAD_S)

    async def _request(self, sample: Input, due_s: float | None) -> None:
        if isinstance(sample, AudioInput):
            await anyio.to_thread.run_sync(self._loop.read_ahead, sample, limiter=self._threads)
        if due_s is not None:
            await self._sleep_until(due_s)
        self._in_flight[sample.id], self._last_started = None, sample.id
        if self._may_crash:
            self._note()
        calls, first, last, began_ns = self._loop.measure(sample), None, None, self._clock()
        while True:
            try:
                last = next(calls)
            except StopIteration as measured:
                record: Outcome = measured.value
                break
            first = first or last
            await self._make(last)
        start_s = self._seconds(first.started_ns if first else began_ns)
        end_s = self._seconds(last.started_ns + last.elapsed_ns if last else began_ns)
        ttft_s = getattr(getattr(record, "backend_native", None), "ttft_s", None)
        timing = Timing(
            due_s=min(self._seconds(began_ns) if due_s is None else round(due_s, 6), start_s),
            start_s=start_s,
            end_s=end_s,
            lag_s=round(self._lag.lag_s(start_s, start_s + (ttft_s or 0)), 6),
            resumed=self._loop.writer.resumed,
        )
        del self._in_flight[sample.id]
        self._disk.submit(self._write, replace(record, timing=timing))

    async def _make(self, call: Call) -> None:
        """A thread cannot be stopped. One that is given up works on a copy of the call, and ends unheeded."""
        asked_ns, is_pause = self._clock(), call.function is self._loop.sleep
        with anyio.move_on_after(math.inf if is_pause else self._timeout_s) as scope:
            if self._on_threads and not inspect.iscoroutinefunction(call.function):
                copy = Call(call.function, call.arguments)
                await anyio.to_thread.run_sync(
                    make_call, copy, self._clock, abandon_on_cancel=True, limiter=self._threads
                )
                call.output, call.error = copy.output, copy.error
                call.started_ns, call.elapsed_ns = copy.started_ns, copy.elapsed_ns
            else:
                await await_call(call, self._clock)
        if scope.cancel_called:  # even if the host swallowed that, and gave what it had
            call.error = CallTimeout(f"The host gave no answer within {self._timeout_s:g} s (--timeout).")
            call.started_ns, call.elapsed_ns = asked_ns, self._clock() - asked_ns

    def _write(self, record: Outcome) -> None:
        native = getattr(record, "backend_native", None)
        if self._unseen_prompts and native and native.reused_tokens is None and native.cache_hit is None:
            record = replace(record, backend_native=replace(native, cache_hit=False))
        self._loop.writer.record(record)
        if self._loop.on_sample:
            self._observers.submit(self._tell, self._loop.on_sample, record)

    def _tell(self, on_sample: Callable[[Outcome], object], record: Outcome) -> None:
        self._stopping = self._stopping or on_sample(record) is False

    async def _tick(self, everything: anyio.CancelScope) -> None:
        """Measures how late this loop runs, and shows a supervisor that it runs at all."""
        while True:
            self._note()
            for _ in range(_TICKS_BETWEEN_NOTES):
                await self._lag.tick()
                if self._stopping or self._disk.failure or self._observers.failure:
                    everything.cancel()

    def _note(self) -> None:
        self._loop.writer.begin(self._last_started, others=list(self._in_flight))

    async def _sleep_until(self, time_s: float) -> None:
        if (left_s := time_s - self._now_s()) > 0:
            await anyio.sleep(left_s)

    def _now_s(self) -> float:
        return (self._clock() - self._origin_ns) / 1e9

    def _seconds(self, reading_ns: int) -> float:
        return round(max(reading_ns - self._origin_ns, 0) / 1e9, 6)


@contextlib.contextmanager
def _without_long_collections() -> Iterator[None]:
    """Collecting older objects stops every stream for ten milliseconds or more. Young objects are still collected."""
    thresholds = gc.get_threshold()
    gc.collect()
    gc.set_threshold(thresholds[0], 2**30)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _first_of(error: BaseException) -> BaseException:
    return _first_of(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
