"""The run loop, for both seams.

It makes no call itself: it yields each one to a driver, which makes and times it.
So the sync producer, the async one and the driver of a load share every rule.
"""

import contextlib
import functools
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from omnibench_spec import (
    SAMPLE_RATE,
    AudioInput,
    ErrorRecord,
    Input,
    InputError,
    Outcome,
    Phase,
    RunProfile,
    Task,
    read_pcm,
)

from ._calls import Call
from ._cpu import CpuMeter
from ._failures import CallTimeout, PastContext, ServerBusy, recordable, shareable_text, whole_text
from ._outputs import InvalidOutput, sample_record
from ._privacy import Scrubber
from ._seams import Audio, Generation, Transcript
from ._streaming import Streamed, Streamer
from ._text_calls import text_arguments, warm_up_arguments
from ._writer import ArtifactWriter

_SIGN_OF_LIFE_S = 0.1


class SampleLoop(Struct, kw_only=True):
    """One pass over the samples that `writer` still lacks.

    With `shares_cache`, others may use the host's cache between two `turns`. `cpu` starts after the warm-up.
    Once `at_once` is set, many samples are measured at the same time. `clips` holds those that were read ahead.
    """

    folder: Path
    task: Task
    pending: Sequence[Input]
    profile: RunProfile
    method: Callable[..., Any]
    reset_cache: Callable[[], object] | None
    writer: ArtifactWriter
    scrubber: Scrubber
    on_sample: Callable[[Outcome], object] | None
    on_error: Callable[[str, str], object]
    on_wait: Callable[[float], object] | None
    sleep: Callable[[float], object]
    turns: Iterable[Sequence[str]] | None
    shares_cache: bool
    streamer: Streamer | None
    primers: Mapping[str, Input]
    cpu: CpuMeter | None = None
    warmup_s: float | None = None
    needs_reset: bool = True
    at_once: bool = False
    clips: dict[str, bytes] = {}

    def calls(self) -> Iterator[Call]:
        for samples in self._batches():
            if self.cpu is None and samples:
                yield from self._warm_up(samples)
                self.cpu = CpuMeter()
            self.needs_reset |= self.shares_cache
            if not (yield from self._run(samples)):
                return

    def before_load(self) -> Iterator[Call]:
        """Warms up and resets the cache. After it, the driver runs `measure` for many samples at once."""
        yield from self._warm_up(self.pending)
        if self.reset_cache:
            yield (call := Call(self.reset_cache, ()))
            if call.error is not None:
                raise InputError(f"reset_cache failed: {self.scrubber.hide_secrets(whole_text(call.error))}")
        self.cpu, self.needs_reset, self.at_once = CpuMeter(), False, True

    def measure(self, sample: Input) -> Generator[Call, None, Outcome]:
        return self._measure(sample, UNSET)

    def read_ahead(self, sample: AudioInput) -> None:
        with contextlib.suppress(InputError):  # measuring it will record that
            self.clips[sample.id] = read_pcm(self.folder, sample)

    def _batches(self) -> Iterator[Sequence[Input]]:
        if self.turns is None:
            yield self.pending
            return
        waiting = {sample.id: sample for sample in self.pending}
        for ids in self.turns:
            yield [waiting.pop(sample_id) for sample_id in ids if sample_id in waiting]

    def _run(self, samples: Sequence[Input]) -> Generator[Call, None, bool]:
        """Gives whether to go on."""
        cache_mode, group = self.task.mode == "shared_prefix_cold_warm", None
        for sample in samples:
            previous, group = group, getattr(sample, "prefix_group", None)
            if self.profile.all_cold or (cache_mode and group != previous):
                self.needs_reset = True
            if cache_mode and self.needs_reset and not self.profile.all_cold and sample.id in self.primers:
                yield from self._prime(sample)
            phase: Phase | UnsetType = ("cold" if self.needs_reset else "warm") if cache_mode else UNSET
            record = yield from self._measure(sample, phase)
            if isinstance(record, ErrorRecord):
                record = replace(record, phase=phase)
                self.needs_reset |= phase == "cold"  # it may have left the cache half filled
            self.writer.record(record)
            if self.on_sample and self.cpu:
                started = time.monotonic()
                go_on = self.on_sample(record)
                self.cpu.waited_s += time.monotonic() - started
                if go_on is False:
                    return False
        return True

    def _prime(self, sample: Input) -> Iterator[Call]:
        """If it fails, `sample` runs cold. A death here counts against that sample, so it cannot loop."""
        with contextlib.suppress(InputError):
            call = yield from self._call(sample, "warm", self._arguments(self.primers[sample.id]), reset=True)
            self.needs_reset = call.error is not None

    def _warm_up(self, samples: Sequence[Input]) -> Iterator[Call]:
        """Speech warms up on the first sound clip. A death here counts against that sample, so it cannot loop."""
        for sample in samples if self.profile.warmup else ():
            try:
                arguments = (
                    self._arguments(sample)
                    if isinstance(sample, AudioInput)
                    else warm_up_arguments(sample, self.task)
                )
            except InputError:
                continue
            total_ns = 0
            for _ in range(self.profile.warmup):
                call = yield from self._call(sample, None, arguments, reset=False)
                total_ns += call.elapsed_ns
            self.warmup_s = total_ns / 1e9
            return

    def _measure(self, sample: Input, phase: Phase | UnsetType) -> Generator[Call, None, Outcome]:
        try:
            arguments = self._arguments(sample)
        except InputError as error:
            return ErrorRecord(id=sample.id, kind="bad_input", message=str(error))
        call = yield from self._call(sample, phase or None, arguments, reset=self.needs_reset)
        if call.error is not None and call.function is self.reset_cache:
            return self._exception(sample, call.error, "reset_cache failed: ")
        self.needs_reset = False
        if call.error is not None and not isinstance(call.error, InvalidOutput):
            return self._exception(sample, call.error)
        try:
            if call.error is not None:
                raise call.error
            expected = Transcript if isinstance(sample, AudioInput) else Generation
            record = sample_record(
                sample.id, call.output, expected, call.elapsed_ns / 1e9, phase, self.scrubber
            )
            return call.added_to(record) if isinstance(call, Streamed) else record
        except InvalidOutput as error:
            return self._failure(sample, "invalid_output", error.message, str(error))

    def _call(
        self, sample: Input, phase: Phase | None, arguments: tuple[object, ...], *, reset: bool
    ) -> Generator[Call, None, Call]:
        """The host's call, or else the reset that failed. While the server is busy, both are made again."""
        if self.at_once:  # the driver notes what is in flight, and a busy server is not waited for
            return (yield from self._attempt(sample, arguments))
        waited_s = 0.0
        while True:
            self.writer.begin(sample.id, phase)
            call = None
            if reset and self.reset_cache:
                yield (call := Call(self.reset_cache, ()))
            if call is None or call.error is None:
                call = yield from self._attempt(sample, arguments)
            if not isinstance(call.error, ServerBusy):
                return call
            left_s = call.error.pause_s(waited_s)
            waited_s += left_s
            self.writer.count_retry()
            if self.on_wait and call.error.is_worth_a_note:
                self.on_wait(left_s)
            while left_s > 0:  # in steps, or a supervisor would take the wait for a hang
                yield Call(self.sleep, (min(left_s, _SIGN_OF_LIFE_S),))
                self.writer.begin(sample.id, phase)
                left_s -= _SIGN_OF_LIFE_S

    def _attempt(self, sample: Input, arguments: tuple[object, ...]) -> Generator[Call, None, Call]:
        if self.streamer:
            sign_of_life = (lambda: None) if self.at_once else functools.partial(self.writer.begin, sample.id)
            return (yield from self.streamer.play(arguments, sign_of_life, warm_up=self.cpu is None))
        yield (call := Call(self.method, arguments))
        return call

    def _arguments(self, sample: Input) -> tuple[object, ...]:
        if not isinstance(sample, AudioInput):
            return text_arguments(sample, self.task)
        pcm, path = (
            self.clips.pop(sample.id, None) or read_pcm(self.folder, sample),
            self.folder / sample.path,
        )
        audio = Audio(pcm=pcm, sample_rate=SAMPLE_RATE, duration_s=sample.duration_s, path=path)
        return audio, sample.language or self.task.language, self.task

    def _exception(self, sample: Input, error: BaseException, context: str = "") -> ErrorRecord:
        if isinstance(error, CallTimeout):
            return ErrorRecord(id=sample.id, kind="timeout", message=str(error))
        if isinstance(error, PastContext) and not isinstance(sample, AudioInput):
            return ErrorRecord(
                id=sample.id, kind="past_context", message="The prompt is too long for the model."
            )
        if isinstance(error, ServerBusy):
            return self._failure(sample, "refused", "The server was too busy to take it.", whole_text(error))
        return self._failure(
            sample, "exception", context + shareable_text(error), context + whole_text(error)
        )

    def _failure(
        self, sample: Input, kind: Literal["exception", "invalid_output", "refused"], message: str, whole: str
    ) -> ErrorRecord:
        self.on_error(sample.id, self.scrubber.hide_secrets(whole))
        return ErrorRecord(id=sample.id, kind=kind, message=recordable(self.scrubber.hide_secrets(message)))
