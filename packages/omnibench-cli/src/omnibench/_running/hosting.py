"""Driving the producer over a host, in whichever process holds that host."""

import functools
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from omnibench_producer import Producer, RunOptions, is_async
from omnibench_spec import ErrorRecord, Outcome

from .declarations import producer_for
from .plan import Plan

if TYPE_CHECKING:  # the child has no use for the scorer that it imports
    from .tally import Tally

REPORT_EVERY_S = 0.2


class Batcher:
    """Hands on records a few times a second, so that reporting costs a fast host little. False stops the run."""

    def __init__(self, report: Callable[[Sequence[Outcome]], bool]) -> None:
        self._report = report
        self._batch: list[Outcome] = []
        self._due = 0.0

    def add(self, record: Outcome) -> bool:
        self._batch.append(record)
        failed = isinstance(record, ErrorRecord) and record.kind != "refused"
        if not failed and time.monotonic() < self._due:
            return True
        go_on = self.flush()
        # Failures, and the success that ends them, go at once: those in a row are counted.
        self._due = 0.0 if failed else time.monotonic() + REPORT_EVERY_S
        return go_on

    def flush(self) -> bool:
        batch, self._batch = self._batch, []
        return self._report(batch) if batch else True


def make_producer(plan: Plan, host: object, warn: Callable[[str], object]) -> Producer:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        producer = producer_for(plan, host)
    for warning in caught:
        warn(str(warning.message))
    return producer


def run_options(plan: Plan, batcher: Batcher) -> RunOptions:
    return RunOptions(
        warmup=plan.warmup,
        all_cold=plan.all_cold,
        stream=plan.stream,
        fast_forward=plan.fast_forward,
        shard=plan.shard,
        concurrency=plan.concurrency,
        rate=plan.rate,
        unseen_prompts=plan.unseen_prompts,
        timeout_s=plan.timeout if plan.load else None,
        resume=plan.resume,
        retry_errors=plan.retry_errors,
        label=plan.label,
        on_sample=batcher.add,
    )


def run_here(plan: Plan, host: Any, dataset: Path, out: Path, tally: "Tally") -> None:
    """Run a caller's host object. This process's peak of memory may be from anything, so none is recorded."""
    producer, options = make_producer(plan, host, tally.warn), run_options(plan, Batcher(tally.add))
    options["on_error"], options["on_wait"] = tally.explain, lambda _: tally.count_wait()
    options["peak_memory"] = False
    if is_async(host):
        from anyio.from_thread import start_blocking_portal

        # On a loop of its own, since the caller's thread may be running one, as a notebook's is.
        with start_blocking_portal() as portal:
            portal.call(functools.partial(producer.arun, dataset, host, out, **options))
    else:
        producer.run(dataset, host, out, **options)
