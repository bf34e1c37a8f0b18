"""Counting a run's records as they come: for the observer, and to stop a run that only fails."""

from collections.abc import Sequence
from pathlib import Path

from omnibench_scorer import RunningRate
from omnibench_spec import (
    AudioInput,
    ConsensusReference,
    ErrorRecord,
    Manifest,
    Outcome,
    References,
    read_artifact,
)

from .._events import Notice, Observer, Progress, SampleFailed, Started
from .._store.artifact_file import artifact_so_far
from .._store.private import log_error, note_addresses

MOST_FAILURES_IN_A_ROW = 20
STOPPED = f"Stopped after {MOST_FAILURES_IN_A_ROW} failures in a row."


class Tally:
    """Without `references` there is no running rate. `addresses` are noted in the home once the run has begun."""

    def __init__(
        self,
        started: Started,
        observer: Observer,
        references: References | None,
        manifest: Manifest,
        normalizer: str,
        addresses: list[str],
    ) -> None:
        self._artifact, self._total, self._observer = started.artifact, started.total, observer
        self._label, self._seconds = started.label, 0.0
        self._seen: set[str] = set()
        self._warnings: set[str] = set()
        self._retried: set[str] = set()
        self._addresses = addresses
        self._explained: dict[str, tuple[str, Path | None]] = {}
        self._failed = self._in_a_row = self._waits = 0
        self._caught_up, self._last_error = False, ""
        items = references.items if references else ()
        self._rate = None
        self._languages: dict[str, str | None] = {}
        if references:
            self._rate = RunningRate(references, language=manifest.task.language, normalizer=normalizer)
            self._languages = {s.id: s.language for s in manifest.samples if isinstance(s, AudioInput)}
        self._by_consensus = bool(items) and isinstance(items[0], ConsensusReference)

    def expect_retries(self) -> None:
        """Samples that failed before come in a row whatever the host's health, so they stop nothing."""
        if earlier := artifact_so_far(self._artifact):
            self._retried = {record.id for record in earlier.records if isinstance(record, ErrorRecord)}

    def ran_out_of_memory(self) -> bool:
        """Whether the last sample failed with Python's `MemoryError`, or with an engine's such as `OutOfMemoryError`."""
        return "MemoryError" in self._last_error

    def warn(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            self._observer(Notice(message=message))

    def explain(self, sample_id: str, text: str) -> None:
        """Take the host's own words for a failure whose record is about to come."""
        self._explained[sample_id] = text, log_error(self._artifact, sample_id, text)

    def count_wait(self) -> None:
        self._waits += 1
        self.warn("The server is busy. The run waits for it, outside the clock.")

    def add(self, records: Sequence[Outcome]) -> bool:
        """Count new records, and say whether to go on."""
        if not self._caught_up:  # with an earlier run's records, and those that no child lived to report
            self._caught_up = True
            earlier = read_artifact(self._artifact)
            note_addresses(self._artifact, earlier.header.identity_sha256, self._addresses)
            self._count(earlier.records)
        self._count(records)
        for record in records:
            self._last_error = record.message if isinstance(record, ErrorRecord) else ""
            if isinstance(record, ErrorRecord) and record.kind != "past_context":
                self._in_a_row += record.id not in self._retried and record.kind != "refused"
                text, log = self._explained.pop(record.id, (record.message, None))
                self._observer(SampleFailed(label=self._label, id=record.id, message=text, log=log))
            else:
                self._in_a_row = 0
        self._tell_progress()
        return self._in_a_row < MOST_FAILURES_IN_A_ROW

    def add_death(self, record: ErrorRecord | None) -> bool:
        """As `add`, for a host that died. A death between samples has no record, and must not repeat for ever."""
        self._caught_up = False
        self._in_a_row += record is None
        return self.add([record] if record else [])

    def finish(self, records: Sequence[Outcome]) -> None:
        """`records` are all that the run holds."""
        if self._waits:
            self.warn(f"Waits for a busy server: {self._waits:,}. No figure includes them.")
        self._count(records)
        self._tell_progress()

    def _count(self, records: Sequence[Outcome]) -> None:
        for record in records:
            if record.id not in self._seen:
                self._seen.add(record.id)
                self._failed += isinstance(record, ErrorRecord) and record.kind != "past_context"
                self._seconds += 0 if isinstance(record, ErrorRecord) else record.latency_s
                if self._rate:
                    text = None if isinstance(record, ErrorRecord) else record.text
                    self._rate.add(record.id, text, self._languages.get(record.id))

    def _tell_progress(self) -> None:
        self._observer(
            Progress(
                label=self._label,
                latency_s=self._seconds,
                done=len(self._seen),
                total=self._total,
                failed=self._failed,
                figure="distance" if self._by_consensus else "WER",
                rate=self._rate.rate if self._rate else None,
            )
        )
