"""The charts of a load test: each time against the throughput, with its limit and the capacity drawn in."""

from collections.abc import Iterator

from markupsafe import Markup

from omnibench_spec import LoadTest

from ..figures import number, seconds
from ..levels import TIMES, times_of
from ..load import load_name
from .plot import Series, plot

_THROUGHPUTS = {
    "tok_per_s": "Tokens a second, in all",
    "audio_s_per_s": "Seconds of audio a second",
    "requests_per_s": "Requests a second",
}


def load_charts(test: LoadTest) -> Iterator[tuple[str, Markup]]:
    """The title and the chart of each time that was measured. A level with no rates has no place on them."""
    rated = [level for level in test.levels if level.figures.requests_per_s]
    field = next(name for name in _THROUGHPUTS if all(getattr(level.figures, name) for level in rated))
    for name, title in TIMES.items():
        points = [(lv, getattr(lv.figures, field), times) for lv in rated if (times := times_of(lv, name))]
        if not points:
            continue
        limit_s = getattr(test.slo, f"{name}_s", None)
        if name == "latency" and test.slo:  # that of a streamed clip is the wait for its final text
            limit_s = limit_s or test.slo.final_s
        right, top = max(x for _, x, _ in points), max(limit_s or 0, *(times.p99 for _, _, times in points))
        series = (
            [Series("limit", [(0, limit_s, ""), (right * 1.02, limit_s, "")], joined=True)] if limit_s else []
        )
        series += [
            Series("capacity", [(x, 0, ""), (x, top, "")], joined=True)
            for level, x, _ in points
            if level.load == test.capacity
        ]
        medians = [
            (x, times.p50, f"{load_name(lv.load)}: median {seconds(times.p50)}") for lv, x, times in points
        ]
        series += [
            Series("median", medians, 2.5, joined=True),
            Series("trend", [(x, times.p99, "") for _, x, times in points], joined=True),
        ]
        for level, x, times in points:
            tip = f"{load_name(level.load)}: p99 {seconds(times.p99)} at {number(x)}"
            label = f"{level.load.concurrency or level.load.rate:g}"
            series.append(
                Series(f"mark {level.figures.verdict or 'n1'}", [(x, times.p99, tip)], 11, label=label)
            )
        yield title, plot(series, (_THROUGHPUTS[field], title), ("", " s"))
