"""Showing a run's progress on stderr. It draws only when told to, while the host waits."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from omnibench_spec import ConsensusReference, ErrorRecord, Outcome, References, read_artifact

from .._figures import percent
from .._terminal import plain

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

LOG_EVERY_S = 30
MOST_FAILURES_SHOWN = 5


class Progress:
    """A bar with the running error rate on a terminal; elsewhere a line now and then."""

    def __init__(
        self, artifact: Path, total: int, references: References | None, language: str, normalizer: str
    ) -> None:
        self._artifact, self._total = artifact, total
        self._seen: set[str] = set()
        self._failed = self._failures_shown = 0
        self._log_due = time.monotonic() + LOG_EVERY_S
        self._rate, self._label = None, "WER"
        if references and references.items:
            from omnibench_scorer import RunningRate

            self._rate = RunningRate(references, language=language, normalizer=normalizer)
            if isinstance(references.items[0], ConsensusReference):
                self._label = "distance"
        self._bar = _start_bar(total) if sys.stderr.isatty() else None

    def catch_up(self) -> None:
        """Count what the artifact holds that no child reported, such as an earlier run's records."""
        self._count(read_artifact(self._artifact).records)

    def show(self, records: Sequence[Outcome]) -> None:
        self._count(records)
        for record in records:
            if isinstance(record, ErrorRecord) and self._failures_shown < MOST_FAILURES_SHOWN:
                self._failures_shown += 1
                self._print(f"{plain(record.id, 80)} failed: {plain(record.message, 300)}")
        status = [f"{self._failed:,} failed"] if self._failed else []
        if self._rate and self._rate.rate is not None:
            status.append(f"{self._label} {percent(self._rate.rate, 1)}")
        if self._bar:
            self._bar.update(
                self._bar.task_ids[0], completed=len(self._seen), description=", ".join(status), refresh=True
            )
        elif time.monotonic() >= self._log_due:
            self._log_due = time.monotonic() + LOG_EVERY_S
            self._print(", ".join([f"{len(self._seen):,} of {self._total:,} samples", *status]))

    def close(self) -> None:
        if self._bar:
            self._bar.stop()

    def _count(self, records: Sequence[Outcome]) -> None:
        for record in records:
            if record.id not in self._seen:
                self._seen.add(record.id)
                self._failed += isinstance(record, ErrorRecord)
                if self._rate:
                    self._rate.add(record.id, None if isinstance(record, ErrorRecord) else record.text)

    def _print(self, line: str) -> None:
        if self._bar:
            self._bar.console.out(line, highlight=False)
        else:
            click.echo(line, err=True)


def _start_bar(total: int) -> "Bar":
    from rich import console, progress

    bar = progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        "{task.description}",
        console=console.Console(stderr=True),
        auto_refresh=False,
        transient=True,
        speed_estimate_period=3600,
    )
    bar.add_task("loading the model", total=total)
    bar.start()
    return bar
