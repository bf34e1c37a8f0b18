"""The observers of `compare` and `load`: a table on a terminal's stderr, and elsewhere a line for each round or level."""

import sys
import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from omnibench import (
    Event,
    LevelStarted,
    Notice,
    Preparing,
    Progress,
    RoundStarted,
    SampleFailed,
    SetupFailed,
    Started,
)
from omnibench._views.figures import UNKNOWN, percent, seconds
from omnibench._views.levels import level_table
from omnibench._views.load import load_name
from omnibench._views.text import plain

from ._progress import Display

if TYPE_CHECKING:
    from rich.live import Live

_DRAW_EVERY_S = 0.1
_LEFT_FOR_THE_END = (
    "Met",
    "Goodput/s",
    "TTFT p50",
    "Latency p50",
    "Changed",
)  # so that the rest fit a terminal


class _Table(Display):
    """Keeps a table on a terminal. It draws only when it is called."""

    def __init__(self) -> None:
        super().__init__()
        self._live: Live | None = None
        self._draw_due = 0.0

    def __exit__(self, *details: object) -> None:
        if self._live:
            self._live.stop()
        super().__exit__(*details)

    def print(self, line: str) -> None:
        if self._live:
            self._live.console.out(plain(line), highlight=False)
        else:
            super().print(line)

    def show(self, title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        if self._live is None and not sys.stderr.isatty():  # rich replaces stderr while the table is up
            return
        from rich.console import Console
        from rich.live import Live
        from rich.table import Table
        from rich.text import Text

        table = Table(*header, title=title, title_justify="left", box=None, min_width=len(title))
        for row in rows:
            table.add_row(*(Text(plain(cell, 60)) for cell in row))
        if self._live is None:
            self.stop_bar()
            self._live = Live(console=Console(stderr=True), auto_refresh=False, transient=True)
            self._live.start()
        self._live.update(table, refresh=True)
        self._draw_due = time.monotonic() + _DRAW_EVERY_S


class LiveTable(_Table):
    """The set-ups of `compare`. It is called while no host works."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: dict[str, list[str]] = {}
        self._title, self._figure = "", "WER"

    def __call__(self, event: Event) -> None:
        match event:
            case Started():
                self._rows[event.label or ""] = [f"0 of {event.total:,}", "", UNKNOWN, UNKNOWN]
            case Progress():
                self._figure = event.figure
                failed = f"{event.failed:,}" if event.failed else ""
                counts = f"{event.done:,} of {event.total:,}"
                self._rows[event.label or ""] = [
                    counts,
                    failed,
                    percent(event.rate, 1),
                    seconds(event.latency_s),
                ]
                if time.monotonic() >= self._draw_due:
                    self._draw()
            case RoundStarted():
                self._title = f"Round {event.number} of {event.total}"
                self._draw()
                if not self._live:
                    self.print(self._title)
            case SetupFailed():
                self._rows[event.label][0] = "dropped out"
                self.print(f"{event.label} dropped out. {event.message}")
            case _:
                super().__call__(event)

    def _draw(self) -> None:
        header = ("Set-up", "Samples", "Failed", self._figure, "Time")
        self.show(self._title, header, ([label, *cells] for label, cells in self._rows.items()))


class LiveLevels(_Table):
    """The finished levels of `load`, under a line on the one that is running."""

    def __init__(self) -> None:
        super().__init__()
        self._name, self.finished = "", level_table([])

    def __call__(self, event: Event) -> None:
        match event:
            case LevelStarted():
                self._name, self.finished = load_name(event.load), level_table(event.finished)
            case Started():
                self._draw(title := f"Running {self._name}: {event.total:,} requests")
                if not self._live:
                    self.print(title)
            case Progress() if time.monotonic() >= self._draw_due:
                failed = f", {event.failed:,} failed" if event.failed else ""
                self._draw(f"Running {self._name}: {event.done:,} of {event.total:,} requests{failed}")
            case Notice() | SampleFailed():
                super().__call__(event)
            case Preparing() if not self._name:
                super().__call__(event)

    def _draw(self, title: str) -> None:
        header, rows, _ = self.finished
        kept = [place for place, name in enumerate(header) if name not in _LEFT_FOR_THE_END]
        self.show(title, [header[p] for p in kept], ([row[p] for p in kept] for row in rows))
