"""The producer: checks a run's set-up, then drives the loop against a sync or an async host."""

import contextlib
import inspect
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Unpack

from msgspec.structs import replace

import omnibench_spec as spec
from omnibench_spec import InputError, Resources, read_manifest

from ._calls import await_call, make_call
from ._declarations import Location
from ._failures import log_failure
from ._header import checked, machine, make_header, refuse_inexact_integers
from ._host_methods import host_methods
from ._load_rules import under_load
from ._loop import SampleLoop
from ._machine import peak_memory_mb
from ._options import RunOptions, load_of, run_profile
from ._privacy import Scrubber, secrets_in
from ._seams import (
    AsyncChatGenerator,
    AsyncGenerator,
    AsyncStreamingTranscriber,
    AsyncTranscriber,
    ChatGenerator,
    Generator,
    StreamingTranscriber,
    Transcriber,
    is_async,
)
from ._shards import shard_samples
from ._streaming import closing_streams, streamer_for
from ._text_calls import primers
from ._writer import UNKNOWN, ArtifactWriter, RunSummary


class Producer:
    """Runs hosts under one declared identity.

    `decode` holds every setting that changes outputs. `hardware` overrides collected fields.
    `secrets` are texts to keep out of the artifact and the log. `clock` gives monotonic nanoseconds.
    A caller that has put digests in place of names and settings gives the first `model` and `decode` as
    `verbatim`. They are never recorded, and serve only to check a resume.
    """

    def __init__(
        self,
        *,
        model: spec.Model,
        backend: spec.Backend,
        decode: Mapping[str, object] | None = None,
        hardware: spec.Hardware | Mapping[str, Any] | None = None,
        location: Location = "in_process",
        secrets: Iterable[str] = (),
        clock: Callable[[], int] = time.perf_counter_ns,
        verbatim: tuple[spec.Model, Mapping[str, object]] | None = None,
    ) -> None:
        settings = checked(decode or {}, dict[str, Any], "decode mapping")
        refuse_inexact_integers(settings)
        self._scrubber = Scrubber([*secrets, *secrets_in(settings)])
        self._decode = checked(settings, dict[str, Any], "decode mapping", self._scrubber)
        self._model = checked(model, spec.Model, "model", self._scrubber)
        self._backend = checked(backend, spec.Backend, "backend", self._scrubber)
        refuse_inexact_integers(self._backend.settings, "backend.settings")
        self._hardware, self._os = machine(hardware, location, self._backend)
        self._location, self._clock, self._verbatim = location, clock, verbatim

    def _verbatim_identity(self, identity: spec.Identity) -> spec.Identity | None:
        if self._verbatim is None:
            return None
        model, decode = self._verbatim
        with contextlib.suppress(InputError):  # then no run was ever recorded with these
            profile = checked({"decode": decode}, spec.DecodeProfile, "decode mapping", self._scrubber)
            return replace(
                identity, model=checked(model, spec.Model, "model", self._scrubber), run_profile=profile
            )
        return None

    def run(
        self,
        dataset: str | os.PathLike[str],
        host: Transcriber | StreamingTranscriber | Generator | ChatGenerator,
        out: str | os.PathLike[str],
        **options: Unpack[RunOptions],
    ) -> RunSummary:
        """Run `host` over a dataset folder and write the artifact to `out`.

        What the host does wrong becomes a record. Misuse raises `InputError` before the first sample.
        Ctrl-C is raised again once the artifact is closed.
        """
        if load := load_of(options):
            from anyio.from_thread import start_blocking_portal

            with start_blocking_portal() as portal:  # a loop of its own, since this thread may be running one
                return portal.call(self._run_load, dataset, host, Path(out), options, load)
        with self._open_loop(dataset, host, Path(out), options, time.sleep) as loop:
            for call in loop.calls():
                make_call(call, self._clock)
        return loop.writer.summary()

    async def arun(
        self,
        dataset: str | os.PathLike[str],
        host: AsyncTranscriber | AsyncStreamingTranscriber | AsyncGenerator | AsyncChatGenerator,
        out: str | os.PathLike[str],
        **options: Unpack[RunOptions],
    ) -> RunSummary:
        """As `run`, for an async host, on asyncio or Trio. Cancelling it leaves a cancelled artifact."""
        from anyio import sleep
        from anyio.lowlevel import checkpoint

        if load := load_of(options):
            return await self._run_load(dataset, host, Path(out), options, load)
        with self._open_loop(dataset, host, Path(out), options, sleep) as loop:
            async with closing_streams(loop.streamer):
                for call in loop.calls():
                    await checkpoint()
                    await await_call(call, self._clock)
        return loop.writer.summary()

    async def _run_load(
        self, dataset: str | os.PathLike[str], host: object, out: Path, options: RunOptions, load: spec.Load
    ) -> RunSummary:
        from anyio import sleep

        from ._load import LoadDriver

        async with under_load(host) as callee:
            with self._open_loop(dataset, callee, out, options, sleep) as loop:
                driver = LoadDriver(
                    loop,
                    self._clock,
                    timeout_s=options.get("timeout_s"),
                    unseen_prompts=options.get("unseen_prompts", False),
                    on_threads=not is_async(callee),
                    may_crash=self._location == "in_process",
                )
                async with closing_streams(loop.streamer):
                    if loop.pending:
                        await driver.run(load)
        return loop.writer.summary()

    @contextlib.contextmanager
    def _open_loop(
        self,
        dataset: str | os.PathLike[str],
        host: object,
        out: Path,
        options: RunOptions,
        sleep: Callable[[float], object],
    ) -> Iterator[SampleLoop]:
        """A loop on an open artifact, which is closed however the loop ends."""
        if unknown := options.keys() - RunOptions.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        if options.get("retry_errors") and not options.get("resume"):
            raise InputError("Errors can be retried only when resuming. Add --resume.")
        dataset = Path(dataset)
        manifest = read_manifest(dataset)
        profile = run_profile(manifest, options)
        method, reset_cache = host_methods(host, manifest, profile, awaits=inspect.iscoroutinefunction(sleep))
        streamer = streamer_for(host, profile, self._location, self._clock, sleep)
        known = checked(replace(UNKNOWN, load_s=options.get("load_s")), Resources, "load time")
        header = make_header(
            manifest,
            profile,
            self._model,
            self._backend,
            self._hardware,
            self._os,
            self._decode,
            options.get("label"),
        )
        samples = shard_samples(manifest, profile.shard)
        resume, retry_errors = options.get("resume", False), options.get("retry_errors", False)
        on_error = options.get("on_error") or log_failure
        writer = ArtifactWriter(
            out,
            header,
            (s.id for s in samples),
            resume=resume,
            retry_errors=retry_errors,
            verbatim=self._verbatim_identity(header.identity),
            on_error=on_error,
        )
        loop = SampleLoop(
            folder=(dataset if dataset.is_dir() else dataset.parent).absolute(),
            task=manifest.task,
            pending=[sample for sample in samples if not writer.has(sample.id)],
            primers=primers(samples, writer.succeeded),
            profile=profile,
            method=method,
            reset_cache=reset_cache,
            writer=writer,
            scrubber=self._scrubber,
            on_sample=options.get("on_sample"),
            on_error=on_error,
            on_wait=options.get("on_wait"),
            sleep=sleep,
            turns=options.get("turns"),
            shares_cache=self._location != "in_process",
            streamer=streamer,
        )
        try:
            yield loop
        finally:
            if streamer:
                streamer.close_abandoned()
            resources = replace(known, warmup_s=loop.warmup_s)
            if self._location == "in_process" and loop.pending:
                cpu_s, others = loop.cpu.read() if loop.cpu else (0.0, None)
                resources = replace(
                    resources,
                    peak_memory_mb=peak_memory_mb() if options.get("peak_memory", True) else None,
                    cpu_s=cpu_s,
                    others_cpu_share=others if loop.turns is None else None,  # or they were the other set-ups
                )
            writer.close(resources)
