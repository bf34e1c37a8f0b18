"""Seeing a run through crashes and hangs of its host."""

import contextlib
import time
from collections.abc import Sequence, Set
from typing import Literal

import msgspec

from omnibench_producer import last_call_ns, settle
from omnibench_spec import ErrorRecord, InputError, Outcome

from .messages import GO_ON, Finished, Job, Landed, Refused
from .process import HostProcess
from .progress import Progress

MOST_FAILURES_IN_A_ROW = 20
LEAST_LOAD_TIMEOUT_S = 3600  # a first start may download its model
_POLL_S = 0.25

_Failure = tuple[Literal["crash", "timeout"], str]


class Supervisor:
    """Runs a job to its end, with a new child after each one that dies."""

    def __init__(self, job: Job, timeout_s: float, progress: Progress, failed_before: Set[str]) -> None:
        """The samples `failed_before` are being retried. They come in a row whatever the host's health."""
        self._failed_before = failed_before
        self._job, self._timeout_s, self._progress = job, timeout_s, progress
        self._in_a_row = 0
        self._called = False

    def run(self) -> None:
        """Returns with a closed artifact, which is cancelled if too many samples failed in a row."""
        while failure := self._turn():
            if not self._called:
                raise InputError(f"The host {self._job.adapter} could not start. {failure[1]}")
            record = settle(self._job.out, *failure)
            self._progress.catch_up()
            self._in_a_row += record is None  # a death between samples must not repeat for ever either
            if not self._note([record] if record else []):
                return
            self._job = msgspec.structs.replace(self._job, resume=True, retry_errors=False, restarted=True)

    def _turn(self) -> _Failure | None:
        """One child's life. Gives how it failed, unless it closed the artifact."""
        self._called, stale, grace_s = False, last_call_ns(self._job.out), 5
        child = HostProcess(self._job)
        try:
            failure = self._watch(child, stale)
            grace_s = 0 if failure else grace_s
            return failure
        except KeyboardInterrupt:
            # Killed, not interrupted: a host that caught the signal would hand in a call that was cut short.
            child.end(grace_s=0)
            with contextlib.suppress(InputError):  # the file may be another run's
                settle(self._job.out)
            raise
        finally:
            child.end(grace_s)

    def _watch(self, child: HostProcess, seen: int | None) -> _Failure | None:
        since, first = time.monotonic(), True
        while True:
            death = child.death()  # asked first, so that its last words are still heard
            event = child.hear(_POLL_S)
            if isinstance(event, Finished):
                if event.interrupted:
                    raise KeyboardInterrupt
                return None
            if isinstance(event, Refused):
                raise InputError(event.message)
            if isinstance(event, Landed):
                if first:
                    self._progress.catch_up()
                child.tell(GO_ON if self._note(event.records) else b"stop\n")
                since, first = time.monotonic(), False
            call = last_call_ns(self._job.out)
            if call not in (None, seen):
                self._called, seen, since = True, call, time.monotonic()
            if death and event is None:
                return "crash", f"The host's process died: {death}."
            limit = self._timeout_s if self._called else max(self._timeout_s, LEAST_LOAD_TIMEOUT_S)
            if time.monotonic() - since > limit:
                return "timeout", f"The host gave no answer within {limit:g} s (--timeout)."

    def _note(self, records: Sequence[Outcome]) -> bool:
        """Show new records, and say whether to go on."""
        for record in records:
            if not isinstance(record, ErrorRecord):
                self._in_a_row = 0
            elif record.id not in self._failed_before:
                self._in_a_row += 1
        self._progress.show(records)
        return self._in_a_row < MOST_FAILURES_IN_A_ROW
