"""The commands' observer: bars on a terminal's stderr, and elsewhere a line now and then."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Self

from omnibench import Event, Notice, Preparing, Progress, SampleFailed, Started
from omnibench._views.figures import percent
from omnibench._views.text import plain

from ._terminal import echo_error

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

LOG_EVERY_S = 30
MOST_FAILURES_SHOWN = 5
MOST_CHARS_SHOWN = 5000


class Display:
    """It draws only when it is called, which in a run is while the host waits. `artifact` is the run's, once begun."""

    def __init__(self) -> None:
        self.artifact: Path | None = None
        self._bar: Bar | None = None
        self._stage: str | None = None
        self._failures_shown = 0
        self._logs: set[Path] = set()
        self._notes: set[str] = set()
        self._log_due = time.monotonic() + LOG_EVERY_S

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop_bar()

    def __call__(self, event: Event) -> None:
        match event:
            case Preparing():
                self._preparing(event)
            case Started():
                self.artifact = event.artifact
                self._start_bar("run", "Loading the model", event.total)
            case Progress():
                self._progress(event)
            case SampleFailed() if self._failures_shown < MOST_FAILURES_SHOWN:
                self._failures_shown += 1
                whose = f"{event.label}: " if event.label else ""
                self.print(f"{whose}{plain(event.id, 80)} failed: {plain(event.message, MOST_CHARS_SHOWN)}")
                if event.log and event.log not in self._logs:
                    self._logs.add(event.log)
                    self.print(f"Errors are kept whole in {event.log}, and not in the run's files.")
            case Notice() if event.message not in self._notes:
                self._notes.add(event.message)
                self.print(f"Note: {event.message}")

    def _preparing(self, event: Preparing) -> None:
        if event.stage != self._stage:
            downloading = event.stage == "download"
            self._start_bar(event.stage, "Downloading" if downloading else "Preparing", None)
            if downloading and not self._bar:
                self.print("Downloading into the omnibench home, once.")
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=event.done, total=event.total or None)

    def _progress(self, event: Progress) -> None:
        status = [f"{event.failed:,} failed"] if event.failed else []
        if event.rate is not None:
            status.append(f"{event.figure} {percent(event.rate, 1)}")
        if self._bar:
            self._bar.update(
                self._bar.task_ids[0], completed=event.done, description=", ".join(status), refresh=True
            )
        elif time.monotonic() >= self._log_due:
            self._log_due = time.monotonic() + LOG_EVERY_S
            self.print(", ".join([f"{event.done:,} of {event.total:,} samples", *status]))

    def print(self, line: str) -> None:
        if self._bar:
            self._bar.console.out(plain(line), highlight=False)
        else:
            echo_error(line)

    def _start_bar(self, stage: str, description: str, total: int | None) -> None:
        self.stop_bar()
        self._stage = stage
        if not sys.stderr.isatty():
            return
        from rich import console, progress

        self._bar = progress.Progress(
            progress.BarColumn(),
            progress.DownloadColumn() if stage == "download" else progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(),
            "{task.description}",
            console=console.Console(stderr=True),
            auto_refresh=stage != "run",
            transient=True,
            speed_estimate_period=3600 if stage == "run" else 30,
        )
        self._bar.add_task(description, total=total)
        self._bar.start()

    def stop_bar(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None
