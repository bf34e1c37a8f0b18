"""The child process: builds the host, and runs the producer on it."""

import contextlib
import errno
import functools
import inspect
import os
import sys
import time
import traceback
import warnings
from collections.abc import Mapping
from typing import Any, BinaryIO
from urllib.parse import unquote, urlsplit

import msgspec

import omnibench_spec as spec
from omnibench_producer import Backend, Model, Producer, RunOptions, Scrubber, secrets_in
from omnibench_spec import ErrorRecord, InputError, Outcome, encode_line

from .._adapters.table import make_host
from .messages import GO_ON, Event, Finished, Job, Landed, Refused

REPORT_EVERY_S = 0.2


class Reporter:
    """Tells the supervisor of records in batches, and waits while it draws, so that it never competes with the host."""

    def __init__(self, requests: BinaryIO, events: BinaryIO) -> None:
        self._requests, self._events = requests, events
        self._batch: list[Outcome] = []
        self._due = 0.0

    def send(self, event: Event) -> None:
        self._events.write(encode_line(event))
        self._events.flush()

    def on_sample(self, record: Outcome) -> bool:
        self._batch.append(record)
        failed = isinstance(record, ErrorRecord)
        if not failed and time.monotonic() < self._due:
            return True
        self.send(Landed(self._batch))
        go_on = self._requests.readline() == GO_ON
        # Failures, and the success that ends them, go at once: the supervisor counts those in a row.
        self._batch, self._due = [], 0.0 if failed else time.monotonic() + REPORT_EVERY_S
        return go_on


def _secrets(settings: Mapping[str, object]) -> list[str]:
    found = secrets_in(settings)
    for value in settings.values():
        with contextlib.suppress(ValueError):
            if isinstance(value, str) and (password := urlsplit(value).password):
                found += [password, unquote(password)]
    return found


def _producer(job: Job, host: object) -> Producer:
    """A host's attributes win over the flags. Under those names it may also keep its engine, or a method."""
    model, backend, decode = (getattr(host, name, None) for name in ("model", "backend", "decode"))
    if not isinstance(model, spec.Model):
        model = Model(id=(model if isinstance(model, str) else None) or job.model or job.adapter)
    if not isinstance(backend, spec.Backend):
        backend = Backend(name=(backend if isinstance(backend, str) else None) or job.backend or job.adapter)
    location: Any = getattr(host, "location", None)
    with warnings.catch_warnings(record=True) as caught:
        producer = Producer(
            model=model,
            backend=backend,
            decode=decode if isinstance(decode, Mapping) else job.settings,
            hardware=job.hardware,
            location=location if location in ("local_server", "remote_server") else "in_process",
            secrets=_secrets(job.settings),
        )
    for warning in () if job.restarted else caught:
        print(f"Warning: {warning.message}", file=sys.stderr)
    return producer


def _run(job: Job, reporter: Reporter) -> None:
    keywords = job.settings if job.model is None else {"model": job.model} | job.settings
    started = time.perf_counter()
    try:
        host: Any = make_host(job.adapter, job.modality, keywords, hardware_declared=bool(job.hardware))
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        where = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__}: {error} ({where.filename}, line {where.lineno})"
        raise InputError(f"The host {job.adapter} could not start. {cause}") from None
    load_s = time.perf_counter() - started
    producer = _producer(job, host)
    options = RunOptions(
        warmup=job.warmup,
        all_cold=job.all_cold,
        shard=job.shard,
        resume=job.resume,
        retry_errors=job.retry_errors,
        on_sample=reporter.on_sample,
        load_s=load_s if getattr(host, "location", None) not in ("local_server", "remote_server") else None,
    )
    if any(
        inspect.iscoroutinefunction(getattr(host, name, None))
        for name in ("transcribe", "generate", "reset_cache")
    ):
        import anyio

        anyio.run(functools.partial(producer.arun, job.dataset, host, job.out, **options))
    else:
        producer.run(job.dataset, host, job.out, **options)


def main() -> None:
    # The pipes move aside, so that whatever a host prints, even from C, goes to stderr.
    requests, events = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    reporter, job = Reporter(requests, events), msgspec.json.decode(requests.readline(), type=Job)
    try:
        _run(job, reporter)
        reporter.send(Finished())
    except KeyboardInterrupt:
        reporter.send(Finished(interrupted=True))
    except InputError as error:
        message = Scrubber(_secrets(job.settings)).hide_secrets(str(error))
        reporter.send(Refused(message.encode(errors="backslashreplace").decode()))
    except OSError as error:
        fix = (
            "Make room, then add --resume."
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            else ""
        )
        reporter.send(Refused(f"Cannot write {job.out}: {error.strerror}. {fix}".rstrip()))


if __name__ == "__main__":
    main()
