"""The child process: builds the host, and runs the producer on it."""

import errno
import functools
import io
import os
import sys
import time
import traceback
import warnings
from typing import Any, BinaryIO

import msgspec

from omnibench_producer import Producer, RunOptions, Scrubber, is_async
from omnibench_spec import ErrorRecord, InputError, Outcome, encode_line

from .._adapters.table import make_host
from .declarations import location_of, producer_for, secrets_of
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


class _BelowTheBar(io.TextIOWrapper):
    """Wipes the supervisor's progress bar off the line before the host prints on it."""

    _at_line_start = True

    def write(self, text: str, /) -> int:
        if text:
            super().write("\r\x1b[K" + text if self._at_line_start else text)
            self._at_line_start = text.endswith("\n")
        return len(text)


def _start(job: Job) -> tuple[Any, Producer, float]:
    """The host, its producer, and the seconds that the host took to load."""
    keywords = job.settings if job.model is None else {"model": job.model} | job.settings
    started = time.perf_counter()
    try:
        host = make_host(job.adapter, job.modality, keywords, hardware_declared=bool(job.hardware))
        load_s = time.perf_counter() - started
        with warnings.catch_warnings(record=True) as caught:
            producer = producer_for(job, host)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        where = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__}: {error} ({where.filename}, line {where.lineno})"
        raise InputError(f"The host {job.adapter} could not start. {cause}") from None
    for warning in () if job.restarted else caught:
        print(f"Warning: {warning.message}", file=sys.stderr)
    return host, producer, load_s


def _run(job: Job, reporter: Reporter) -> None:
    host, producer, load_s = _start(job)
    options = RunOptions(
        warmup=job.warmup,
        all_cold=job.all_cold,
        shard=job.shard,
        resume=job.resume,
        retry_errors=job.retry_errors,
        on_sample=reporter.on_sample,
        load_s=load_s if location_of(host) == "in_process" else None,
    )
    if is_async(host):
        import anyio

        anyio.run(functools.partial(producer.arun, job.dataset, host, job.out, **options))
    else:
        producer.run(job.dataset, host, job.out, **options)


def main() -> None:
    # The pipes move aside, so that whatever a host prints, even from C, goes to stderr.
    requests, events = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.stderr.isatty():
        sys.stderr = _BelowTheBar(
            sys.stderr.buffer, sys.stderr.encoding, "backslashreplace", line_buffering=True
        )
    sys.stdout = sys.stderr
    reporter, job = Reporter(requests, events), msgspec.json.decode(requests.readline(), type=Job)
    try:
        _run(job, reporter)
        reporter.send(Finished())
    except KeyboardInterrupt:
        reporter.send(Finished(interrupted=True))
    except InputError as error:
        message = Scrubber(secrets_of(job)).hide_secrets(str(error))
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
